"""Rounds of generate, run and compare, on all cores, until something is wrong."""

from __future__ import annotations

import itertools
import threading
import time
from dataclasses import dataclass

from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.judging.generator import Generated, Generator, GeneratorFailure
from judge.model.result import Reason
from judge.planning.plan import Plan
from judge.workflows.stress.coverage import Coverage
from judge.workflows.stress.supply import InputSupply
from judge.workflows.trial import Trial, try_input

_MOST_UNDECIDED = 30


@dataclass(frozen=True)
class FailedRound:
    round: int
    generated: Generated | None
    trial: Trial | None
    fault: str | None


class Search:
    """Looks for a failing round. The earliest one counts, so any number of jobs finds the same."""

    def __init__(
        self, runner: Runner, plan: Plan, generator: Generator, seed: int, size: int | None
    ) -> None:
        self.failed_round: FailedRound | None = None
        self._runner = runner
        self._plan = plan
        self.coverage = Coverage()
        self._generator = generator
        self._size = size
        self._supply = InputSupply(generator, seed, size)
        self._undecided: dict[int, Generated] = {}  # Rounds that a checker failed on, by number.
        self._seed = seed
        self._lock = threading.Lock()
        self._inputs: dict[int, int] = {}  # Each finished round's input, hashed.

    def run(self, rounds: int | None, seconds: float | None) -> None:
        deadline = time.monotonic() + (seconds or float("inf"))

        def goes_on(number: int) -> bool:
            in_time = number == 0 or time.monotonic() < deadline
            may_wait = not self._undecided or (
                len(self._undecided) < _MOST_UNDECIDED
                and not self._runner.consensus.working_checkers
            )
            return self.failed_round is None and in_time and may_wait and number != rounds

        def play(number: int) -> None:
            self._play(number)
            self._runner.session.observer.progress("rounds", len(self._inputs), rounds)

        in_parallel(self._runner.session, play, itertools.takewhile(goes_on, itertools.count()))
        # By now the checker has accepted some output, so that it works, or else it never does.
        if self._undecided:
            number, generated = min(self._undecided.items())
            trial = try_input(self._runner, self._plan, generated.text)
            if trial.fault or trial.symptoms:
                self._record(FailedRound(number, generated, trial, trial.fault))

    def repeats_first_input(self) -> bool:
        """Whether the first seed still gives the same input. Seeded by the clock, it would not."""
        try:
            return hash(self._generator.generate(self._seed, self._size).text) == self._inputs[0]
        except GeneratorFailure:
            return False

    def tally(self) -> tuple[int, int]:
        """Count the rounds that were played, and their distinct inputs."""
        counted = [
            h
            for number, h in self._inputs.items()
            if not self.failed_round or number <= self.failed_round.round
        ]
        return len(counted), len(set(counted))

    def _play(self, number: int) -> None:
        try:
            generated = self._supply.take(self._seed + number)
        except GeneratorFailure as failure:
            self._record(FailedRound(number, None, None, str(failure)))
            return
        trial = try_input(self._runner, self._plan, generated.text)
        self._inputs[number] = hash(generated.text)
        self.coverage.note(trial)
        if any(result.reason is Reason.CHECKER_UNPROVEN for result in trial.results):
            self._undecided[number] = generated
        elif trial.fault or trial.symptoms:
            self._record(FailedRound(number, generated, trial, trial.fault))

    def _record(self, failed_round: FailedRound) -> None:
        with self._lock:
            if self.failed_round is None or failed_round.round < self.failed_round.round:
                self.failed_round = failed_round
