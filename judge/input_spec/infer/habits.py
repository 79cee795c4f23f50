"""The habits of the samples: rules that hold in all of them, and may be rules of the problem.

Each gets a likelihood by Bayes' rule, from how often statements have such a rule, and from the
chance that these samples would keep it by accident.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from judge.errors import JudgeError
from judge.input_spec.generate.input_edits import cells, lists_of
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.language.checking import violation
from judge.input_spec.language.description import Description, Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.extension import extended

_MOST_VARIABLES = 14
_MOST_POOLED = 60
_MANY_ROWS = 20
_FEW_LETTERS, _BACKGROUND = 8, 0.65  # In a map, two letters fill most of the cells.
# People write samples that are tidier than random ones, so no accident is very unlikely.
_LEAST_CHANCE = 0.02
_LEAST_LIKELIHOOD = 0.08


class Habit(NamedTuple):
    rule: str  # As a constraint.
    likelihood: float  # That the problem has this rule.
    check: Description  # It has no other rule.

    @property
    def names(self) -> frozenset[str]:
        """The variables that it is about."""
        tested = (name for own in self.check.conditions for name in own.test.names)
        listed = (name for own in self.check.properties for name in own.names)
        return frozenset(name.removesuffix("[]") for name in (*tested, *listed) if name[0] != "#")

    def is_broken_by(self, values: Values) -> bool:
        return violation(self.check, values) is not None


class _Candidate(NamedTuple):
    rule: str
    prior: float  # How often a problem with such variables has the rule.
    chance: float  # That the samples keep it, though the problem does not have it.

    @property
    def likelihood(self) -> float:
        return self.prior / (self.prior + (1 - self.prior) * max(self.chance, _LEAST_CHANCE))


def habits_of(description: Description, samples: Sequence[Values]) -> list[Habit]:
    found = []
    for candidate in _Candidates(description, samples).all() if samples else ():
        if candidate.likelihood < _LEAST_LIKELIHOOD:
            continue
        try:
            stricter = extended(description, candidate.rule)
        except JudgeError:  # The variables are not in one list.
            continue
        check = replace(
            stricter,
            conditions=stricter.conditions[len(description.conditions) :],
            properties=stricter.properties[len(description.properties) :],
        )
        habit = Habit(candidate.rule, candidate.likelihood, check)
        if not any(map(habit.is_broken_by, samples)):
            found.append(habit)
    return found


def size_names(description: Description) -> set[str]:
    """Name the counts, and the single numbers that bound a list's items, as n does in a graph."""
    variables = description.variables
    bounds = (bound for own in variables.values() if own.slot.scope for bound in own.upper)
    named = {name for bound in bounds for name in bound.limit.names if name in variables}
    single = {name for name in named if not _is_listed(description, variables[name])}
    return {*Sizes(description).names, *single}


def _is_listed(description: Description, variable: Variable) -> bool:
    tests = description.tests
    return bool(variable.slot.array) or variable.slot.scope not in ((), (tests and tests.key,))


