"""Which variables decide how large an input is."""

from __future__ import annotations

import math
from collections.abc import Iterator

from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import GRAPH_PROPERTIES, Description
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import Array, FormatTree, Line, Literal
from judge.input_spec.language.patterns import lengths

_UNBOUNDED = 10**18
Chain = tuple[frozenset[str], ...]  # The names in each count around a value, from the outermost.


class Sizes:
    def __init__(self, description: Description) -> None:
        self._variables = variables = description.variables
        self.chains = list(self._find_chains(description.format_tree, ()))
        self.tests = description.tests.count.names if description.tests else frozenset()
        counts = {name for chain in self.chains for names in chain for name in names}
        ends = (prop.names[0] for prop in description.properties if prop.kind in GRAPH_PROPERTIES)
        bounds = [bound for name in ends for bound in variables[name].upper]
        bounds += [bound for name in counts if name in variables for bound in variables[name].lower]
        counts |= {name for bound in bounds for name in bound.limit.names}
        own = [
            variable
            for variable in variables.values()
            if variable.name in counts and not variable.pattern
        ]
        is_vertex = {
            name
            for prop in description.properties
            for name in prop.names
            if prop.kind in GRAPH_PROPERTIES
        }
        # In the order of the format.
        self.names = [
            variable.name
            for variable in own
            if variable.decimals is None
            and variable.name not in is_vertex
            and not variable.slot.array
        ]

    def _find_chains(self, format_tree: FormatTree, outer: Chain) -> Iterator[Chain]:
        for node in format_tree:
            if not isinstance(node, Line):
                yield from self._find_chains(node.body, (*outer, node.count.names))
                continue
            for word in (word for words in node.kinds for word in words):
                chain = outer
                if isinstance(word, Array):
                    chain += (
                        word.length.names if word.length else frozenset([f"len({word.name})"]),
                    )
                if not isinstance(word, Literal) and (
                    pattern := self._variables[word.name].pattern
                ):
                    chain += (pattern.names or frozenset([word.name]),)
                yield tuple(filter(None, chain))

    def share(self, name: str, size: int, known: Values, is_greedy: bool) -> int:
        """Give the most that a count, or a word's length, may be in an input of about this size.

        Counts that multiply share the size. A greedy count leaves little for those after it.
        """
        most = float(size)
        for chain in (chain for chain in self.chains if any(name in names for names in chain)):
            others = [names for names in chain if name not in names]
            settled = [
                names for names in others if all(isinstance(known.get(n), int) for n in names)
            ]
            taken = math.prod(max(1, *(known[n] for n in names)) for names in settled)
            is_word = [self._is_word(names) for names in others if names not in settled]
            sharing = len(chain) - len(others) + (0 if is_greedy else is_word.count(False))
            most = min(most, (size / taken) ** (1 / sharing))
        return max(round(most), 1)

    def depth(self, name: str) -> int:
        """Give the most counts that multiply where this one does, with itself."""
        return max((len(c) for c in self.chains if any(name in names for names in c)), default=1)

    def largest(self) -> int:
        """Give the size of the largest input with one test, as far as fixed bounds tell."""

        def most(name: str) -> int:
            variable = self._variables.get(name)
            high = span(variable, {})[1] if variable else None
            if variable and variable.pattern:
                longest = lengths(variable.pattern.piece, {})[1]
                return longest if high is None else min(high, longest)
            return _UNBOUNDED if high is None else high

        counts = (
            [max(map(most, names)) for names in chain if names != self.tests]
            for chain in self.chains
        )
        sizes = [math.prod(chain) for chain in counts if chain]
        return max(sizes or map(most, self._variables), default=1)

    @property
    def are_numbers(self) -> bool:
        """Whether an input has no list and no word, so that only its numbers can grow."""
        return not any(names != self.tests for chain in self.chains for names in chain)

    def _is_word(self, names: frozenset[str]) -> bool:
        return all(name in self._variables and self._variables[name].pattern for name in names)
