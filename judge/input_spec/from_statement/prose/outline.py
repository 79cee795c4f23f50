"""A format that is being put together line by line, and how far it gets in each sample."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.input_spec.language.expressions import POSITION, Expression
from judge.input_spec.language.reading import INTEGER

Words = tuple[str, ...]


class Length(NamedTuple):
    text: str
    expression: Expression

    def among(self, known: Mapping[str, int]) -> int | None:
        try:
            value = self.expression.value(dict(known))
        except (ArithmeticError, KeyError, TypeError):
            return None
        return int(value) if value >= 0 and value == int(value) else None


class Row(NamedTuple):
    """Some single values, and then perhaps a list."""

    fields: tuple[str, ...] = ()
    array: str = ""
    length: Length | None = None  # Of the array. None takes the rest of the line.
    tag: str = ""  # The fixed word that it starts with.

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.fields, self.array) if self.array else self.fields

    def __str__(self) -> str:
        tag = [self.tag if self.tag.isdigit() else f'"{self.tag}"'] if self.tag else []
        array = [f"{self.array}[{self.length.text if self.length else ''}]"] if self.array else []
        return " ".join([*tag, *self.fields, *array]) or '""'


class Line(NamedTuple):
    kinds: tuple[Row, ...]


class Loop(NamedTuple):
    until: Length | Words | None  # A count, or the line that ends it, or None for the input's end.
    body: tuple[Line | Loop, ...] = ()
    are_tests: bool = False


class Cursor(NamedTuple):
    lines: Sequence[Words]
    at: int
    known: Mapping[str, int]

    @property
    def line(self) -> Words:
        return self.lines[self.at] if self.at < len(self.lines) else ()

    @property
    def has_ended(self) -> bool:
        return self.at >= len(self.lines)


@dataclass(frozen=True)
class Outline:
    """A loop that is still open, with a cursor in each sample that has a first round of it."""

    loop: Loop
    cursors: tuple[Cursor, ...]
    outer: Outline | None = None

    @classmethod
    def empty(cls, samples: Sequence[Sequence[Words]]) -> Outline:
        return cls(Loop(None), tuple(Cursor(lines, 0, {}) for lines in samples))

    @property
    def depth(self) -> int:
        return self.outer.depth + 1 if self.outer else 0

    @property
    def visible(self) -> list[str]:
        """The single values that a count may use here."""
        lines = (node for node in self.loop.body if isinstance(node, Line) and len(node.kinds) == 1)
        own = [name for line in lines for name in line.kinds[0].fields]
        # Tests are independent of how many there are.
        return [*(self.outer.visible if self.outer and not self.loop.are_tests else ()), *own]

    @property
    def is_in_tests(self) -> bool:
        return self.loop.are_tests or bool(self.outer and self.outer.is_in_tests)

    def latest_lengths(self) -> Iterator[Length]:
        """Give the counts of the open loops and of the last line, which a sentence may repeat."""
        if isinstance(self.loop.until, Length):
            yield self.loop.until
        if self.loop.body and isinstance(last := self.loop.body[-1], Line):
            yield from (row.length for row in last.kinds if row.length)
        if self.outer and isinstance(self.outer.loop.until, Length):
            yield self.outer.loop.until

    def then(self, node: Line | Loop) -> Outline | None:
        """Add a line or a whole loop, if the samples have it next."""
        cursors = [_past(node, cursor) for cursor in self.cursors]
        if None in cursors:
            return None
        loop = self.loop._replace(body=(*self.loop.body, node))
        return replace(self, loop=loop, cursors=tuple(filter(None, cursors)))

    def opened(self, loop: Loop) -> Outline | None:
        cursors = []
        for cursor in self.cursors:
            if (rounds := _most_rounds(loop, cursor)) is None:
                return None
            cursors += [cursor._replace(known={**cursor.known, POSITION: 1})] if rounds else []
        return Outline(loop, tuple(cursors), self)

    def closed(self) -> Outline | None:
        return self.outer.then(self.loop) if self.outer and self.loop.body else None

    def lines_if_only(self) -> list[Words]:
        """Give the lines that this loop covers, if its body is one line."""
        return [
            line
            for cursor in (self.outer.cursors if self.outer else ())
            for line in cursor.lines[cursor.at :][: _most_rounds(self.loop, cursor)]
            if line != self.loop.until
        ]


def input_format(body: Sequence[Line | Loop]) -> str:
    return "".join(f"{line}\n" for line in _written(body))


def _written(body: Sequence[Line | Loop]) -> Iterator[str]:
    for node in body:
        if isinstance(node, Line):
            yield " | ".join(map(str, node.kinds))
            continue
        noun, inner = "tests" if node.are_tests else "lines", list(_written(node.body))
        if isinstance(node.until, Length):
            header = f"{node.until.text} {noun}:"
        else:
            end = f'"{" ".join(node.until)}"' if node.until else "end"
            header = f"{noun} until {end}:"
        if len(inner) == 1:
            yield f"{header} {inner[0]}"
        else:
            yield from [header, *(f"  {line}" for line in inner)]


def _most_rounds(loop: Loop, cursor: Cursor) -> int | None:
    left = max(len(cursor.lines) - cursor.at, 0)
    if not isinstance(loop.until, Length):
        return left
    count = loop.until.among(cursor.known)
    return count if count is not None and count <= left else None


def _past(node: Line | Loop, cursor: Cursor) -> Cursor | None:
    if isinstance(node, Line):
        return next(filter(None, (_past_row(row, cursor) for row in node.kinds)), None)
    if (rounds := _most_rounds(node, cursor)) is None:
        return None
    is_counted, at = isinstance(node.until, Length), cursor.at
    for position in range(1, rounds + 1):
        inner: Cursor | None = Cursor(cursor.lines, at, {**cursor.known, POSITION: position})
        if inner and not is_counted and (inner.has_ended or inner.line == node.until):
            break
        for part in node.body:
            inner = inner and _past(part, inner)
        if not inner:
            return None
        at = inner.at
    end = cursor._replace(at=at)
    if is_counted or not node.until:
        return end
    return end._replace(at=at + 1) if end.line == node.until else None


def _past_row(row: Row, cursor: Cursor) -> Cursor | None:
    words = cursor.line
    if row.tag and words[:1] != (row.tag,):
        return None
    words = words[bool(row.tag) :]
    numbers = zip(row.fields, words, strict=False)
    known = {
        **cursor.known,
        **{name: int(word) for name, word in numbers if INTEGER.fullmatch(word)},
    }
    rest = len(words) - len(row.fields)
    wanted = row.length.among(known) if row.length else rest if row.array else 0
    return Cursor(cursor.lines, cursor.at + 1, known) if 0 <= rest == wanted else None
