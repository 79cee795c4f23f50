"""How large the inputs of a description can be."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

from judge.input_spec.generate.drawing import as_value, range_of
from judge.input_spec.generate.generator import FULL_SIZE
from judge.input_spec.generate.sizes import Chain, Sizes
from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import Description
from judge.input_spec.language.expressions import Aggregate, Binary, Values
from judge.input_spec.language.patterns import UNBOUNDED, lengths


class Extent:
    """A size is the number of items in the longest list, or of cells in the largest grid."""

    def __init__(self, description: Description, sizes: Sizes) -> None:
        self._sizes = sizes
        self._highs: dict[str, int] = {}  # Of each number, and of each word's length.
        self.is_bounded = True  # Whether every count has an upper bound.
        counts = {name for chain in sizes.chains for names in chain for name in names}
        known: Values = {}
        for name, variable in description.variables.items():
            self._highs[name] = high = range_of(variable, known)[1]
            if name in counts and not variable.choices and span(variable, known)[1] is None:
                pattern = variable.pattern
                self.is_bounded &= bool(pattern and lengths(pattern.piece, known)[1] < UNBOUNDED)
            if not variable.pattern:
                known[name] = as_value(variable, high)
        of_one_test = {**self._highs, **dict.fromkeys(sizes.tests, 1)}
        longest = max((self._highs.get(name, 1) for name in counts), default=1)
        ceiling = max(max(_joint_limits(description, counts), default=math.inf), longest)
        self.of_one_test = int(min(self.size_with(of_one_test), ceiling))
        # Where nothing bounds the sum over many tests, no real input has them all at full size.
        self.largest = int(
            min(self.size_with(self._highs), ceiling, max(self.of_one_test, FULL_SIZE))
        )

    def size_with(self, counts: Mapping[str, int]) -> int:
        """Give the size of an input that has these counts."""
        sizes = (math.prod(_lengths(chain, counts)) for chain in self._sizes.chains)
        return max(max(sizes, default=1), 1)

    def room(self, name: str, size: int, known: Values, is_greedy: bool) -> int:
        """Give the most that a count may be at a size. A greedy one leaves nothing for the next."""
        chains = [chain for chain in self._sizes.chains if any(name in names for names in chain)]
        most = float(size if chains or size < self.largest else self._highs[name])
        for chain in chains:
            left, later, own = float(size), [], sum(name in names for names in chain)
            for names, high in zip(chain, _lengths(chain, self._highs), strict=True):
                if name in names:
                    continue
                if all(isinstance(known.get(other), int) for other in names):
                    left /= max(1, *(known[other] for other in names))
                else:
                    later.append(high)
            fair = max(left ** (own / (own + len(later))), left / math.prod(later))
            most = min(most, (left if is_greedy else fair) ** (1 / own))
        return max(round(most), 1)


def _lengths(chain: Chain, counts: Mapping[str, int]) -> list[int]:
    """Give each length in a chain. One that depends on a position is as long as the outer one."""
    found: list[int] = []
    for names in chain:
        own = [counts[name] for name in names if name in counts] or found[-1:]
        found.append(max([1, *own]))
    return found


def _joint_limits(description: Description, counts: set[str]) -> Iterator[float]:
    """Yield the limit of each rule such as `sum(n) <= 10^5` or `h * w <= 10^6`."""
    for test in (condition.test for condition in description.conditions):
        assert isinstance(test, Binary)
        total, limit = (test.right, test.left) if ">" in test.function else (test.left, test.right)
        if isinstance(total, Aggregate):
            is_joint = total.function == "sum" and bool(total.column.item.names & counts)
        else:
            is_joint = len(total.names & counts) > 1 and getattr(total, "function", "") == "*"
        if is_joint and test.function in ("<", "<=", ">", ">=") and not limit.names:
            yield float(limit.value({}))
