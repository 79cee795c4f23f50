"""Sorting each solution's failures into kinds, so that one can stand for many."""

from __future__ import annotations

from judge.assessment.report import ProblemResult, Report
from judge.data_class import DataClass, field
from judge.model.result import CrashKind, Reason, Result, row_title
from judge.model.verdict import Verdict

_MOST_NAMED = 12
KindKey = tuple[str, Verdict, Reason | None, CrashKind | str | None]


class FailureKind(DataClass):
    smallest: Result  # The one with the shortest input.
    size: int
    total: int = 0
    rows: list[str] = field(default_factory=list)  # The titles of the first few.

    @property
    def other_rows(self) -> list[str]:
        own = row_title(self.smallest.case, self.smallest.part)
        return [title for title in self.rows if title != own]


def kind_key(result: Result) -> KindKey:
    """Two crashes are alike if they end in the same way, with the same type of exception."""
    ending: CrashKind | str | None = result.crash
    if not ending and not result.reason and result.verdict in (Verdict.RE, Verdict.JE):
        ending = result.message.partition("\n")[0]  # Older reports have nothing else.
    reason = result.reason if result.verdict is Verdict.JE else None
    return result.solution, result.verdict, reason, ending


def kinds_of_failure(report: Report, problem: ProblemResult) -> dict[KindKey, FailureKind]:
    """Sort the unexpected results of the runs that were made."""
    kinds: dict[KindKey, FailureKind] = {}
    if not any(solution.unexpected for solution in problem.solutions):
        return kinds
    sizes = {case.name: case.size or len(case.input) for case in problem.summary.cases}
    for result in report.results_of(problem):
        if result.ran and report.is_unexpected(result):
            size = sizes[result.case]
            kind = kinds.setdefault(kind_key(result), FailureKind(result, size))
            if size < kind.size:
                kind.smallest, kind.size = result, size
            kind.total += 1
            if len(kind.rows) < _MOST_NAMED:
                kind.rows.append(row_title(result.case, result.part))
    return kinds
