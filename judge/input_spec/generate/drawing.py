"""Choosing one value that fits its constraints, or keeping one that is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

from judge.deadlines import check_time
from judge.input_spec.generate.chooser import Chooser
from judge.input_spec.generate.solving import candidates
from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import Condition, Variable
from judge.input_spec.language.expressions import COMPARISONS, Binary, Values, holds, parts_of
from judge.input_spec.language.notation import Clause
from judge.input_spec.language.patterns import lengths

RARE_LENGTH = 20  # Words that may be this much longer than the shortest are seldom equal.
_UNSTATED_HIGH = 1000
_LONGEST_WORD = 10**7
_JUMPING = ("%", "gcd", "prime")  # Bisection tells nothing about these.
_TESTS = (*COMPARISONS, "and", "or")


class DeadEnd(Exception):
    """The choices so far leave no way to satisfy a constraint."""

    def __init__(self, clause: Clause) -> None:
        self.clause = clause


def range_of(variable: Variable, known: Values) -> tuple[int, int]:
    """Give the values or lengths to choose from. A bound that is not stated is kept modest."""
    low, high = span(variable, known)
    if variable.pattern:
        shortest, longest = lengths(variable.pattern.piece, known)
        low, high = max(low or 0, shortest), min(longest, _LONGEST_WORD if high is None else high)
        return low, high if high < _LONGEST_WORD else max(min(low, high), _UNSTATED_HIGH)
    if variable.choices:
        low = variable.choices[0] if low is None else low
        high = variable.choices[-1] if high is None else high
    low = min(1, 1 if high is None else high) if low is None else low
    return low, max(2 * low, _UNSTATED_HIGH) if high is None else high


def as_value(variable: Variable, units: int) -> int | Decimal:
    return units if variable.decimals is None else Decimal(f"{units}e-{variable.decimals}")


def as_units(variable: Variable, value: int | Decimal) -> int:
    return int(value * 10 ** (variable.decimals or 0))


def draw(
    chooser: Chooser,
    variable: Variable,
    known: Values,
    hint: Any = None,
    extra: Sequence[Condition] = (),
    cut_at: int = 0,
) -> Any:
    """Give a value for a variable, and note it in `known`. `extra` are more filters."""
    check_time()
    known.pop(variable.name, None)
    low, high = range_of(variable, known)
    filters = [*variable.filters, *extra]
    if low > high:
        raise DeadEnd(
            [*variable.lower, *variable.upper][-1].clause
            if variable.upper or variable.lower
            else variable.rule or variable.slot.clause
        )

    def broken(value: Any) -> Condition | None:
        known[variable.name] = value
        return next((condition for condition in filters if not _passes(condition, known)), None)

    value: str | int | Decimal
    if variable.pattern:
        value = _word(chooser, variable, (low, high), known, hint, broken, cut_at)
    else:
        value = _number(chooser, variable, (low, high), known, hint, broken)
    known[variable.name] = value
    return value


def fits(variable: Variable, value: Any, known: Values) -> bool:
    """Note a number in `known`, and say whether it fits the other values there."""
    check_time()
    low, high = span(variable, known)
    known[variable.name], units = value, as_units(variable, value)
    if (low is not None and units < low) or (high is not None and units > high):
        return False
    is_listed = not variable.choices or value in variable.choices
    return is_listed and all(_passes(condition, known) for condition in variable.filters)


def snapped(variable: Variable, units: int, known: Values) -> int:
    """Give a near number that passes the variable's filters, or else the same one."""
    local, (low, high) = dict(known), range_of(variable, known)
    near = (
        candidate
        for condition in variable.filters
        for candidate in candidates(variable, condition.test, units, range(low, high + 1), known)
    )
    return next(
        (n for n in chain([units], near) if fits(variable, as_value(variable, n), local)), units
    )


def _passes(condition: Condition, known: Values) -> bool:
    try:
        return holds(condition.test, known)
    except KeyError:
        return True


