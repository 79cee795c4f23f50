"""Random numbers for long lists. `random.Random` takes most of the time that such a list needs."""

from __future__ import annotations

from array import array
from collections.abc import MutableSequence, Sequence
from itertools import accumulate
from random import Random
from typing import Any

_WORD_BITS = 64
_SPARE_BITS = 12  # With these, the remainder of a random word is even to 1 part in 4,096.
_FLOAT_OPTIONS = 2 ** (53 - _SPARE_BITS)
_BYTES = 256


def words(random: Random, count: int, options: int) -> Sequence[int]:
    """Give numbers that are so large that their remainders by up to `options` are even."""
    if (bits := options.bit_length() + _SPARE_BITS) > _WORD_BITS:
        return [random.getrandbits(bits) for _ in range(count)]
    return array("Q", random.randbytes(count * _WORD_BITS // 8))


def integers(random: Random, low: int, high: int, count: int) -> list[int]:
    options = high - low + 1
    return [low + word % options for word in words(random, count, options)]


def text(random: Random, alphabet: str, weights: Sequence[float], length: int) -> str:
    """Turn random bytes into letters. The shift gives even the rarest letter its true chance."""
    if len(alphabet) > _BYTES // 2:
        return "".join(random.choices(alphabet, weights, k=length))
    scale, shift = _BYTES / sum(weights), random.random()
    ends = [min(int(total * scale + shift), _BYTES) for total in accumulate(weights)]
    ends[-1] = _BYTES
    shares = zip(alphabet, [0, *ends], ends, strict=False)
    letters = "".join(letter * (end - start) for letter, start, end in shares)
    if letters.isascii():
        return random.randbytes(length).translate(letters.encode()).decode()
    return random.randbytes(length).decode("latin-1").translate(letters)


class QuickRandom(Random):
    """A `Random` whose choices are very nearly even, which makes them several times quicker."""

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None and 0 < start < _FLOAT_OPTIONS:
            return int(self.random() * start)
        return super().randrange(start, stop, step)

    def randint(self, a: int, b: int) -> int:
        return a + self.randrange(b - a + 1)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for at, word in enumerate(words(self, len(x), len(x))):
            other = word % (at + 1)
            x[at], x[other] = x[other], x[at]


def sample(random: Random, options: int, count: int) -> Sequence[int]:
    """Choose different numbers below `options`, in a random order."""
    if not isinstance(random, QuickRandom):
        return random.sample(range(options), count)
    if options <= 3 * count:
        every = array("i", range(options))  # Unlike a list's numbers, these lie close in memory.
        random.shuffle(every)
        return every[:count]
    chosen: dict[int, None] = {}
    while len(chosen) < count:
        chosen |= dict.fromkeys(integers(random, 0, options - 1, count - len(chosen)))
    return list(chosen)


def below(random: Random, options: int, count: int) -> list[int]:
    if isinstance(random, QuickRandom):
        return integers(random, 0, options - 1, count)
    return [random.randrange(options) for _ in range(count)]


def order(random: Random, count: int) -> Sequence[int]:
    """Give the indexes of a list in the order that `random.shuffle` would put its items in."""
    indexes = array("i", range(count))
    random.shuffle(indexes)
    return indexes
