"""Many problems in one table, with a row for each."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from judge.model.report import ProblemResult, Report
from judge.model.result import Reason
from judge.model.verdict import Verdict
from judge.reports.blocks import Line, Span, Table, plain
from judge.reports.matrix_view import verdict_style
from judge.units import show_bytes, show_seconds

_MANY_PROBLEMS = 5
_MOST_LANGUAGES = 4
_NOTES = {
    Reason.MISSING_INPUT: "input missing",
    Reason.CHANGED_INPUT: "input changed",
    Reason.NO_TOOLCHAIN: "language missing",
    Reason.MISSING_DEPENDENCY: "dependency missing",
    Reason.SAME_OUTPUT: "same output",
}


@dataclass
class _Totals:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    unexpected: set[Verdict] = field(default_factory=set)
    cpu_ms: dict[str, float] = field(default_factory=dict)  # By language.
    memory_kib: int = 0
    notes: dict[str, None] = field(default_factory=dict)

    def add(self, report: Report, problem: ProblemResult) -> _Totals:
        languages = {one.name: one.language for one in problem.summary.solutions}
        for solution in problem.solutions:
            self.verdicts += solution.verdicts
            self.unexpected |= solution.unexpected.keys()
            self.notes |= {"not as declared": None} if solution.unmet else {}
        for result in report.results_of(problem):
            if result.ran:
                language = languages[result.solution]
                self.cpu_ms[language] = self.cpu_ms.get(language, 0) + result.cpu_ms
                self.memory_kib = max(self.memory_kib, result.memory_kib)
            if result.reason in _NOTES:
                self.notes[_NOTES[result.reason]] = None
            elif result.doubt:
                self.notes["doubtful"] = None
        return self


def has_a_row_each(report: Report, for_readme: bool = False) -> bool:
    """Whether the problems are shown in one table."""
    problems = report.run.problems
    is_in_layout = any(one.in_layout for one in problems)
    return len(problems) >= _MANY_PROBLEMS or (is_in_layout and (for_readme or len(problems) > 1))


def problems_table(report: Report) -> Table:
    problems = [one for one in report.problems if one.rows]
    each, total = [_Totals().add(report, one) for one in problems], _Totals()
    for problem in problems:
        total.add(report, problem)
    languages = sorted(total.cpu_ms) if 1 < len(total.cpu_ms) <= _MOST_LANGUAGES else []
    has_notes = bool(total.notes)
    total.notes.clear()

    def row(name: Line, totals: _Totals) -> list[Line]:
        times = [totals.cpu_ms.get(language) for language in languages]
        times = times or [sum(totals.cpu_ms.values()) if totals.cpu_ms else None]
        return [
            name,
            _verdicts(totals),
            *(plain("-" if ms is None else show_seconds(ms / 1000)) for ms in times),
            plain(show_bytes(totals.memory_kib * 1024) if totals.memory_kib else "-"),
            *([plain(", ".join(totals.notes), "note")] if has_notes else []),
        ]

    titles = (": ".join(filter(None, (one.summary.name, one.summary.title))) for one in problems)
    rows = [*map(row, map(plain, titles), each), row(plain("total", "strong"), total)]
    figures = [*(languages or ["time"]), "memory"]
    headers = ["problem", "verdicts", *figures, *(["note"] if has_notes else [])]
    return Table(headers, rows, frozenset(range(2, 2 + len(figures))))


def _verdicts(totals: _Totals) -> Line:
    spans = []
    for verdict in Verdict:
        if times := totals.verdicts[verdict]:
            style = verdict_style(verdict, verdict in totals.unexpected)
            spans += [Span(", "), Span(f"{times:,} {verdict}", style)]
    return spans[1:]
