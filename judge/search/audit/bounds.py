"""The bounds that the cases do not reach, and inputs that do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from random import Random

from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator, with_extremes
from judge.input_spec.generate.style import ANY_SPREAD, PLAIN
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.description import Description
from judge.input_spec.language.edges import Edge, edges_of, reached
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import write
from judge.model.problem import Case
from judge.search.audit.new_inputs import NewInputs
from judge.search.budget import Budget
from judge.search.inputs import Answer, Input
from judge.units import MB

_TRIES = 6
_SMALL_SIZE = 12
_LARGEST_CASE = 20 * MB


def unreached(description: Description, texts: Iterable[bytes]) -> list[Edge]:
    edges = edges_of(description)
    for text in texts:
        if edges and (values := values_of(description, text)) is not None:
            found = set(reached(description, values, edges))
            edges = [edge for edge in edges if edge not in found]
    return edges


def unreached_by_cases(description: Description, cases: Iterable[Case]) -> list[Edge]:
    return unreached(description, (c.input.read() for c in cases if c.has_input and not c.obstacle))


class BoundSeeker:
    def __init__(self, inputs: NewInputs, generator: InputGenerator, seed: int) -> None:
        self._inputs, self._generator, self._random = inputs, generator, Random(seed)
        self._description = generator.description
        self._counts = {*generator.sizes.names, *generator.sizes.tests}

    def inputs_at(self, edges: list[Edge], budget: Budget, insists: bool) -> Iterator[Answer]:
        """Yield inputs that reach these edges. With `insists`, each gets one try, however late."""
        edges = list(edges)
        # A long list may reach the bounds of its items too, so the long ones come first.
        for tried, edge in product(range(_TRIES), sorted(edges, key=self._is_long, reverse=True)):
            if budget.is_spent() and (tried or not insists):
                return
            if edge in edges and (values := self._at(edge, edges, tried)):
                found = set(reached(self._description, values, edges))
                if edge in found and (answer := self._answer(values)):
                    edges = [edge for edge in edges if edge not in found]
                    yield answer

    def corners(self, budget: Budget) -> Iterator[Answer]:
        """Yield inputs in which every value is at one end of its range, in short and long lists."""
        variables = self._description.variables.values()
        names = [
            variable.name
            for variable in variables
            if variable.name not in self._counts and not variable.pattern
        ]
        for size, is_upper in product((_SMALL_SIZE, FULL_SIZE), (True, False)):
            if names and not budget.is_spent():
                ends = dict.fromkeys(names, is_upper)
                values = with_extremes(self._generator, ends, self._random, size, PLAIN, True)
                if values and (answer := self._answer(values)):
                    yield answer

    def _is_long(self, edge: Edge) -> bool:
        own = edge.variable
        return edge.is_upper and (own is None or own.name in self._counts or bool(own.pattern))

    def _at(self, edge: Edge, others: Iterable[Edge], tried: int) -> Values | None:
        ends = {edge.variable.name: edge.is_upper} if edge.variable else {}
        if not tried:  # One input may serve for several bounds.
            alike = (beside.variable for beside in others if beside.is_upper == edge.is_upper)
            ends |= {
                variable.name: edge.is_upper
                for variable in alike
                if variable and variable.name not in self._counts
            }
        is_long = self._is_long(edge) != (tried % 3 == 2)  # Now and then, the other size.
        size, spreads = FULL_SIZE if is_long else _SMALL_SIZE, ANY_SPREAD if tried else PLAIN
        return with_extremes(self._generator, ends, self._random, size, spreads)

    def _answer(self, values: Values) -> Answer | None:
        text = write(self._description.format_tree, values)
        is_fit = len(text) <= _LARGEST_CASE and self._inputs.oracle.is_valid(text)
        return self._inputs.answered(Input(text)) if is_fit else None
