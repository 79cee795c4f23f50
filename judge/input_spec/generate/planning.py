"""Planning a whole list at once, where items that are chosen one by one would seldom fit."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, cycle, islice
from operator import add
from typing import Any

from judge.deadlines import check_time
from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.drawing import as_value, fits, range_of, snapped
from judge.input_spec.language.checking import vertex_range
from judge.input_spec.language.description import Bound, Description, Property, Variable
from judge.input_spec.language.expressions import (
    POSITION,
    Constant,
    Name,
    Neighbour,
    Values,
    parts_of,
    substituted,
)

_TIGHT = 4  # With up to this many possible items for each that is needed, all are listed.
_SPARSE = 40  # The same, where filters leave only some of them.
_MOST_LISTED = 1_000_000
_MOST_SNAPPED = 3000
_MOST_SWAPS = 50
Plan = dict[str, list[Any]]


def plan_lists(
    description: Description,
    chooser: Chooser,
    variables: Sequence[Variable],
    rules: Sequence[Property],
    count: int,
    known: Values,
) -> Plan:
    """Give a list of `count` values for each variable that the chooser has a plan for."""
    outer = {name: value for name, value in known.items() if name != POSITION}
    numbers = [variable for variable in variables if not variable.pattern]
    plan = plan_by_rules(description, chooser, numbers, rules, count, outer)
    ruled = {rule.names[0] for rule in rules if rule.kind != "sorted" and len(rule.names) == 1}
    for variable in numbers:
        low, high = range_of(variable, outer)
        if variable.name in ruled or variable.name in plan or variable.choices or low > high:
            continue
        if (column := chooser.column(variable, low, high, count)) is not None:
            plan[variable.name] = snapped_column(variable, column, outer)
    return {name: as_values(description.variables[name], units) for name, units in plan.items()}


def plan_by_rules(
    description: Description,
    chooser: Chooser,
    variables: Sequence[Variable],
    rules: Sequence[Property],
    count: int,
    known: Values,
) -> Plan:
    """Plan, in units, the lists whose items depend on each other."""
    numbers = [variable for variable in variables if not variable.pattern]
    plan: Plan = {}
    for variable in numbers:
        plan = _chain(chooser, variable, numbers, count, known) | plan
    for names in dict.fromkeys(rule.names for rule in rules if rule.kind != "sorted"):
        own = [rule for rule in rules if rule.names == names and rule.kind != "sorted"]
        if not plan.keys() & set(names):
            plan |= _with_properties(description, chooser, own, count, known)
    return plan


def needs_no_check(variables: Sequence[Variable], rules: Sequence[Property], known: Values) -> bool:
    """Whether planned lists can be used as they are, since every item has the same bounds."""
    needs = {name for variable in variables for name in variable.needs}
    are_of_tuples = any(rule.kind == "distinct" and len(rule.names) > 1 for rule in rules)
    has_more = are_of_tuples or any(variable.filters for variable in variables)
    return not has_more and needs <= known.keys() - {POSITION}


def as_values(variable: Variable, units: list[int]) -> list[Any]:
    return units if variable.decimals is None else [as_value(variable, unit) for unit in units]


def snapped_column(variable: Variable, column: list[int], known: Values) -> list[int]:
    """Move values to near ones that pass, such as primes. That is slow, so a long list repeats."""
    if not variable.filters or not variable.needs <= known.keys():
        return column
    old = sorted(set(column))
    step = len(old) // _MOST_SNAPPED + 1
    new = [snapped(variable, units, known) for units in old[::step]]
    changes = {units: new[at // step] for at, units in enumerate(old)}
    return [changes[units] for units in column]


def _with_properties(
    description: Description, chooser: Chooser, rules: list[Property], count: int, known: Values
) -> Plan:
    names = rules[0].names
    variables = [description.variables[name] for name in names]
    first = variables[0]
    if any(variable.pattern for variable in variables):
        return {}
    leader = next((rule for rule in rules if rule.kind != "distinct"), None)
    if not leader and (len(names) > 1 or first.filters or first.choices):
        return _distinct(chooser, variables, count, known)
    if first.choices:
        return {}
    ends = vertex_range(description, leader, known, count) if leader else range_of(first, known)
    kinds = {rule.kind for rule in rules}
    if (
        len(names) == 2
        and not fits_all(variables, (ends[0], ends[0]), known)
        and not fits_all(variables, (ends[1], ends[1]), known)
    ):
        kinds.add("loopless")
    columns = chooser.columns(kinds, *ends, count) or []
    for bounds, is_falling in ((first.upper, False), (first.lower, True)):
        if len(columns) == 2 and any(bound.limit == Name(names[1]) for bound in bounds):
            lower, higher = list(map(min, *columns)), list(map(max, *columns))
            columns = [higher, lower] if is_falling else [lower, higher]
    return dict(zip(names, columns, strict=False))


def fits_all(variables: Sequence[Variable], units: Sequence[int], known: Values) -> bool:
    local = dict(known)
    pairs = zip(variables, units, strict=True)
    return all(fits(variable, as_value(variable, unit), local) for variable, unit in pairs)


def _distinct(chooser: Chooser, variables: Sequence[Variable], count: int, known: Values) -> Plan:
    """Choose different items from all that there are, if those are few."""
    spans = [range_of(variable, known) for variable in variables]
    options = math.prod(
        len(variable.choices) or max(high - low + 1, 0)
        for variable, (low, high) in zip(variables, spans, strict=True)
    )
    room = _SPARSE if len(variables) == 1 else _TIGHT
    if not chooser.retries or options > min(room * count, _MOST_LISTED):
        return {}
    local = dict(known)

    def tuples(start: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        check_time()
        variable = variables[len(start)]
        for later in variables[len(start) :]:
            local.pop(later.name, None)
        low, high = range_of(variable, local)
        for units in variable.choices or range(low, high + 1):
            local[variable.name] = value = as_value(variable, units)
            if (variable.filters or variable.choices) and not fits(variable, value, local):
                continue
            if len(start) + 1 == len(variables):
                yield (*start, units)
            else:
                yield from tuples((*start, units))

    if not (found := list(tuples(()))):
        return {}
    ranks = chooser.columns({"distinct"}, 0, len(found) - 1, min(count, len(found)))
    chosen = [found[rank] for rank in ranks[0]] if ranks else []
    chosen = list(islice(cycle(chosen), count))  # With too few, the builder names the rule.
    columns = zip(variables, zip(*chosen, strict=True), strict=False)
    return {variable.name: list(column) for variable, column in columns}


def _chain(
    chooser: Chooser, first: Variable, variables: Sequence[Variable], count: int, known: Values
) -> Plan:
    """Plan values that rise or fall from item to item, as with `l <= r` and `r[i] < l[i+1]`."""
    for sign in (1, -1) if any(bound.limit.reach for bound in first.lower + first.upper) else ():
        if not (links := _links(first, sign, variables, known)):
            continue
        spans = [range_of(variable, known) for variable, _ in links]
        low, high = min(low for low, _ in spans), max(high for _, high in spans)
        gaps = [0, *islice(cycle([gap for _, gap in links]), 1, count * len(links))]
        if sum(gaps) > high - low:
            continue
        if (column := chooser.column(first, low, high - sum(gaps), count * len(links))) is None:
            continue
        rising = list(map(add, sorted(column), accumulate(gaps)))
        values = rising if sign > 0 else [low + high - value for value in rising]
        return {variable.name: values[at :: len(links)] for at, (variable, _) in enumerate(links)}
    return {}


def _links(
    first: Variable, sign: int, variables: Sequence[Variable], known: Values
) -> list[tuple[Variable, int]]:
    """Give one item's variables along a chain, each with its least step from the one before."""
    by_name = {variable.name: variable for variable in variables}

    def steps(variable: Variable) -> Iterator[tuple[Name | Neighbour, int]]:
        for bound in variable.lower if sign > 0 else variable.upper:
            for part in parts_of(bound.limit):
                if isinstance(part, Name | Neighbour) and part.name in by_name:
                    gap = _gap(bound, part, sign * 10 ** (variable.decimals or 0), known)
                    yield from [] if gap is None else [(part, gap)]

    for before, first_gap in steps(first):
        if not isinstance(before, Neighbour) or before.offset != -1:
            continue
        links: list[tuple[Variable, int]] = []
        last = by_name[before.name]
        while last is not first and len(links) < len(variables):
            earlier = [(part, gap) for part, gap in steps(last) if isinstance(part, Name)]
            if not earlier:
                break
            links.append((last, earlier[0][1]))
            last = by_name[earlier[0][0].name]
        if last is first:
            return [(first, first_gap), *reversed(links)]
    return []