def _number(
    chooser: Chooser,
    variable: Variable,
    allowed: tuple[int, int],
    known: Values,
    hint: int | Decimal | None,
    broken: Callable[[Any], Condition | None],
) -> int | Decimal:
    low, high = allowed
    if variable.choices:
        options = [
            choice for choice in variable.choices if low <= choice <= high and not broken(choice)
        ]
        if not options:
            raise DeadEnd(variable.rule or variable.slot.clause)
        if hint is not None and hint in options:
            return hint
        return chooser.choice(variable, options, known)
    if hint is None:
        units = chooser.number(variable, low, high, known)
    elif not low <= (units := as_units(variable, hint)) <= high:
        units = chooser.mend(variable, units, low, high, known)
    elif not broken(hint):
        return hint
    for tries_left in reversed(range(chooser.retries + 1)):
        if (condition := broken(as_value(variable, units))) is None:
            return as_value(variable, units)
        # A list of all inputs would repeat itself, if its numbers were moved.
        is_moved = tries_left or hint is not None
        solved = candidates(variable, condition.test, units, range(low, high + 1), known)
        for near in chain(solved if is_moved else (), (units + 1, units - 1) if tries_left else ()):
            if low <= near <= high and not broken(as_value(variable, near)):
                return as_value(variable, near)
        if tries_left:
            low, high = _narrowed(variable, condition, low, high, known)
            units = chooser.number(variable, low, high, known)
    raise DeadEnd(condition.clause if condition else variable.slot.clause)


def _narrowed(
    variable: Variable, condition: Condition, low: int, high: int, known: Values
) -> tuple[int, int]:
    """Find the part of a range where a comparison such as `n * m <= 10^6` holds, by bisection."""
    test = condition.test
    if not isinstance(test, Binary) or test.function not in COMPARISONS or test.function == "!=":
        return low, high
    if any(getattr(part, "function", "") in _JUMPING for part in parts_of(test)):
        return low, high
    # A comparison that must be false is itself what changes once along the range.
    is_equation = test.function == "=" and getattr(test.left, "function", "") not in _TESTS
    side = Binary("<=", test.left, test.right) if is_equation else test

    def at(units: int, asked: Binary = side) -> bool:
        return holds(asked, known | {variable.name: as_value(variable, units)})

    if (first := at(low)) == at(high):
        return low, high
    before, after = low, high
    while after - before > 1:
        middle = (before + after) // 2
        before, after = (middle, after) if at(middle) == first else (before, middle)
    if is_equation:
        return (before, before) if first else (after, after)
    return (low, before) if first else (after, high)


def _word(
    chooser: Chooser,
    variable: Variable,
    allowed: tuple[int, int],
    known: Values,
    hint: str | None,
    broken: Callable[[Any], Condition | None],
    cut_at: int,
) -> str:
    assert variable.pattern and variable.rule
    (shortest, longest), matches = allowed, variable.pattern.matcher(known)
    if hint is not None and len(hint) > longest and span(variable, known)[1] is None:
        longest = lengths(variable.pattern.piece, known)[1]
    if hint is not None:
        start = min(cut_at, longest, len(hint))
        added = chooser.letters(variable.pattern.alphabet or " ", max(shortest - len(hint), 0))
        hint = hint[:start] + added + hint[start + max(len(hint) - longest, 0) :]
    blamed = variable.rule
    for _ in range(chooser.retries + 1):
        word = chooser.word(variable, shortest, longest, known) if hint is None else hint
        hint = None
        is_readable = word == word.strip() and (variable.takes_spaces or " " not in word)
        if shortest <= len(word) <= longest and is_readable and matches(word):
            if (condition := broken(word)) is None and (word or not variable.slot.array):
                return word
            blamed = condition.clause if condition else blamed
        elif condition := broken(word):
            blamed = condition.clause
        longest = max(shortest, (shortest + longest) // 2) if blamed != variable.rule else longest
    raise DeadEnd(blamed)
