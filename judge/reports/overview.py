"""One problem's results, arranged for reading: rows, a ranking, and failures in groups."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from judge.model.report import Report
from judge.model.result import Basis, Reason, Result, row_title
from judge.model.standing import SolutionResult
from judge.model.summary import CaseSummary, ProblemSummary
from judge.model.verdict import Verdict
from judge.reports.text import shell_command


@dataclass(frozen=True)
class Row:
    case: CaseSummary
    part: int | None
    cells: dict[str, Result]

    @property
    def title(self) -> str:
        return row_title(self.case.name, self.part)

    @property
    def unchecked(self) -> bool:
        return any(result.basis is not Basis.EXPECTED for result in self.cells.values())


@dataclass(frozen=True)
class Rank:
    standing: SolutionResult
    passed: int
    judged: int
    total_ms: float
    worst_ms: float
    memory_kib: int

    @property
    def correct(self) -> bool:
        return 0 < self.passed == self.judged and not self.standing.declared_wrong


@dataclass(frozen=True)
class Failure:
    """Solutions that failed one row in the same way."""

    row: Row
    results: list[Result]


class Overview:
    def __init__(self, report: Report, problem: ProblemSummary) -> None:
        self.problem = problem
        self.standings = report.standings_of(problem)
        cases = {case.name: case for case in problem.cases}
        rows: dict[tuple[str, int | None], Row] = {}
        for result in report.results_of(problem):
            if (key := (result.case, result.part)) not in rows:
                rows[key] = Row(cases[result.case], result.part, {})
            rows[key].cells[result.solution] = result
        self.rows = list(rows.values())
        self._surprises = {result.key for one in self.standings for result in one.unexpected}

    def is_unexpected(self, result: Result) -> bool:
        return result.key in self._surprises

    @cached_property
    def common_rows(self) -> list[Row]:
        """The rows that every solution ran, leaving aside those that ran none."""
        names = [one.solution for one in self.standings if any(r.ran for r in one.results)]
        return [r for r in self.rows if all(n in r.cells and r.cells[n].ran for n in names)]

    @cached_property
    def ranking(self) -> list[Rank]:
        """The correct solutions from the fastest, then the rest from the least wrong."""
        ranks = []
        for standing in self.standings:
            judged = [result for result in standing.results if result.verdict is not Verdict.SKIP]
            cells = (row.cells.get(standing.solution) for row in self.common_rows)
            times = [cell.cpu_ms for cell in cells if cell and cell.ran]
            passed = sum(result.verdict.passed for result in judged)
            memory = max((result.memory_kib for result in judged), default=0)
            ranks.append(
                Rank(standing, passed, len(judged), sum(times), max(times, default=0), memory)
            )
        return sorted(ranks, key=lambda r: (not r.correct, -r.passed / (r.judged or 1), r.total_ms))

    @cached_property
    def failures(self) -> list[Failure]:
        groups: dict[object, Failure] = {}
        for row in self.rows:
            for result in filter(self.is_unexpected, row.cells.values()):
                key: object = (row.title, result.verdict, result.digest, result.message)
                if result.verdict is Verdict.CE:
                    key = result.solution
                elif result.reason is Reason.NO_TOOLCHAIN:
                    key = result.message
                elif result.verdict is Verdict.JE and not result.ran:
                    key = (result.case, result.message)
                elif not result.digest:
                    key = (key, result.stderr)
                group = groups.setdefault(key, Failure(row, []))
                if group.row is row:
                    group.results.append(result)
        return list(groups.values())

    def rerun_command(self, row: Row, results: list[Result]) -> str:
        names = [result.solution for result in results]
        if results[0].basis is Basis.VOTE and results[0].digest:
            names = list(row.cells)  # A vote needs its voters.
        addresses = {one.name: one.address for one in self.problem.solutions}
        words = ["judge", "run", *self.problem.address]
        words += [word for name in names for word in ("-s", addresses[name])]
        if "--input" not in words:
            words += ["-k", row.case.name]
        return shell_command(words + (["--part", str(row.part)] if row.part else []))
