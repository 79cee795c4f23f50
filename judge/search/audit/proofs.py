"""Showing that a change is a bug: an input on which it fails, confirmed and made small."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import NamedTuple

from judge.input_spec.shrink.described import shrink_described
from judge.input_spec.shrink.text import shrink_text, size_of
from judge.model.result import Outcome
from judge.model.verdict import Verdict
from judge.search.audit.inputs import Inputs, Probe
from judge.search.audit.mutants import Mutant, Mutants
from judge.search.audit.subject import Check, Subject
from judge.search.stress.regenerating import Regeneration

# A timeout proves a bug only after this long, or at the problem's own limit.
_PATIENT_SECONDS, _PATIENT_SLOWDOWN = 1, 50
_MOST_SECONDS = 3
_LARGEST_REMEMBERED = 3000


class Witness(NamedTuple):
    probe: Probe
    check: Check
    outcome: Outcome

    @property
    def is_timeout(self) -> bool:
        return self.outcome.verdict is Verdict.TLE


class _OutOfTime(Exception):
    pass


class Prover:
    def __init__(self, mutants: Mutants, inputs: Inputs, subject: Subject) -> None:
        self._mutants, self._inputs, self._subject = mutants, inputs, subject
        self._only_slow: set[Mutant] = set()
        self._answered: dict[bytes, Probe | None] = {}

    def difference(self, mutant: Mutant, probe: Probe) -> Witness | None:
        """Run a change on an input. A checker's own failure shows nothing."""
        for check in probe.checks:
            outcome = self._mutants.failure(mutant, check)
            is_excused = outcome and outcome.verdict is Verdict.TLE and mutant in self._only_slow
            if outcome and outcome.verdict.failed and not is_excused:
                return Witness(probe, check, outcome)
        return None

    def witness(self, mutant: Mutant, probe: Probe) -> Witness | None:
        found = self.difference(mutant, probe)
        return found and self._confirmed(mutant, found)

    def _confirmed(self, mutant: Mutant, found: Witness) -> Witness | None:
        """Make sure that the input is valid, the original passes, and the change fails again."""
        check = found.check
        if self._subject.has_case_like(check):  # If that case misses it, it fails at random.
            return None
        seconds = max(_PATIENT_SECONDS, _PATIENT_SLOWDOWN * check.seconds)
        if found.is_timeout and min(seconds, check.case.limits.time) > _MOST_SECONDS:
            return None
        if not self._inputs.is_valid(found.probe.text):
            return None
        if not self._mutants.is_original_right(mutant, check):
            return None
        again = self._mutants.failure(mutant, check, seconds)
        if again is None and found.is_timeout:
            self._only_slow.add(mutant)
        return found._replace(outcome=again) if again and again.verdict.failed else None

    def shrunk(self, mutant: Mutant, found: Witness, deadline: float) -> Witness:
        best = found

        def spend() -> None:
            if time.monotonic() > deadline:
                raise _OutOfTime

        def fails(text: bytes) -> bool:
            nonlocal best
            spend()
            if size_of(text) > size_of(best.probe.text):
                return False
            probe = self._answers_for(text, found.probe.is_vouched)
            smaller = probe and self.difference(mutant, probe)
            # A timeout is slow to confirm, so a wrong answer must not turn into one.
            if not smaller or smaller.outcome.verdict is not found.outcome.verdict:
                return False
            if is_valid := self._inputs.is_valid(text):
                best = smaller
            return is_valid

        inputs = self._inputs
        with suppress(_OutOfTime):
            if inputs.described:
                shrink_described(inputs.described, best.probe.text, fails)
            elif inputs.generator and found.probe.generated:
                Regeneration(inputs.generator, found.probe.generated, fails, spend).run()
            if self._subject.plan.problem.validators:
                shrink_text(best.probe.text, fails)
        return (best is not found and self._confirmed(mutant, best)) or found

    def _answers_for(self, text: bytes, is_vouched: bool) -> Probe | None:
        """Ask the reference once, as the shrinking of many changes comes to the same inputs."""
        if text in self._answered:
            return self._answered[text]
        probe = self._inputs.answered(text, is_vouched)
        if len(text) <= _LARGEST_REMEMBERED:
            self._answered[text] = probe
        return probe
