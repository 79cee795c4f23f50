"""Generating valid inputs from a description."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from itertools import count
from random import Random

from judge.input_spec.generate.builder import MOST_VALUES, TooLarge, build
from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.drawing import DeadEnd
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.generate.style import ANY_SPREAD, PLAIN, Spread, Style, Vocabulary
from judge.input_spec.language.description import Description, Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.notation import Clause

FULL_SIZE = 10**6
_TRIES = 8
_MOST_DEAD_ENDS = 2000  # In a row, while listing the smallest inputs.
_SECONDS_TO_SATISFY = 2


class InputGenerator:
    def __init__(
        self, description: Description, vocabulary: Vocabulary | None = None, in_bulk: bool = True
    ) -> None:
        """Without `in_bulk`, long lists take longer, but a seed gives what it always gave."""
        self.description, self._in_bulk = description, in_bulk
        self.sizes = Sizes(description)
        self.vocabulary = vocabulary or Vocabulary()
        self._dead_ends: Counter[tuple[Clause, bool]] = Counter()

    def style(
        self,
        random: Random,
        size: int,
        is_full: bool = False,
        spreads: Sequence[Spread] = ANY_SPREAD,
    ) -> Style:
        return Style(random, self.sizes, size, self.vocabulary, is_full, spreads, self._in_bulk)

    def attempt(
        self, chooser: Chooser, hints: Values | None = None, edit_at: int = 0
    ) -> Values | None:
        try:
            return build(self.description, chooser, hints, edit_at)
        except DeadEnd as dead_end:
            self._dead_ends[dead_end.clause, isinstance(dead_end, TooLarge)] += 1
            return None

    def random(
        self,
        random: Random,
        size: int,
        is_full: bool = False,
        spreads: Sequence[Spread] = ANY_SPREAD,
    ) -> Values | None:
        """Make an input with about `size` values at most. It is None if a few tries all fail."""
        for tried in range(_TRIES):
            if (values := self.attempt(self.style(random, size, is_full, spreads))) is not None:
                return values
            if is_full and tried % 2 and spreads is not PLAIN:
                size = size // 4 + 1
        return None

    def smallest(self) -> Generator[Values, None, bool]:
        """Yield all inputs, the simplest first. It returns False if valid ones are too rare."""
        dead_ends = effort = 0
        while True:
            picks: list[int] | None = []
            was_limited = False
            while picks is not None and dead_ends < _MOST_DEAD_ENDS:
                chooser = _Replay(picks)
                values = self.attempt(chooser)
                if values is not None and sum(picks) == effort:
                    dead_ends = 0
                    yield values
                else:
                    dead_ends += 1
                was_limited |= sum(chooser.options) - len(chooser.options) > effort
                picks = chooser.next_picks(effort)
            if not was_limited or dead_ends >= _MOST_DEAD_ENDS:
                return dead_ends < _MOST_DEAD_ENDS
            effort += 1

    def check_satisfiable(self) -> None:
        """Raise JudgeError if no input can be found that satisfies the constraints."""
        random, deadline = Random(0), time.monotonic() + _SECONDS_TO_SATISFY
        for tried in count():
            if self.random(random, 2 ** (tried % 8)) is not None:
                return
            if tried > 200 or time.monotonic() > deadline:
                break
        (clause, is_too_large), _ = self._dead_ends.most_common(1)[0]
        if is_too_large:
            cause = f"an input would have more than the limit of {MOST_VALUES:,} values"
            raise clause.error(cause, "Allow smaller counts, or write a generator.")
        hint = "Check it against the other constraints. If it is right, write a generator."
        raise clause.error("the judge finds no input that satisfies this", hint) from None


class _Replay(Chooser):
    """Makes the given picks, and then the simplest ones."""

    def __init__(self, picks: list[int]) -> None:
        self._picks = picks
        self.options: list[int] = []

    def pick(self, options: int) -> int:
        at = len(self.options)
        self.options.append(options)
        return self._picks[at] if at < len(self._picks) else 0

    def next_picks(self, effort: int) -> list[int] | None:
        """Give the next picks in order whose sum is at most `effort`."""
        picks = self._picks + [0] * (len(self.options) - len(self._picks))
        total = sum(picks)
        for at in reversed(range(len(self.options))):
            if total < effort and picks[at] + 1 < self.options[at]:
                return [*picks[:at], picks[at] + 1]
            total -= picks[at]
        return None


_TRIES_AT_EXTREMES = 4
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
    for _ in range(_TRIES_AT_EXTREMES):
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
