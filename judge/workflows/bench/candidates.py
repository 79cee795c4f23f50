"""Checking the outputs first, so that a wrong solution is never ranked."""

from __future__ import annotations

from dataclasses import dataclass

from judge.errors import JudgeError
from judge.judging.schedule import Schedule, rows_of
from judge.judging.session import Session
from judge.model.measurement import LeftOut
from judge.model.problem import Problem, Solution
from judge.model.result import Result
from judge.model.standing import is_unexpected
from judge.model.verdict import Verdict
from judge.workflows.bench.stopwatch import describe
from judge.workflows.suspicions import doubt_warnings


@dataclass(frozen=True)
class Candidates:
    solutions: list[Solution]
    left_out: list[LeftOut]
    results: list[Result]


def check_candidates(
    session: Session, problem: Problem, named: frozenset[str], slow_is_fine: bool
) -> Candidates:
    """One that is declared wrong takes part only if it is named, and right on these cases."""
    schedule = Schedule(session, rows_of(session, problem))
    results = schedule.run()
    if schedule.stopped:
        raise KeyboardInterrupt
    if broken := next((result for result in results if result.verdict is Verdict.JE), None):
        raise JudgeError(f"the outputs could not be checked: {describe(broken)}")
    for warning in (*problem.warnings, *doubt_warnings(problem, results)):
        session.warn(warning)
    solutions, left_out = [], []
    for solution in problem.solutions:
        own = [result for result in results if result.solution == solution.name]
        failures = [
            r for r in own if r.verdict.failed and not (slow_is_fine and r.verdict is Verdict.TLE)
        ]
        unexpected = [result for result in failures if is_unexpected(result, solution.expectations)]
        if failures:
            reason = describe((unexpected or failures)[0])
            left_out.append(LeftOut(solution.name, reason, bool(unexpected)))
        elif solution.declared_wrong and solution.name not in named:
            left_out.append(LeftOut(solution.name, "it is declared wrong", False))
        elif own and not any(result.ran for result in own):
            left_out.append(LeftOut(solution.name, describe(own[0]), False))
        else:
            solutions.append(solution)
    return Candidates(solutions, left_out, results)
