"""The ways of making inputs. Each is an `InputSource`, and `mix` gives it its share of the time."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from judge.errors import JudgeError
from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator
from judge.input_spec.generate.input_edits import cells, mutated, mutated_text
from judge.input_spec.generate.style import ANY_SPREAD, Spread
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.extension import extended
from judge.input_spec.language.format_tree import write
from judge.judging.generator import Generator, GeneratorFailure
from judge.search.corpus import Corpus
from judge.search.inputs import GeneratorRun, Input

_BATCH = 32
_GROWTH = 7
_QUICK_SECONDS = 0.03
_MOST_PARENTS, _MOST_GENERATORS = 3, 200
_CHANCE_TO_MEND, _CHANCE_TO_START_ANEW, _CHANCE_OF_A_SAMPLE = 0.7, 0.25, 0.5
_REDRAWN_SIZE = 20


class GeneratorInputs:
    """What the problem's generator prints. Each round adds 1 to its seed.

    Starting a small Python generator costs far more than running it. So this makes inputs in
    batches, once it has seen that a batch gives what single runs give.
    """

    def __init__(self, generator: Generator, first_seed: int, size: int | None = None) -> None:
        self.generator, self._first_seed, self._size = generator, first_seed, size
        self._lock = threading.Lock()
        self._is_batching = generator.is_replayable
        self._is_batch_checked = False
        self._quickest = math.inf
        self._next_batch = first_seed + _BATCH  # Most bugs show in the first rounds.
        self._ready: dict[int, bytes] = {}
        self._first_text: bytes | None = None

    def next(self, random: Random, number: int) -> Input:
        """Raises GeneratorFailure."""
        seed = self._first_seed + number
        with self._lock:
            while self._is_batching and seed >= self._next_batch:
                self._is_batching = self._quickest < _QUICK_SECONDS and self._fill()
            text = self._ready.pop(seed, None)
        if text is None:
            started = time.monotonic()
            text = self.generator.generate(seed, self._size)
            self._quickest = min(self._quickest, time.monotonic() - started)
        self._first_text = self._first_text if number else text
        size = self.generator.size_for(seed, self._size)
        return Input(text, origin=GeneratorRun(self.generator, seed, size))

    def repeats_first_input(self) -> bool:
        """Whether the first seed still gives the same input. Seeded by the clock, it would not."""
        try:
            return self._first_text in (None, self.generator.generate(self._first_seed, self._size))
        except GeneratorFailure:
            return False

    def _fill(self) -> bool:
        seeds = range(self._next_batch, self._next_batch + _BATCH)
        if not (batch := self.generator.batch(seeds, self._size)):
            return False
        if not self._is_batch_checked and batch[-1] != self.generator.generate(
            seeds[-1], self._size
        ):
            return False  # A module that it imports keeps state.
        self._is_batch_checked, self._next_batch = True, seeds.stop
        self._ready.update(zip(seeds, batch, strict=True))
        return True


class MixedSizeInputs:
    """What the problem's generator prints, often for a small size, which is quick to try."""

    def __init__(self, generator: Generator, first_seed: int) -> None:
        self.fault = ""  # The first one.
        self._generator, self._first_seed = generator, first_seed

    def next(self, random: Random, number: int) -> Input | None:
        is_small = self._generator.call.takes_size and random.random() < 0.4
        size = random.randint(1, 12) if is_small else None
        try:
            return GeneratorInputs(self._generator, self._first_seed + number, size).next(random, 0)
        except GeneratorFailure as failure:
            if size is None:  # It never promised to take a size.
                self.fault = self.fault or failure.cause
            return None


class KnownInputs:
    """Inputs that are known to be valid, each once: the samples, and what a validator accepted."""

    def __init__(self, texts: Iterable[bytes]) -> None:
        self.waiting = deque(texts)

    def next(self, random: Random, number: int) -> Input | None:
        try:
            return Input(self.waiting.popleft())
        except IndexError:
            return None


class _DescribedInputs:
    def __init__(self, description: InputGenerator) -> None:
        self.description = description
        self._lock = threading.Lock()  # Two threads would only slow each other down.

    def next(self, random: Random, number: int) -> Input | None:
        with self._lock:
            if (values := self._values(random)) is None:
                return None
            text = write(self.description.description.format_tree, values)
        return Input(text, is_validated=False)

    def _values(self, random: Random) -> Values | None:
        raise NotImplementedError


class SmallestInputs(_DescribedInputs):
    """All inputs of a description, the simplest first."""

    def __init__(self, description: InputGenerator) -> None:
        super().__init__(description)
        self._remaining = description.smallest()

    def _values(self, random: Random) -> Values | None:
        return next(self._remaining, None)


