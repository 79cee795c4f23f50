"""The rounds of a search with a generator."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from judge.execution.runner import Runner
from judge.judging.generator import Generated, Generator, GeneratorFailure
from judge.model.gaps import Gap, GapKind
from judge.planning.plan import Plan
from judge.search.stress.search import Round
from judge.search.trial import try_input
from judge.units import count

_BATCH = 32
_QUICK_SECONDS = 0.03
_MANY_INPUTS = 100
_REPEATS_OF_ALL = 3


class GeneratorRounds:
    def __init__(
        self, runner: Runner, plan: Plan, generator: Generator, seed: int, size: int | None
    ) -> None:
        self._runner, self._plan, self._generator = runner, plan, generator
        self._seed, self._size = seed, size
        self._supply = _InputSupply(generator, seed, size)
        self._first: bytes | None = None
        self._inputs: Counter[int] = Counter()  # The judged ones, hashed.

    def play(self, number: int, deadline: float) -> Round:
        try:
            generated = self._supply.take(self._seed + number)
        except GeneratorFailure as failure:
            return Round(self._plan, None, None, str(failure))
        self._first = self._first if number else generated.text
        trial = try_input(self._runner, self._plan, generated.text)
        self._inputs[hash(generated.text)] += 1
        return Round(self._plan, generated, trial, trial.fault)

    def stop(self) -> None:
        """Do nothing, as an earlier round may still fail, and then that one counts."""

    def weaknesses(self, rounds: int, distinct: int, has_one_answer: bool) -> Iterator[str]:
        if rounds and not self._repeats_first_input and not any(self.gaps(rounds)):
            yield f"the generator ignores its seed: one seed gave two inputs. {self._hint}"

    def gaps(self, rounds: int) -> Iterator[Gap]:
        distinct, lead = len(self._inputs), "the generator ignores its seed"
        if rounds > 1 and distinct == 1 and self._repeats_first_input:
            text = f"{lead}: it prints the same input for every seed"
            yield Gap(GapKind.WEAK_SEARCH, text, self._hint)
        elif distinct < min(rounds / 2, _MANY_INPUTS) and not self._repeats_first_input:
            text = f"{lead}: {count(rounds, 'round')} had {count(distinct, 'distinct input')}"
            yield Gap(GapKind.WEAK_SEARCH, text, self._hint)

    def has_tried_everything(self) -> bool:
        """Whether the generator has nothing more to give, as each input has come many times."""
        return bool(self._inputs) and min(self._inputs.values()) >= _REPEATS_OF_ALL

    @property
    def _hint(self) -> str:
        if not self._generator.call.takes_seed:
            return "Add {seed} to its arguments. For a testlib generator, put it last."
        if self._generator.call.arguments:
            return "Seed it with the argument that has {seed}."
        return "Seed it with its first argument, as in srand(atoi(argv[1]))."

    @cached_property
    def _repeats_first_input(self) -> bool:
        """Whether the first seed still gives the same input. Seeded by the clock, it would not."""
        try:
            return self._first in (None, self._generator.generate(self._seed, self._size).text)
        except GeneratorFailure:
            return False


class _InputSupply:
    """Makes inputs in batches, once it has seen that a batch gives what single runs give.

    Starting a small Python generator costs far more than running it.
    """

    def __init__(self, generator: Generator, first_seed: int, size: int | None) -> None:
        self._generator = generator
        self._size = size
        self._lock = threading.Lock()
        self._batching = generator.is_replayable
        self._trusted = False
        self._quickest = float("inf")
        self._next_batch = first_seed + _BATCH  # Most bugs show in the first rounds.
        self._ready: dict[int, Generated] = {}

    def take(self, seed: int) -> Generated:
        with self._lock:
            while self._batching and seed >= self._next_batch:
                self._batching = self._quickest < _QUICK_SECONDS and self._fill()
            if seed in self._ready:
                return self._ready.pop(seed)
        started = time.monotonic()
        generated = self._generator.generate(seed, self._size)
        self._quickest = min(self._quickest, time.monotonic() - started)
        return generated

    def _fill(self) -> bool:
        seeds = range(self._next_batch, self._next_batch + _BATCH)
        if not (batch := self._generator.batch(seeds, self._size)):
            return False
        if not self._trusted and batch[-1] != self._generator.generate(seeds[-1], self._size):
            return False  # A module that it imports keeps state.
        self._trusted, self._next_batch = True, seeds.stop
        self._ready.update(zip(seeds, batch, strict=True))
        return True
