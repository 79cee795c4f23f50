"""A parsed `input_format`: its lines, and the variables on them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from operator import itemgetter
from typing import Any

from judge.input_spec.language.expressions import Expression, Values, whole
from judge.input_spec.language.notation import Clause

MANY = 24  # From this length on, a list is quicker to handle a column at a time.
Scope = tuple[str, ...]  # The keys of the repeats around something, from the outermost.


@dataclass(frozen=True)
class Literal:
    text: str


@dataclass(frozen=True)
class Field:
    name: str


@dataclass(frozen=True)
class Array:
    name: str
    length: Expression | None  # None takes the rest of the line.


Word = Literal | Field | Array


@dataclass(frozen=True)
class Line:
    key: str  # Under it is the index of the kind, if there are several.
    kinds: tuple[tuple[Word, ...], ...]
    clause: Clause

    def words(self, values: Values) -> tuple[Word, ...]:
        kind: int = values.get(self.key, 0)
        return self.kinds[kind]


@dataclass(frozen=True)
class Repeat:
    key: str
    count: Expression
    body: tuple[Line | Repeat, ...]
    clause: Clause
    are_tests: bool = False
    # Where the input gives no count, this variable holds it, and a sentinel or the end follows.
    counter: str | None = None
    sentinel: str | None = None


FormatTree = tuple[Line | Repeat, ...]


@dataclass(frozen=True)
class Slot:
    """Where a name is in the format."""

    scope: Scope
    order: int
    clause: Clause
    array: Array | None = None
    is_counter: bool = False
    is_partial: bool = False  # Only some kinds of its line have it.
    are_tests: bool = False  # For the key of a repeat.
    first_words: tuple[str, ...] = ()  # For the key of a line, the text that starts each kind.


def show(value: object) -> str:
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def write(format_tree: FormatTree, values: Values) -> bytes:
    return "".join(_lines(format_tree, values)).encode(errors="surrogateescape")


def _lines(format_tree: FormatTree, values: Values) -> Iterator[str]:
    for node in format_tree:
        if isinstance(node, Line):
            texts = [_text(word, values) for word in node.words(values)]
            yield " ".join(filter(None, texts)) + "\n"
            continue
        rows = values[node.key]
        if len(rows) >= MANY and (text := _text_of_rows(node.body, rows)) is not None:
            yield text
        else:
            for row in rows:
                yield from _lines(node.body, row)
        if node.sentinel is not None:
            yield node.sentinel + "\n"


def _text(word: Word, values: Values) -> str:
    if isinstance(word, Field):
        return show(values[word.name])
    if isinstance(word, Literal):
        return word.text
    return _joined(values[whole(word.name)])


def _joined(items: list[Any]) -> str:
    if items and isinstance(items[0], Decimal):
        return " ".join(map(show, items))
    return ("%s " * len(items) % tuple(items))[:-1]


def _text_of_rows(body: FormatTree, rows: list[Values]) -> str | None:
    """Write many rows by one template. It is None if they hold repeats, or an empty word."""
    lines = [node for node in body if isinstance(node, Line)]
    if len(lines) < len(body):
        return None
    texts = [""] * len(rows)
    for indexes, alike in rows_by_kind(body, rows):
        words = [line.words(alike[0]) for line in lines]
        template = "".join(" ".join(map(_placeholder, line)) + "\n" for line in words)
        named = (word for line in words for word in line if not isinstance(word, Literal))
        if None in (columns := [_column(word, alike) for word in named]):
            return None
        items = zip(*filter(None, columns), strict=True) if columns else [()] * len(alike)
        if len(alike) == len(rows):
            return template * len(rows) % tuple(chain.from_iterable(items))
        for at, item in zip(indexes, items, strict=True):
            texts[at] = template % item
    return "".join(texts)


def _placeholder(word: Word) -> str:
    return word.text.replace("%", "%%") if isinstance(word, Literal) else "%s"


def _column(word: Field | Array, rows: list[Values]) -> list[Any] | None:
    if isinstance(word, Array):
        column = list(map(_joined, map(itemgetter(whole(word.name)), rows)))
    elif (types := set(map(type, column := list(map(itemgetter(word.name), rows))))) == {int}:
        return column
    elif Decimal in types:
        return list(map(show, column))
    return None if "" in column else column


def rows_by_kind(
    body: FormatTree, rows: list[Values]
) -> Iterator[tuple[Sequence[int], list[Values]]]:
    """Yield the rows whose lines are of the same kinds, with their indexes."""
    keys = [node.key for node in body if isinstance(node, Line) and len(node.kinds) > 1]
    if not keys:
        yield range(len(rows)), rows
        return
    groups: dict[object, list[int]] = {}
    for at, kinds in enumerate(map(itemgetter(*keys), rows)):
        groups.setdefault(kinds, []).append(at)
    for indexes in groups.values():
        yield indexes, [rows[at] for at in indexes]


def merged(groups: Iterable[list[Values]], kinds: Iterable[int]) -> list[Values]:
    """Make one list of the rows of each kind, in which the kinds come in this order."""
    waiting = list(map(iter, groups))
    return [next(waiting[kind]) for kind in kinds]


def walk(format_tree: FormatTree, values: Values) -> Iterator[tuple[Line | Repeat, Values]]:
    """Yield each line and repeat of an input in order, with the dictionary that holds it."""
    for node in format_tree:
        yield node, values
        if isinstance(node, Repeat):
            for row in values[node.key]:
                yield from walk(node.body, row)


def nodes_of(format_tree: FormatTree) -> Iterator[Line | Repeat]:
    for node in format_tree:
        yield node
        if isinstance(node, Repeat):
            yield from nodes_of(node.body)


def copied(values: Values) -> Values:
    """Copy an input, so that it can be edited."""
    copy = dict(values)
    for key, items in values.items():
        if isinstance(items, list):
            copy[key] = list(items) if key.endswith("[]") else list(map(copied, items))
    return copy


def holders(values: Values, scope: Scope) -> list[Values]:
    """List the dictionaries of one scope: the input itself, or every row of a repeat."""
    found = [values]
    for key in scope:
        found = [row for holder in found for row in holder[key]]
    return found
