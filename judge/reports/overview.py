"""One problem's results, arranged for reading: rows, a ranking, and failures in groups.

There may be too many results to hold in memory, so rows are made again for each pass over them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from judge.assessment.assess import rows_of
from judge.assessment.report import ProblemResult, Report, SolutionResult
from judge.assessment.scoreboard import best_known
from judge.data_class import DataClass, field
from judge.model.result import Basis, Reason, Result, row_title
from judge.model.summary import CaseSummary
from judge.model.verdict import Verdict
from judge.reports.failure_kinds import FailureKind, kind_key, kinds_of_failure
from judge.reports.next_steps import RerunWords

_MANY_FAILURES = 3


class TableRow(NamedTuple):
    case: CaseSummary
    part: int | None
    cells: dict[str, Result]

    @property
    def title(self) -> str:
        return row_title(self.case.name, self.part)

    @property
    def unchecked(self) -> bool:
        return any(result.basis is not Basis.EXPECTED for result in self.cells.values())


class Profile(DataClass):
    """What the ranking and its notes say of one solution. Times are over the common rows."""

    result: SolutionResult
    total_ms: float = 0
    worst_ms: float = 0
    own_total_ms: float = 0  # Over all of its runs.
    slowest: Result | None = None
    first_failure: Result | None = None  # That is not declared.
    memory_kib: int = 0
    skips: Counter[str] = field(default_factory=Counter)  # By message.
    first_declared_failure: Result | None = None
    answer_lines: dict[int | None, str] = field(default_factory=dict)  # The first for each part.
    output_files: dict[str, None] = field(default_factory=dict)
    other_files: dict[str, None] = field(default_factory=dict)

    @property
    def passed(self) -> int:
        return self.result.verdicts[Verdict.AC] + self.result.verdicts[Verdict.RAN]

    @property
    def correct(self) -> bool:
        return 0 < self.passed == self.result.judged and not self.result.declared_wrong

    def add(self, result: Result, is_timed: bool) -> None:
        if result.verdict is Verdict.SKIP:
            self.skips[result.message] += 1
            return
        if is_timed:
            self.total_ms += result.cpu_ms
            self.worst_ms = max(self.worst_ms, result.cpu_ms)
        self.memory_kib = max(self.memory_kib, result.memory_kib)
        self.own_total_ms += result.cpu_ms
        if result.cpu_ms > (self.slowest.cpu_ms if self.slowest else 0):
            self.slowest = result
        if not result.verdict.passed and result.is_unexpected(self.result.expectations):
            self.first_failure = self.first_failure or result
        elif result.verdict.failed:
            self.first_declared_failure = self.first_declared_failure or result
        if result.answer_line is not None and result.answer_line != result.answer:
            self.answer_lines.setdefault(result.part, result.answer_line)
        if result.output_file:
            self.output_files[result.output_file] = None
        if result.other_file:
            self.other_files[result.other_file] = None


class Failure(NamedTuple):
    """Solutions that failed one row in the same way."""

    row: TableRow
    results: list[Result]
    stands_for: tuple[FailureKind, ...] = ()  # Failures on other rows that are not shown.


class Overview:
    def __init__(self, report: Report, problem: ProblemResult) -> None:
        self.result = problem
        self.problem = problem.summary
        self.solutions = problem.solutions
        self.is_unexpected = report.is_unexpected
        self.explanations = report.explanations
        self.profiles = {solution.solution: Profile(solution) for solution in problem.solutions}
        self.summaries = {solution.name: solution for solution in self.problem.solutions}
        self.cases = {case.name: case for case in self.problem.cases}
        self.rerun = RerunWords(self.problem)
        self.runs_not_made = report.runs_not_made.get(self.problem.name, Counter())
        self.is_shard = report.run.shard is not None
        self.gaps = report.run.gaps
        self.common_rows = 0  # Those that every solution ran, leaving aside any that ran none.
        self.has_parts = False
        self._report = report
        have_run = {solution.solution for solution in problem.solutions if solution.ran}
        active = Counter(
            solution.only_part for solution in self.problem.solutions if solution.name in have_run
        )
        for row in rows_of(report.results_of(problem)):
            answering = active[None] + (active[row[0].part] if row[0].part else 0)
            is_common = sum([result.ran for result in row]) == answering
            self.common_rows += is_common
            self.has_parts = self.has_parts or bool(row[0].part)
            for result in row:
                self.profiles[result.solution].add(result, is_common)

    def rows(self) -> Iterator[TableRow]:
        for row in rows_of(self._report.results_of(self.result)):
            yield TableRow(
                self.cases[row[0].case], row[0].part, {result.solution: result for result in row}
            )

    @cached_property
    def ranking(self) -> list[Profile]:
        """The correct solutions from the fastest, then the rest from the least wrong."""
        if standings := self.result.standings:
            return [self.profiles[standing.solution] for standing in standings.ranking]
        return sorted(
            self.profiles.values(),
            key=lambda profile: (
                not profile.correct,
                -profile.passed / (profile.result.judged or 1),
                profile.total_ms,
            ),
        )

    def failures(self) -> Iterator[Failure]:
        """Yield the unexpected results, in groups. A cause that many rows share comes only once."""
        shared_causes: set[object] = set()
        for row in self.rows() if any(solution.unexpected for solution in self.solutions) else ():
            groups: dict[object, list[Result]] = {}
            for result in filter(self.is_unexpected, row.cells.values()):
                if (cause := shared_cause(result)) not in shared_causes:
                    own = result.verdict, result.digest or result.stderr, result.message
                    groups.setdefault(cause or own, []).append(result)
            shared_causes.update(filter(None, map(shared_cause, row.cells.values())))
            yield from (Failure(row, results) for results in groups.values())

    def typical_failures(self) -> Iterator[Failure]:
        """Yield the failures, but only the smallest where a solution fails many rows alike."""
        kinds = kinds_of_failure(self._report, self.result)
        many = {key: kind for key, kind in kinds.items() if kind.total >= _MANY_FAILURES}
        for row, results, _ in self.failures():
            shown, stands_for = [], []
            for result in results:
                kind = many.get(kind_key(result)) if result.ran else None
                if kind is None or kind.smallest.key == result.key:
                    shown.append(result)
                    stands_for += [kind] if kind else []
            if shown:
                yield Failure(row, shown, tuple(stands_for))

    def best_score(self, row: TableRow) -> float | None:
        """Give the best score that is known on a row, from this run or an earlier one."""
        objective = self.problem.objective
        return best_known(objective, row.case, row.cells.values()) if objective else None

    def rerun_command(self, row: TableRow, results: list[Result]) -> str:
        names = (
            list(row.cells) if needs_voters(results[0]) else [result.solution for result in results]
        )
        return self.rerun.command(names, self.rerun.for_row(row.case.name, row.part))


def needs_voters(result: Result) -> bool:
    """Whether a run gets its verdict again only beside the other solutions."""
    return result.basis is Basis.VOTE and bool(result.digest)


def shared_cause(result: Result) -> tuple[str, ...] | None:
    """Identify a failure that is not about one row: of a build, a toolchain or a case's input."""
    if result.verdict is Verdict.CE:
        return "build", result.solution
    if result.reason in (Reason.NO_TOOLCHAIN, Reason.MISSING_DEPENDENCY):
        return "toolchain", result.message
    if result.verdict is Verdict.JE and not result.ran:
        return "case", result.case, result.message
    return None


