"""Joining the lines that a browser breaks at each subscript and superscript."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from judge.input_spec.language.notation import Passage
from judge.statement.copied import has_katex_breaks, whole_lines

_BROKEN_POWER = re.compile(r"[0-9] \n[0-9]+$", re.MULTILINE)


def unbroken(passage: Passage) -> Passage:
    if not has_katex_breaks(passage.text) and not _BROKEN_POWER.search(passage.text):
        return passage
    pieces = passage.text.split("\n")
    lines = [text for text, _ in whole_lines(pieces, True) if text.strip()]
    # Letters and digits stay in their order, so counting them shows where a line began.
    ends = list(accumulate(map(_letters, pieces)))
    starts = accumulate(map(_letters, lines), initial=0)
    places = (passage.place_of(min(bisect_right(ends, at), len(pieces) - 1)) for at in starts)
    return Passage("\n".join(lines), passage.place, tuple(places))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
