"""The ways of making inputs with no generator, and how they share the time."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from threading import Lock

from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator
from judge.input_spec.generate.mutation import mutated, mutated_text
from judge.input_spec.generate.style import ANY_SPREAD, LOW_SPREAD, Spread
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import write
from judge.model.result import Result

_KEPT_ALIKE = 4
_LARGEST_KEPT = 20_000
_MOST_BEHAVIOURS = 400


class Corpus:
    """The inputs that are worth changing: a few for each behaviour that has been seen."""

    def __init__(self, samples: Sequence[bytes]) -> None:
        self._samples = list(samples)
        self._kept: dict[object, list[bytes]] = {}

    def add(self, text: bytes, results: Sequence[Result], random: Random) -> None:
        behaviour = behaviour_of(text, results)
        if len(text) <= _LARGEST_KEPT and (
            behaviour in self._kept or len(self._kept) < _MOST_BEHAVIOURS
        ):
            alike = self._kept.get(behaviour, [])
            self._kept[behaviour] = [text, *random.sample(alike, min(len(alike), _KEPT_ALIKE - 1))]

    def favour(self, text: bytes) -> None:
        """Give an input as much attention as a whole behaviour gets."""
        if len(text) <= _LARGEST_KEPT:
            self._kept[text] = [text]

    def choose(self, random: Random) -> bytes | None:
        """Every behaviour is as likely as any other, so the rare ones get explored."""
        groups = list(self._kept.values())
        if self._samples and (not groups or random.random() < 0.15):
            return random.choice(self._samples)
        return random.choice(random.choice(groups)) if groups else None


def behaviour_of(text: bytes, results: Sequence[Result]) -> object:
    """Give what is equal for inputs of a like size, on which the solutions do alike."""
    return len(text).bit_length() // 2, tuple(map(_behaviour, results))


def _behaviour(result: Result) -> object:
    """Reduce a run to the kind of its answer, and the magnitude of its time."""
    words = (result.answer or result.output)[:200].split()
    return (
        len(words).bit_length(),
        tuple(map(_kind, words[:2])),
        int(result.cpu_ms / 60).bit_length(),
    )


def _kind(word: str) -> object:
    try:
        number = float(word)
    except ValueError:
        return (
            word if len(word) < 4 or (word.isalpha() and len(word) < 12) else len(word).bit_length()
        )
    if not math.isfinite(number) or (abs(number) < 8 and number == int(number)):
        return word
    return number < 0, math.frexp(number)[1] // 2


@dataclass(eq=False)
class Strategy:
    name: str
    make: Callable[[Random], bytes | None]
    share: float  # Of the time.
    is_large: bool = False
    seconds: float = 0
    lock: Lock = field(default_factory=Lock)  # Held while it makes an input.
    misses: int = 0  # How many times in a row it has made nothing new.
    valid_in_a_row: int = 0
    valid: int = 0  # By the validator.
    invalid: int = 0
    answered: float = 0  # By the reference,
    unanswered: int = 0  # or not in time.

    @property
    def earned_share(self) -> float:
        """Its share of the time, which shrinks if the validator refuses most of its inputs."""
        return self.share * max(min(2 * (self.valid + 1) / (self.valid + self.invalid + 1), 1), 0.1)


def described_strategies(generator: InputGenerator, corpus: Corpus) -> list[Strategy]:
    smallest = generator.smallest()

    def strategy(name: str, share: float, make: Callable[[Random], Values | None]) -> Strategy:
        def as_text(random: Random) -> bytes | None:
            values = make(random)
            return None if values is None else write(generator.description.format_tree, values)

        return Strategy(name, as_text, share, is_large=name == "largest")

    def changed(random: Random) -> Values | None:
        text = corpus.choose(random)
        values = None if text is None else values_of(generator.description, text)
        return values and mutated(generator, values, random)

    def sized(
        least: int, most: int, full_share: float = 0, spreads: Sequence[Spread] = ANY_SPREAD
    ) -> Callable[[Random], Values | None]:
        def make(random: Random) -> Values | None:
            size = round(math.exp(random.uniform(math.log(least), math.log(most))))
            return generator.random(random, size, random.random() < full_share, spreads)

        return make

    return [
        strategy("smallest", 1.2, lambda _: next(smallest, None)),
        strategy("low", 2, sized(3, 16, spreads=LOW_SPREAD)),
        strategy("small", 2, sized(2, 16)),
        strategy("changed", 3, changed),
        strategy("medium", 2, sized(16, 2000, full_share=0.5)),
        strategy("largest", 7, sized(FULL_SIZE, FULL_SIZE, full_share=1)),
    ]


def text_strategy(corpus: Corpus, samples: Sequence[bytes], is_cautious: bool) -> Strategy:
    def make(random: Random) -> bytes | None:
        text = corpus.choose(random)
        return text and mutated_text(text, samples or [text], random, is_cautious)

    return Strategy("edited", make, 1)
