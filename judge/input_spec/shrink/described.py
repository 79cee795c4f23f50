"""Shrinking an input by its description, so that counts, indexes and graphs stay consistent."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.drawing import as_units, as_value, range_of
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.input_edits import cells, mutated
from judge.input_spec.language.checking import Groups, values_of
from judge.input_spec.language.description import GRAPH_PROPERTIES, Description, Variable
from judge.input_spec.language.expressions import Name, Values, whole
from judge.input_spec.language.format_tree import Repeat, copied, holders, nodes_of, write
from judge.input_spec.shrink.text import size_of, spans


def with_items_removed(
    description: Description, values: Values, name: str, at: int, start: int, end: int
) -> Iterator[Values]:
    """Yield edits of an input in which the `at`th value of a count has lost these items.

    The builder then cuts the lists themselves.
    """
    scope = description.slots[name].scope
    permuted = {prop.names[0] for prop in description.properties if prop.kind == "permutation"}
    indexes = [
        variable
        for variable in description.variables.values()
        if variable.slot.scope[: len(scope)] == scope
        and (variable.slot.array or variable.slot.scope != scope)
        and not variable.pattern
        and variable.decimals is None
        and variable.name not in permuted
        and any(name in bound.limit.names for bound in variable.upper)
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
    graphs = [prop for prop in description.properties if prop.kind in GRAPH_PROPERTIES]
    heirs: dict[int, int] = {}
    for repeat in (node for node in nodes_of(description.format_tree) if isinstance(node, Repeat)):
        names = [
            variable.name for variable in indexes if variable.slot.scope[depth:] == (repeat.key,)
        ]
        if not names or repeat.key not in holder:
            continue
        rows: list[Values] = holder[repeat.key]
        if not merges:
            rows = [row for row in rows if not any(row.get(name) in gone for name in names)]
        for rule in (graph for graph in graphs if graph.list_key == repeat.key and merges):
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


_FRESH_TRIES = 120
_MANY_WORDS = 200
_MOST_CELLS = 60  # Values are lowered one by one only in an input that is small enough to read.


def shrink_described(
    generator: InputGenerator, text: bytes, fails: Callable[[bytes], bool]
) -> bool:
    """Shrink a text, and return whether it fits the description. `fails` must keep the best."""
    if (values := values_of(generator.description, text)) is None:
        return False
    _Shrinker(generator, values, text, fails).run()
    return True


class _Shrinker:
    def __init__(
        self, generator: InputGenerator, values: Values, text: bytes, fails: Callable[[bytes], bool]
    ) -> None:
        self._generator, self._values, self._text, self._fails = generator, values, text, fails
        self._description = generator.description
        self._random = Random(0)

    def run(self) -> None:
        if len(self._text.split()) > _MANY_WORDS:
            any(map(self._accept, self._growing()))
        while True:
            while self._remove_items() | self._cut_words():
                pass
            if not any(map(self._accept, self._fresh())) and not self._simplify():
                return

    def _accept(self, values: Values | None) -> bool:
        if values is None:
            return False
        text = write(self._description.format_tree, values)
        if (size_of(text), text) < (size_of(self._text), self._text) and self._fails(text):
            self._values, self._text = values, text
            return True
        return False

    def _repair(self, values: Values, cut_at: int = 0) -> bool:
        return self._accept(self._generator.attempt(Chooser(), values, cut_at))

    def _growing(self) -> Iterator[Values | None]:
        """Try new inputs of growing size, which is quicker than cutting down a large one."""
        size = 4
        while size < len(self._text.split()) // 4:
            for _ in range(12 if size < 1000 else 3):
                yield self._generator.random(self._random, size, is_full=True)
            size *= 4

    def _fresh(self) -> Iterator[Values]:
        """Try other inputs with fewer words, to get out of a local minimum."""
        generator, random, words = self._generator, self._random, len(self._text.split())

        def candidates() -> Iterator[Values | None]:
            yield from islice(generator.smallest(), _FRESH_TRIES // 4)
            for _ in range(_FRESH_TRIES):
                yield generator.random(random, random.randint(1, min(words, 12)))
                yield mutated(generator, self._values, random)

        format_tree = self._description.format_tree
        found = (
            candidate
            for candidate in candidates()
            if candidate and len(write(format_tree, candidate).split()) < words
        )
        return islice(found, _FRESH_TRIES if words <= _MANY_WORDS else 0)

    def _remove_items(self) -> bool:
        """Lower each count, and remove items from anywhere in the lists that depend on it."""
        has_shrunk = False
        for name in self._generator.sizes.names:
            scope, at = self._description.slots[name].scope, 0
            while at < len(rows := holders(self._values, scope)):
                for start, end in spans(rows[at].get(name, 0)):
                    if end > holders(self._values, scope)[at][name]:
                        continue
                    edits = with_items_removed(
                        self._description, self._values, name, at, start, end
                    )
                    has_shrunk |= any(self._repair(edit, start) for edit in edits)
                    if at >= len(holders(self._values, scope)):
                        break
                at += 1
        return has_shrunk

    def _cut_words(self) -> bool:
        has_shrunk = False
        for variable in self._description.variables.values():
            is_free = variable.pattern and not variable.pattern.names
            for at in range(min(len(cells(self._values, variable)), _MOST_CELLS) if is_free else 0):
                for start, end in spans(len(self._value(variable, at) or "")):
                    if end <= len(word := self._value(variable, at) or ""):
                        has_shrunk |= self._set(variable, {at: word[:start] + word[end:]})
        return has_shrunk

    def _value(self, variable: Variable, at: int) -> Any:
        found = cells(self._values, variable)[at : at + 1]
        return next((holder[key] for holder, key in found), None)

    def _set(self, variable: Variable, new: dict[int, Any]) -> bool:
        values = copied(self._values)
        for at, (holder, key) in enumerate(cells(values, variable)):
            holder[key] = new.get(at, holder[key])
        return self._repair(values)

    def _simplify(self) -> bool:
        """Make the values plainer. It returns whether any changed."""
        before = self._text
        for variable in self._description.variables.values():
            if variable.name in self._generator.sizes.names:
                continue
            old = [holder[key] for holder, key in cells(self._values, variable)]
            if not variable.pattern and len(old) > 1:
                order = {value: rank for rank, value in enumerate(sorted(set(old)))}
                if not self._set(
                    variable, dict.fromkeys(range(len(old)), self._whole(variable, 0))
                ):
                    for first in (0, 1):
                        ranks = (self._whole(variable, order[value] + first) for value in old)
                        self._set(variable, dict(enumerate(ranks)))
            for value in dict.fromkeys(old[:_MOST_CELLS]):
                alike = [at for at, own in enumerate(old) if own == value]
                for group in ([alike] if len(alike) > 1 else []) + [[at] for at in alike[:8]]:
                    (self._plainer_letters if variable.pattern else self._lower)(variable, group)
        return self._text != before

    def _whole(self, variable: Variable, number: int) -> Any:
        return as_value(variable, number * 10 ** (variable.decimals or 0))

    def _lower(self, variable: Variable, group: list[int]) -> None:
        """Move equal values towards zero together. A large one gets few digits, or round ones."""
        if not (value := self._value(variable, group[0])):
            return
        units = as_units(variable, value)
        sign, digits = (1 if units > 0 else -1), len(str(abs(units)))
        options = [0, 1, sign, 2 * sign, 3 * sign, -units]
        options += [sign * 10**power for power in range(1, digits, 1 + digits // 20)]
        options += [
            sign * (abs(units) // 10 ** (digits - kept)) * 10 ** (digits - kept)
            for kept in (1, 2)
            if kept < digits
        ]
        options += (
            [sign * (abs(units) // 2), units - sign] if digits < 4 else [sign * (abs(units) // 10)]
        )
        any(
            self._set(variable, dict.fromkeys(group, as_value(variable, option)))
            for option in dict.fromkeys(options)
        )

    def _plainer_letters(self, variable: Variable, group: list[int]) -> None:
        assert variable.pattern
        plainest = min(variable.pattern.alphabet.replace(" ", ""), default="")
        for start, end in islice(spans(len(self._value(variable, group[0]) or "")), 16):
            word = self._value(variable, group[0]) or ""
            self._set(
                variable, dict.fromkeys(group, word[:start] + plainest * (end - start) + word[end:])
            )


STATE_LEFT_OVER = "So state that is left over from an earlier test is the likely bug."


def with_tests(generator: InputGenerator, values: Values, tests: Sequence[int]) -> bytes | None:
    """Write an input with only these of its tests. It is None if that would be invalid."""
    repeat = generator.description.tests
    assert repeat
    rows = values[repeat.key]
    hints = values | {repeat.key: [rows[at] for at in tests]}
    hints |= {name: values[name] - len(rows) + len(tests) for name in repeat.count.names}
    built = generator.attempt(Chooser(), hints)
    is_whole = built is not None and built[repeat.key] == hints[repeat.key]
    return write(generator.description.format_tree, built) if built and is_whole else None


def failing_tests(count: int, fails: Callable[[Sequence[int]], bool]) -> list[int]:
    """Give the first test that fails, after the fewest earlier ones that it needs to fail.

    All `count` tests together must fail.
    """
    last = bisect_left(range(1, count), True, key=lambda length: fails(range(length)))
    if not last or fails([last]):
        return [last]
    before = list(range(last))
    for start, end in spans(last):
        fewer = [test for test in before if not start <= test < end]
        if fewer and fewer != before and fails([*fewer, last]):
            before = fewer
    return [*before, last]