def _gap(bound: Bound, part: Name | Neighbour, scale: int, known: Values) -> int | None:
    """Give the least step, if a bound is another value plus a fixed amount."""
    try:
        zero, one = (substituted(bound.limit, part, Constant(n)).value(known) for n in (0, 1))
    except (KeyError, ArithmeticError):
        return None
    gap = math.floor(zero * scale) + 1 if bound.is_strict else math.ceil(zero * scale)
    return gap if one - zero == 1 and gap >= 0 else None


def swap_into_place(
    chooser: Chooser, items: list[Any], suits: Callable[[int], bool], doubtful: Iterable[int]
) -> None:
    """Swap each item that does not suit its position, as a permutation with `p[i] != i` needs."""
    for at in doubtful:
        if suits(at):
            continue
        start = chooser.pick(len(items))
        for step in range(min(len(items), _MOST_SWAPS)):
            other = (at + start + step) % len(items)
            items[at], items[other] = items[other], items[at]
            if suits(at) and (other > at or suits(other)):
                break
            items[at], items[other] = items[other], items[at]
        else:
            return


def with_every_value(chooser: Chooser, items: list[Any], low: int, high: int) -> list[Any]:
    """Change repeated items until each of `low` to `high` occurs, if there are enough of them."""
    if high - low >= len(items):
        return items
    places = {item: at for at, item in enumerate(items)}
    spare = [at for at, item in enumerate(items) if places[item] != at or not low <= item <= high]
    items = list(items)
    for value in (value for value in range(low, high + 1) if value not in places):
        chosen = chooser.pick(len(spare))
        spare[chosen], spare[-1] = spare[-1], spare[chosen]
        items[spare.pop()] = value
    return items
