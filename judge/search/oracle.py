"""The oracle: whether an input is valid, what its answer is, and which solutions give that."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from judge.content import Bytes
from judge.execution.runner import Runner
from judge.input_spec.language import checking
from judge.judging.job import Attempt
from judge.judging.validation import objection, runnable_validators
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Case, Part, Solution, Validator
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.planning.plan import JudgedRow, Plan, Row
from judge.search.inputs import Answer, Input, Invalid, Reply, TooSlow

CASE_NAME = "generated"
TOO_SLOW = (Verdict.TLE, Verdict.MLE)
_VALIDATOR_SECONDS = 1.5
_BYTES_A_SECOND = 50_000
# A solution that embeds its input is built only now. Not building is no fault of the input.
_NOT_JUDGED = (Verdict.JE, Verdict.CE)


@dataclass(eq=False)
class Progress:
    """How far the judging of one input has come, for another thread that may have to end it."""

    input: Input | None = None
    running: tuple[str, float] | None = None  # A solution other than the reference, and its start.
    has_failure: bool = False
    outputs: dict[Part, set[str]] = field(default_factory=dict)  # As digests.

    @property
    def seconds(self) -> float:
        """How long the solution that is `running` has run."""
        running = self.running
        return time.monotonic() - running[1] if running else 0

    @property
    def may_be_finding(self) -> bool:
        return self.has_failure or any(len(found) > 1 for found in list(self.outputs.values()))


class _Thread(threading.local):
    def __init__(self) -> None:
        self.new_progress: Callable[[], Progress] = Progress


class Oracle:
    def __init__(self, runner: Runner, plan: Plan, compares: bool = True) -> None:
        """Unless it `compares`, it only runs the solutions, and asks no checker."""
        self._compares = compares
        self.runner, self.session = runner, runner.session
        self.plan, self.problem = plan, plan.problem
        self._accepted: dict[int, bool] = {}
        self._described: dict[int, bool] = {}
        self._this_thread = _Thread()

    @contextmanager
    def watched(self, new_progress: Callable[[], Progress]) -> Iterator[None]:
        """Give a `Progress` to each of this thread's answers in a block that brings none."""
        self._this_thread.new_progress = new_progress
        try:
            yield
        finally:
            self._this_thread.new_progress = Progress

    @cached_property
    def validators(self) -> list[Validator]:
        return runnable_validators(self.session, self.problem.validators)

    def is_accepted(self, text: bytes) -> bool:
        """Ask the validators about an input that may well be invalid.

        They get little time, as some never end on such an input.
        """
        if self.validators and (key := hash(text)) not in self._accepted:
            seconds = min(_VALIDATOR_SECONDS + len(text) / _BYTES_A_SECOND, TOOL_LIMITS.time)
            limits = replace(TOOL_LIMITS, time=seconds)
            refusal = objection(self.session, self.validators, self._case(text), limits)
            self._accepted[key] = refusal is None
        return self._accepted.get(hash(text), True)

    def is_valid(self, text: bytes) -> bool:
        """Ask the problem's description, and then the validators."""
        if (declared := self.problem.description) and hash(text) not in self._described:
            self._described[hash(text)] = not checking.objection(declared, text)
        return self._described.get(hash(text), True) and self.is_accepted(text)

    def refusal(self, given: Input) -> Invalid | None:
        """Say what is wrong with an input that must be valid. Validators get their full time."""
        fault = self.runner.executor.validate(self.problem, self._case(given.text))
        return Invalid(given, fault) if fault else None

    def is_answerable(self, text: bytes) -> bool:
        """Whether the reference ends quickly and normally, which is a sign of a valid input."""
        plan, reference = self._impatient_plan, self.problem.reference
        assert reference
        row = Row(plan, 0, self._case(text), plan.selection.parts[0], [reference])
        return self.runner.attempt(row, reference).outcome.verdict.passed

    @cached_property
    def _impatient_plan(self) -> Plan:
        return Plan(self.plan.selection, self.session.state, min(self.problem.limits.time, 1))

    def answer(
        self,
        given: Input,
        plan: Plan | None = None,
        *,
        solutions: Sequence[Solution] | None = None,
        parts: Sequence[Part] | None = None,
        seconds: float | None = None,
        needs_reference: bool = True,
        progress: Progress | None = None,
        compares: bool = True,
    ) -> Reply:
        """Run the reference and the solutions on an input, and compare. It is not validated here.

        `seconds` replaces the time limit. With `needs_reference`, the other solutions do not run
        on an input that the reference fails on.
        """
        plan, case = plan or self.plan, self._case(given.text)
        progress = progress or self._this_thread.new_progress()
        progress.input = given
        if seconds:
            case = replace(case, limits=replace(case.limits, time=seconds))
        solutions = solutions or plan.selection.solutions
        parts = parts or case.parts_among(plan.selection.parts)
        rows = [Row(plan, 0, case, part, solutions) for part in parts]
        reference = None if case.is_checked else plan.problem.reference
        name = reference.name if reference else ""
        attempts: list[dict[str, Attempt]] = [{} for _ in rows]
        for solution in [*filter(None, [reference]), *(s for s in solutions if s.name != name)]:
            made = self._attempts(rows, solution, progress)
            for of_row, attempt in zip(attempts, made, strict=True):
                of_row[solution.name] = attempt
                if needs_reference and solution.name == name and attempt.outcome.verdict.failed:
                    return _unanswered(given, name, attempt.outcome)
        compare = self.runner.compare if compares and self._compares else _uncompared
        judged = list(map(compare, rows, attempts))
        results = [result for row in judged for result in row.results]
        progress.has_failure |= any(r.verdict.failed and r.solution != name for r in results)
        answer = Answer(given, plan, case, results, judged)
        faults = [result for result in results if result.verdict in _NOT_JUDGED]
        is_unproven = any(result.reason is Reason.CHECKER_UNPROVEN for result in results)
        for own in filter(None, (row.reference for row in judged)):
            if own.verdict.failed or own.verdict is Verdict.JE:
                uncompared = None if needs_reference or faults else answer
                return _unanswered(given, name, own, uncompared, is_unproven)
        return Invalid(given, faults[0].message, awaits_checker=is_unproven) if faults else answer

    def _attempts(
        self, rows: Sequence[Row], solution: Solution, progress: Progress
    ) -> list[Attempt]:
        is_tested = solution != rows[0].plan.problem.reference
        progress.running = (solution.name, time.monotonic()) if is_tested else None
        attempts = self.runner.attempts(rows, solution)
        progress.running = None
        for row, attempt in zip(rows, attempts, strict=True):
            progress.has_failure |= is_tested and attempt.outcome.verdict.failed
            if attempt.answer is not None:
                progress.outputs.setdefault(row.part, set()).add(attempt.outcome.digest)
        return attempts

    def _case(self, text: bytes) -> Case:
        return self.problem.new_case(CASE_NAME, Bytes(text))


def _uncompared(row: Row, attempts: Mapping[str, Attempt]) -> JudgedRow:
    results = [attempts[own.name].outcome.named(*row.key(own)) for own in row.solutions]
    return JudgedRow(row, row.case, results)


def _unanswered(
    given: Input,
    reference: str,
    failure: Outcome,
    uncompared: Answer | None = None,
    awaits_checker: bool = False,
) -> Invalid | TooSlow:
    verdict = failure.verdict
    message = f"the reference, {reference}, gets {verdict}: {failure.message}\n{failure.stderr}"
    if verdict in TOO_SLOW:
        return TooSlow(given, message.strip(), uncompared)
    return Invalid(given, message.strip(), verdict, uncompared, awaits_checker)
