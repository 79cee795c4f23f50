"""Many problems in one table, with a row for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from judge.assessment.report import ProblemResult, Report
from judge.data_class import DataClass, field
from judge.model.result import Caveat, Reason, row_title
from judge.model.verdict import Verdict
from judge.reports.blocks import Line, Span, Table, plain
from judge.reports.views.matrix import verdict_style
from judge.units import show_bytes, show_seconds

_MANY_PROBLEMS = 5
_MOST_LANGUAGES = 4
_MOST_ROWS = 300  # Every Advent of Code so far fits.
_NOTES = {
    Reason.MISSING_INPUT: "input missing",
    Reason.NOTHING_TO_JUDGE: "entry with nothing to judge",
    Reason.CHANGED_INPUT: "input changed",
    Reason.NO_TOOLCHAIN: "language missing",
    Reason.MISSING_DEPENDENCY: "dependency missing",
    Reason.SAME_OUTPUT: "same output",
}


class _Totals(DataClass):
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    unexpected: set[Verdict] = field(default_factory=set)
    cpu_ms: dict[str, float] = field(default_factory=dict)  # By language.
    memory_kib: int = 0
    notes: dict[str, None] = field(default_factory=dict)
    first_failure: str = ""

    def add(self, report: Report, problem: ProblemResult) -> _Totals:
        languages = {solution.name: solution.language for solution in problem.summary.solutions}
        for solution in problem.solutions:
            self.verdicts += solution.verdicts
            self.unexpected |= solution.unexpected.keys()
            if solution.unmet and solution.judged:
                self.notes["not as declared"] = None
            if solution.unchecked[Caveat.UNRECORDED]:
                self.notes["not recorded"] = None
        for result in report.results_of(problem):
            if result.ran:
                language = languages[result.solution]
                self.cpu_ms[language] = self.cpu_ms.get(language, 0) + result.cpu_ms
                self.memory_kib = max(self.memory_kib, result.memory_kib)
            if not self.first_failure and result.ran and report.is_unexpected(result):
                self.first_failure = row_title(result.case, result.part)
            if result.reason in _NOTES:
                self.notes[_NOTES[result.reason]] = None
            elif result.doubt:
                self.notes["doubtful"] = None
        return self


def has_a_row_each(report: Report, for_readme: bool = False) -> bool:
    """Whether the problems are shown in one table."""
    problems = report.run.problems
    is_in_layout = any(problem.in_layout for problem in problems)
    return len(problems) >= _MANY_PROBLEMS or (is_in_layout and (for_readme or len(problems) > 1))


def problems_worth_a_row(report: Report) -> Sequence[ProblemResult]:
    """Choose all of the problems. Among very many, leave out those where every run is AC."""
    if len(report.problems) <= _MOST_ROWS:
        return report.problems
    return [
        problem
        for problem in report.problems
        if any(
            not solution.as_declared or solution.verdicts.keys() != {Verdict.AC}
            for solution in problem.solutions
        )
    ]


def problems_table(
    report: Report, shown: Sequence[ProblemResult], with_failures: bool = False
) -> Table:
    """Give a row to each problem that is shown, one to all the others, and one to the total."""
    problems = [problem for problem in shown if problem.rows]
    names = {problem.summary.name for problem in problems}
    others = [
        problem for problem in report.problems if problem.rows and problem.summary.name not in names
    ]
    each, rest, total = (
        [_Totals().add(report, problem) for problem in problems],
        _Totals(),
        _Totals(),
    )
    for problem in others:
        rest.add(report, problem)
    for problem in report.problems:
        total.add(report, problem)
    languages = sorted(total.cpu_ms) if 1 < len(total.cpu_ms) <= _MOST_LANGUAGES else []
    has_notes = bool(total.notes)
    total.notes.clear()
    total.first_failure = ""

    def row(name: Line, totals: _Totals) -> list[Line]:
        times = [totals.cpu_ms.get(language) for language in languages]
        times = times or [sum(totals.cpu_ms.values()) if totals.cpu_ms else None]
        return [
            name,
            _verdicts(totals),
            *(plain("-" if ms is None else show_seconds(ms / 1000)) for ms in times),
            plain(show_bytes(totals.memory_kib * 1024) if totals.memory_kib else "-"),
            *([plain(", ".join(totals.notes), "note")] if has_notes else []),
            *([plain(totals.first_failure)] if with_failures else []),
        ]

    rows = list(map(row, map(_name, problems), each))
    if others:
        rows.append(row(plain(f"{len(others):,} that pass", "faint"), rest))
    rows.append(row(plain("total", "strong"), total))
    figures = [*(languages or ["time"]), "memory"]
    headers = ["problem", "verdicts", *figures, *(["note"] if has_notes else [])]
    headers += ["first failure"] if with_failures else []
    numbers = frozenset(range(2, 2 + len(figures)))
    return Table(headers, rows, numbers, flexible=frozenset(range(len(headers))) - numbers)


def _name(problem: ProblemResult) -> Line:
    name, title = problem.summary.name, problem.summary.title
    return [Span(name), Span(f": {title}", "faint")] if title else plain(name)


def _verdicts(totals: _Totals) -> Line:
    spans = []
    for verdict in Verdict:
        if times := totals.verdicts[verdict]:
            style = verdict_style(verdict, verdict in totals.unexpected)
            spans += [Span(", "), Span(f"{times:,} {verdict}", style)]
    return spans[1:]
