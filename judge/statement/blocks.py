"""What every markup is turned into: one list of headings, lines and preformatted blocks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple


class Kind(Enum):
    TEXT = auto()
    FORMULA = auto()
    LITERAL = auto()


class Span(NamedTuple):
    kind: Kind
    text: str


class Heading(NamedTuple):
    text: str
    level: int  # 1 is the highest.


class Line(NamedTuple):
    """Running text, up to the end of a paragraph or a forced line break."""

    spans: tuple[Span, ...]
    is_item: bool = False

    @property
    def text(self) -> str:
        return " ".join("".join(span.text for span in self.spans).split())


class Preformatted(NamedTuple):
    exact: str  # As an example needs it.
    tex: str  # As a format block needs it: with subscripts, and without dollar signs.
    is_delimited: bool = True  # Markup shows where it starts and ends.


Block = Heading | Line | Preformatted
LOWEST_LEVEL = 7  # Of a line that is a heading only by its words.

# No formula holds the opener of another, so a failed match stops there and time stays linear.
_DELIMITED = re.compile(
    r"\\\$|(?P<dollars>\${6}|\${1,3})(?P<a>(?:[^$\\]|\\.)++)(?P=dollars)"
    r"|\\\((?P<b>(?:[^\\]|\\[^()])++)\\\)|\\\[(?P<c>(?:[^\\]|\\[^\[\]])++)\\\]",
    re.DOTALL,
)
_PROSE = re.compile(r"(?<![\\a-zA-Z])[a-z]{2,}+[,.]? ++[a-zA-Z]{2,}+ ")


def spans_with_formulas(text: str) -> Iterator[Span]:
    r"""Split a text at the formulas that MathJax would find: `$x$`, `$$x$$` and `\(x\)`."""
    done = position = 0
    while found := _DELIMITED.search(text, position):
        position = found.end()
        tex = found["a"] or found["b"] or found["c"]
        if (
            tex
            and found["dollars"] == "$"
            and _is_between_prices(tex, text[position : position + 1])
        ):
            position -= 1
            continue
        yield Span(Kind.TEXT, text[done : found.start()])
        yield Span(Kind.FORMULA, tex) if tex else Span(Kind.TEXT, "$")
        done = position
    yield Span(Kind.TEXT, text[done:])


def _is_between_prices(inside: str, following: str) -> bool:
    if "\\" in inside:
        return False
    return (inside[0].isdigit() and following.isdigit()) or _PROSE.search(inside) is not None


def preformatted(exact: str, marked: str | None = None) -> Preformatted:
    spans = spans_with_formulas(exact if marked is None else marked)
    return Preformatted(exact, "".join(span.text for span in spans))


def cut_out(text: str) -> Preformatted:
    """A block whose ends are guessed, since no markup shows them."""
    return preformatted(text)._replace(is_delimited=False)


def joined_texts(spans: Iterable[Span]) -> Iterator[Span]:
    for kind, group in groupby((span for span in spans if span.text), lambda span: span.kind):
        if kind is Kind.FORMULA:
            yield from group
        else:
            yield Span(kind, "".join(span.text for span in group))


class BlockWriter:
    """Collects blocks while a reader walks through its markup."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.spans: list[Span] = []
        self.is_item = False

    def write(self, text: str, kind: Kind = Kind.TEXT) -> None:
        self.spans.append(Span(kind, text))

    def end_line(self) -> None:
        if any(span.text.strip() for span in self.spans):
            spans = tuple(joined_texts(self.spans))
            self.blocks.append(Line(spans, self.is_item))
        self.spans = []

    def add(self, block: Block) -> None:
        self.end_line()
        self.blocks.append(block)
