"""Finding each variable's range from the constraints, so that values need not be guessed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal

from judge.input_spec.language.description import (
    GRAPH_PROPERTIES,
    Bound,
    Description,
    Property,
    Variable,
)
from judge.input_spec.language.expressions import (
    POSITION,
    PREDICATES,
    Aggregate,
    Binary,
    Column,
    Constant,
    Element,
    Expression,
    Name,
    Neighbour,
    Unary,
    Values,
    parts_of,
    whole,
)
from judge.input_spec.language.format_tree import Repeat, nodes_of

MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "=": "="}
_MOST_BOUNDS = 20


def derive_bounds(description: Description) -> None:
    """Fill in the variables' bounds and filters. It raises JudgeError if a range is empty."""
    variables = description.variables
    for condition in description.conditions:
        test = condition.test
        assert isinstance(test, Binary)
        bounded = [
            _add_bound(description, side, sign, Bound(limit, sign in ("<", ">"), condition.clause))
            for side, sign, limit in _readings(test)
        ]
        named = (name for name in test.names if name != POSITION)
        last = variables.get(max(named, key=lambda name: description.slots[name].order, default=""))
        if last and last not in bounded and not _is_met_afterwards(test):
            last.filters.append(condition)
    for _ in variables:
        if not any([_inherit(variable, description) for variable in variables.values()]):
            break
    for rule in description.properties:
        _bound_count(rule, description)
    for variable in variables.values():
        _check_range(variable, description)


def _readings(test: Binary) -> Iterator[tuple[Expression, str, Expression]]:
    """Yield a comparison from each side. One between neighbours is solved for its variables."""
    if test.function in MIRRORED:
        sides = (
            (test.left, test.function, test.right),
            (test.right, MIRRORED[test.function], test.left),
        )
        is_step = any(isinstance(part, Neighbour) for part in parts_of(test))
        for side in sides:
            yield from _solved(*side) if is_step else [side]


def _solved(
    side: Expression, sign: str, limit: Expression
) -> Iterator[tuple[Expression, str, Expression]]:
    match side:
        case Unary("abs", inner) if sign[0] == "<":
            yield from _solved(inner, sign, limit)
            yield from _solved(inner, MIRRORED[sign], Binary("-", Constant(0), limit))
        case Binary("+", left, right):
            yield from _solved(left, sign, Binary("-", limit, right))
            yield from _solved(right, sign, Binary("-", limit, left))
        case Binary("-", left, right):
            yield from _solved(left, sign, Binary("+", limit, right))
            yield from _solved(right, MIRRORED[sign], Binary("-", left, limit))
        case _:
            yield side, sign, limit


def _is_met_afterwards(test: Binary) -> bool:
    """Whether a test is about a cell or a word's letters, which are set once all is chosen."""
    return any(
        isinstance(side, Element)
        or (isinstance(side, Binary) and side.function == "count")
        or (isinstance(side, Unary) and side.function == "balanced")
        for side in (test.left, test.right)
    )


def _add_bound(
    description: Description, side: Expression, sign: str, bound: Bound
) -> Variable | None:
    """Add a bound if `side` is a number, a word's length or an absolute value, all by itself."""
    function, inner = (side.function, side.operand) if isinstance(side, Unary) else ("", side)
    variable = description.variables.get(inner.name) if isinstance(inner, Name) else None
    if variable is None or variable.name in bound.limit.names or function in PREDICATES:
        return None
    if bool(variable.pattern) != (function == "len") or (function == "abs" and sign[0] != "<"):
        return None
    if sign[0] != ">":
        variable.upper.append(_over_list(bound, "min", variable, description))
    if sign[0] != "<":
        variable.lower.append(_over_list(bound, "max", variable, description))
    if function == "abs":
        variable.lower.append(bound._replace(limit=Binary("-", Constant(0), bound.limit)))
    return variable


def _over_list(bound: Bound, function: str, variable: Variable, description: Description) -> Bound:
    """From `a <= k`, where `k` follows the list `a`, learn `max(a) <= k`."""
    limit, own = bound.limit, variable.slot
    other = description.slots.get(limit.name) if isinstance(limit, Name) else None
    if not isinstance(limit, Name) or other is None or other.order > own.order:
        return bound
    if other.array and not own.array:
        key = whole(limit.name)
    elif other.scope and other.scope[:-1] == own.scope:
        key = other.scope[-1]
    else:
        return bound
    return bound._replace(limit=Aggregate(function, Column(limit, (key,), limit.names)))


