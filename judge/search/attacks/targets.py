"""The variables of a description that an attack can fill."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from judge.input_spec.generate.drawing import range_of
from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator
from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import GRAPH_PROPERTIES, Variable
from judge.input_spec.language.expressions import POSITION, Name, Values
from judge.input_spec.language.format_tree import Line, Repeat, nodes_of

_MOST_KINDS = 3


class Kind(NamedTuple):
    """One kind of query: the rows of a list that have this value under this key."""

    rows: Variable  # A variable in those rows.
    key: str
    value: int


class Ends(NamedTuple):
    """The two variables of a line that name vertices."""

    start: Variable
    end: Variable
    is_graph: bool  # The description calls them edges.


class Targets:
    def __init__(self, generator: InputGenerator) -> None:
        self.generator, self.description = generator, generator.description
        variables, tests = self.description.variables.values(), self.description.tests
        self._outermost = [(), *([(tests.key,)] if tests else [])]
        self._repeats = {
            node.key: node
            for node in nodes_of(self.description.format_tree)
            if isinstance(node, Repeat) and not node.are_tests
        }
        numbers = (own for own in variables if not own.pattern and own.decimals is None)
        self.integers = [own for own in numbers if not self._is_count(own)]
        self.words = [own for own in variables if own.pattern and self.highest(own) > 1]
        ends = {name for rule in self._graphs() for name in rule}
        # The lists of numbers whose items may be chosen freely.
        self.lists = [
            own
            for own in self.integers
            if self.is_listed(own) and not own.choices and own.name not in ends
        ]
        self.parents = [
            own for own in self.lists if any(POSITION in bound.limit.names for bound in own.upper)
        ]

    def is_listed(self, variable: Variable) -> bool:
        return bool(variable.slot.array) or variable.slot.scope not in self._outermost

    def _is_count(self, variable: Variable) -> bool:
        is_size = variable.name in self.generator.sizes.names and not self.is_listed(variable)
        return is_size or variable.name in self.description.counts

    def has(self, variable: Variable, *kinds: str) -> bool:
        rules = self.description.properties
        return any(rule.kind in kinds and rule.names == (variable.name,) for rule in rules)

    def most(self, name: str, default: int) -> int:
        """Give a number's fixed upper bound."""
        high = span(self.description.variables[name], {})[1]
        return default if high is None else high

    def highest(self, variable: Variable) -> int:
        """Give the largest value, or length, that a variable has where all others are largest."""
        names = variable.needs | (variable.pattern.names if variable.pattern else frozenset())
        known: Values = {}
        for own in filter(None, map(self.description.variables.get, names)):
            if not own.pattern:
                known[own.name] = self.most(own.name, FULL_SIZE)
            elif not variable.pattern:  # As in `r <= len(s)`.
                known[own.name] = "x" * self.highest(own)
        return range_of(variable, known)[1]

    def counts_around(self, variable: Variable) -> list[str]:
        """Name the counts of the lists that hold a variable."""
        repeats = (self._repeats[key] for key in variable.slot.scope if key in self._repeats)
        counts = [repeat.count for repeat in repeats]
        if array := variable.slot.array:
            counts.append(array.length or Name(f"len({array.name})"))
        return [count.name for count in counts if isinstance(count, Name)]

    def pairs(self) -> list[Ends]:
        """List the edges of graphs, and then other neighbours on a line with the same bound."""
        fields = [own for own in self.integers if self.is_listed(own) and not own.slot.array]
        found = [
            Ends(start, end, (start.name, end.name) in self._graphs())
            for start, end in pairwise(fields)
            if start.slot.scope == end.slot.scope and self.vertex_counts(start, end)
        ]
        return sorted(found, key=lambda ends: not ends.is_graph)

    def vertex_counts(self, *variables: Variable) -> set[str]:
        """Name the variables outside lists that bound all of these, as `n` does in `u, v <= n`."""
        named = ({n for bound in own.upper for n in bound.limit.names} for own in variables)
        outer = (own for own in self.description.variables.values() if not self.is_listed(own))
        return {own.name for own in outer}.intersection(*named)

    def kinds(self, variable: Variable) -> list[Kind | None]:
        """List the kinds of query in a variable's list. A list with one kind gives only None."""
        scope = variable.slot.scope
        if not scope or scope[-1] not in self._repeats:
            return [None]
        for line in self._repeats[scope[-1]].body:
            if isinstance(line, Line) and len(line.kinds) > 1:
                return [Kind(variable, line.key, at) for at in range(len(line.kinds))[:_MOST_KINDS]]
        first = next(own for own in self.description.variables.values() if own.slot.scope == scope)
        if first in self.integers and not first.slot.array and not first.needs:
            low, high = range_of(first, {})
            if (
                len(values := first.choices or range(low, min(high, low + _MOST_KINDS) + 1))
                <= _MOST_KINDS
            ):
                return [Kind(variable, first.name, value) for value in values]
        return [None]

    def _graphs(self) -> list[tuple[str, ...]]:
        return [own.names for own in self.description.properties if own.kind in GRAPH_PROPERTIES]
