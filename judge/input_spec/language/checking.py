"""Checking an input against the constraints of its description."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from operator import eq, itemgetter, le
from typing import Any, NamedTuple

from judge.deadlines import check_time
from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import Condition, Description, Property, Variable
from judge.input_spec.language.expressions import (
    POSITION,
    Binary,
    Neighbour,
    NoValue,
    Values,
    along,
    holds,
    parts_of,
    whole,
)
from judge.input_spec.language.format_tree import (
    MANY,
    FormatTree,
    Line,
    Literal,
    Repeat,
    Scope,
    show,
)
from judge.input_spec.language.notation import Clause
from judge.input_spec.language.reading import Invalid, read
from judge.input_spec.language.table import NO_VALUE, Table, tables_of

_FEW_ITEMS = 8
_UNDIRECTED = ("simple", "distinct_edges")


class Violation(NamedTuple):
    clause: Clause
    detail: str
    holder: Values  # The dictionary in which it was found,
    key: str  # and the variable or the list there.


def objection(description: Description, text: bytes) -> str | None:
    """Say which line of an input breaks which constraint. It is None for a valid input."""
    try:
        values = read(description, text)
    except Invalid as invalid:
        return str(invalid)
    if (found := violation(description, values)) is None:
        return None
    lines = enumerate(_lines(description.format_tree, values), start=1)
    key = found.key.removesuffix("[]")
    line = next((n for n, (holder, keys) in lines if holder is found.holder and key in keys), 1)
    return f"line {line}: {found.detail}, which breaks `{found.clause.text}`"


def values_of(description: Description, text: bytes) -> Values | None:
    """Read an input, if it is valid."""
    try:
        values = read(description, text)
    except Invalid:
        return None
    return None if violation(description, values) else values


def violation(description: Description, values: Values) -> Violation | None:
    return next(_violations(description, description.format_tree, (), [values], {}), None)


def _violations(
    description: Description,
    format_tree: FormatTree,
    scope: Scope,
    rows: list[Values],
    outer: Values,
) -> Iterator[Violation]:
    conditions = [condition for condition in description.conditions if condition.scope == scope]
    properties = [prop for prop in description.properties if prop.scope == scope]
    listed = [v for v in description.variables.values() if v.choices and v.slot.scope == scope]
    repeats = [node for node in format_tree if isinstance(node, Repeat)]
    if len(rows) >= MANY and (conditions or listed):
        with suppress(KeyError):
            tables = list(tables_of(format_tree, rows, outer))
            conditions = [
                condition
                for condition in conditions
                if not all(_holds_on_rows(condition, table, rows) for table in tables)
            ]
            listed = [own for own in listed if not all(_is_listed(own, table) for table in tables)]
    for position, row in enumerate(
        rows if conditions or properties or listed or repeats else (), 1
    ):
        check_time()
        known = {**outer, **row, POSITION: position}
        for variable in listed:
            name = variable.name
            for value in row.get(whole(name), [row[name]] if name in row else ()):
                if value not in variable.choices and variable.rule:
                    yield Violation(variable.rule, f"{name} = {value}", row, name)
        for condition in conditions:
            try:
                if condition.arrays or not holds(condition.test, known):
                    yield from _broken(description, condition, known, row)
            except KeyError:
                continue  # It is about another kind of line.
        for prop in properties:
            if all(key in row for column in prop.columns for key in column.lists):
                yield from _without_property(description, prop, known, row)
        for repeat in repeats:
            inner = (*scope, repeat.key)
            yield from _violations(description, repeat.body, inner, row[repeat.key], known)


def _broken(
    description: Description, condition: Condition, known: Values, row: Values
) -> Iterator[Violation]:
    if condition.arrays and _holds_on_arrays(condition, known):
        return
    for local in along(condition.arrays, frozenset(), known) if condition.arrays else [known]:
        if holds(condition.test, local):
            continue
        names = sorted(condition.test.names - {POSITION}, key=lambda n: description.slots[n].order)
        shown = [
            f"{name}[{local[POSITION]}]" if whole(name) in condition.arrays else name
            for name in names
        ]
        details = [
            f"{title} = {show(local[name])[:40]}"
            for name, title in zip(names, shown, strict=True)
            if not isinstance(local[name], list)
        ]
        before = (part for part in parts_of(condition.test) if isinstance(part, Neighbour))
        with suppress(NoValue):
            details += [
                f"an earlier {part.name} = {show(part.value(local))[:40]}" for part in before
            ]
        own = [name for name in names if name in row or whole(name) in row] or names or [""]
        yield Violation(
            condition.clause, " and ".join(details) or _total(condition, local), row, own[-1]
        )


def _total(condition: Condition, known: Values) -> str:
    assert isinstance(condition.test, Binary)
    side = condition.test.left if condition.test.left.names else condition.test.right
    try:
        value = side.value(known)
        return "the list is not so" if value is False else f"the list gives {show(value)[:40]}"
    except ArithmeticError:
        return "the list gives no value"


def _is_listed(variable: Variable, table: Table) -> bool:
    arrays = table.columns.get(whole(variable.name), [table.columns.get(variable.name, ())])
    return all(map(set(variable.choices).issuperset, arrays))


def _holds_on_rows(condition: Condition, table: Table, rows: list[Values]) -> bool:
    """Say quickly that a condition holds. False only means that each row must be checked."""
    test = condition.test
    arrays = {key.removesuffix("[]") for key in condition.arrays}
    needed = test.names - arrays | set(condition.arrays)
    if not needed <= table.columns.keys() | table.known.keys():
        # It is about another kind of line, unless one of its alternatives needs no such value.
        return all(getattr(part, "function", "") != "or" for part in parts_of(test))
    if not arrays:
        positions = (table.positions[at] for at in table.doubtful(test))
        return all(holds(test, table.known | rows[at - 1] | {POSITION: at}) for at in positions)
    if not all(key in table.columns for key in condition.arrays):
        return False
    try:
        items = table.of_items(list(map(len, table.columns[condition.arrays[0]])), test.names)
    except NO_VALUE:
        return False
    return not items.doubtful(test)


def _holds_on_arrays(condition: Condition, known: Values) -> bool:
    """Say quickly that a condition holds. False only means that each item must be checked."""
    columns = {key.removesuffix("[]"): known[key] for key in condition.arrays}
    count, test = min(map(len, columns.values())), condition.test
    if count < _FEW_ITEMS or max(map(len, columns.values())) > count:
        return False
    if len(Table.of_list(count, columns, known).doubtful(test)) > test.reach:
        return False
    first = islice(along(condition.arrays, frozenset(), known), test.reach) if test.reach else ()
    return all(holds(test, local) for local in first)


def _without_property(
    description: Description, rule: Property, known: Values, holder: Values
) -> Iterator[Violation]:
    rows = holder[rule.list_key]
    if in_lines := not rule.list_key.endswith("[]"):
        if any(description.slots[name].is_partial for name in rule.names):
            rows = [row for row in rows if all(name in row for name in rule.names)]
        columns = [list(map(itemgetter(name), rows)) for name in rule.names]
    else:
        columns = [holder[whole(name)] for name in rule.names]
    low, high = vertex_range(description, rule, known, len(columns[0]))
    if len(columns[0]) >= MANY and _surely_has(rule.kind, columns, low, high):
        return
    if fault := _fault(rule.kind, list(zip(*columns, strict=True)), low, high):
        at, detail = fault
        if in_lines and at is not None:
            yield Violation(rule.clause, detail, rows[at], rule.names[0])
        else:
            yield Violation(rule.clause, detail, holder, rule.list_key)


def vertex_range(
    description: Description, rule: Property, known: Values, length: int
) -> tuple[int, int]:
    """Give the first and the last vertex of a graph, or value of a permutation."""
    spans = [span(description.variables[name], known) for name in rule.names]
    low = min((low for low, _ in spans if low is not None), default=1)
    highs = [high for _, high in spans if high is not None]
    return low, low + length - 1 if rule.kind == "permutation" else max(highs, default=low + length)


def _surely_has(kind: str, columns: list[list[Any]], low: int, high: int) -> bool:
    """Say quickly that a long list has a property. If not, `_fault` looks at each item."""
    if kind == "sorted":
        items = identities(kind, columns)
        return all(map(le, items, islice(items, 1, None)))
    if kind in ("tree", "forest", "connected", "acyclic"):
        # The vertices are indexes below, so there must not be too many.
        is_dense = 0 <= low <= high <= 10 * len(columns[0])
        if not is_dense or not all(low <= min(own) and max(own) <= high for own in columns):
            return False
        if kind == "acyclic":
            return _is_acyclic(columns[0], columns[1], high + 1)
        joins = _joins(columns[0], columns[1], high + 1)
        has_no_cycle, is_connected = joins == len(columns[0]), joins == high - low
        return (has_no_cycle or kind == "connected") and (is_connected or kind == "forest")
    if kind in ("covering", "reachable") or (kind == "simple" and any(map(eq, *columns))):
        return False
    if kind == "permutation" and not low <= min(columns[0]) <= max(columns[0]) <= high:
        return False
    return len(set(identities(kind, columns))) == len(columns[0])


def _joins(starts: list[int], ends: list[int], vertices: int) -> int:
    """Count the edges that join two parts of a graph."""
    parents, joins = array("i", [-1]) * vertices, 0  # A leader has minus the size of its part.
    for first, second in zip(starts, ends, strict=True):
        while (size := parents[first]) >= 0:
            first = size
        while (other_size := parents[second]) >= 0:
            second = other_size
        if first != second:
            if size > other_size:
                first, second = second, first
            parents[first], parents[second] = size + other_size, first
            joins += 1
    return joins


def _is_acyclic(starts: list[int], ends: list[int], vertices: int) -> bool:
    entering, last_edge, earlier_edge = [0] * vertices, [-1] * vertices, []
    for edge, (start, end) in enumerate(zip(starts, ends, strict=True)):
        entering[end] += 1
        earlier_edge.append(last_edge[start])
        last_edge[start] = edge
    ready = [vertex for vertex, count in enumerate(entering) if not count]
    for vertex in ready:
        edge = last_edge[vertex]
        while edge >= 0:
            entering[end := ends[edge]] -= 1
            if not entering[end]:
                ready.append(end)
            edge = earlier_edge[edge]
    return len(ready) == vertices


def _fault(
    kind: str, items: Sequence[tuple[Any, ...]], low: int, high: int
) -> tuple[int | None, str] | None:
    """Give the position of the item that breaks a property, if one does, and say how."""

    def shown(at: int) -> str:
        return " ".join(map(show, items[at]))[:40]

    if kind == "sorted":
        falls = (at for at, (left, other) in enumerate(pairwise(items), 1) if left > other)
        return next(((at, f"{shown(at)} comes after {shown(at - 1)}") for at in falls), None)
    if kind == "covering":
        present = {item[0] for item in items}
        missing = (value for value in range(low, high + 1) if value not in present)
        return next(((None, f"{value} does not occur") for value in missing), None)
    if kind == "acyclic":
        return _cycle(items)
    if kind == "reachable":
        return _unreached(items, low, high)
    if kind in ("tree", "forest", "connected"):
        groups = Groups()
        for at, (left, other) in enumerate(items):
            if not groups.join(left, other) and kind != "connected":
                return at, f"the edge {shown(at)} closes a cycle"
        parts = high - low + 1 - groups.joins
        is_split = parts > 1 and kind != "forest"
        return (None, f"the graph has {parts:,} separate parts") if is_split else None
    seen = set()
    for at, item in enumerate(items):
        if kind == "simple" and item[0] == item[1]:
            return at, f"the edge {shown(at)} is a loop"
        if kind == "permutation" and not low <= item[0] <= high:
            return at, f"{shown(at)} is not from {low} to {high}"
        if (key := identity(kind, item)) in seen:
            return at, f"{shown(at)} occurs twice"
        seen.add(key)
    return None


def identity(kind: str, item: Sequence[Any]) -> object:
    """Give what must differ between the items of a list with this property."""
    return frozenset(item) if kind in _UNDIRECTED else tuple(item)


def identities(kind: str, columns: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """Give a key for each item of a list. Two are equal if the items' `identity` is."""
    if kind in _UNDIRECTED:
        return [(a, b) if a < b else (b, a) for a, b in zip(*columns, strict=True)]
    return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))


