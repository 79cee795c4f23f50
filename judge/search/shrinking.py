"""Shrinking a failing input: which passes run, and in which order. `input_spec.shrink` has them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from judge.input_spec.infer.guess import Widening
from judge.input_spec.language.checking import values_of
from judge.input_spec.shrink.choices import Choices, ChoiceShrinker, Replay
from judge.input_spec.shrink.described import shrink_described
from judge.input_spec.shrink.text import shrink_text, size_of
from judge.judging.generator import GeneratorFailure
from judge.search.budget import Budget
from judge.search.describing import Describer, rated, trust_in
from judge.search.inputs import GeneratorRun, Input, RatedGenerator, Trust
from judge.search.oracle import Oracle

_SEEDS_A_SIZE = 25
_SEEDS_WITHOUT_SIZE = 200
_LARGEST_KEPT = 64_000


class Shrinker:
    def __init__(
        self, oracle: Oracle, start: Input, fails: Callable[[Input], bool], budget: Budget
    ) -> None:
        """`fails` must also check that an input is valid. It keeps the last one that fails."""
        declared = oracle.problem.description
        # The last one that the input was shrunk by.
        self.description = start.description
        if declared and not start.description:
            self.description = rated(oracle, declared, trust_in(declared))
        self.lacks_description = False  # With one, it could have been shrunk further.
        self._oracle, self._fails, self._budget = oracle, fails, budget
        self._best = start
        self._passing: set[int] = set()
        self._evidence: list[bytes] = []  # Inputs to guess the format from.

    def run(self, is_thorough: bool = True) -> None:
        """Shrink until no pass helps, or raise OutOfTime.

        Unless `is_thorough`, it guesses no description, and prefers one to running the generator.
        """
        origin, has_validator = self._best.origin, bool(self._oracle.validators)
        is_replayed = False
        if origin and (is_thorough or not self.description):
            regeneration = _Regeneration(origin, self._best.text, self._try_valid, self._budget)
            is_replayed, self._evidence = regeneration.run(), regeneration.outputs
        self._evidence.insert(0, self._best.text)
        if self.description:
            self._shrink_by(self.description)
        if self._oracle.problem.description or is_replayed:
            return
        if is_thorough and (has_validator or origin):
            if self.guessed_description:
                self._shrink_by(self.guessed_description)
            self.lacks_description = not (self.guessed_description or has_validator)
        if has_validator:
            shrink_text(self._best.text, self._try_valid)

    @cached_property
    def guessed_description(self) -> RatedGenerator | None:
        """What the statement says, or else what the samples and the generator's inputs suggest."""
        oracle = self._oracle
        stated = Describer(oracle).from_statement()
        if stated and values_of(stated.description, self._best.text) is not None:
            return stated
        if (guess := Describer(oracle, self._evidence).guess(is_tested=False)) is None:
            return None
        guess = guess.widened(Widening.ROUNDER) if oracle.validators else guess
        return rated(oracle, guess.shrinkable().description(), Trust.GUESSED)

    def _shrink_by(self, description: RatedGenerator) -> None:
        self.description = description
        shrink_described(
            description, self._best.text, lambda text: self._try(description.input(text))
        )

    def _try_valid(self, text: bytes) -> bool:
        return self._try(Input(text))

    def _try(self, candidate: Input) -> bool:
        if hash(candidate.text) in self._passing:
            return False
        self._budget.check()
        if has_failed := self._fails(candidate):
            self._best = candidate
        else:
            self._passing.add(hash(candidate.text))
        return has_failed


class _Regeneration:
    """Runs the generator again: with other sizes, other seeds, and other random choices."""

    def __init__(
        self, origin: GeneratorRun, text: bytes, fails: Callable[[bytes], bool], budget: Budget
    ) -> None:
        self.outputs = [text]
        self._generator, self._seed, self._size = origin
        self._text, self._fails, self._budget = text, fails, budget

    def run(self) -> bool:
        """Shrink, and return whether the generator's own choices could be shrunk."""
        small, large = (self._generated(self._seed, size) for size in (2, 5))
        if large and small != large:
            sizes = _sizes(self._size or len(self._text))
            any(self._try_seeds(size, _SEEDS_A_SIZE, stop_at_first=True) for size in sizes)
        if self._generator.is_replayable and self._shrink_choices():
            return True
        self._try_seeds(self._size, _SEEDS_WITHOUT_SIZE, stop_at_first=False)
        return False

    def _generated(self, seed: int, size: int | None) -> bytes | None:
        self._budget.check()
        try:
            text = self._generator.generate(seed, size)
        except GeneratorFailure:  # It never promised to take this size.
            return None
        self.outputs += [text] if len(text) <= _LARGEST_KEPT else []
        return text

    def _try_seeds(self, size: int | None, seeds: int, stop_at_first: bool) -> bool:
        """Try other seeds at one size. Return whether to stop: one failed, or none was smaller."""
        smaller = made = 0
        for seed in range(self._seed, self._seed + seeds):
            text = self._generated(seed, size)
            made += text is not None
            if text and size_of(text) < size_of(self._text):
                smaller += 1
                if self._fails(text):
                    self._seed, self._size, self._text = seed, size, text
                    if stop_at_first:
                        return True
        return made > 0 and smaller == 0

    def _shrink_choices(self) -> bool:
        """Shrink the generator's random choices. It returns whether they alone decide the input."""
        try:
            traced = Replay(*self._generator.trace(self._seed, self._size))
        except GeneratorFailure:
            return False
        if not traced.choices or traced.text != self._text:
            return False

        def replay(choices: Choices) -> Replay | None:
            self._budget.check()
            try:
                made = self._generator.replay(self._seed, self._size, choices, len(traced.choices))
            except GeneratorFailure:
                return None
            return Replay(*made)

        ChoiceShrinker(traced, replay, self._fails, self._seed).run()
        return True


def _sizes(limit: int) -> Iterator[int]:
    size = 1
    while size < limit:
        yield size
        size += 1 + size // 3
