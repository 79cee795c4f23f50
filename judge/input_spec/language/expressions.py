"""Expressions and conditions, as trees that are evaluated. No text is ever run as code."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from judge.input_spec.language.predicates import is_balanced, is_prime, is_symmetric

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
    "gcd": lambda left, right: math.gcd(int(left), int(right)),
    "count": str.count,
    "and": operator.and_,
    "or": operator.or_,
}
PREDICATES: dict[str, Callable[[Any], bool]] = {
    "prime": is_prime,
    "balanced": is_balanced,
    "symmetric": is_symmetric,
}
OF_ONE: dict[str, Callable[[Any], Any]] = {"len": len, "abs": abs, **PREDICATES}
_OF_LIST: dict[str, Callable[[Any], Any]] = {"sum": sum, "count": sum, "min": min, "max": max}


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

    @cached_property
    def inner_parts(self) -> tuple[Expression, ...]:
        return tuple(part for child in _children(self).values() for part in parts_of(child))

    @cached_property
    def reach(self) -> int:
        """How many items of its list it looks back."""
        return max((-p.offset for p in parts_of(self) if isinstance(p, Neighbour)), default=0)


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
class Neighbour(Expression):
    """A variable's value some places from the item in hand, as in `a[i-1]`."""

    name: str
    list_key: str
    offset: int

    def value(self, known: Values) -> Any:
        at, items = known[POSITION] + self.offset, known[self.list_key]
        item = _nth(items, at)
        return item[self.name] if isinstance(item, dict) else item

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([POSITION])


@dataclass(frozen=True)
class Unary(Expression):
    function: str
    operand: Expression

    def value(self, known: Values) -> Any:
        return OF_ONE[self.function](self.operand.value(known))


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
        values = []
        for local in along(self.lists, self.own, known):
            try:
                values.append(self.item.value(local))
            except NoValue:
                continue
        return values

    @cached_property
    def names(self) -> frozenset[str]:
        return self.item.names - self.own - {POSITION} | set(self.lists)


@dataclass(frozen=True)
class Aggregate(Expression):
    function: str
    column: Column

    def value(self, known: Values) -> Any:
        if not (values := self.column.value(known)) and self.function in ("min", "max"):
            raise NoValue
        return _OF_LIST[self.function](values)


@dataclass(frozen=True)
class Item(Expression):
    column: Column
    position: Expression
    has_gaps: bool = False  # Whether some lines of the list lack the value.

    def value(self, known: Values) -> Any:
        position, variable = self.position.value(known), self.column.item
        if self.has_gaps or not isinstance(variable, Name):
            return _nth(self.column.value(known), position)
        item = _nth(known[self.column.lists[0]], position)
        return item[variable.name] if isinstance(item, dict) else item


@dataclass(frozen=True)
class Element(Expression):
    """A letter of a word, or a number in a row of a grid."""

    sequence: Expression
    position: Expression

    def value(self, known: Values) -> Any:
        return _nth(self.sequence.value(known), self.position.value(known))


def _nth(items: Any, position: Number) -> Any:
    if not 1 <= position <= len(items):
        raise NoValue
    return items[int(position) - 1]


def _children(expression: Expression) -> dict[str, Expression]:
    """Give the parts that are worked out at the same item. Those of a column are not."""
    fields = {} if isinstance(expression, Column) else vars(expression)
    return {field: part for field, part in fields.items() if isinstance(part, Expression)}


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    return (expression, *expression.inner_parts)


def rewritten(expression: Any, change: Callable[[Expression], Expression | None]) -> Expression:
    """Replace each part for which `change` gives another."""
    if (changed := change(expression)) is not None:
        return changed
    children = {field: rewritten(part, change) for field, part in _children(expression).items()}
    copy: Expression = replace(expression, **children)
    return copy


def substituted(expression: Expression, old: Expression, new: Expression) -> Expression:
    return rewritten(expression, lambda part: new if part == old else None)


def predicate_in(test: Expression) -> Unary | None:
    """Give `prime(p)` or the like, if a test is only that."""
    left = test.left if isinstance(test, Binary) and test.right == Constant(True) else None
    return left if isinstance(left, Unary) and left.function in PREDICATES else None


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
