"""The shapes of words. Each gets an alphabet whose first letter is the one to favour."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

Spelling = Callable[[Random, str, int], str]


def random_letters(random: Random, alphabet: str, length: int) -> str:
    return "".join(random.choices(alphabet, k=length))


def _mostly_one(share: float) -> Spelling:
    def spelling(random: Random, alphabet: str, length: int) -> str:
        others = len(alphabet) - 1
        weights = [share, *([(1 - share) / max(others, 1)] * others)]
        return "".join(random.choices(alphabet, weights, k=length))

    return spelling


def _repeated(unit: str, length: int) -> str:
    return (unit * (length // max(len(unit), 1) + 1))[:length]


def _odd_one_at(share: float) -> Spelling:
    def spelling(random: Random, alphabet: str, length: int) -> str:
        before = int((length - 1) * share)
        return (alphabet[0] * before + alphabet[:2][-1]).ljust(length, alphabet[0])[:length]

    return spelling


def _palindrome(random: Random, alphabet: str, length: int) -> str:
    half = random_letters(random, alphabet, length - length // 2)
    return half[: length // 2] + half[::-1]


def _fibonacci(random: Random, alphabet: str, length: int) -> str:
    shorter, longer = alphabet[0], _repeated(alphabet, 2)
    while len(longer) < length:
        shorter, longer = longer, longer + shorter
    return longer[:length]


ONE_LETTER = "one letter"
SPELLINGS: dict[str, Spelling] = {
    ONE_LETTER: lambda random, alphabet, length: alphabet[0] * length,
    "two letters in turn": lambda random, alphabet, length: _repeated(alphabet[:2], length),
    "one letter but for the last": _odd_one_at(1),
    "nearly all one letter": _mostly_one(0.97),
    "two letters": lambda random, alphabet, length: random_letters(random, alphabet[:2], length),
    "one letter and then another": lambda random, alphabet, length: (
        alphabet[0] * (length // 2)
    ).ljust(length, alphabet[:2][-1]),
    "mostly one letter": _mostly_one(0.75),
    "a palindrome": _palindrome,
    "the alphabet again and again": lambda random, alphabet, length: _repeated(alphabet, length),
    "one letter but for the middle": _odd_one_at(0.5),
    "a Fibonacci word": _fibonacci,
}
# How many letters at the end of each word may differ from those of the first word.
LIKENESSES = {"all equal": 0, "equal but for their ends": 4}
