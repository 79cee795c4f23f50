"""The shapes that a guessed format is made of, and how they consume the lines of a sample."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from judge.input_spec.language.reading import DECIMAL, INTEGER

Words = tuple[str, ...]


class Form(NamedTuple):
    """A way in which a count follows from a number in the input."""

    text: str
    value: Callable[[int], int]
    cost: float


FORMS = (
    Form("{0}", lambda n: n, 0),
    Form("{0}-1", lambda n: n - 1, 0.7),
    Form("{0}+1", lambda n: n + 1, 0.9),
    Form("2*{0}", lambda n: 2 * n, 1.1),
    Form("2*{0}-2", lambda n: 2 * n - 2, 1.7),
    Form("2*{0}-1", lambda n: 2 * n - 1, 1.6),
    Form("{0}*{0}", lambda n: n * n, 1.8),
    Form("{0}*({0}-1)/2", lambda n: n * (n - 1) // 2, 1.8),
    Form("{0}-2", lambda n: n - 2, 1.9),
    Form("2^{0}", lambda n: 2**n if 0 <= n < 20 else -1, 2),
)


class Count(NamedTuple):
    source: int  # Its position among the fields that are known.
    form: Form
    factor: int | None = None  # The position of a second field, which it is multiplied by.

    def among(self, known: Sequence[int | None]) -> int:
        """Give the count, or a negative number if there is none."""
        number = known[self.source]
        factor = 1 if self.factor is None else known[self.factor]
        return -1 if number is None or factor is None else self.form.value(number) * factor


class Ramp(NamedTuple):
    """A number of values that changes from line to line, as in a triangle."""

    step: int
    first: int  # On the shortest line.
    is_falling: bool = False

    def at(self, row: int, rows: int) -> int:
        return self.first + self.step * (rows - 1 - row if self.is_falling else row)


class LineShape(NamedTuple):
    """One line: some fields, and then perhaps an array, all other words, or free text."""

    fields: int
    tail: Count | Ramp | int | Literal["words", "text"] | None = None


class TaggedLine(NamedTuple):
    """One line, whose first word says how many fields follow."""

    fields: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Block:
    count: Count | int | Words | None  # Or else a sentinel line, or None for the end of the input.
    body: tuple[LineShape | TaggedLine | Block, ...]


Shape = LineShape | TaggedLine | Block


class Cursor(NamedTuple):
    lines: Sequence[Words]
    at: int = 0
    known: tuple[int | None, ...] = ()
    row: tuple[int, int] = (0, 0)  # Its position in the block around it, and that one's length.

    @property
    def line(self) -> Words:
        return self.lines[self.at] if self.at < len(self.lines) else ()

    @property
    def lines_left(self) -> int:
        return max(len(self.lines) - self.at, 0)


# Receives a shape's path, a field's position or None for the tail, and the words there.
Collector = Callable[[tuple[int, ...], object, Words], None]


def is_number(word: str) -> bool:
    return bool(DECIMAL.fullmatch(word))


def is_numeric(word: str) -> bool:
    """Whether a word is a number, or a string of digits that only a leading zero tells from one."""
    return word.isdigit() or is_number(word)


def numbers_in(words: Words) -> tuple[int | None, ...]:
    return tuple(int(word) if INTEGER.fullmatch(word) else None for word in words)


def consume(
    shapes: Sequence[Shape],
    cursor: Cursor,
    collect: Collector | None = None,
    path: tuple[int, ...] = (),
) -> Cursor | None:
    """Move a cursor past some shapes. It is None if the lines do not fit them."""
    moved: Cursor | None = cursor
    for index, shape in enumerate(shapes):
        if moved is None:
            break
        if isinstance(shape, Block):
            moved = _past_block(shape, moved, collect, (*path, index))
        else:
            moved = _past_line(shape, moved, collect, (*path, index))
    return moved


def _past_line(
    shape: LineShape | TaggedLine, cursor: Cursor, collect: Collector | None, path: tuple[int, ...]
) -> Cursor | None:
    line, known = cursor.line, cursor.known
    if isinstance(shape, TaggedLine):
        if not line or (line[0], len(line) - 1) not in shape.fields:
            return None
        cells: Iterator[tuple[object, Words]] = (
            ((line[0], at), (w,)) for at, w in enumerate(line[1:])
        )
    else:
        fields, tail = line[: shape.fields], line[shape.fields :]
        known += numbers_in(fields)
        if len(fields) < shape.fields:
            return None
        if isinstance(shape.tail, Count):
            if len(tail) != shape.tail.among(known):
                return None
        elif isinstance(shape.tail, Ramp | int):
            length = shape.tail if isinstance(shape.tail, int) else shape.tail.at(*cursor.row)
            if len(tail) != length:
                return None
        elif bool(tail) != bool(shape.tail):
            return None
        last = [(None, (" ".join(tail),) if shape.tail == "text" else tail)] if shape.tail else []
        cells = iter([*((at, (word,)) for at, word in enumerate(fields)), *last])
    for place, words in cells if collect else ():
        assert collect
        collect(path, place, words)
    return Cursor(cursor.lines, cursor.at + 1, known, cursor.row)


def _past_block(
    block: Block, cursor: Cursor, collect: Collector | None, path: tuple[int, ...]
) -> Cursor | None:
    count = block.count.among(cursor.known) if isinstance(block.count, Count) else None
    count = block.count if isinstance(block.count, int) else count
    if count is not None and not 0 <= count <= cursor.lines_left:
        return None
    done = 0
    while done != count and (
        count is not None or (cursor.lines_left and cursor.line != block.count)
    ):
        moved = consume(block.body, cursor._replace(row=(done, count or 0)), collect, path)
        if moved is None or moved.at == cursor.at:
            return None
        cursor, done = cursor._replace(at=moved.at), done + 1
    if count is None and block.count is not None:
        return cursor._replace(at=cursor.at + 1) if cursor.lines_left else None
    return cursor
