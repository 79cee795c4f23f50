"""Rounds of generate, run and compare, on all cores, until something is wrong."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from judge.execution.threads import in_parallel
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.infer.guess import Guess
from judge.judging.generator import Generated
from judge.model.gaps import Gap, GapKind
from judge.model.result import Reason
from judge.planning.plan import Plan
from judge.search.stress.coverage import Coverage
from judge.search.stress.deadlines import CONFIRMING_SECONDS, WatchedRunner, finishes
from judge.search.trial import Trial, try_input
from judge.units import show_seconds

_MOST_UNDECIDED = 30
_LEAST_GRACE, _MOST_GRACE = 1, 20  # Seconds, for the rounds that have begun when the time is up.
_LONG_RUN_SECONDS = 1


@dataclass(frozen=True)
class Round:
    plan: Plan  # It can repeat the trial.
    generated: Generated | None
    trial: Trial | None
    fault: str | None = None
    described: InputGenerator | None = None  # What its input may be shrunk by.
    is_vouched: bool = True  # The input is known to be valid.
    guess: Guess | None = None  # All that held in the samples, if nothing else vouches.
    remark: str = ""


class Rounds(Protocol):
    def play(self, number: int, deadline: float) -> Round | None:
        """Make an input, and judge it. It is None if there are no more."""

    def stop(self) -> None:
        """Let the rounds that are being played end early."""

    def weaknesses(self, rounds: int, distinct: int, has_one_answer: bool) -> Iterator[str]:
        """Give warnings about these rounds, which found nothing."""

    def gaps(self, rounds: int) -> Iterator[Gap]:
        """Say what these rounds, which found nothing, have left unchecked."""

    def has_tried_everything(self) -> bool:
        """Whether each input that exists was tried."""


class Search:
    """Looks for a failing round. The earliest one counts, however many jobs there are."""

    def __init__(self, runner: WatchedRunner, rounds: Rounds) -> None:
        self.failed_round: Round | None = None
        self.coverage = Coverage()
        self.has_run_out = False  # Of inputs, before its time was up.
        self.is_cut_short = False  # Some rounds were stopped at the end of the time.
        self.unfinished: list[Gap] = []  # For those of them that might have failed.
        self._runner, self._rounds = runner, rounds
        self._failed_number = 0
        self._undecided: dict[int, Round] = {}  # Rounds that a checker failed on, by number.
        self._lock = threading.Lock()
        self._inputs: dict[int, int] = {}  # Each finished round's input, hashed.

    def run(self, rounds: int | None, seconds: float | None) -> None:
        seconds = seconds or float("inf")
        deadline = time.monotonic() + seconds
        cutoff = deadline + min(max(seconds / 2, _LEAST_GRACE), _MOST_GRACE)

        def is_late() -> bool:
            is_confirming = any(own.may_be_finding for own in self._runner.open_rounds)
            if time.monotonic() < cutoff + (CONFIRMING_SECONDS if is_confirming else 0):
                return False
            self.is_cut_short, self.unfinished = True, list(self._unfinished())
            return True

        try:
            finishes(self._runner.session, lambda: self._play_all(rounds, deadline), is_late)
        finally:
            self._rounds.stop()
        if self._undecided:
            self._decide()

    def _unfinished(self) -> Iterator[Gap]:
        step = "Give a longer --time, or the problem's real --time-limit."
        for unfinished in self._runner.open_rounds:
            name, started = unfinished.running or ("", float("inf"))
            if (seconds := time.monotonic() - started) >= _LONG_RUN_SECONDS:
                text = f"{name} had run for {show_seconds(seconds)} on an input when time was up"
                yield Gap(GapKind.WEAK_SEARCH, text, step)
            elif unfinished.may_be_finding:
                yield Gap(GapKind.WEAK_SEARCH, "time was up before a failure was confirmed", step)

    def _play_all(self, rounds: int | None, deadline: float) -> None:
        def goes_on(number: int) -> bool:
            in_time = number == 0 or time.monotonic() < deadline
            may_wait = not self._undecided or (
                len(self._undecided) < _MOST_UNDECIDED
                and not self._runner.consensus.working_checkers
            )
            is_over = self.failed_round or self.has_run_out or number == rounds
            return in_time and may_wait and not is_over

        def play(number: int) -> None:
            with self._runner.round():
                played = self._rounds.play(number, deadline)
            if played:
                self._note(number, played)
            elif time.monotonic() < deadline:
                self.has_run_out = True
            self._runner.session.observer.progress("rounds", len(self._inputs), rounds)

        in_parallel(self._runner.session, play, itertools.takewhile(goes_on, itertools.count()))

    def _decide(self) -> None:
        """By now the checker has accepted some output, so that it works, or else it never does."""
        number, played = min(self._undecided.items())
        assert played.generated
        trial = try_input(self._runner, played.plan, played.generated.text)
        if trial.fault or trial.symptoms:
            self._record(number, replace(played, trial=trial, fault=trial.fault))

    def tally(self) -> tuple[int, int]:
        """Count the rounds that were played, and their distinct inputs."""
        counted = [
            h
            for number, h in self._inputs.items()
            if not self.failed_round or number <= self._failed_number
        ]
        return len(counted), len(set(counted))

    def _note(self, number: int, played: Round) -> None:
        trial = played.trial
        if trial and played.generated:
            self._inputs[number] = hash(played.generated.text)
            self.coverage.note(trial)
        if trial and any(result.reason is Reason.CHECKER_UNPROVEN for result in trial.results):
            self._undecided[number] = played
        elif played.fault or (trial and trial.symptoms):
            self._record(number, played)

    def _record(self, number: int, played: Round) -> None:
        with self._lock:
            if self.failed_round is None or number < self._failed_number:
                self.failed_round, self._failed_number = played, number
        self._rounds.stop()
