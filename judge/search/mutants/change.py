"""One mistake in a source."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Mistake(StrEnum):
    """The kinds that are likelier to pass weak cases come first."""

    NARROWER_TYPE = "narrower type"
    MISSING_MODULO = "missing modulo"
    COMPARISON = "wrong comparison"
    DROPPED_CASE = "dropped special case"
    INITIAL_VALUE = "wrong initial value"
    WRONG_FUNCTION = "wrong function"
    DROPPED_STEP = "dropped step"
    OFF_BY_ONE = "off by one"
    ARITHMETIC = "wrong operator"


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes


class Form(Enum):
    """How one program can hold both the old code and the new, and choose as it runs."""

    VALUE = auto()  # The two have one type.
    CONDITION = auto()
    STATEMENT = auto()


class Switch(NamedTuple):
    """The code around a change that is written twice."""

    start: int
    end: int
    form: Form
    cast: bytes = b""  # The type that a value is stored as, if the two may differ.


@dataclass(frozen=True)
class Change:
    kind: Mistake
    line: int
    description: str
    edits: tuple[Edit, ...]
    switch: Switch | None = None  # None needs a build of its own.


def edited(source: bytes, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> bytes:
    """Give a part of a source, with edits that lie in that part."""
    pieces = []
    for edit in sorted(edits):
        pieces += [source[start : edit.start], edit.text]
        start = edit.end
    return b"".join([*pieces, source[start:end]])