def _unreached(edges: Sequence[tuple[Any, ...]], low: int, high: int) -> tuple[None, str] | None:
    following: dict[int, list[int]] = {}
    for start, end in edges:
        following.setdefault(start, []).append(end)
    reached, waiting = {low}, [low]
    while waiting:
        new = set(following.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    missing = (vertex for vertex in range(low, high + 1) if vertex not in reached)
    return next(((None, f"no path leads from {low} to {vertex}") for vertex in missing), None)


def _cycle(edges: Sequence[tuple[Any, ...]]) -> tuple[int, str] | None:
    order: TopologicalSorter[int] = TopologicalSorter()
    for start, end in edges:
        order.add(end, start)
    try:
        order.prepare()
    except CycleError as error:
        on_cycle = set(pairwise(error.args[1]))
        at = max(at for at, edge in enumerate(edges) if edge in on_cycle)
        return at, f"the edge {edges[at][0]} {edges[at][1]} closes a cycle"
    return None


class Groups:
    """Disjoint sets of vertices."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self.joins = 0

    def leader(self, vertex: int) -> int:
        while (parent := self._parents.get(vertex, vertex)) != vertex:
            self._parents[vertex] = self._parents.get(parent, parent)
            vertex = self._parents[vertex]
        return vertex

    def join(self, vertex: int, other: int) -> bool:
        """Join two sets under the lower leader. It returns whether they were apart."""
        first, second = sorted((self.leader(vertex), self.leader(other)))
        if first != second:
            self._parents[second] = first
            self.joins += 1
        return first != second


def _lines(format_tree: FormatTree, values: Values) -> Iterator[tuple[Values, set[str]]]:
    """Yield each line's dictionary, and the keys there that a message may blame on the line."""
    for at, node in enumerate(format_tree):
        if isinstance(node, Line):
            names = {word.name for word in node.words(values) if not isinstance(word, Literal)}
            following = [
                following
                for following in format_tree[at + 1 : at + 2]
                if isinstance(following, Repeat)
            ]
            lists = {key for repeat in following for key in (repeat.key, repeat.counter or "")}
            yield values, names | lists | {f"len({name})" for name in names}
            continue
        for row in values[node.key]:
            yield from _lines(node.body, row)
        if node.sentinel is not None:
            yield values, set()
