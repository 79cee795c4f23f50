"""Judging an output that differs, where several are right and no checker knows which."""

from __future__ import annotations

from judge.content import Content
from judge.judging.checkers.streams import is_blank

_LONGEST = 1 << 16
_DECISIONS = {b"yes": True, b"possible": True, b"no": False, b"impossible": False}


def is_surely_wrong(expected: Content, output: Content) -> bool:
    """Whether it is empty, or disagrees on whether there is any answer at all."""
    if is_blank(output):
        return True
    wanted, got = (text.head(_LONGEST).lower().split() for text in (expected, output))
    if [b"impossible"] in (wanted, got):
        return wanted != got
    return {_decision(wanted), _decision(got)} == {True, False}


def _decision(words: list[bytes]) -> bool | None:
    """Read a first word such as YES. With more of them, they may be the free part of an answer."""
    is_only_one = bool(words) and _DECISIONS.keys().isdisjoint(words[1:])
    return _DECISIONS.get(words[0]) if is_only_one else None
