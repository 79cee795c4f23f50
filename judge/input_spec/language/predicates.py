"""What a constraint may say of one value, as in `prime(p)`."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

# With these, the Miller-Rabin test is exact up to 3 * 10^24.
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_FOUR_WITNESSES_BELOW = 3_215_031_751
BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}


@lru_cache(1 << 16)
def is_prime(value: int | Decimal) -> bool:
    number = int(value)
    if number < 2 or number != value:
        return False
    for prime in _WITNESSES:
        if number % prime == 0:
            return number == prime
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for witness in _WITNESSES[:4] if number < _FOUR_WITNESSES_BELOW else _WITNESSES:
        power = pow(witness, (number - 1) >> twos, number)
        if power == 1:
            continue
        for _ in range(twos):
            if power == number - 1:
                break
            power = power * power % number
        else:
            return False
    return True


def is_balanced(word: str) -> bool:
    """Whether each bracket is closed by its own kind. Other letters do not matter."""
    awaited, closing = [], set(BRACKETS.values())
    for letter in word:
        if letter in BRACKETS:
            awaited.append(BRACKETS[letter])
        elif letter in closing and (not awaited or awaited.pop() != letter):
            return False
    return not awaited


def is_symmetric(rows: Sequence[Sequence[object]]) -> bool:
    is_square = all(len(row) == len(rows) for row in rows)
    return is_square and list(map(tuple, rows)) == list(zip(*rows, strict=True))