class _Candidates:
    def __init__(self, description: Description, samples: Sequence[Values]) -> None:
        self._description, self._samples = description, samples
        self._sizes = size_names(description)
        tests = description.tests.count.names if description.tests else ()
        self._values = {
            variable: found
            for variable in list(description.variables.values())[:_MOST_VARIABLES]
            if variable.name.isidentifier() and variable.name not in tests
            if (found := [row[at] for sample in samples for row, at in cells(sample, variable)])
        }
        self._numbers = [variable for variable in self._values if not variable.pattern]

    def all(self) -> Iterator[_Candidate]:
        for variable in self._values:
            yield from self._of_word(variable) if variable.pattern else self._of_number(variable)
            if self._is_listed(variable):
                yield from self._of_list(variable)
        for first, second in combinations(self._values, 2):
            is_one_line = first.slot.clause == second.slot.clause
            if first.pattern and second.pattern:
                yield from self._of_words(first, second)
            elif first.pattern or second.pattern:
                yield from self._of_rows(first, second, 0.3)
            elif not self._is_listed(first) and self._is_listed(second):
                yield from self._of_bound(first, second)
            elif is_one_line or not self._is_listed(first):
                yield from self._of_pair(first, second)

    def _is_listed(self, variable: Variable) -> bool:
        return _is_listed(self._description, variable)

    def _options(self, variable: Variable) -> float:
        """Estimate how many values the author of the samples chose from."""
        values = self._values[variable]
        if variable.pattern:
            return float(len(set("".join(values))) ** min(*map(len, values), 3))
        return float(min(max(values) - min(values) + 1, 10**6))

    def _of_number(self, variable: Variable) -> Iterator[_Candidate]:
        values = set(self._values[variable])
        if variable.decimals is None and len(values) > 1:
            for rest in (0, 1):
                yield _Candidate(f"{variable.name} % 2 = {rest}", 0.015, 0.55 ** len(values))
        if min(values) < 0 < max(values):
            chance = (1 - 1 / self._options(variable)) ** len(self._values[variable])
            yield _Candidate(f"{variable.name} != 0", 0.15, chance)

    def _of_word(self, variable: Variable) -> Iterator[_Candidate]:
        """Look for a letter that occurs a fixed number of times, as the start of a maze does."""
        is_listed = self._is_listed(variable)
        words = self._values[variable]
        texts = [*map("".join, lists_of(self._samples, variable))] if is_listed else words
        letters = Counter("".join(texts))
        background = sum(times for _, times in letters.most_common(2))
        is_map = len(letters) <= _FEW_LETTERS and background >= _BACKGROUND * letters.total()
        for letter in sorted(letters) if is_map else ():
            total = f'count({variable.name}, "{letter}")'
            total = f"sum({total})" if is_listed else total
            is_rare = 5 * letters[letter] < letters.total()
            if is_rare and (times := texts[0].count(letter)) <= 2:
                yield _Candidate(f"{total} = {times}", 0.4, 0.25 ** len(texts))
            yield _Candidate(f"{total} >= 1", 0.15 if is_rare else 0.03, 0.9 ** len(texts))
        if is_listed and len(set(map(len, words))) > 1:
            length, lists = f"len({variable.name})", lists_of(self._samples, variable)
            chance = 0.4 ** sum(len(items) - 1 for items in lists if items)
            yield _Candidate(f"min({length}) = max({length})", 0.3, chance)

    def _of_words(self, first: Variable, second: Variable) -> Iterator[_Candidate]:
        times = len(self._values[second])
        yield _Candidate(f"len({first.name}) = len({second.name})", 0.2, 0.4**times)
        if first.slot.clause == second.slot.clause:
            yield _Candidate(f"{first.name} != {second.name}", 0.2, 0.9**times)
        yield from self._of_rows(first, second, 0.3)

    def _of_rows(self, first: Variable, second: Variable, prior: float) -> Iterator[_Candidate]:
        """Look for pairs that never come twice, such as points or playing cards."""
        if self._are_columns(first, second):
            rule = f"distinct({first.name}, {second.name})"
            yield _Candidate(rule, prior, self._chance_of_new_pairs(first, second))

    def _are_columns(self, first: Variable, second: Variable) -> bool:
        left, right = first.slot, second.slot
        is_next = right.clause == left.clause and right.order == left.order + 1
        return is_next and self._is_listed(first) and not left.array

    def _chance_of_new_pairs(self, first: Variable, second: Variable) -> float:
        lengths = [len(items) for items in lists_of(self._samples, first)]
        chance = _none_alike(lengths, self._options(first) * self._options(second))
        # People seldom repeat a pair, but in a long list they would have had to avoid it.
        return max(chance, 0.3 if sum(lengths) < _MANY_ROWS else 0)

    def _of_list(self, variable: Variable) -> Iterator[_Candidate]:
        name, lists, options = (
            variable.name,
            lists_of(self._samples, variable),
            self._options(variable),
        )
        lengths = [len(items) for items in lists if len(items) > 1]
        if not lengths or name in self._sizes:
            return
        is_alone = sum(own.slot.clause == variable.slot.clause for own in self._values) == 1
        prior = 0.3 if variable.pattern else 0.15 if is_alone else 0.04
        # People seldom repeat a value, even where they may.
        yield _Candidate(f"distinct({name})", prior, max(_none_alike(lengths, options), 0.15))
        if variable.pattern:
            return
        orders = math.exp(-sum(math.lgamma(length + 1) for length in lengths))
        yield _Candidate(f"sorted({name})", 0.12 if is_alone else 0.04, max(orders, 0.1))
        if variable.decimals is None:
            chance = math.prod(_none_alike([length], length) for length in lengths)
            yield _Candidate(f"permutation({name})", 0.25 if is_alone else 0.05, chance)
        if len(lists) > 1 and is_alone:
            yield _Candidate(f"sum({name}) = {sum(lists[0])}", 0.03, 0.1 ** (len(lists) - 1))

    def _of_bound(self, bound: Variable, listed: Variable) -> Iterator[_Candidate]:
        """Compare a list with a single number before it."""
        chance = self._chance_of_bound(bound, listed)
        known = {name for own in listed.upper for name in own.limit.names}
        if chance < 1 and (not known or bound.name in known):
            yield _Candidate(f"{listed.name} <= {bound.name}", 0.3, chance)
        times = len(self._values[bound])
        yield _Candidate(f"sum({listed.name}) = {bound.name}", 0.1, 0.1**times)
        if bound.name not in self._sizes:
            for sign in ("<=", ">="):
                yield _Candidate(f"sum({listed.name}) {sign} {bound.name}", 0.03, 0.8**times)

    def _chance_of_bound(self, bound: Variable, listed: Variable) -> float:
        """A list that comes close to a number, and never passes it, is probably bounded by it."""
        chance = 1.0
        for sample in self._samples:
            limits, items = ([row[at] for row, at in cells(sample, own)] for own in (bound, listed))
            if limits and items and 2 * max(items) >= max(limits):
                chance *= 0.3 if max(items) + 1 >= max(limits) and len(items) > 2 else 0.7
        return chance

    def _of_pair(self, first: Variable, second: Variable) -> Iterator[_Candidate]:
        lefts, rights = self._values[first], self._values[second]
        pairs = [(a, b) for a in lefts[:_MOST_POOLED] for b in rights[:_MOST_POOLED]]
        below, above = (sum(a < b for a, b in pairs), sum(a > b for a, b in pairs))
        times, ends = min(len(lefts), len(rights)), f"{first.name}, {second.name}"
        is_listed = self._is_listed(first)
        are_neighbours = second.slot.order == first.slot.order + 1
        are_alike = min(lefts) <= max(rights) and min(rights) <= max(lefts)
        is_edge = is_listed and are_neighbours and are_alike and self._are_indexes(first, second)
        prior = 0.02 if is_listed and not are_alike else 0.15 if are_neighbours else 0.05
        for sign, against in (("<=", above), (">=", below)):
            chance = max((1 - against / len(pairs)) ** times, 0.2 if is_edge else 0.05)
            yield _Candidate(f"{first.name} {sign} {second.name}", prior, chance)
        chance = max(((below + above) / len(pairs)) ** times, 0.2)
        yield _Candidate(f"{first.name} != {second.name}", 0.6 if is_edge else prior / 2, chance)
        yield from self._of_rows(first, second, 0.45 if are_alike else 0.15)
        if is_edge and self._are_columns(first, second):
            lengths = [len(items) for items in lists_of(self._samples, first)]
            yield _Candidate(f"simple({ends})", 0.4, self._chance_of_new_pairs(first, second))
            yield _Candidate(f"connected({ends})", 0.2, 0.7 ** len(lengths))
            yield _Candidate(f"tree({ends})", 0.15, 0.35 ** len(lengths))

    def _are_indexes(self, *ends: Variable) -> bool:
        bounds = (own for own in self._numbers if not self._is_listed(own))
        return any(
            all(
                min(self._values[end]) >= 0 and max(self._values[end]) <= max(self._values[bound])
                for end in ends
            )
            and min(self._chance_of_bound(bound, end) for end in ends) < 1
            for bound in bounds
        )


def _none_alike(lengths: Sequence[int], options: float) -> float:
    """Give the chance that random lists of these lengths repeat no value."""
    return math.prod(max(1 - at / options, 0) for length in lengths for at in range(length))
