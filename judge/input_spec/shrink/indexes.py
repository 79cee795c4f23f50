"""Lowering a count, and renumbering the indexes and vertices that it bounds."""

from __future__ import annotations

from collections.abc import Iterator

from judge.input_spec.generate.drawing import range_of
from judge.input_spec.language.checking import Groups
from judge.input_spec.language.description import GRAPH_PROPERTIES, Description, Variable
from judge.input_spec.language.expressions import Name, Values, whole
from judge.input_spec.language.layout import Repeat, copied, holders, nodes_of


def with_items_removed(
    description: Description, values: Values, name: str, at: int, start: int, end: int
) -> Iterator[Values]:
    """Yield edits of an input in which the `at`th value of a count has lost these items.

    The builder then cuts the lists themselves.
    """
    scope = description.slots[name].scope
    permuted = {one.names[0] for one in description.properties if one.kind == "permutation"}
    indexes = [
        one
        for one in description.variables.values()
        if one.slot.scope[: len(scope)] == scope
        and (one.slot.array or one.slot.scope != scope)
        and not one.pattern
        and one.decimals is None
        and one.name not in permuted
        and any(name in bound.limit.names for bound in one.upper)
    ]
    for way in ("merge", "drop", "keep") if indexes else ("keep",):
        edited = copied(values)
        holder = holders(edited, scope)[at]
        holder[name] -= end - start
        if way != "keep":
            first = range_of(indexes[0], {})[0]
            gone = range(first + start, first + end)
            _renumber(description, holder, len(scope), indexes, gone, way == "merge")
        yield edited


def _renumber(
    description: Description,
    holder: Values,
    depth: int,
    indexes: list[Variable],
    gone: range,
    merges: bool,
) -> None:
    """Merge each removed vertex into a neighbour, or else drop the lines that name one."""
    graphs = [one for one in description.properties if one.kind in GRAPH_PROPERTIES]
    heirs: dict[int, int] = {}
    for repeat in (node for node in nodes_of(description.layout) if isinstance(node, Repeat)):
        names = [one.name for one in indexes if one.slot.scope[depth:] == (repeat.key,)]
        if not names or repeat.key not in holder:
            continue
        rows: list[Values] = holder[repeat.key]
        if not merges:
            rows = [row for row in rows if not any(row.get(name) in gone for name in names)]
        for rule in (one for one in graphs if one.list_key == repeat.key and merges):
            rows = _contracted(rows, rule.names, gone, heirs)
        holder[repeat.key] = rows
        if isinstance(repeat.count, Name) and repeat.count.name in holder:
            is_lowered = any(repeat.count.name in b.limit.names for b in indexes[0].upper)
            holder[repeat.count.name] = holder[repeat.count.name] if is_lowered else len(rows)

    def renumbered(index: int) -> int:
        index = heirs.get(index, index)
        return index - len(gone) if index >= gone.stop else min(index, gone.start)

    for variable in indexes:
        for row in holders(holder, variable.slot.scope[depth:]):
            if whole(variable.name) in row:
                row[whole(variable.name)] = list(map(renumbered, row[whole(variable.name)]))
            elif variable.name in row:
                row[variable.name] = renumbered(row[variable.name])


def _contracted(
    rows: list[Values], ends: tuple[str, ...], gone: range, heirs: dict[int, int]
) -> list[Values]:
    """Remove one edge for each removed vertex, and note which vertex takes its place."""
    groups, kept = Groups(), []
    survivors: dict[int, int] = {}  # For each group that holds a vertex which stays.
    for row in rows:
        if not all(end in row for end in ends):
            kept.append(row)
            continue
        leaders = [groups.leader(row[end]) for end in ends]
        staying = [
            survivors.get(leader, leader)
            for leader in leaders
            if leader in survivors or leader not in gone
        ]
        if len(staying) == 2 and (staying[0] != staying[1] or row[ends[0]] == row[ends[1]]):
            kept.append(row)
        elif groups.join(*leaders) and staying:
            survivors[groups.leader(leaders[0])] = staying[0]
    for vertex in gone:
        if (leader := groups.leader(vertex)) in survivors:
            heirs[vertex] = survivors[leader]
    return kept
