"""Showing that a mutant has a bug: an input that kills it, confirmed and made small."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from judge.deadlines import OutOfTime
from judge.input_spec.language.checking import values_of
from judge.input_spec.shrink.text import size_of
from judge.model.result import Outcome
from judge.model.verdict import Verdict
from judge.search.audit.mutant_runs import Mutant, Mutants
from judge.search.audit.new_inputs import NewInputs
from judge.search.audit.subject import Subject
from judge.search.budget import Budget
from judge.search.inputs import Answer, ExpectedRun, Input
from judge.search.shrinking import Shrinker

# A timeout proves a bug only after this long, or at the problem's own limit.
_PATIENT_SECONDS, _PATIENT_SLOWDOWN = 1, 50
_MOST_SECONDS = 3


class Kill(NamedTuple):
    """A mutant's failure on a new input."""

    answer: Answer
    run: ExpectedRun
    outcome: Outcome

    @property
    def text(self) -> bytes:
        return self.answer.input.text

    @property
    def is_timeout(self) -> bool:
        return self.outcome.verdict is Verdict.TLE


class KillFinder:
    def __init__(self, mutants: Mutants, inputs: NewInputs, subject: Subject) -> None:
        self._mutants, self._inputs, self._subject = mutants, inputs, subject
        self._only_slow: set[Mutant] = set()
        self._answers: dict[bytes, Answer | None] = {}

    def unconfirmed(self, mutant: Mutant, answer: Answer) -> Kill | None:
        """Run a mutant on an input. A checker's own failure shows nothing."""
        for run in answer.expected_runs:
            outcome = self._mutants.failure(mutant, run)
            is_excused = outcome and outcome.verdict is Verdict.TLE and mutant in self._only_slow
            if outcome and outcome.verdict.failed and not is_excused:
                return Kill(answer, run, outcome)
        return None

    def confirmed(self, mutant: Mutant, answer: Answer) -> Kill | None:
        kill = self.unconfirmed(mutant, answer)
        return kill and self._repeated(mutant, kill)

    def _repeated(self, mutant: Mutant, kill: Kill) -> Kill | None:
        """Make sure that the input is valid, the original passes, and the mutant fails again."""
        run = kill.run
        if self._subject.has_case_like(run):  # If that case misses it, it fails at random.
            return None
        seconds = max(_PATIENT_SECONDS, _PATIENT_SLOWDOWN * run.seconds)
        if kill.is_timeout and min(seconds, run.case.limits.time) > _MOST_SECONDS:
            return None
        if not self._inputs.oracle.is_valid(kill.text):
            return None
        if not self._mutants.is_original_right(mutant, run):
            return None
        again = self._mutants.failure(mutant, run, seconds)
        if again is None and kill.is_timeout:
            self._only_slow.add(mutant)
        return kill._replace(outcome=again) if again and again.verdict.failed else None

    def shrunk(self, mutant: Mutant, found: Kill, budget: Budget) -> Kill:
        best, oracle = found, self._inputs.oracle

        def fails(given: Input) -> bool:
            nonlocal best
            if found.answer.input.is_validated and not given.is_validated:
                return False  # A guess must not turn a sure survivor into a doubtful one.
            answer = size_of(given.text) <= size_of(best.text) and self._answer(given)
            smaller = answer and self.unconfirmed(mutant, answer)
            # A timeout is slow to confirm, so a wrong answer must not turn into one.
            if not smaller or smaller.outcome.verdict is not found.outcome.verdict:
                return False
            if is_valid := oracle.is_valid(given.text):
                best = smaller
            return is_valid

        start, newest = found.answer.input, self._inputs.description
        if newest and values_of(newest.description, start.text) is not None:
            start = replace(start, description=newest)
        with suppress(OutOfTime):
            Shrinker(oracle, start, fails, budget).run(is_thorough=False)
        return (best is not found and self._repeated(mutant, best)) or found

    def _answer(self, given: Input) -> Answer | None:
        """Ask the reference once, as the shrinking of many mutants comes to the same inputs."""
        if given.text in self._answers:
            return self._answers[given.text]
        answer = self._inputs.answered(given)
        if not given.is_large:
            self._answers[given.text] = answer
        return answer
