"""Expressions and conditions, as trees that are evaluated. No text is ever run as code."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

Number = int | Decimal
Values = dict[str, Any]  # By name. See `format_tree` for the keys of lists.
POSITION = "#i"  # The key of an item's position in its list, from 1.
_MOST_BITS = 13_000  # Python does not print a longer integer.


def whole(name: str) -> str:
    """Give the key of a whole array. Its plain name stands for each of its items."""
    return f"{name}[]"


def _divide(left: Number, right: Number) -> Number:
    return left // right if left % right == 0 else Decimal(left) / right


def _power(base: Number, exponent: Number) -> Number:
    if abs(int(exponent)) * max(int(base).bit_length() - 1, 1) > _MOST_BITS:
        raise OverflowError
    power: Number = (Decimal(base) if exponent < 0 else base) ** exponent
    return power


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "!=": operator.ne,
}
FUNCTIONS: dict[str, Callable[[Any, Any], Any]] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": operator.mod,
    "^": _power,
    "min": min,
    "max": max,
    "count": str.count,
    "and": operator.and_,
    "or": operator.or_,
}
_OF_ONE: dict[str, Callable[[Any], Any]] = {"len": len, "abs": abs}
_OF_LIST: dict[str, Callable[[Any], Any]] = {"sum": sum, "min": min, "max": max}


class NoValue(ArithmeticError):
    """An expression asks for an item of a list that has none. Its constraint does not apply."""


class Expression:
    def value(self, known: Values) -> Any:
        raise NotImplementedError

    @cached_property
    def names(self) -> frozenset[str]:
        """The keys that must be known before it has a value."""
        parts = (part for part in vars(self).values() if isinstance(part, Expression))
        return frozenset().union(*(part.names for part in parts))


@dataclass(frozen=True)
class Constant(Expression):
    constant: Number | str

    def value(self, known: Values) -> Any:
        return self.constant


@dataclass(frozen=True)
class Name(Expression):
    name: str

    def value(self, known: Values) -> Any:
        return known[self.name]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([self.name])


@dataclass(frozen=True)
class Unary(Expression):
    function: str
    operand: Expression

    def value(self, known: Values) -> Any:
        return _OF_ONE[self.function](self.operand.value(known))


@dataclass(frozen=True)
class Binary(Expression):
    function: str
    left: Expression
    right: Expression

    def value(self, known: Values) -> Any:
        left = self.left.value(known)
        if self.function == "or" and left:
            return True
        return FUNCTIONS[self.function](left, self.right.value(known))


@dataclass(frozen=True)
class Column(Expression):
    """The values that an expression takes along a list: some arrays, or repeated lines."""

    item: Expression
    lists: tuple[str, ...]  # The key of the repeat, or those of the arrays.
    own: frozenset[str]  # The item's names that change along the list.

    def value(self, known: Values) -> list[Any]:
        if isinstance(self.item, Name) and self.lists == (whole(self.item.name),):
            return list(known[self.lists[0]])
        return [self.item.value(local) for local in along(self.lists, self.own, known)]

    @cached_property
    def names(self) -> frozenset[str]:
        return self.item.names - self.own - {POSITION} | set(self.lists)


@dataclass(frozen=True)
class Aggregate(Expression):
    function: str
    column: Column

    def value(self, known: Values) -> Any:
        if not (values := self.column.value(known)) and self.function != "sum":
            raise NoValue
        return _OF_LIST[self.function](values)


@dataclass(frozen=True)
class Item(Expression):
    column: Column
    position: Expression

    def value(self, known: Values) -> Any:
        values, position = self.column.value(known), self.position.value(known)
        if not 1 <= position <= len(values):
            raise NoValue
        return values[int(position) - 1]


def along(lists: tuple[str, ...], needed: frozenset[str], known: Values) -> Iterator[Values]:
    """Yield what is known at each item of a list. Lines that lack a needed name are left out."""
    local = dict(known)
    if lists[0].endswith("[]"):
        names = [key.removesuffix("[]") for key in lists]
        for local[POSITION], items in enumerate(zip(*map(known.__getitem__, lists)), 1):  # noqa: B905
            local.update(zip(names, items, strict=True))
            yield local
    else:
        for local[POSITION], row in enumerate(known[lists[0]], 1):
            if needed <= row.keys():
                local.update(row)
                yield local


def holds(condition: Expression, known: Values) -> bool:
    try:
        return bool(condition.value(known))
    except NoValue:
        return True
    except ArithmeticError:
        return False
