"""Naming the test that fails, among the many tests of one input."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from judge.content import Bytes, decode
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.infer.guess import Widening
from judge.input_spec.infer.samples import Sample, guesses, samples_of
from judge.input_spec.infer.source_hints import hints_from
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.description import Description
from judge.input_spec.language.expressions import Values
from judge.input_spec.shrink.described import STATE_LEFT_OVER, failing_tests, with_tests
from judge.judging.explain.failed_run import Clue, FailedRun
from judge.judging.job import Attempt
from judge.model.verdict import Verdict
from judge.programs.scan import scan
from judge.units import MB

_SECONDS = 20
_LARGEST = 4 * MB
_LINES_SHOWN = 14
_NUMBERED = re.compile(rb"^((?:Case|Test|Scenario) *#?)[0-9]+", re.MULTILINE | re.IGNORECASE)


class _GaveUp(Exception):
    pass


def wrong_test_clues(failed: FailedRun) -> list[Clue]:
    job, verdict = failed.job, failed.result.verdict
    expected, text = job.case.expected.get(job.part), job.case.input.head(_LARGEST + 1)
    can_tell = verdict is Verdict.RE or (verdict is Verdict.WA and expected is not None)
    if not can_tell or job.rules.is_interactive or len(text) > _LARGEST:
        return []
    answer = expected.head(_LARGEST).rstrip().split(b"\n") if expected else None
    description = failed.problem.description or _guessed(
        failed, Sample(text, len(answer) if answer else None)
    )
    values = description and description.tests and values_of(description, text)
    if (
        not description
        or not description.tests
        or not values
        or len(values[description.tests.key]) < 2
    ):
        return []
    try:
        return _Tests(failed, description, values, answer).clues()
    except _GaveUp:
        return []


def _guessed(failed: FailedRun, failing: Sample) -> Description | None:
    if not re.match(rb"\s*[0-9]+\s*\n", failing.text):
        return None
    hints = hints_from(scan(file).code for file in failed.program().manifest.sources)
    samples = [*samples_of(failed.problem.cases)[:3], failing]
    guess = next(guesses(samples, hints, with_rules=False), None)
    return guess.widened(Widening.LONGER).shrinkable().description() if guess else None


class _Tests:
    def __init__(
        self,
        failed: FailedRun,
        description: Description,
        values: Values,
        answer: list[bytes] | None,
    ) -> None:
        assert description.tests
        self._failed_run, self._generator, self._values = (
            failed,
            InputGenerator(description),
            values,
        )
        self._count, self._answer = len(values[description.tests.key]), answer
        self._deadline = time.monotonic() + _SECONDS
        self._lines_before = cache(self._count_lines_before)

    def clues(self) -> list[Clue]:
        tests = failing_tests(self._count, self._fails)
        if not self._fails(tests):  # The answers could not be told apart.
            return []
        lead = f"Test {tests[-1] + 1:,} of {self._count:,}"
        if len(tests) == 1:
            text = f"{lead} fails, and it also fails alone:"
        else:
            before = ", ".join(f"{test + 1:,}" for test in tests[:-1][:10]) + (
                ", ..." if len(tests) > 11 else ""
            )
            cause = STATE_LEFT_OVER
            if not self._failed_run.problem.description:
                cause = f"If the tests are independent, {cause.removeprefix('So ')}"
            after = f"test{'s' if len(tests) > 2 else ''} {before}"
            text = f"{lead} passes alone, but fails after {after}. {cause} This input is enough:"
        quotes = [_quoted(self._input(tests))]
        if self._failed_run.result.verdict is Verdict.WA:
            printed = self._run(tests, None).answer
            quotes += ["Expected:", _quoted(self._expected(tests))]
            quotes += ["It prints:", _quoted(printed.head(MB))] if printed else []
        return [Clue("\n".join([text, *quotes]))]

    def _input(self, tests: Sequence[int]) -> bytes:
        if (text := with_tests(self._generator, self._values, tests)) is None:
            raise _GaveUp
        return text

    def _run(self, tests: Sequence[int], expected: bytes | None) -> Attempt:
        if time.monotonic() > self._deadline:
            raise _GaveUp
        job = self._failed_run.job
        answers = {} if expected is None else {job.part: Bytes(expected)}
        case = replace(job.case, input=Bytes(self._input(tests)), expected=answers)
        return self._failed_run.rerun(self._failed_run.program(), case).attempt

    def _fails(self, tests: Sequence[int]) -> bool:
        verdict = self._failed_run.result.verdict
        expected = self._expected(tests) if verdict is Verdict.WA else None
        return self._run(tests, expected).outcome.verdict is verdict

    def _expected(self, tests: Sequence[int]) -> bytes:
        """Cut the answers of some tests out of the whole answer."""
        assert self._answer
        starts = (test for test in tests if test - 1 not in tests)
        ends = (test + 1 for test in tests if test + 1 not in tests)
        spans = (slice(*map(self._lines_before, span)) for span in zip(starts, ends, strict=True))
        text, numbers = (
            b"".join(line + b"\n" for span in spans for line in self._answer[span]),
            count(1),
        )
        return _NUMBERED.sub(lambda found: found[1] + b"%d" % next(numbers), text)

    def _count_lines_before(self, test: int) -> int:
        """Count the answer's lines before a test.

        If tests differ in that, the solution's output tells, as it is right up to the wrong test.
        """
        assert self._answer
        if test == self._count or not test or len(self._answer) == self._count:
            return len(self._answer) if test == self._count else test
        numbered = [at for at, line in enumerate(self._answer) if _NUMBERED.match(line)]
        if len(numbered) == self._count:
            return numbered[test]
        if (printed := self._run(range(test), None).answer) is None:
            raise _GaveUp
        return printed.read().count(b"\n") + (not printed.read().endswith(b"\n"))


def _quoted(text: bytes) -> str:
    lines = decode(text).rstrip("\n").split("\n")
    more = [f"… {len(lines) - _LINES_SHOWN:,} more lines"] if len(lines) > _LINES_SHOWN else []
    return "\n".join(f"  | {line[:300]}" for line in [*lines[:_LINES_SHOWN], *more])
