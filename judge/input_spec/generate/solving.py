"""Finding a number near a given one that may pass a test which few numbers pass."""

from __future__ import annotations

import math
from collections.abc import Iterator

from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import (
    Binary,
    Expression,
    Name,
    Unary,
    Values,
    predicate_in,
)
from judge.input_spec.language.predicates import is_prime

_WIDEST_PRIME_GAP = 1600  # Below 2^64.
_MOST_CANDIDATES = 8


def candidates(
    variable: Variable, test: Expression, wanted: int, allowed: range, known: Values
) -> Iterator[int]:
    """Yield a few numbers for a prime, a multiple, a divisor or a given distance."""
    if variable.decimals is None:
        try:
            found = (
                n
                for n in _solutions(Name(variable.name), test, wanted, allowed, known)
                if n in allowed
            )
            yield from (n for _, n in zip(range(_MOST_CANDIDATES), found, strict=False))
        except (KeyError, ArithmeticError):
            return


def _solutions(
    own: Name, test: Expression, wanted: int, allowed: range, known: Values
) -> Iterator[int]:
    if predicate_in(test) == Unary("prime", own):
        yield from filter(is_prime, _outwards(wanted, allowed, _WIDEST_PRIME_GAP))
        return
    if not isinstance(test, Binary):
        return
    if test.function in ("and", "or"):
        for part in (test.left, test.right):
            yield from _solutions(own, part, wanted, allowed, known)
    if test.function != "=":
        return
    side, result = (
        (test.right, test.left) if own.name in test.right.names else (test.left, test.right)
    )
    goal = int(result.value(known))
    match side:
        case Name() if side == own:
            yield goal
        case Binary("%", left, right) if left == own:
            step = int(right.value(known))
            below = wanted - (wanted - goal) % step
            yield from (below, below + step)
        case Binary("%", left, right) if right == own:
            multiple = int(left.value(known)) - goal
            for near in _outwards(wanted, allowed, 2):
                divisor = math.gcd(multiple, near) or 1
                yield from (divisor, multiple // divisor)
        case Binary("gcd", _, _) if goal:
            yield from (goal * near for near in _outwards(wanted // goal, allowed, 4))
            yield goal
        case Unary("abs", Binary("-", left, right)) if own in (left, right):
            other = int((right if left == own else left).value(known))
            yield from (other + goal, other - goal)[:: 1 if wanted % 2 else -1]


def _outwards(start: int, allowed: range, most: int) -> Iterator[int]:
    for distance in range(most + 1):
        pair = [n for n in dict.fromkeys((start - distance, start + distance)) if n in allowed]
        if not pair and start in allowed:
            return
        yield from pair
