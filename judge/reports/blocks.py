"""What a report is made of, in any format. Renderers escape the text; views never need to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from judge.data_class import DataClass

Style = Literal["", "good", "bad", "note", "faint", "strong", "mark", "margin"]


class Span(NamedTuple):
    text: str
    style: Style = ""


Line = Sequence[Span]


class Heading(DataClass, frozen=True):
    text: str


class Prose(DataClass, frozen=True):
    """Sentences that belong together, each on a line of its own. They may be wrapped."""

    lines: Sequence[Line]
    attached: bool = False  # Indented, straight under the block before.


class Listing(DataClass, frozen=True):
    """Lines whose columns matter, under the block before. They are never wrapped."""

    lines: Sequence[Line]


class Table(DataClass, frozen=True):
    headers: Sequence[str]
    rows: Sequence[Sequence[Line]]
    right: frozenset[int] = frozenset()  # The columns of numbers.
    labels: int = 1  # The leading columns, which are repeated when a wide table is split.
    flexible: frozenset[int] = frozenset()  # Columns that are shortened rather than split off.


Block = Heading | Prose | Listing | Table


def plain(text: str, style: Style = "") -> Line:
    return [Span(text, style)]


def say(text: str, style: Style = "") -> Prose:
    return Prose([plain(text, style)])


def text_of(line: Line) -> str:
    return "".join(span.text for span in line)
