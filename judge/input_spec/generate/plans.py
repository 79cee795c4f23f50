"""Letting a chooser shape whole lists of numbers at once, such as a sorted list or a path."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.drawing import as_value, range_of
from judge.input_spec.language.checking import vertex_range
from judge.input_spec.language.description import Description, Property, Variable
from judge.input_spec.language.expressions import POSITION, Name, Values


def plan_lists(
    description: Description,
    chooser: Chooser,
    variables: Sequence[Variable],
    rules: Sequence[Property],
    count: int,
    known: Values,
) -> dict[str, list[Any]]:
    """Give a list of `count` values for each variable that the chooser has a plan for."""
    outer = {name: value for name, value in known.items() if name != POSITION}
    shaping = [rule for rule in rules if rule.kind != "sorted" and not _is_of_tuples(rule)]
    plan: dict[str, list[int]] = {}
    for names in dict.fromkeys(rule.names for rule in shaping):
        own = [rule for rule in shaping if rule.names == names]
        if (first := description.variables[names[0]]).pattern or first.choices:
            continue
        leader = next((rule for rule in own if rule.kind != "distinct"), None)
        ends = vertex_range(description, leader, outer, count) if leader else range_of(first, outer)
        columns = chooser.columns(own, *ends, count) or []
        for bounds, is_falling in ((first.upper, False), (first.lower, True)):
            if len(columns) == 2 and any(bound.limit == Name(names[1]) for bound in bounds):
                edges = [sorted(edge, reverse=is_falling) for edge in zip(*columns, strict=True)]
                columns = [[edge[end] for edge in edges] for end in (0, 1)]
        plan.update(zip(names, columns, strict=False))
    ruled = {name for rule in shaping for name in rule.names}
    for variable in variables:
        low, high = range_of(variable, outer)
        if variable.name in ruled or variable.pattern or variable.choices or low > high:
            continue
        if (column := chooser.column(variable, low, high, count)) is not None:
            plan[variable.name] = column
    return {name: _as_values(description.variables[name], units) for name, units in plan.items()}


def needs_no_check(variables: Sequence[Variable], rules: Sequence[Property], known: Values) -> bool:
    """Whether planned lists can be used as they are, since every item has the same bounds."""
    needs = {name for variable in variables for name in variable.needs}
    has_more = any(variable.filters for variable in variables) or any(map(_is_of_tuples, rules))
    return not has_more and needs <= known.keys() - {POSITION}


def _is_of_tuples(rule: Property) -> bool:
    return rule.kind == "distinct" and len(rule.names) > 1


def _as_values(variable: Variable, units: list[int]) -> list[Any]:
    return units if variable.decimals is None else [as_value(variable, one) for one in units]
