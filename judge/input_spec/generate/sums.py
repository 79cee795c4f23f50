"""Sharing a bound such as `sum(n) <= 10^5` among the items of a new list."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, pairwise

from judge.input_spec.generate.drawing import as_units, as_value, range_of
from judge.input_spec.language.description import Condition, Description, Variable
from judge.input_spec.language.expressions import (
    Aggregate,
    Binary,
    Constant,
    Expression,
    Name,
    Number,
    Unary,
    Values,
    parts_of,
    substituted,
)

Shares = dict[str, list[Condition]]  # More filters for each variable.
_FEW = 4  # Among this many items, the first may take nearly all of a sum.


@dataclass
class _Budget:
    condition: Condition
    item: Expression
    # For each variable in the item, the item with the later variables at their least.
    partial: dict[str, Expression]
    least: Number  # Of one item.
    most: Number | None
    left: Number
    is_exact: bool

    @property
    def name(self) -> str | None:
        """The variable, if it is plainly that or its length that is summed."""
        is_length = isinstance(self.item, Unary) and self.item.function == "len"
        inner = self.item.operand if isinstance(self.item, Unary) and is_length else self.item
        return inner.name if isinstance(inner, Name) else None

    def ends(self, later: int, count: int) -> tuple[Number, Number | None]:
        """Give the most and the least that an item may be, which has `later` items after it."""
        room = self.left - later * self.least
        floor = None if self.most is None or not self.is_exact else self.left - later * self.most
        if count <= _FEW or not later:
            return room, room if self.is_exact and not later else floor
        even = (room - self.least) / Decimal(later + 1)
        if floor is None:
            return self.least + even, None
        return max(min(self.least + 2 * even, room), floor), floor


class Sums:
    def __init__(self, description: Description, key: str, known: Values, is_new: bool) -> None:
        """Find the sums along the list `key`. A list that is not new keeps its own shares."""
        conditions = _about_sums(description) if is_new else ()
        budgets = (_budget(description, condition, key, known) for condition in conditions)
        self._budgets = [budget for budget in budgets if budget]

    def __bool__(self) -> bool:
        return bool(self._budgets)

    def is_about(self, name: str) -> bool:
        return any(name in budget.partial for budget in self._budgets)

    def are_plain(self, names: Collection[str]) -> bool:
        """Whether `fitted` can meet all the sums, given the columns of these variables."""
        return all(budget.name in names for budget in self._budgets)

    def fitted(
        self, variable: Variable, units: list[int], lows: list[int], highs: list[int]
    ) -> list[int]:
        """Scale a whole column of numbers, or of lengths, so that its sum is allowed."""
        for budget in (budget for budget in self._budgets if budget.name == variable.name):
            extra = sum(units) - as_units(variable, budget.left)
            if extra > 0 or (extra < 0 and budget.is_exact):
                units = _moved(units, lows if extra > 0 else highs, abs(extra))
        return units

    def shares(self, later: int, count: int) -> Shares:
        """Give the filters for one of `count` items, which has `later` items after it."""
        shares: Shares = {}
        for budget in self._budgets:
            most, least = budget.ends(later, count)
            for name, item in budget.partial.items():
                tests = [Binary("<=", item, Constant(most))]
                if least is not None and item is budget.item:
                    tests.append(Binary(">=", item, Constant(least)))
                shares.setdefault(name, []).extend(budget.condition._replace(test=t) for t in tests)
        return shares

    def spend(self, item: Values) -> None:
        for budget in self._budgets:
            if budget.item.names <= item.keys():
                budget.left -= budget.item.value(item)

    def forget(self, shares: Shares) -> None:
        for name in (name for budget in self._budgets for name in budget.partial):
            shares.pop(name, None)


def _moved(units: list[int], ends: list[int], distance: int) -> list[int]:
    """Move each number by the same share of its way to its end, by `distance` in all."""
    ways = [end - own for own, end in zip(units, ends, strict=True)]
    total = abs(sum(ways))
    if total <= distance:
        return list(ends)
    # Rounding the running sum, and not each step, keeps the whole distance exact.
    gone = [way * distance // total for way in accumulate(ways, initial=0)]
    return [own + end - start for own, (start, end) in zip(units, pairwise(gone), strict=True)]


def is_summed(description: Description, key: str) -> bool:
    """Whether some constraint is about the sum of a list."""
    totals = (total for condition in _about_sums(description) for total in _sums_in(condition))
    return any(key in total.column.lists for total in totals)


@lru_cache(64)
def _about_sums(description: Description) -> list[Condition]:
    return [condition for condition in description.conditions if _sums_in(condition)]


def _sums_in(condition: Condition) -> list[Aggregate]:
    totals = (part for part in parts_of(condition.test) if isinstance(part, Aggregate))
    return [total for total in totals if total.function == "sum"]


def _budget(
    description: Description, condition: Condition, key: str, known: Values
) -> _Budget | None:
    test = condition.test
    assert isinstance(test, Binary)
    sign, total, limit = test.function, test.left, test.right
    if sign[0] == ">" or (sign == "=" and not isinstance(total, Aggregate)):
        total, limit = limit, total
    if not isinstance(total, Aggregate) or total.function != "sum" or sign[0] not in "<>=":
        return None
    item, own = total.column.item, total.column.own
    variables = [variable for name, variable in description.variables.items() if name in own]
    is_count = any(getattr(part, "function", "") == "count" for part in parts_of(item))
    if key not in total.column.lists or len(variables) < len(own) or is_count:
        return None
    partial, smallest = {}, item
    for variable in reversed(variables):
        partial[variable.name] = smallest
        low, high = range_of(variable, known)
        value = "x" * low if variable.pattern else as_value(variable, low)
        smallest = substituted(smallest, Name(variable.name), Constant(value))
    try:
        left, least = limit.value(known) - (sign in ("<", ">")), smallest.value(known)
    except (KeyError, ArithmeticError):
        return None
    if isinstance(item, Name):
        return _Budget(condition, item, partial, least, as_value(variable, high), left, sign == "=")
    if any(
        getattr(part, "function", "") not in ("", "+", "*", "^", "len") for part in parts_of(item)
    ):
        # The item may fall as a variable rises, so its least is not known.
        partial, least = {variables[-1].name: item}, 0
    return _Budget(condition, item, partial, least, None, left, sign == "=")
