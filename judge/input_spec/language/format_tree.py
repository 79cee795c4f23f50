"""A parsed `input_format`: its lines, and the variables on them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from judge.input_spec.language.expressions import Expression, Values, whole
from judge.input_spec.language.notation import Clause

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
        for row in values[node.key]:
            yield from _lines(node.body, row)
        if node.sentinel is not None:
            yield node.sentinel + "\n"


def _text(word: Word, values: Values) -> str:
    if isinstance(word, Field):
        return show(values[word.name])
    if isinstance(word, Literal):
        return word.text
    items = values[whole(word.name)]
    return " ".join(map(show if items and isinstance(items[0], Decimal) else str, items))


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
