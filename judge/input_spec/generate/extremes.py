"""Random inputs in which some variables are at an end of their range."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random

from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import Spread, Style
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values

_TRIES = 4
Ends = Mapping[str, bool]  # For a variable, whether it is at its upper end.


def with_extremes(
    generator: InputGenerator,
    ends: Ends,
    random: Random,
    size: int,
    spreads: Sequence[Spread],
    everywhere: bool = False,
) -> Values | None:
    """Make an input. With `everywhere`, all of a list is at that end, and not just some of it."""
    for _ in range(_TRIES):
        style = _Extreme(random, generator.sizes, size, generator.vocabulary, True, spreads)
        style.ends, style.share = ends, 1 if everywhere else 0.3
        if (values := generator.attempt(style)) is not None:
            return values
    return None


class _Extreme(Style):
    ends: Ends
    share: float
    _pinned: frozenset[str] = frozenset()

    def _is_pinned(self, variable: Variable) -> bool:
        """Pin a variable's first value, and a share of its others."""
        if variable.name not in self.ends:
            return False
        is_first, self._pinned = variable.name not in self._pinned, self._pinned | {variable.name}
        return is_first or self.random.random() < self.share

    def number(self, variable: Variable, low: int, high: int, known: Values) -> int:
        if self._is_pinned(variable):
            return high if self.ends[variable.name] else low
        return super().number(variable, low, high, known)

    def column(self, variable: Variable, low: int, high: int, count: int) -> list[int] | None:
        items = super().column(variable, low, high, count)
        if items is None or variable.name not in self.ends:
            return items
        end = high if self.ends[variable.name] else low
        return [end if self._is_pinned(variable) else item for item in items]

    def word(self, variable: Variable, shortest: int, longest: int, known: Values) -> str:
        if self._is_pinned(variable):
            shortest = longest = longest if self.ends[variable.name] else shortest
        return super().word(variable, shortest, longest, known)