class RandomInputs(_DescribedInputs):
    """Random inputs of a description, with sizes in a range."""

    def __init__(
        self,
        description: InputGenerator,
        least: int,
        most: int,
        full_chance: float = 0,
        spreads: Sequence[Spread] = ANY_SPREAD,
    ) -> None:
        """`full_chance` is how often the lists are as long as the size allows."""
        super().__init__(description)
        self._least, self._most = least, most
        self._full_chance, self._spreads = full_chance, spreads

    def _values(self, random: Random) -> Values | None:
        size = self._least
        if size < self._most:
            size = round(math.exp(random.uniform(math.log(size), math.log(self._most))))
        is_full = self._full_chance == 1 or random.random() < self._full_chance
        return self.description.random(random, size, is_full, self._spreads)


class GrowingInputs(_DescribedInputs):
    """Inputs whose lists are as long as a size allows. That size grows to the full one."""

    def __init__(self, description: InputGenerator, first_size: int) -> None:
        super().__init__(description)
        self._size = first_size
        self.growth = 1.0  # How much larger the next input may be than the last.

    def _values(self, random: Random) -> Values | None:
        size = self._size
        self._size = min(size * _GROWTH, FULL_SIZE)
        self.growth = self._size / size
        return self.description.random(random, size, is_full=True)


class ValueMutations(_DescribedInputs):
    """Inputs of the corpus, changed a little so that they still fit a description."""

    def __init__(self, description: InputGenerator, corpus: Corpus) -> None:
        super().__init__(description)
        self._corpus = corpus

    def _values(self, random: Random) -> Values | None:
        text = self._corpus.parent(random)
        values = None if text is None else values_of(self.description.description, text)
        return values and mutated(self.description, values, random)


class Neighbours:
    """Inputs between the samples and some that failed, which keep more rules of the samples."""

    def __init__(self, samples: Sequence[bytes]) -> None:
        self._samples = samples
        self._parents: deque[tuple[Input, Sequence[str]]] = deque(maxlen=_MOST_PARENTS)
        self._stricter = lru_cache(_MOST_GENERATORS)(_stricter)
        self._lock = threading.Lock()

    def add(self, given: Input, broken_rules: Sequence[str]) -> None:
        if given.description and not given.is_large:
            with self._lock:
                self._parents.append((given, broken_rules))

    def next(self, random: Random, number: int) -> Input | None:
        with self._lock:
            if not self._parents:
                return None
            given, rules = random.choice([*self._parents, self._parents[-1]])
            assert given.description
            wide = given.description.description
            kept = [rule for rule in rules if random.random() < _CHANCE_TO_MEND]
            generator = self._stricter(given.description, tuple(kept))
            is_sample = bool(self._samples) and random.random() < _CHANCE_OF_A_SAMPLE
            values = values_of(wide, random.choice(self._samples) if is_sample else given.text)
            if not generator or values is None:
                return None
            if is_sample:
                values = _with_one_variable_redrawn(generator, values, random)
            elif random.random() < _CHANCE_TO_START_ANEW:
                values = generator.random(random, len(given.text.split()) * random.randint(1, 3))
            else:
                values = mutated(generator, values, random)
        if values is None:
            return None
        return Input(write(wide.format_tree, values), False, given.description)


def _with_one_variable_redrawn(
    generator: InputGenerator, values: Values, random: Random
) -> Values | None:
    variables = list(generator.description.variables.values())
    free = [own for own in variables if own.name not in generator.sizes.names] or variables
    share = random.choice((0.3, 1))
    for row, at in cells(values, random.choice(free)):
        row[at] = None if random.random() < share else row[at]
    return generator.attempt(generator.style(random, _REDRAWN_SIZE), values)


def _stricter(generator: InputGenerator, rules: tuple[str, ...]) -> InputGenerator | None:
    try:
        return InputGenerator(extended(generator.description, *rules), generator.vocabulary)
    except JudgeError:  # They contradict the description.
        return None


class TextMutations:
    """Inputs of the corpus, changed as text. A cautious change invents no value."""

    def __init__(self, corpus: Corpus, samples: Sequence[bytes], is_cautious: bool) -> None:
        self._corpus, self._samples, self._is_cautious = corpus, samples, is_cautious

    def next(self, random: Random, number: int) -> Input | None:
        if not (text := self._corpus.parent(random)):
            return None
        text = mutated_text(text, self._samples or [text], random, self._is_cautious)
        return Input(text, is_validated=False)
