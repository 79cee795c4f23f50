"""Sharing a bound such as `sum(n) <= 10^5` among the items of a new list."""

from __future__ import annotations

from dataclasses import dataclass

from judge.input_spec.generate.drawing import range_of
from judge.input_spec.language.description import Condition, Description
from judge.input_spec.language.expressions import (
    Aggregate,
    Binary,
    Column,
    Constant,
    Number,
    Values,
)

_FEW = 4  # Among this many items, the first may take nearly all of a sum.


@dataclass
class _Budget:
    condition: Condition
    column: Column
    name: str  # The variable that is chosen last for an item.
    least: int
    left: Number
    is_exact: bool


class Sums:
    def __init__(self, description: Description, key: str, known: Values, is_new: bool) -> None:
        """Find the sums along the list `key`. A list that is not new keeps its own shares."""
        self._budgets: list[_Budget] = []
        for condition in description.conditions if is_new else ():
            test = condition.test
            assert isinstance(test, Binary)
            sign, total, limit = test.function, test.left, test.right
            if sign[0] == ">" or (sign == "=" and not isinstance(total, Aggregate)):
                total, limit = limit, total
            if not isinstance(total, Aggregate) or total.function != "sum" or sign[0] not in "<>=":
                continue
            name = max(total.column.own, key=lambda name: description.slots[name].order)
            variable = description.variables.get(name)
            if key in total.column.lists and limit.names <= known.keys() and variable:
                least = range_of(variable, known)[0] if variable.decimals is None else 0
                left = limit.value(known) - (sign in ("<", ">"))
                self._budgets.append(
                    _Budget(condition, total.column, name, least, left, sign == "=")
                )

    def __bool__(self) -> bool:
        return bool(self._budgets)

    def shares(self, later: int, count: int) -> dict[str, Condition]:
        """Give the filters for one of `count` items, which has `later` items after it."""
        shares = {}
        for one in self._budgets:
            share = one.left - later * one.least if count <= _FEW else one.left // (later + 1)
            test = Binary(
                "=" if one.is_exact and not later else "<=", one.column.item, Constant(share)
            )
            shares[one.name] = one.condition._replace(test=test)
        return shares

    def spend(self, item: Values) -> None:
        for one in self._budgets:
            if one.column.item.names <= item.keys():
                one.left -= one.column.item.value(item)

    def forget(self, shares: dict[str, Condition]) -> None:
        for one in self._budgets:
            shares.pop(one.name, None)
