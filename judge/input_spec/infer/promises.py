"""Promises that statements often make about one variable, as rules to try on the samples.

A rule is offered only where the samples would seldom keep it by chance. The less likely that
chance is, the wider the guesses that keep it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from judge.input_spec.infer.guess import Rule, Widening
from judge.input_spec.language.description import Variable
from judge.input_spec.language.predicates import BRACKETS, is_prime

_FEW_LETTERS = 8


class Observed(NamedTuple):
    variable: Variable
    lists: Sequence[Sequence[Any]]  # Its values, list by list. A single value is a list of one.
    is_listed: bool
    is_tied: bool  # Whether another number gives its upper bound, or its length.
    rows: str  # The count of the lines that it is on, if that is a plain name or number.

    @property
    def values(self) -> list[Any]:
        return [value for items in self.lists for value in items]


def trusted(text: str, surprise: float) -> Iterator[Rule]:
    """Yield a rule that holds by chance once in e^surprise times, unless that is too often."""
    for least, until in ((5, Widening.LARGE), (3.3, Widening.ROUNDER), (1.3, Widening.LONGER)):
        if surprise >= least:
            yield Rule(text, until)
            return


def of_numbers(seen: Observed) -> Iterator[Rule]:
    name, distinct = seen.variable.name, set(seen.values) - {0}
    if distinct and all(map(is_prime, distinct)) and (len(distinct) > 1 or max(distinct) > 1000):
        yield from trusted(f"prime({name})", sum(math.log(math.log(n + 1)) for n in distinct))
    elif len(distinct) < 2:
        return
    elif steps := [step for step in (1000, 100, 10, 2) if not math.gcd(*distinct) % step]:
        # Authors like round numbers, so these say less than they seem to.
        yield from trusted(
            f"{name} % {steps[0]} = 0", min((0.45 if steps[0] == 2 else 0.3) * len(distinct), 4)
        )
    elif all(number % 2 for number in distinct):
        yield from trusted(f"{name} % 2 = 1", 0.45 * len(distinct))
    if seen.variable.slot.array and (lists := [items for items in seen.lists if len(items) > 1]):
        if 0 in seen.values:
            yield from (Rule(f"{name}[{at}] != 0", Widening.LONGER) for at in (1, f"len({name})"))
        if len({tuple(items) for items in lists}) > 1:
            yield from trusted(f"{name}[1] = {lists[0][0]}", min(0.7 * len(lists), 4))
    sums = {sum(items) for items in seen.lists}
    if len(sums) == 1 and len({tuple(sorted(items)) for items in seen.lists}) > 1:
        yield from trusted(f"sum({name}) = {sums.pop()}", 2 * (len(seen.lists) - 1))


def of_indexes(seen: Observed, may_be_parents: bool) -> Iterator[Rule]:
    """Yield the ways in which indexes may depend on their positions, the strictest first."""
    name = seen.variable.name
    if min(seen.values) < 0 or max(seen.values) > max(map(len, seen.lists)) + 1:
        return
    surprise = sum(math.log(len(a) / at) for a in seen.lists for at in range(1, len(a) + 1))
    if any(len(set(items)) < len(items) for items in seen.lists):  # Else it is only 1, 2, 3.
        yield from trusted(f"{name} < i", surprise)
        # People also number things in the order in which they first come.
        yield from trusted(f"{name} <= i", surprise if may_be_parents else min(surprise, 2))
    yield from trusted(f"{name} != i", 1.4 * sum(len(items) > 1 for items in seen.lists))


def of_grids(seen: Observed) -> Iterator[Rule]:
    name, is_array = seen.variable.name, seen.variable.slot.array
    if not seen.rows or not (is_array or seen.variable.pattern):
        return
    rows = seen.lists if is_array else seen.values
    if len({cell for row in rows for cell in row}) < 2 or not rows[0]:
        return
    pairs = sum(len(row) - 1 for row in rows) / 2
    corner = rows[0][0] if is_array else f'"{rows[0][0]}"'
    if is_array or all(len(row) == len(grid) for grid in seen.lists for row in grid):
        yield from trusted(f"symmetric({name})", 0.6 * pairs)
        yield from trusted(f"{name}[i][i] = {corner}", 0.5 * min(len(rows) - 1, pairs))
    if not is_array and seen.is_tied and len(seen.lists) > 1 and seen.lists[0]:
        last = f'{name}[{seen.rows}][len({name}[1])] = "{seen.lists[0][-1][-1:]}"'
        yield from (Rule(text, Widening.LONGER) for text in (f"{name}[1][1] = {corner}", last))


def of_words(seen: Observed) -> Iterator[Rule]:
    name, words = seen.variable.name, seen.values
    if seen.variable.slot.array:
        return
    letters = Counter("".join(words))
    if " " not in letters and any(letters[closer] for closer in BRACKETS.values()):
        yield from trusted(f"balanced({name})", 0.6 * sum(letters[c] for c in BRACKETS))
    if len(letters) > 2 and all(map(str.isdigit, letters)):
        yield Rule(f'{name}{"[i]" * seen.is_listed}[1] != "0"', Widening.ROUNDER)
    if len({len(word) for word in words}) > 1 and not seen.is_tied:
        pairs = sum(len(items) - 1 for items in seen.lists)
        yield from trusted(f"len({name}[i]) = len({name}[i+1])", pairs)
    texts = ["".join(items) for items in seen.lists]
    for letter in letters if len(letters) <= _FEW_LETTERS or seen.is_listed else ():
        if letter in ' "' or len(times := {text.count(letter) for text in texts}) > 1:
            continue
        # A marker, such as the S in a maze, is of another sort than most of the letters.
        common = letters.most_common(1)[0][0]
        is_marker = letter.isalpha() and not common.isalpha()
        is_marker |= letter.isupper() and common.islower() and seen.is_listed
        if (count := times.pop()) <= 2 and letters[common] > 2 * letters[letter]:
            total = f'count({name}, "{letter}")'
            total = f"sum({total})" if seen.is_listed else total
            is_few = len(letters) <= _FEW_LETTERS
            yield from trusted(
                f"{total} = {count}", 1.5 * is_few * (len(texts) - 1) + 4 * is_marker
            )