_FEWEST_WHO_AGREE = 3


class HardRow(NamedTuple):
    case: str
    part: int | None
    ran: int
    verdicts: Counter[Verdict]  # Of the solutions that failed it.
    agreeing: int  # How many gave one and the same wrong answer, if that is most of them. Else 0.


def hardest_rows(overview: Overview) -> list[HardRow]:
    """List the rows that some solution failed, from the one that most of them did."""
    hard = []
    for row in (
        overview.rows() if any(solution.unexpected for solution in overview.solutions) else ()
    ):
        ran = [result for result in row.cells.values() if result.ran]
        if failed := [result for result in ran if result.verdict.failed]:
            answers = Counter(result.digest for result in failed if result.verdict is Verdict.WA)
            same = max((times for digest, times in answers.items() if digest), default=0)
            is_most = same >= _FEWEST_WHO_AGREE and 2 * same > len(ran)
            verdicts = Counter(result.verdict for result in failed)
            hard.append(HardRow(row.case.name, row.part, len(ran), verdicts, same * is_most))
    return sorted(hard, key=lambda row: -row.verdicts.total())


def failure_groups(overview: Overview) -> list[list[Result]]:
    """Group the solutions' first failures, from the largest group.

    Two are alike if they are on the same row, and have the same answer or the same kind of crash.
    """
    groups: dict[object, list[Result]] = {}
    for profile in overview.profiles.values():
        if first := profile.first_failure:
            way = first.case, first.part, first.digest, kind_key(first)[1:]
            key = Verdict.CE if first.verdict is Verdict.CE else shared_cause(first) or way
            groups.setdefault(key, []).append(first)
    return sorted(groups.values(), key=lambda group: -len(group))
