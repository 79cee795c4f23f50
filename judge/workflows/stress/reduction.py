"""Choosing how to shrink a finding, within a budget, and keeping the best so far."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator

from judge.execution.runner import Runner
from judge.judging.generator import Generated, Generator, GeneratorFailure
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.shrinking.choices import ChoiceShrinker, Replay
from judge.shrinking.edits import Choices
from judge.shrinking.size import size_of
from judge.shrinking.text import shrink_text
from judge.workflows.trial import Trial, try_input

_SEEDS_A_SIZE = 25
_SEEDS_WITHOUT_SIZE = 200
# An input that only just times out would make a case that fails now and then.
_TIMEOUT_MARGIN = 2


class _OutOfTime(Exception):
    pass


class Reduction:
    def __init__(
        self, runner: Runner, plan: Plan, generator: Generator, found: Generated, trial: Trial
    ) -> None:
        self.best = trial
        self.remark = ""
        self._runner = runner
        self._plan = plan
        self._generator = generator
        self._origin = found
        self._symptom = trial.symptoms[0]
        self._passing: set[int] = set()
        self._deadline = 0.0
        problem = plan.problem
        # With a reference, the other solutions have no say.
        needed = (self._symptom.solution, problem.reference.name) if problem.reference else None
        self._solutions = [
            one for one in plan.selection.solutions if not needed or one.name in needed
        ]

    def run(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        try:
            self._try_sizes()
            if not (self._generator.is_replayable and self._shrink_choices()):
                self._try_seeds(self._origin.size, _SEEDS_WITHOUT_SIZE, stop_at_first=False)
                self._cut_text()
        except _OutOfTime:
            self.remark = "Shrinking used up its time; --shrink-time gives it more."

    def _spend(self) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def _fails(self, text: bytes) -> bool:
        if hash(text) in self._passing:
            return False
        self._spend()
        factor = _TIMEOUT_MARGIN if self._symptom.verdict is Verdict.TLE else 1
        trial = try_input(
            self._runner, self._plan, text, self._solutions, [self._symptom.part], factor
        )
        if self._symptom not in trial.symptoms:
            self._passing.add(hash(text))
            return False
        self.best = trial
        self._runner.session.observer.progress("shrinking; bytes left:", len(text), None)
        return True

    def _generated(self, seed: int, size: int | None) -> Generated | None:
        self._spend()
        with contextlib.suppress(GeneratorFailure):  # It never promised to take this size.
            return self._generator.generate(seed, size)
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

    def _cut_text(self) -> None:
        if self._plan.problem.validators:
            shrink_text(self._origin.text, self._fails)
        else:
            self.remark = "With a validator, lines and words could be cut from it too."


def _sizes(limit: int) -> Iterator[int]:
    size = 1
    while size < limit:
        yield size
        size += 1 + size // 3
