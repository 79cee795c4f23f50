"""Counting the lines that a statement gives by their numbers, as in "Lines 2..N+1"."""

from __future__ import annotations

import re
from collections import Counter

_RANGE = re.compile(r"^\W*Lines (?P<ends>[^:]{3,60}):")
_DOTS = re.compile(r"\.{2,}|\\[lc]?dots|\u2026| to | through ")
_SUM = re.compile(r"\w+(?:[-+]\w+)*")
_TERM = re.compile(r"([-+]?)([0-9]{0,6})(\w*)")


def with_line_counts(text: str) -> str:
    """Write "Lines 2..N+1:" as "The next $N$ lines:"."""
    if not (found := _RANGE.match(text)):
        return text
    ends = [
        re.sub(r"[ ()]|(?<=[0-9])\*", "", end)
        for end in _DOTS.split(found["ends"].replace("$", ""))
    ]
    if len(ends) != 2 or not all(map(_SUM.fullmatch, ends)):
        return text
    terms = _terms(ends[1])
    terms.subtract(_terms(ends[0]))
    number = terms.pop("", 0) + 1
    signed = (f"{times:+}*{name}".replace("+1*", "+") for name, times in terms.items() if times)
    count = "".join([*signed, f"{number:+}" if number else ""]).lstrip("+")
    return f"The next ${count}$ lines:{text[found.end() :]}" if count else text


def _terms(formula: str) -> Counter[str]:
    """Give the factor of each symbol in a sum. The empty symbol has the constant."""
    terms: Counter[str] = Counter()
    for sign, digits, name in _TERM.findall(formula):
        if digits or name:
            terms[name] += int(sign + (digits or "1"))
    return terms
