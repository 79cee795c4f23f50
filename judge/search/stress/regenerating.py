"""Shrinking a finding by running its generator again: with other sizes, seeds and choices."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from judge.input_spec.shrink.choices import Choices, ChoiceShrinker, Replay
from judge.input_spec.shrink.text import size_of
from judge.judging.generator import Generated, Generator, GeneratorFailure

_SEEDS_A_SIZE = 25
_SEEDS_WITHOUT_SIZE = 200
_LARGEST_KEPT = 64_000


class Regeneration:
    def __init__(
        self,
        generator: Generator,
        found: Generated,
        fails: Callable[[bytes], bool],
        spend: Callable[[], None],
    ) -> None:
        """`fails` must keep the best input. It and `spend` raise an error when time is up."""
        self.outputs = [found.text]  # What the generator printed, to learn its format from.
        self._generator, self._origin, self._fails, self._spend = generator, found, fails, spend

    def run(self) -> bool:
        """Shrink, and return whether the generator's own choices could be shrunk."""
        self._try_sizes()
        if self._generator.is_replayable and self._shrink_choices():
            return True
        self._try_seeds(self._origin.size, _SEEDS_WITHOUT_SIZE, stop_at_first=False)
        return False

    def _generated(self, seed: int, size: int | None) -> Generated | None:
        self._spend()
        with contextlib.suppress(GeneratorFailure):  # It never promised to take this size.
            generated = self._generator.generate(seed, size)
            if len(generated.text) <= _LARGEST_KEPT:
                self.outputs.append(generated.text)
            return generated
        return None

    def _try_sizes(self) -> None:
        small, large = (self._generated(self._origin.seed, size) for size in (2, 5))
        if large and (small is None or small.text != large.text):
            limit = self._origin.size or len(self._origin.text)
            any(self._try_seeds(size, _SEEDS_A_SIZE, stop_at_first=True) for size in _sizes(limit))

    def _try_seeds(self, size: int | None, seeds: int, stop_at_first: bool) -> bool:
        """Try other seeds at one size. Return whether to stop: one failed, or none was smaller."""
        first = self._origin.seed
        smaller = made = 0
        for seed in range(first, first + seeds):
            generated = self._generated(seed, size)
            made += generated is not None
            if generated and size_of(generated.text) < size_of(self._origin.text):
                smaller += 1
                if self._fails(generated.text):
                    self._origin = generated
                    if stop_at_first:
                        return True
        return made > 0 and smaller == 0

    def _shrink_choices(self) -> bool:
        """Shrink the generator's random choices.

        Return False if they alone do not decide the input.
        """
        try:
            traced = self._generator.trace(self._origin)
        except GeneratorFailure:
            return False
        if not traced.choices or traced.text != self._origin.text:
            return False

        def replay(choices: Choices) -> Replay | None:
            self._spend()
            try:
                generated = self._generator.replay(traced, choices)
            except GeneratorFailure:
                return None
            return Replay(generated.text, generated.choices)

        ChoiceShrinker(Replay(traced.text, traced.choices), replay, self._fails, traced.seed).run()
        return True


def _sizes(limit: int) -> Iterator[int]:
    size = 1
    while size < limit:
        yield size
        size += 1 + size // 3
