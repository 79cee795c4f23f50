"""Checking the outputs first, so that a wrong solution is never ranked."""

from __future__ import annotations

from dataclasses import dataclass

from judge.engine.schedule import Schedule, rows_of
from judge.engine.session import Session
from judge.errors import JudgeError
from judge.model.measurement import LeftOut
from judge.model.problem import Problem, Solution
from judge.model.result import Result
from judge.model.standing import is_surprise
from judge.model.verdict import Verdict
from judge.workflows.bench.stopwatch import describe
from judge.workflows.suspicions import doubt_warnings


@dataclass(frozen=True)
class Entrants:
    solutions: list[Solution]
    left_out: list[LeftOut]
    results: list[Result]


def check_entrants(
    session: Session, problem: Problem, named: frozenset[str], slow_is_fine: bool
) -> Entrants:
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
        surprises = [result for result in failures if is_surprise(result, solution.expectations)]
        if failures:
            reason = describe((surprises or failures)[0])
            left_out.append(LeftOut(solution.name, reason, bool(surprises)))
        elif solution.declared_wrong and solution.name not in named:
            left_out.append(LeftOut(solution.name, "it is declared wrong", False))
        elif own and not any(result.ran for result in own):
            left_out.append(LeftOut(solution.name, describe(own[0]), False))
        else:
            solutions.append(solution)
    return Entrants(solutions, left_out, results)
