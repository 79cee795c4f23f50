"""The bounds in a description's constraints, and which of them an input reaches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from judge.input_spec.language.checking import violation
from judge.input_spec.language.description import Condition, Description, Variable
from judge.input_spec.language.expressions import (
    Binary,
    Constant,
    Expression,
    Name,
    Unary,
    Values,
    whole,
)
from judge.input_spec.language.format_tree import holders
from judge.input_spec.language.notation import Clause
from judge.input_spec.language.patterns import UNBOUNDED, lengths

_TIGHTENED = {"<=": "<", ">=": ">"}


@dataclass(frozen=True, eq=False)
class Edge:
    """One bound. An input reaches it if it would be invalid were the bound one step tighter."""

    title: str
    tighter: Condition
    variable: Variable | None  # That can be set to reach it,
    is_upper: bool  # and at which end of its range.


def edges_of(description: Description) -> list[Edge]:
    edges = [
        edge for condition in description.conditions if (edge := _edge(description, condition))
    ]
    for variable in description.variables.values():
        edges += _length_edges(variable)
    return list({edge.title: edge for edge in edges}.values())


def reached(description: Description, values: Values, edges: Iterable[Edge]) -> Iterator[Edge]:
    """Yield the edges that a valid input reaches."""
    for edge in edges:
        if not holders(values, edge.tighter.scope):
            continue
        if violation(replace(description, conditions=(edge.tighter,), properties=()), values):
            yield edge


def _edge(description: Description, condition: Condition) -> Edge | None:
    test = condition.test
    if not isinstance(test, Binary) or test.function[0] not in "<>" or not test.names:
        return None
    variables = [description.variables[n] for n in test.names if n in description.variables]
    low, high = (test.left, test.right) if test.function[0] == "<" else (test.right, test.left)
    if test.function in _TIGHTENED:
        tighter = Binary("<", low, high)
    elif any(variable.decimals is not None for variable in variables):
        return None  # No decimal is next to another.
    else:
        tighter = Binary("<", Binary("+", low, Constant(1)), high)
    # Of two variables, the later one is chosen to fit the earlier one.
    sides = [(_variable(description, side), side is low) for side in (low, high)]
    variable, is_upper = max(sides, key=lambda side: side[0].slot.order if side[0] else -1)
    is_upper = is_upper if variable else bool(low.names)
    title = _end_title(variable, is_upper, condition.clause)
    if variable and (other := _variable(description, high if is_upper else low)):
        title = f"{title}, next to {_title(other)}"
    return Edge(title, condition._replace(test=tighter), variable, is_upper)


def _variable(description: Description, side: Expression) -> Variable | None:
    inner = side.operand if isinstance(side, Unary) else side
    return description.variables.get(inner.name) if isinstance(inner, Name) else None


def _end_title(variable: Variable | None, is_upper: bool, clause: Clause) -> str:
    if variable is None:
        return f"the {'upper' if is_upper else 'lower'} bound in `{clause.text}`"
    return f"the {'largest' if is_upper else 'smallest'} {_title(variable)} in `{clause.text}`"


def _title(variable: Variable) -> str:
    return f"length of {variable.name}" if variable.pattern else variable.name


def _length_edges(variable: Variable) -> Iterator[Edge]:
    """Yield the bounds that a pattern sets, as in `[a-z]{1,100}`."""
    if not variable.pattern or variable.pattern.names or not variable.rule:
        return
    shortest, longest = lengths(variable.pattern.piece, {})
    if shortest == longest or "{" not in variable.rule.text or variable.lower or variable.upper:
        return
    length = Unary("len", Name(variable.name))
    arrays = (whole(variable.name),) if variable.slot.array else ()
    tests = {False: Binary("<", Constant(shortest), length)}
    tests |= {True: Binary("<", length, Constant(longest))} if longest < UNBOUNDED else {}
    for is_upper, test in tests.items():
        title = _end_title(variable, is_upper, variable.rule)
        yield Edge(
            title, Condition(test, variable.rule, variable.slot.scope, arrays), variable, is_upper
        )