def _bound_count(rule: Property, description: Description) -> None:
    """Bound the length of a list by the number of vertices, or of distinct values."""
    first = description.variables[rule.names[0]]
    repeats = (node for node in nodes_of(description.format_tree) if isinstance(node, Repeat))
    counts = (repeat.count for repeat in repeats if repeat.key == rule.list_key)
    count = first.slot.array.length if first.slot.array else next(counts)
    if rule.kind == "permutation":
        first.lower = first.lower or [Bound(Constant(1), False, rule.clause)]
        least = first.lower[0]
        if (
            count
            and POSITION not in count.names
            and len(first.lower) == 1
            and not least.limit.names
        ):
            most = Binary("+", count, Constant(least.limit.value({}) + least.is_strict - 1))
            first.upper.append(Bound(most, False, rule.clause))
        return
    if first.slot.is_partial and not first.slot.array:
        return  # Other kinds of line are counted too.
    # With `u < v`, the first vertex is among the values of u, and the last among those of v.
    ends = [description.variables[name] for name in rule.names]
    bottom = min(
        ends, key=lambda variable: any(b.limit.names & {*rule.names} for b in variable.lower)
    )
    top = min(ends, key=lambda variable: any(b.limit.names & {*rule.names} for b in variable.upper))
    lows = [bound for bound in bottom.lower if not bound.limit.names]
    if not isinstance(count, Name) or count.name == POSITION or not lows:
        return
    length, constant = description.variables[count.name], Constant(1)
    for high in (bound for bound in top.upper if bound.limit.names.isdisjoint(rule.names)):
        if length.name in high.limit.names:
            continue
        gap = Binary("-", high.limit, lows[0].limit)
        steps = Binary("-", gap, Constant(high.is_strict + lows[0].is_strict))
        values = Binary("+", steps, constant)
        if rule.kind in ("tree", "connected", "reachable") and high.limit.names:
            length.lower.append(Bound(steps, False, rule.clause))
        if rule.kind == "covering":
            length.lower.append(Bound(values, False, rule.clause))
        is_integer = not first.pattern and first.decimals is None and len(rule.names) == 1
        pairs = Binary("/", Binary("*", values, steps), Constant(2))
        others = [(other.kind, other.names) for other in description.properties]
        limits = {
            "tree": steps,
            "forest": steps,
            "simple": pairs,
            "distinct_edges": Binary("+", pairs, values),
            "distinct": values if is_integer else None,
            "acyclic": pairs if ("distinct", rule.names) in others else None,
        }
        if limit := limits.get(rule.kind):
            length.upper.append(Bound(limit, False, rule.clause))


def _inherit(variable: Variable, description: Description) -> bool:
    """From `l <= r <= n`, learn `l <= n`, since `l` is chosen before `r`."""
    has_learned = False
    for side in ("lower", "upper"):
        own: list[Bound] = getattr(variable, side)
        for limit, is_strict, _ in list(own):
            other = description.variables.get(limit.name) if isinstance(limit, Name) else None
            if other is None or other.slot.order < variable.slot.order:
                continue
            for bound in list(getattr(other, side)):
                new = bound._replace(is_strict=bound.is_strict or is_strict)
                is_whole = (
                    not other.pattern and other.decimals is None and variable.decimals is None
                )
                if is_strict and bound.is_strict and is_whole and len(own) < _MOST_BOUNDS:
                    step = Binary("-" if side == "upper" else "+", bound.limit, Constant(1))
                    new = new._replace(limit=step)  # From `a < b < c`, learn `a < c - 1`.
                if new.limit.names.isdisjoint((variable.name, POSITION)) and new not in own:
                    own.append(new)
                    has_learned = True
    return has_learned


def _check_range(variable: Variable, description: Description) -> None:
    name, clause = variable.name, variable.slot.clause
    is_permuted = any(p.kind == "permutation" and name in p.names for p in description.properties)
    has_type = variable.pattern or variable.choices or variable.slot.is_counter or is_permuted
    is_named = any(name in condition.test.names for condition in description.conditions)
    if not has_type and not is_named:
        hint = f"Add a constraint such as `1 <= {name} <= 100` or `{name} matches [a-z]+`."
        raise clause.error(f"no constraint says what `{name}` may be", hint)
    for prop in description.properties:
        is_end = prop.kind in GRAPH_PROPERTIES and name in prop.names
        if is_end and not (variable.lower and variable.upper):
            hint = f"Add `1 <= {', '.join(prop.names)} <= n`."
            raise prop.clause.error("no constraint says which vertices there are", hint)
    low, high = span(variable, {})
    if low is not None and high is not None and low > high:
        fixed = [bound.clause for bound in variable.lower + variable.upper if not bound.limit.names]
        others = "".join(
            f" and `{clause.text}`" for clause in dict.fromkeys(fixed) if clause != fixed[-1]
        )
        raise fixed[-1].error(f"no value of `{name}` satisfies this{others}")


def span(variable: Variable, known: Values) -> tuple[int | None, int | None]:
    """Give the least and the greatest value that the known values allow.

    A decimal is counted in units of its last digit, and a word by its length.
    """
    scale = 10 ** (variable.decimals or 0)
    low = high = None
    for limit, is_strict, _ in variable.lower:
        if (value := _value(limit, known)) is not None:
            least = math.floor(value * scale) + 1 if is_strict else math.ceil(value * scale)
            low = least if low is None or least > low else low
    for limit, is_strict, _ in variable.upper:
        if (value := _value(limit, known)) is not None:
            most = math.ceil(value * scale) - 1 if is_strict else math.floor(value * scale)
            high = most if high is None or most < high else high
    return low, high


def _value(limit: Expression, known: Values) -> int | Decimal | None:
    try:
        value: int | Decimal = limit.value(known)
    except (KeyError, ArithmeticError):
        return None
    return value
