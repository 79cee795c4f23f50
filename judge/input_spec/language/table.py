"""The items of a long list as columns, so that an expression is worked out for all at once.

That is many times quicker than one item after another. A table never decides that an item is
wrong: it names the doubtful ones, and the caller looks at those one by one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from operator import itemgetter, not_
from typing import Any

from judge.input_spec.language.expressions import (
    FUNCTIONS,
    OF_ONE,
    POSITION,
    Binary,
    Expression,
    Name,
    Neighbour,
    Unary,
    Values,
    whole,
)
from judge.input_spec.language.format_tree import FormatTree, rows_by_kind

Columns = dict[str, Sequence[Any]]
NO_VALUE = (KeyError, ArithmeticError, TypeError)  # What an expression may raise.


class Table:
    def __init__(self, columns: Columns, known: Values, is_whole: bool = False) -> None:
        """`known` is the same for all items. Only in a whole list do items have neighbours."""
        self.columns, self.known, self._is_whole = columns, known, is_whole
        self.positions: Sequence[int] = columns[POSITION]

    @classmethod
    def of_list(cls, count: int, columns: Columns, known: Values) -> Table:
        return cls({**columns, POSITION: range(1, count + 1)}, known, is_whole=True)

    def __len__(self) -> int:
        return len(self.positions)

    def part(self, indexes: Sequence[int]) -> Table:
        columns = self.columns.items()
        return Table({name: taken(column, indexes) for name, column in columns}, self.known)

    def of_items(self, lengths: Sequence[int], needed: Iterable[str]) -> Table:
        """Make a table of the items of an array in each row, with the `needed` columns."""
        columns: Columns = {POSITION: [at for length in lengths for at in range(1, length + 1)]}
        for name in needed:
            if arrays := self.columns.get(whole(name)):
                if list(map(len, arrays)) != lengths:
                    raise KeyError(name)
                columns[name] = list(chain.from_iterable(arrays))
            elif name in self.columns and name != POSITION:
                columns[name] = repeated(self.columns[name], lengths)
        return Table(columns, self.known)

    def knows(self, expression: Expression) -> bool:
        return all(name in self.columns or name in self.known for name in expression.names)

    def varies(self, expression: Expression) -> bool:
        return not expression.names.isdisjoint(self.columns)

    def values(self, expression: Expression) -> Iterable[Any]:
        """Give an expression's value at each item. It may raise any of `NO_VALUE`."""
        if not self.varies(expression):
            return repeat(expression.value(self.known), len(self))
        match expression:
            case Name(name):
                return self.columns[name]
            case Unary(function, operand):
                return map(OF_ONE[function], self.values(operand))
            case Binary(function, left, right):
                return map(FUNCTIONS[function], self.values(left), self.values(right))
            case Neighbour(name, _, offset) if self._is_whole and offset < 0:
                column = self.columns[name]
                return islice(chain([*column[:1]] * -offset, column), len(self))
            case Neighbour(name):
                raise KeyError(name)
        return self._one_by_one(expression)

    def _one_by_one(self, expression: Expression) -> Iterator[Any]:
        local, names = dict(self.known), list(expression.names & self.columns.keys())
        for item in zip(*map(self.columns.__getitem__, names), strict=True):
            local.update(zip(names, item, strict=True))
            yield expression.value(local)

    def doubtful(self, test: Expression) -> Sequence[int]:
        """Give the indexes at which a test may be false. It is true at all others."""
        try:
            first = min(test.reach, len(self))  # These have no neighbour.
            if all(islice(self.values(test), first, None)):
                return range(first)
            failing = map(not_, islice(self.values(test), first, None))
            return [*range(first), *compress(range(first, len(self)), failing)]
        except NO_VALUE:
            return range(len(self))


def tables_of(body: FormatTree, rows: list[Values], known: Values) -> Iterator[Table]:
    """Yield a table for the rows of each kind. It raises KeyError if a row lacks a value."""
    for indexes, alike in rows_by_kind(body, rows):
        columns: Columns = {key: list(map(itemgetter(key), alike)) for key in alike[0]}
        if len(alike) == len(rows):
            yield Table.of_list(len(rows), columns, known)
        else:
            yield Table({**columns, POSITION: [at + 1 for at in indexes]}, known)


def rows_of(columns: Columns, count: int) -> list[Values]:
    keys = list(columns)
    if len(keys) < 2:
        return [{key: item} for key in keys for item in columns[key]] or [{} for _ in range(count)]
    first, second, *others = keys  # To write a dictionary out is quicker than to fill it.
    rows = [{first: a, second: b} for a, b in zip(columns[first], columns[second], strict=True)]
    for key in others:
        for row, item in zip(rows, columns[key], strict=True):
            row[key] = item
    return rows


def taken(column: Sequence[Any], indexes: Iterable[int]) -> list[Any]:
    return [column[at] for at in indexes]


def repeated(column: Iterable[Any], times: Iterable[int]) -> list[Any]:
    return list(chain.from_iterable(map(repeat, column, times)))
