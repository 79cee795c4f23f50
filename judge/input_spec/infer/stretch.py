"""How far an input stretches the samples, and so how likely it is to be invalid."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Iterator, Sequence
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
_NEW_VALUES, _NEW_STRUCTURE, _ALL_NEW = 0.025, 0.06, 0.2  # For the variables that were changed.
Number = int | Decimal
Columns = dict[Variable, list[Any]]


class Departure(NamedTuple):
    """One way in which an input is unlike all samples."""

    text: str
    risk: float  # That it makes the input invalid.
    rule: str = ""  # A constraint that the samples keep, and this input does not.
    is_growth: bool = False  # Shrinking may remove it.
    is_range: bool = False  # A value or a length is outside those of the samples.
    names: frozenset[str] = frozenset()  # The variables that it is about.
    is_shown: bool = True  # The user can check it.
    excuses: bool = False  # A failure on such an input says nothing about the solution.


def risk_of(departures: Iterable[Departure]) -> float:
    """Combine risks. Those about the same variables have one cause, so only the greatest counts."""
    risks: dict[object, float] = {}
    for departure in departures:
        cause = (departure.names, departure.is_range) if departure.names else departure.text
        risks[cause] = max(risks.get(cause, 0), departure.risk)
    return 1 - math.prod(1 - risk for risk in risks.values())


class StretchGauge:
    def __init__(
        self, description: Description, samples: Sequence[bytes], bounded: Container[str] = ()
    ) -> None:
        """`bounded` names the variables whose bounds come from the statement."""
        self._bounded = bounded
        self._sizes = size_names(description)
        self._tests = description.tests.count.names if description.tests else frozenset()
        known: list[Values] = []
        for sample in samples:
            with suppress(Invalid):
                known.append(read(description, sample))
        self._variables = list(description.variables.values())
        self._samples = list(map(self._columns, known))
        self._seen = {
            variable: found
            for variable in self._variables
            if (found := [value for sample in self._samples for value in sample[variable]])
        }
        self.habits = habits_of(description, known[:_MOST_SAMPLES])
        self.habits = [
            habit
            for habit in self.habits
            if not any(map(habit.is_broken_by, known[_MOST_SAMPLES:]))
        ]

    def departures(self, values: Values) -> list[Departure]:
        """List how an input is unlike the samples, the riskiest way first."""
        columns = self._columns(values)
        found = [
            own._replace(
                risk=own.risk * (_WITH_STATED_BOUNDS if variable.name in self._bounded else 1),
                is_range=True,
                names=frozenset([variable.name]),
            )
            for variable in self._seen
            if columns[variable]
            for own in self._of_variable(variable, columns[variable])
        ]
        if risk := min((self._distance(columns, own) for own in self._samples), default=0):
            found.append(Departure("it is not one of the samples", risk, is_shown=False))
        found += map(_broken, (habit for habit in self.habits if habit.is_broken_by(values)))
        return sorted(found, key=lambda departure: -departure.risk)

    def _columns(self, values: Values) -> Columns:
        return {own: [row[at] for row, at in cells(values, own)] for own in self._variables}

    def _distance(self, columns: Columns, sample: Columns) -> float:
        """A promise that no habit shows is kept best by a sample in which little has changed."""
        changed = (own for own in self._variables if columns[own] != sample[own])
        risk = sum(_NEW_STRUCTURE if _is_structure(own) else _NEW_VALUES for own in changed)
        return min(risk, _ALL_NEW)

    def _of_variable(self, variable: Variable, own: list[Any]) -> Iterator[Departure]:
        name, seen = variable.name, self._seen[variable]
        if name in self._tests:
            if min(own) < min(*seen, 1):
                yield Departure("it has no test", _LOW_SIZES[0], f"{name} >= 1")
        elif not variable.pattern:
            is_index = name not in self._sizes and _is_structure(variable)
            found = _outside(name, own, seen, name in self._sizes)
            # An index grows with the size that bounds it, which is a departure by itself.
            yield from (one for one in found if not (is_index and one.is_growth))
        else:
            if not variable.pattern.names:
                yield from _outside(f"len({name})", [*map(len, own)], [*map(len, seen)], True)
            if letters := sorted(set("".join(own)) - set("".join(seen))):
                shown = "".join(letters[:_MOST_SHOWN_LETTERS])
                text = f"{name} has letters that it has in no sample: {shown}"
                yield Departure(text, _NEW_LETTER, f'count({name}, "{letters[0]}") = 0')


def _is_structure(variable: Variable) -> bool:
    """Whether it is a word or an index. Promises are more often about these than about amounts."""
    return bool(variable.pattern) or any(bound.limit.names for bound in variable.upper)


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
