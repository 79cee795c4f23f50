"""Learning the kinds of a line from the samples, where a block only says `query_i`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice

_MOST_KINDS = 8
_MOST_WORDS = 12


def kinds_in(words: Sequence[str], lengths: Sequence[str]) -> dict[str, int] | None:
    """Give the number of words after each first word, if the first word always tells it.

    Lines that are all equally long are of one kind, "".
    """
    widths: dict[str, set[int]] = {}
    rest = iter(words)
    for length in map(int, lengths):
        if not 0 < length <= _MOST_WORDS:
            return None
        first, *others = islice(rest, length)
        widths.setdefault(first, set()).add(len(others))
    if len({*lengths}) == 1:
        return {"": int(lengths[0])}
    are_marks = all(re.fullmatch(r'[0-9]|[^\d"|]+', first) for first in widths)
    if not are_marks or not 0 < len(widths) <= _MOST_KINDS or max(map(len, widths.values())) > 1:
        return None
    return {first: min(widths[first]) for first in sorted(widths)}
