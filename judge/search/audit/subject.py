"""Choosing the solution to change, and learning what the cases expect of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from judge.errors import JudgeError, Place
from judge.execution.runner import Runner
from judge.judging.session import Session
from judge.model.problem import Case, Solution
from judge.model.result import Result, row_title
from judge.model.verdict import Verdict
from judge.planning.plan import JudgedRow, Plan
from judge.planning.selection import Selection
from judge.search.inputs import ExpectedRun, seconds_of
from judge.search.mutants.syntax import GRAMMARS

# The sooner a program starts and builds, the more changes there is time for.
_PREFERRED = ("c", "cpp", "rust", "go", "python", "javascript", "java")


@dataclass(frozen=True)
class Subject:
    solution: Solution
    grammar: str
    plan: Plan  # Of it alone. Its reference is the solution itself, if the problem has none.
    suite: Sequence[ExpectedRun]

    @cached_property
    def quickest(self) -> ExpectedRun:
        return min(self.suite, key=lambda run: run.seconds)

    def has_case_like(self, run: ExpectedRun) -> bool:
        """Whether a case already gives the solution the same input."""
        return _given(run) in self._all_given

    @cached_property
    def _all_given(self) -> set[object]:
        return set(map(_given, self.suite))


def _given(run: ExpectedRun) -> object:
    return run.case.input.digest(), run.part, run.case.arguments, run.case.environment


def choose_subject(runner: Runner, selection: Selection, is_named: bool) -> Subject:
    """Take the first solution that passes. `is_named` says that the user chose the solutions."""
    session, problem = runner.session, selection.problem
    if not selection.cases:
        raise JudgeError(f"{problem.name} has no cases", hint="Add one with `judge add`.")
    if is_named and len(selection.solutions) > 1:
        raise JudgeError("an audit changes one solution; name one with -s")
    grammars = {solution.name: _grammar(session, solution) for solution in selection.solutions}
    candidates = [
        solution
        for solution in selection.solutions
        if grammars[solution.name] and (is_named or not solution.declared_wrong)
    ]
    if not candidates:
        cause = f"{problem.name} has no solution that the judge can change"
        hint = "It needs one that passes, in Python, C, C++, Java, Rust, Go or JavaScript."
        raise JudgeError(cause, hint=hint)
    candidates.sort(
        key=lambda solution: (
            solution != problem.reference,
            _PREFERRED.index(grammars[solution.name]),
        )
    )
    failures = []
    for solution in candidates:
        suite, failure = _suite(runner, selection, solution)
        if failure is None and suite:
            own = replace(selection, solutions=(solution,))
            plan = Plan(own.with_reference(problem.reference or solution), session.state)
            return Subject(solution, grammars[solution.name], plan, suite)
        failures.append((solution, failure))
    solution, failure = failures[0]
    what = (
        f"gets {failure.verdict} on {row_title(failure.case, failure.part)}"
        if failure
        else "runs no case"
    )
    cause = f"an audit needs a solution that passes, but {solution.name} {what}"
    raise JudgeError(cause, Place(solution.path), failure.message if failure else "")


def _grammar(session: Session, solution: Solution) -> str:
    try:
        return GRAMMARS.get(session.languages.manifest(solution.source).language.family, "")
    except JudgeError:
        return ""


def _suite(
    runner: Runner, selection: Selection, solution: Solution
) -> tuple[list[ExpectedRun], Result | None]:
    """Run a solution on the cases. It gives those that it passes, and a failure if there is one."""
    voters = [
        candidate for candidate in selection.problem.solutions if not candidate.declared_wrong
    ]
    voters = [
        voter for voter in voters if voter.name != solution.name and not selection.problem.reference
    ]
    plan = Plan(replace(selection, solutions=(solution, *voters)), runner.session.state)
    rows = [row for row in plan.rows() if solution in row.solutions]
    rows = [replace(row, solutions=[solution]) if row.case.is_checked else row for row in rows]
    passed: list[tuple[int, Case, Result]] = []
    failures: list[Result] = []

    def keep(judged: JudgedRow) -> None:
        case, part = judged.case, judged.row.part
        for result in (result for result in judged.results if result.solution == solution.name):
            if result.verdict.passed:
                if judged.trusted is not None:
                    case = replace(case, expected={part: judged.trusted})
                passed.append((judged.row.index, case, result))
            elif result.verdict is not Verdict.SKIP:
                failures.append(result)

    runner.judge_all(rows, keep)
    if runner.stopped:
        raise KeyboardInterrupt
    suite = []
    passed.sort(key=lambda entry: (entry[0], entry[2].part or 0))
    for _, entries in groupby(passed, itemgetter(0)):
        of_case = [(case, result) for _, case, result in entries]
        results = [result for _, result in of_case]
        suite += [ExpectedRun(case, own.part, seconds_of(own, results)) for case, own in of_case]
    return suite, next(iter(failures), None)
