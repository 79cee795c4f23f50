"""The counts that an instrumented run leaves in a file.

`counters.c` and `line_counters.py` write it, as 64-bit words. First come the numbers of sites, of
constants and of differences. Then there is room for the constants, for each difference's
comparison and value, and for each site's location, count, sides and turns.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

from judge.sandbox.execution import Execution

COUNTS_FILE = ".judge-counts"
LESS, EQUAL, GREATER = 1, 2, 4
_WORD = 8
_OUTPUT_BYTES = 10_000
_MOST_CONSTANTS, _MOST_DIFFERENCES, _MOST_SITES, _TURNS = 1021, 4096, 1 << 15, 32
_HEAD_WORDS, _DIFFERENCE_WORDS, _SITE_WORDS = 3, 2, 4


class Comparison(NamedTuple):
    location: int
    turn: int  # How often the run had compared there before.


@dataclass(frozen=True)
class Profile:
    counts: Mapping[int, int]  # How often each block or statement ran, by location.
    sides: Mapping[int, int]  # Which of LESS, EQUAL and GREATER each comparison met, by location.
    constants: frozenset[int]  # Those that it compared something with.
    seconds: float = 0  # Of CPU time, with the counting.
    is_cut_short: bool = False  # A limit ended the run, so the true counts are higher.
    output_start: bytes = b""
    difference_words: Sequence[int] = ()

    @cached_property
    def cost(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def differences(self) -> Mapping[Comparison, int]:
        """The left operand less the right, in each location's first comparisons of integers."""
        pairs = zip(self.difference_words[::2], self.difference_words[1::2], strict=False)
        return {Comparison(*divmod(key, _TURNS)): value for key, value in pairs}


def read_profile(path: Path, run: Execution) -> Profile | None:
    """Read the file. A faulty program may have written anything into it."""
    with path.open("rb") as file:
        if len(head := _words(file, _HEAD_WORDS, _HEAD_WORDS)) < _HEAD_WORDS:
            return None
        site_count, constant_count, difference_count = head
        constants = _words(file, constant_count, _MOST_CONSTANTS)
        differences = _words(file, difference_count, _MOST_DIFFERENCES, _DIFFERENCE_WORDS)
        sites = _words(file, site_count, _MOST_SITES, _SITE_WORDS)
    locations, counts, sides = (sites[field::_SITE_WORDS] for field in range(3))
    return Profile(
        {at: count for at, count in zip(locations, counts, strict=False) if count > 0},
        {at: own for at, own in zip(locations, sides, strict=False) if own > 0},
        frozenset(constants),
        run.cpu,
        run.exceeded is not None,
        run.stdout.head(_OUTPUT_BYTES),
        differences,
    )


def _words(file: BinaryIO, used: int, room: int, width: int = 1) -> Sequence[int]:
    """Read the used items of a section, and go to its end."""
    end = file.tell() + room * width * _WORD
    data = file.read(min(max(used, 0), room) * width * _WORD)
    file.seek(end)
    return memoryview(data)[: len(data) - len(data) % _WORD].cast("q")
