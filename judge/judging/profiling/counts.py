"""The counts that an instrumented run leaves in a file.

`counters.c` and `count_lines.py` write it, as 64-bit words: the number of sites, the number of
constants, room for the constants, and then each site's location, count and sides.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

COUNTS_FILE = ".judge-counts"
EQUAL_BIT = 31
_WORD = 8
_MOST_CONSTANTS, _MOST_SITES, _SITE_WORDS = 1022, 1 << 15, 3


@dataclass(frozen=True)
class Profile:
    counts: Mapping[int, int]  # How often each block or statement ran, by location.
    # How the operands of each comparison lay, by location. `EQUAL_BIT` is set if they were equal.
    # The bit k below that is set if the left one was less by a number of k bits, and so on above.
    sides: Mapping[int, int]
    constants: frozenset[int]  # Those that it compared something with.
    seconds: float = 0  # Of CPU time, with the counting.
    is_cut_short: bool = False  # A limit ended the run, so the true counts are higher.

    @cached_property
    def cost(self) -> int:
        return sum(self.counts.values())


def read_profile(path: Path, seconds: float, is_cut_short: bool) -> Profile | None:
    """Read the file. A faulty program may have written anything into it."""
    with path.open("rb") as file:
        if not (head := _words(file.read(_WORD * (2 + _MOST_CONSTANTS))))[1:]:
            return None
        site_count = min(max(head[0], 0), _MOST_SITES)
        words = _words(file.read(_WORD * _SITE_WORDS * site_count))
    locations, counts, sides = (words[field::_SITE_WORDS] for field in range(_SITE_WORDS))
    return Profile(
        {at: count for at, count in zip(locations, counts, strict=False) if count > 0},
        {at: bits for at, bits in zip(locations, sides, strict=False) if bits > 0},
        frozenset(head[2 : 2 + max(head[1], 0)]),
        seconds,
        is_cut_short,
    )


def _words(data: bytes) -> memoryview:
    return memoryview(data)[: len(data) - len(data) % _WORD].cast("q")
