"""The shapes of numbers and of their lists. In each table, the likelier worst cases come first."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from random import Random

from judge.input_spec.generate.chooser import nth_simplest
from judge.input_spec.language.predicates import is_prime

Spread = Callable[[Random, int, int], int]  # Draws from a range. It may miss the range.
Repetition = Callable[[Random, Callable[[], int], range, int], list[int]]
Order = Callable[[Random, list[int]], list[int]]
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)
_LARGEST_PRIME = 10**24
_PRIMES_IN_A_LIST = 200


def uniform(random: Random, low: int, high: int) -> int:
    return low + random.getrandbits((high - low).bit_length() + 8) % (high - low + 1)


def upper_half(random: Random, low: int, high: int) -> int:
    return uniform(random, (low + high + 1) // 2, high)


def _simplest(options: Callable[[int], int]) -> Spread:
    def spread(random: Random, low: int, high: int) -> int:
        rank = uniform(random, 0, min(max(options(high - low) - 1, 0), high - low))
        return nth_simplest(rank, low, high)

    return spread


def _any_magnitude(random: Random, low: int, high: int) -> int:
    rank = random.getrandbits(random.randint(1, (high - low + 1).bit_length()))
    return nth_simplest(min(rank, high - low), low, high)


def _power_of_two(random: Random, low: int, high: int) -> int:
    return 1 << max(high.bit_length() - 1 - int(random.expovariate(0.3)), 0)


@lru_cache(4 * _PRIMES_IN_A_LIST)
def _prime_up_to(most: int) -> int:
    return next((n for n in range(min(most, _LARGEST_PRIME), 1, -1) if is_prime(n)), most)


def _large_prime(random: Random, low: int, high: int) -> int:
    step = (high - low) // (8 * _PRIMES_IN_A_LIST)
    return _prime_up_to(high - step * random.randrange(_PRIMES_IN_A_LIST))


@lru_cache(64)
def _with_many_divisors(most: int) -> int:
    """Multiply by the prime that adds the most divisors for its size, while any fits."""
    number, powers = 1, dict.fromkeys(_PRIMES, 0)
    while fitting := [prime for prime in _PRIMES if number * prime <= most]:
        prime = max(fitting, key=lambda p: math.log(1 + 1 / (powers[p] + 1)) / math.log(p))
        number, powers[prime] = number * prime, powers[prime] + 1
    return number


SPREADS: dict[str, Spread] = {
    "at the upper bound": lambda random, low, high: high,
    "at the lower bound": lambda random, low, high: low,
    "tiny": _simplest(lambda width: 4),
    "near the upper bound": lambda random, low, high: high - random.getrandbits(3),
    "at both bounds": lambda random, low, high: high if random.random() < 0.5 else low,
    "small": _simplest(math.isqrt),
    "large primes": _large_prime,
    "in the middle of the range": lambda random, low, high: (low + high + 1) // 2,
    "of any magnitude": _any_magnitude,
    "with many divisors": lambda random, low, high: _with_many_divisors(high),
    "just above the lower bound": lambda random, low, high: low + 1,
    "in the lowest tenth": _simplest(lambda width: width // 10),
    "powers of 2": _power_of_two,
    "1 less than powers of 2": lambda random, low, high: _power_of_two(random, low, high + 1) - 1,
    "in the upper half": upper_half,
    "anywhere in the range": uniform,
}


def _of_few(values: Callable[[int], int]) -> Repetition:
    return lambda random, draw, _, count: random.choices(
        [draw() for _ in range(max(values(count), 1))], k=count
    )


def _counting(skipped: int, times: int = 1) -> Repetition:
    """Count up from the lower bound, and start again at the upper one."""
    return lambda random, draw, allowed, count: [
        allowed.start + (at // times + skipped) % (allowed.stop - allowed.start)
        for at in range(count)
    ]


def _with_an_outlier(random: Random, draw: Callable[[], int], span: range, count: int) -> list[int]:
    usual = draw()
    outlier = random.choice([end for end in (span.start, span.stop - 1) if end != usual] or [usual])
    return [usual] * (count - 1) + [outlier][:count]


ALL_EQUAL, CONSECUTIVE, ONE_AHEAD = "all equal", "consecutive", "consecutive from the second value"
COUNTING = _counting(0), _counting(0, 2), _counting(1)  # These draw no value.
REPETITIONS: dict[str, Repetition] = {
    ALL_EQUAL: _of_few(lambda count: 1),
    CONSECUTIVE: COUNTING[0],
    "two values": _of_few(lambda count: 2),
    "each value twice": COUNTING[1],
    "all equal but one": _with_an_outlier,
    "few values": _of_few(math.isqrt),
    ONE_AHEAD: COUNTING[2],
    "each value a few times": _of_few(lambda count: count // 4),
}


def _peak(items: list[int]) -> list[int]:
    return items[::2] + items[1::2][::-1]


def _zigzag(random: Random, items: list[int]) -> list[int]:
    rising = sorted(items)
    return [rising[-1 - at // 2] if at % 2 else rising[at // 2] for at in range(len(rising))]


def _in_rounds(random: Random, items: list[int]) -> list[int]:
    times = Counter(items)
    turns = sorted((turn, item) for item, own in times.items() for turn in range(own))
    return [item for _, item in turns]


ORDERS: dict[str, Order] = {
    "rising": lambda random, items: sorted(items),
    "falling": lambda random, items: sorted(items, reverse=True),
    "rising and then falling": lambda random, items: _peak(sorted(items)),
    "low and high in turn": _zigzag,
    "falling and then rising": lambda random, items: _peak(sorted(items, reverse=True)),
    "rising again and again": _in_rounds,
    "shuffled": lambda random, items: random.sample(items, len(items)),
}

# Each gives a count, from the most that the size allows.
COUNTS: dict[str, Callable[[Random, int], int]] = {
    "as long as can be": lambda random, most: most,  # It also leaves no room for later counts.
    "short": lambda random, most: math.isqrt(most),
    "half as long": lambda random, most: most // 2,
    "very short": lambda random, most: min(most, 2),
    "just below the bound": lambda random, most: most - 1,
    "a tenth as long": lambda random, most: most // 10,
    "of any length": lambda random, most: random.randint(1, max(most, 1)),
}
GREEDY_COUNT = next(iter(COUNTS.values()))
