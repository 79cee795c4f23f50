"""How far an input stretches the samples, and so how likely it is to be invalid."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from judge.input_spec.generate.input_edits import cells
from judge.input_spec.infer.habits import Habit, habits_of, size_names
from judge.input_spec.language.description import Description, Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import show
from judge.input_spec.language.reading import Invalid, read

# The risks of a size or a value that is lower than in any sample. Others are hardly a risk.
_LOW_SIZES = {0: 0.8, 1: 0.3, 2: 0.12, 3: 0.04}
_LOW_VALUES = {0: 0.3, 1: 0.06}
_SLIGHT, _NEGATIVE = 0.01, 0.85
_HIGHER, _EACH_DOUBLING, _MUCH_HIGHER = 0.03, 0.03, 0.4
_NEW_LETTER = 0.12
_FEW_VALUES, _NEW_KIND = 4, 0.4  # A variable with so few values, each seen often, is a kind.
_WITH_STATED_BOUNDS = 0.25  # What is left of a range's risk, once the statement's bounds are kept.
_MOST_SAMPLES, _MOST_SHOWN_LETTERS = 12, 8
Number = int | Decimal


class Departure(NamedTuple):
    """One way in which an input is unlike all samples."""

    text: str
    risk: float  # That it makes the input invalid.
    rule: str = ""  # A constraint that the samples keep, and this input does not.
    is_growth: bool = False  # Shrinking may remove it.
    is_range: bool = False  # A value or a length is outside those of the samples.
    names: frozenset[str] = frozenset()  # The variables that it is about.


def risk_of(departures: Iterable[Departure]) -> float:
    """Combine risks. Those about the same variables have one cause, so only the greatest counts."""
    risks: dict[object, float] = {}
    for departure in departures:
        cause = (departure.names, departure.is_range) if departure.names else departure.text
        risks[cause] = max(risks.get(cause, 0), departure.risk)
    return 1 - math.prod(1 - risk for risk in risks.values())


class StretchGauge:
    def __init__(self, description: Description, samples: Sequence[bytes], is_stated: bool) -> None:
        """`is_stated` says that the description's bounds come from the statement."""
        self._scale = _WITH_STATED_BOUNDS if is_stated else 1
        self._sizes = size_names(description)
        self._tests = description.tests.count.names if description.tests else frozenset()
        known: list[Values] = []
        for sample in samples:
            with suppress(Invalid):
                known.append(read(description, sample))
        self._seen = {
            variable: found
            for variable in description.variables.values()
            if (found := [row[at] for values in known for row, at in cells(values, variable)])
        }
        self.habits = habits_of(description, known[:_MOST_SAMPLES])
        self.habits = [
            habit
            for habit in self.habits
            if not any(map(habit.is_broken_by, known[_MOST_SAMPLES:]))
        ]

    def departures(self, values: Values) -> list[Departure]:
        """List how an input is unlike the samples, the riskiest way first."""
        found = [
            departure._replace(
                risk=departure.risk * self._scale, is_range=True, names=frozenset([variable.name])
            )
            for variable in self._seen
            if (own := [row[at] for row, at in cells(values, variable)])
            for departure in self._of_variable(variable, own)
        ]
        found += map(_broken, (habit for habit in self.habits if habit.is_broken_by(values)))
        return sorted(found, key=lambda departure: -departure.risk)

    def _of_variable(self, variable: Variable, own: list[Any]) -> Iterator[Departure]:
        name, seen = variable.name, self._seen[variable]
        if name in self._tests:
            if min(own) < min(*seen, 1):
                yield Departure("it has no test", _LOW_SIZES[0], f"{name} >= 1")
        elif not variable.pattern:
            yield from _outside(name, own, seen, name in self._sizes)
        else:
            if not variable.pattern.names:
                yield from _outside(f"len({name})", [*map(len, own)], [*map(len, seen)], True)
            if letters := sorted(set("".join(own)) - set("".join(seen))):
                shown = "".join(letters[:_MOST_SHOWN_LETTERS])
                text = f"{name} has letters that it has in no sample: {shown}"
                yield Departure(text, _NEW_LETTER, f'count({name}, "{letters[0]}") = 0')


def _broken(habit: Habit) -> Departure:
    text = f"it breaks `{habit.rule}`, unlike the samples"
    return Departure(text, habit.likelihood, habit.rule, names=habit.names)


def _outside(
    subject: str, own: Sequence[Number], seen: Sequence[Number], is_size: bool
) -> Iterator[Departure]:
    low, high, least, most = min(own), max(own), min(seen), max(seen)
    kinds = len(set(seen))
    floor = _NEW_KIND if kinds <= _FEW_VALUES and len(seen) >= 4 * kinds + 2 else 0
    if low < least:
        risks = _LOW_SIZES if is_size else _LOW_VALUES
        risk = _NEGATIVE if low < 0 <= least else _SLIGHT
        if least < 0:
            risk = _risk_of_growth(-low, max(-least, most))
        elif low == int(low):
            risk = risks.get(int(low), risk)
        rule = f"{subject} > {show(low)}" if 0 <= low <= max(risks) else ""
        text = f"{subject} = {show(low)}, but in the samples it is at least {show(least)}"
        yield Departure(text, max(risk, floor), rule or f"{subject} >= {show(least)}", least < 0)
    if high > most:
        text = f"{subject} = {show(high)}, but in the samples it is at most {show(most)}"
        risk = _risk_of_growth(high, max(-least, most))
        yield Departure(text, max(risk, floor), f"{subject} <= {show(most)}", not floor)


def _risk_of_growth(value: Number, most: Number) -> float:
    doublings = math.log2(max(math.ceil(value), 1)) - math.log2(max(math.ceil(most), 1))
    return min(_HIGHER + _EACH_DOUBLING * max(doublings, 0), _MUCH_HIGHER)
