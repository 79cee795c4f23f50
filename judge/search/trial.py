"""Judging some solutions on one generated input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.content import Bytes, Content
from judge.execution.runner import Runner
from judge.judging.validation import objection, runnable_validators
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Case, Part, Problem, Solution
from judge.model.result import CrashKind, Outcome, Result
from judge.model.verdict import Verdict
from judge.planning.plan import JudgedRow, Plan, Row

CASE_NAME = "generated"
_VALIDATOR_SECONDS = 1.5
_BYTES_A_SECOND = 50_000


class Symptom(NamedTuple):
    """What must stay the same while an input shrinks."""

    solution: str
    part: Part
    verdict: Verdict
    crash: CrashKind | None


def symptom_of(result: Result) -> Symptom:
    return Symptom(result.solution, result.part, result.verdict, result.crash)


@dataclass(frozen=True)
class Trial:
    case: Case
    results: list[Result]
    trusted: dict[Part, Content]
    fault: str | None = None  # Of the input, the reference or the checker, and not of a solution.
    failed_reference: Outcome | None = None
    rows: Sequence[JudgedRow] = ()

    @property
    def symptoms(self) -> list[Symptom]:
        failed = (result for result in self.results if result.verdict.failed)
        return [] if self.fault else list(map(symptom_of, failed))


def try_input(
    runner: Runner,
    plan: Plan,
    text: bytes,
    solutions: Sequence[Solution] | None = None,
    parts: Sequence[Part] | None = None,
    time_factor: float = 1,
    reference_may_fail: bool = False,
    is_valid: bool = False,
    needs_reference: bool = False,
) -> Trial:
    """Judge an input. With `is_valid`, the caller has already validated it.

    With `needs_reference`, the other solutions do not run on an input that the reference fails on.
    """
    problem = plan.problem
    case = problem.new_case(CASE_NAME, Bytes(text))
    if time_factor != 1:
        case = replace(case, limits=replace(case.limits, time=case.limits.time * time_factor))
    if invalidity := not is_valid and runner.executor.validate(problem, case):
        return Trial(case, [], {}, invalidity)
    rows, results, trusted, failed_reference = [], [], {}, None
    for part in parts or case.parts_among(plan.selection.parts):
        row = Row(plan, 0, case, part, solutions or plan.selection.solutions)
        attempts = {solution.name: runner.attempt(row, solution) for solution in row.solutions}
        judged = runner.compare(row, attempts)
        rows.append(judged)
        results += judged.results
        if judged.trusted is not None:
            trusted[part] = judged.trusted
        if (own := judged.reference) and (own.verdict.failed or own.verdict is Verdict.JE):
            failed_reference = own
            if reference_may_fail:
                continue
            name = problem.reference and problem.reference.name
            fault = f"the reference, {name}, gets {own.verdict}: {own.message}\n{own.stderr}"
            return Trial(case, results, {}, fault.strip())
    # A solution that embeds its input is built only now. Not building is no fault of the input.
    faults = (result.message for result in results if result.verdict in (Verdict.JE, Verdict.CE))
    return Trial(case, results, trusted, next(faults, None), failed_reference, rows)


def is_accepted(runner: Runner, problem: Problem, text: bytes) -> bool:
    """Ask the validators about an input that may well be invalid.

    They get little time, as some never end on such an input.
    """
    session, case = runner.session, problem.new_case(CASE_NAME, Bytes(text))
    seconds = min(_VALIDATOR_SECONDS + len(text) / _BYTES_A_SECOND, TOOL_LIMITS.time)
    validators = runnable_validators(session, problem.validators)
    return not objection(session, validators, case, replace(TOOL_LIMITS, time=seconds))
