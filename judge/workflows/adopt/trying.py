"""Running one placed solution for a short time, to see what it does."""

from __future__ import annotations

from dataclasses import replace

from judge.execution.runner import Runner
from judge.judging.job import Attempt
from judge.model.problem import Case, Problem, Role, Solution
from judge.model.verdict import Expectation
from judge.planning.plan import Plan
from judge.planning.selection import Selection

_SECONDS = 2


def real_case(problem: Problem) -> Case:
    return next(case for case in problem.cases if case.role is Role.PERSONAL)


def try_briefly(runner: Runner, problem: Problem, solution: Solution, case: Case) -> list[Attempt]:
    """Give an attempt for each part that the solution answers."""
    # With a timeout allowed, a slow solution is not run again to make sure.
    solution = replace(solution, expectations=(Expectation(),))
    case = replace(case, expected={}, limits=replace(case.limits, time=_SECONDS))
    selection = Selection(
        replace(problem, solutions=(solution,)), (solution,), (case,), problem.parts
    )
    return runner.attempts(Plan(selection, runner.session.state).rows(), solution)
