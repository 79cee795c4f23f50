"""Choosing how to shrink a finding, within a budget, and keeping the best so far."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from judge.execution.runner import Runner
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.infer.guess import Widening
from judge.input_spec.language.checking import objection, values_of
from judge.input_spec.language.description import Description
from judge.input_spec.shrink.described import (
    STATE_LEFT_OVER,
    failing_tests,
    shrink_described,
    with_tests,
)
from judge.input_spec.shrink.text import shrink_text
from judge.judging.generator import Generator
from judge.model.verdict import Verdict
from judge.search.describing import Describer
from judge.search.stress.deadlines import after, finishes
from judge.search.stress.regenerating import Regeneration
from judge.search.stress.search import Round
from judge.search.trial import Trial, is_accepted, try_input

# An input that only just times out would make a case that fails now and then.
_TIMEOUT_MARGIN = 2


class _OutOfTime(Exception):
    pass


class Reduction:
    def __init__(self, runner: Runner, found: Round, generator: Generator | None) -> None:
        assert found.trial and found.generated
        self.best = found.trial
        self.vouched = found.trial if found.is_vouched else None  # The best that is surely valid.
        self.assumed = (
            found.described.description if found.described and not found.is_vouched else None
        )
        self.remarks = [found.remark] if found.remark else []
        self._runner, self._plan, self._found = runner, found.plan, found
        self._regeneration = generator and Regeneration(
            generator, found.generated, self._fails, self._spend
        )
        self._symptom = found.trial.symptoms[0]
        self._passing: set[int] = set()
        self._is_late = after(0)
        self._guess: Description | None = None  # What the inputs being tried rest on.
        problem = found.plan.problem
        # With a reference, the other solutions have no say.
        needed = (self._symptom.solution, problem.reference.name) if problem.reference else None
        self._solutions = [
            one for one in found.plan.selection.solutions if not needed or one.name in needed
        ]

    @property
    def _text(self) -> bytes:
        return self.best.case.input.read()

    def run(self, seconds: float) -> None:
        self._is_late = after(seconds)
        is_done = False

        def shrink() -> None:
            nonlocal is_done
            with suppress(_OutOfTime):
                self._shrink()
                is_done = True

        if not (finishes(self._runner.session, shrink, self._is_late) and is_done):
            self.remarks.append("Shrinking used up its time; --shrink-time gives it more.")

    def _shrink(self) -> None:
        declared = self._plan.problem.description
        described = self._found.described or (declared and InputGenerator(declared))
        if described:
            self._name_the_test(described)
        is_replayed = bool(self._regeneration and self._regeneration.run())
        has_validator = self._describer.has_validator
        if described:
            self._shrink_by(described)
        if not declared and not is_replayed and (has_validator or self._regeneration):
            if inferred := self._inferred():
                self._shrink_by(described := inferred)
            elif not has_validator:
                self.remarks.append("With a description of the input, it could be shrunk further.")
            if has_validator:
                shrink_text(self._text, self._fails)
        first_line = self._text.partition(b"\n")[0].strip()
        if not described and first_line.isdigit() and first_line != b"1":
            described = self._inferred()
        if described:
            self._look_for_state(described)

    @cached_property
    def _describer(self) -> Describer:
        outputs = self._regeneration.outputs if self._regeneration else ()
        return Describer(self._runner, self._plan, [self._text, *outputs])

    def _inferred(self) -> InputGenerator | None:
        if (guess := self._describer.guess(is_tested=False)) is None:
            return None
        if self._describer.has_validator:
            guess = guess.widened(Widening.ROUNDER)
        return InputGenerator(guess.shrinkable().description())

    def _shrink_by(self, described: InputGenerator) -> None:
        if not self._plan.problem.description and not self._describer.has_validator:
            self._guess = described.description
        shrink_described(described, self._text, self._fails)

    def _tests_of(self, described: InputGenerator) -> tuple[int, list[int]] | None:
        """Give the number of tests in the best input, and the fewest of them that fail."""
        tests, values = described.description.tests, values_of(described.description, self._text)
        if (
            not tests
            or values is None
            or len(values[tests.key]) < 2
            or self._symptom.verdict is Verdict.TLE
        ):
            return None

        def fails(chosen: Sequence[int]) -> bool:
            text = with_tests(described, values, chosen)
            return text is not None and self._trial(text) is not None

        if with_tests(described, values, [0]) is None:
            return None
        return len(values[tests.key]), failing_tests(len(values[tests.key]), fails)

    def _name_the_test(self, described: InputGenerator) -> None:
        if (found := self._tests_of(described)) and len(found[1]) == 1:
            self.remarks.append(
                f"Test {found[1][0] + 1:,} of its {found[0]:,} was wrong, and is also wrong alone."
            )

    def _look_for_state(self, described: InputGenerator) -> None:
        if (found := self._tests_of(described)) and len(found[1]) > 1:
            self.remarks.append(f"Test {found[1][-1] + 1:,} passes alone. {STATE_LEFT_OVER}")

    def _spend(self) -> None:
        if self._is_late():
            raise _OutOfTime

    def _trial(self, text: bytes) -> Trial | None:
        """Judge an input. It is None unless that fails in the same way."""
        if hash(text) in self._passing:
            return None
        self._spend()
        factor = _TIMEOUT_MARGIN if self._symptom.verdict is Verdict.TLE else 1
        runner, plan, parts = self._runner, self._plan, [self._symptom.part]
        declared, trial = plan.problem.description, None
        if not (declared and objection(declared, text)) and is_accepted(runner, plan.problem, text):
            trial = try_input(runner, plan, text, self._solutions, parts, factor, is_valid=True)
        if trial is None or self._symptom not in trial.symptoms:
            self._passing.add(hash(text))
            return None
        return trial

    def _fails(self, text: bytes) -> bool:
        if (trial := self._trial(text)) is None:
            return False
        self.best, self.assumed = trial, self._guess
        self.vouched = self.vouched if self._guess else trial
        self._runner.session.observer.progress("shrinking; bytes left:", len(text), None)
        return True
