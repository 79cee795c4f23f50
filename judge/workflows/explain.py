"""`--explain`: choosing the failures to look into, and gathering what each search finds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from judge.assessment.report import Report
from judge.errors import JudgeError
from judge.execution.threads import in_parallel
from judge.judging.explain.answers import answer_clues
from judge.judging.explain.compiler_warnings import warning_clues
from judge.judging.explain.crashes import exception_clues, sanitizer_clues
from judge.judging.explain.failed_run import Clue, FailedRun, written_out
from judge.judging.explain.slowness import slowness_clues
from judge.judging.explain.wrong_test import wrong_test_clues
from judge.judging.session import Session
from judge.model.result import Result
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.reports.failure_kinds import kinds_of_failure
from judge.sandbox.execution import Aborted

# The clues are shown in this order, so the surest come first.
_SEARCHES = (
    exception_clues,
    slowness_clues,
    sanitizer_clues,
    wrong_test_clues,
    answer_clues,
    warning_clues,
)
_NOTHING_FOUND = "The judge found no cause."


def failures_to_explain(report: Report) -> Iterator[Result]:
    """Give one result for each way in which each solution fails: that on the smallest case."""
    for problem in report.problems:
        for kind in kinds_of_failure(report, problem).values():
            if kind.smallest.verdict.failed:
                yield kind.smallest


def explain(
    session: Session, selections: Sequence[Selection], report: Report, result: Result
) -> str | None:
    """Look for the cause of one failure. It is None if the search was stopped."""
    failed = _failed_run(session, selections, report, result)
    found: dict[object, list[Clue]] = {}

    def search(find: Callable[[FailedRun], list[Clue]]) -> None:
        try:
            found[find] = find(failed)
        except JudgeError as error:  # The source may have been edited since it was judged.
            cause = error.cause.partition("\n")[0]
            found[find] = [Clue(f"The search was cut short: {cause}", is_aside=True)]

    in_parallel(session, search, _SEARCHES)
    if session.pool.aborted:
        return None
    clues = [clue for find in _SEARCHES for clue in found[find]]
    return written_out([clue for clue in clues if not clue.is_aside] or clues) or _NOTHING_FOUND


def name_wrong_test(
    session: Session, selections: Sequence[Selection], report: Report, result: Result
) -> str | None:
    """Only say which test of a case fails, where its problem's description has tests."""
    failed = _failed_run(session, selections, report, result)
    description = failed.problem.description
    try:
        return written_out(wrong_test_clues(failed)) if description and description.tests else ""
    except Aborted:
        return None
    except JudgeError:
        return ""


def _failed_run(
    session: Session, selections: Sequence[Selection], report: Report, result: Result
) -> FailedRun:
    selection = next(selection for selection in selections if selection.name == result.problem)
    summary = next(
        problem.summary for problem in report.problems if problem.summary.name == result.problem
    )
    if summary.time_limit:  # It may have been inferred.
        selection = selection.with_time_limit(summary.time_limit.seconds)
    everyone = (*selection.solutions, *filter(None, [selection.problem.reference]))
    solution = next(solution for solution in everyone if solution.name == result.solution)
    case = next(case for case in selection.cases if case.name == result.case)
    job = Plan(selection, session.state).job(solution, case, result.part)
    return FailedRun(session, job, result, selection.problem)
