"""Inputs on which the two sides of a comparison are equal, or nearly so.

That is where `<` in place of `<=` shows, and random numbers of many digits never get there. One
number of an input is moved, and the secant method finds where a comparison's difference is zero.
Only integers are followed: statements often promise that no tie of reals decides the answer.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from random import Random

from judge.input_spec.generate.drawing import as_units, as_value
from judge.input_spec.generate.input_edits import Cell
from judge.input_spec.language.checking import violation
from judge.input_spec.language.description import Variable
from judge.judging.profiling import Profile, Profiler
from judge.judging.profiling.counts import Comparison
from judge.search.guidance.guide import Guide
from judge.search.guidance.parents import Descriptions, Parent, read_parent
from judge.search.inputs import Input

_MOST_PARENTS, _MOST_DIALS, _MOST_STEPS, _MOST_SIDE_STEPS = 3, 3, 8, 12
_MOST_AIMS = 12  # Comparisons to consider, for one whose zero is at a value that is allowed.
Differences = Mapping[Comparison, int]
Point = tuple[int, int]  # A number's value, and a comparison's difference there.


class _Dial:
    """One number of an input, which can be moved while the others stay."""

    def __init__(self, parent: Parent, variable: Variable, cell: Cell) -> None:
        self._parent, self._variable, (self._holder, self._key) = parent, variable, cell

    @property
    def value(self) -> int:
        return as_units(self._variable, self._holder[self._key])

    @value.setter
    def value(self, units: int) -> None:
        self._holder[self._key] = as_value(self._variable, units)

    def input_at(self, units: int) -> Input | None:
        """It is None if the description does not allow that value. The dial stays where it was."""
        parent, old, self.value = self._parent, self.value, units
        try:
            is_valid = not violation(parent.generator.description, parent.values)
            return parent.child(parent.values) if is_valid else None
        except ArithmeticError:
            return None
        finally:
            self.value = old

    def is_beside(self, other: _Dial) -> bool:
        return self._holder is other._holder and self._key != other._key


class _Solver:
    """Moves the numbers of one input, to make one of a program's comparisons turn."""

    def __init__(self, guide: Guide, profiler: Profiler, random: Random) -> None:
        self._guide, self._profiler, self._random = guide, profiler, random
        self._known: dict[bytes, Profile | None] = {}

    def slopes(self, dial: _Dial) -> dict[Comparison, tuple[Point, Point]]:
        """Give two points for each comparison that the number moves."""
        start, random = dial.value, self._random
        # A division may hide a step of 1.
        step = random.choice((1, -1)) * random.choice((1, abs(start) // 8 + 1))
        moved = start + step if dial.input_at(start + step) else start - step
        after = self._differences(dial, moved)
        return {
            comparison: ((start, before), (moved, after[comparison]))
            for comparison, before in (after and self._differences(dial, start)).items()
            if before and after.get(comparison, before) != before
        }

    def solve(self, dial: _Dial, aim: Comparison, older: Point, newer: Point) -> bool:
        """Move the dial to where the comparison turns. Returns whether that lies between values."""
        for _ in range(_MOST_STEPS):
            guess = _secant(older, newer)
            difference = self._differences(dial, guess).get(aim)
            is_last = guess in (older[0], newer[0])
            # The comparison is gone if an earlier one has turned, which is of interest too.
            if not difference or is_last:
                break
            older, newer = newer, (guess, difference)
        dial.value = guess if dial.input_at(guess) else newer[0]
        return bool(difference and is_last)

    def around(self, dial: _Dial) -> list[Input | None]:
        """Give the inputs at and beside the dial, unless the program prints the same for all."""
        # A compiler may have turned `x <= 5` into `x < 6`, so the neighbours count too.
        inputs = list(filter(None, (dial.input_at(dial.value + step) for step in (0, -1, 1))))
        outputs = {profile and profile.output_start for profile in map(self._profile, inputs)}
        return [*inputs] if len(outputs) > 1 else []

    def _differences(self, dial: _Dial, units: int) -> Differences:
        given = dial.input_at(units)
        profile = given and self._profile(given)
        return profile.differences if profile else {}

    def _profile(self, given: Input) -> Profile | None:
        if given.text not in self._known:
            self._known[given.text] = self._guide.profile(self._profiler, given.text)
        return self._known[given.text]


class Boundaries:
    def __init__(self, guide: Guide, descriptions: Descriptions) -> None:
        self._guide, self._descriptions = guide, descriptions
        self._ready: deque[Input] = deque()
        self._aimed_at: Counter[tuple[Profiler, int]] = Counter()  # By location.

    def next(self, random: Random, number: int) -> Input | None:
        for _ in range(_MOST_PARENTS):  # Most have no boundary that matters.
            if not self._ready:
                self._ready.extend(self._near_a_boundary(random))
        try:
            given = self._ready.popleft()
        except IndexError:
            return None
        self._guide.expect(given.text)
        return given

    def _near_a_boundary(self, random: Random) -> list[Input]:
        if not (parent := read_parent(self._guide.parent(random), self._descriptions, random)):
            return []
        free = [own for own in parent.numbers().items() if not parent.is_size(own[0])]
        dials = [[_Dial(parent, variable, cell) for cell in cells] for variable, cells in free]
        profiler = random.choice(self._guide.profilers)
        solver = _Solver(self._guide, profiler, random)
        for _ in range(_MOST_DIALS if dials else 0):
            slopes = solver.slopes(dial := random.choice(random.choice(dials)))
            if aim := self._aim(dial, profiler, slopes, random):
                is_inexact = solver.solve(dial, aim, *slopes[aim])
                found = solver.around(dial)
                beside = [other for own in dials for other in own if other.is_beside(dial)]
                if is_inexact and beside and not self._guide.has_been_equal(profiler, aim.location):
                    found.append(_exactly(solver, aim, dial, random.choice(beside)))
                return list(filter(None, found))
        return []

    def _aim(
        self,
        dial: _Dial,
        profiler: Profiler,
        slopes: Mapping[Comparison, tuple[Point, Point]],
        random: Random,
    ) -> Comparison | None:
        """Choose a comparison that seems within reach, at a location that has had few turns."""
        by_location = defaultdict(list)
        for comparison in slopes:
            by_location[comparison.location].append(comparison)
        turns = {at: self._aimed_at[profiler, at] + random.random() for at in by_location}
        for location in sorted(turns, key=turns.__getitem__)[:_MOST_AIMS]:
            aim = random.choice(by_location[location])
            if dial.input_at(_secant(*slopes[aim])):
                self._aimed_at[profiler, location] += 1
                return aim
        return None


def _exactly(solver: _Solver, aim: Comparison, dial: _Dial, other: _Dial) -> Input | None:
    """Step another number on, until the zero falls on a whole value, as for `a * a == 7 * b`."""
    for _ in range(_MOST_SIDE_STEPS):
        if not other.input_at(other.value + 1):
            break
        other.value += 1
        points = solver.slopes(dial).get(aim)
        if not points or not solver.solve(dial, aim, *points):
            return dial.input_at(dial.value)
    return None


def _secant(first: Point, second: Point) -> int:
    """Give the whole number that is nearest to where the line through two points is zero."""
    (x1, y1), (x2, y2) = first, second
    return x2 if y1 == y2 else x2 - (2 * y2 * (x2 - x1) + y2 - y1) // (2 * (y2 - y1))
