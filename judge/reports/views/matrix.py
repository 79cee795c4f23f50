"""Cases by solutions, with a verdict and a time in each cell."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from judge.assessment.report import SolutionResult
from judge.model.result import Result
from judge.model.verdict import Verdict
from judge.reports.blocks import (
    Block,
    Line,
    Span,
    Style,
    Table,
    plain,
)
from judge.reports.overview import Overview, TableRow
from judge.reports.views.scores import show_score
from judge.units import show_seconds

_SAME_RUN = "same run"
_MOST_ROWS = 40
_MOST_DECLARED_ROWS = 5


def verdict_style(verdict: Verdict, unexpected: bool) -> Style:
    if verdict is Verdict.SKIP:
        return "faint"
    if verdict.passed:
        return "good" if verdict is Verdict.AC else ""
    return "bad" if unexpected else "note"


def _cell(overview: Overview, result: Result | None) -> Line:
    if result is None:
        return plain("-", "faint")
    verdict = Span(result.verdict, verdict_style(result.verdict, overview.is_unexpected(result)))
    if not result.ran:
        return [verdict]
    return [verdict, Span(" " + time_of(result).rjust(7 - len(result.verdict)), "faint")]


def _scored_cell(overview: Overview, result: Result | None, best: float | None, width: int) -> Line:
    if result is None or result.score is None:
        return _cell(overview, result)
    is_best = result.score == best
    score = f" {show_score(result.score).rjust(width)}{'*' if is_best else ' '}"
    verdict, time = _cell(overview, result)
    return [verdict, Span(score, "strong" if is_best else ""), time]


def _cells(overview: Overview, row: TableRow, names: list[str], score_width: int) -> list[Line]:
    if not overview.problem.objective:
        return [_cell(overview, row.cells.get(name)) for name in names]
    best = overview.best_score(row)
    cells = [_scored_cell(overview, row.cells.get(name), best, score_width) for name in names]
    return [*cells, plain(show_score(best), "faint")]


def time_of(result: Result) -> str:
    if not result.ran:
        return ""
    return _SAME_RUN if result.shares_run else show_seconds(result.cpu_ms / 1000)


def matrix_blocks(overview: Overview, everything: bool) -> list[Block]:
    # A solution that ran nothing has its line among the notes.
    solutions = [
        solution for solution in overview.solutions if solution.judged
    ] or overview.solutions
    names = [solution.solution for solution in solutions]
    fits = everything or overview.result.rows <= _MOST_ROWS
    rows = list(overview.rows()) if fits else _rows_worth_showing(overview)

    def labels(case: Line, part: Line) -> list[Line]:
        return [case, part] if overview.has_parts else [case]

    table = []
    scores = (result.score for row in rows for result in row.cells.values())
    score_width = max(map(len, map(show_score, scores)), default=0)
    best = ["best (*)"] if overview.problem.objective else []
    for above, row in zip([None, *rows], rows, strict=False):
        case = "" if above and above.case is row.case else row.case.name
        cells = _cells(overview, row, names, score_width)
        table.append([*labels(plain(case), plain(str(row.part))), *cells])
    folded = (
        [_folded_tallies(overview, solution, rows) for solution in solutions] if not fits else []
    )
    label = plain(f"{overview.result.rows - len(rows):,} {'more' if rows else 'rows'}", "faint")
    for verdict in Verdict:
        if any(verdict in tallies for tallies in folded):
            cells = [*(tallies.get(verdict, []) for tallies in folded), *([] for _ in best)]
            table.append([*labels(label, []), *cells])
            label = []
    if overview.has_parts:
        return [Table(["case", "part", *names], table, frozenset([1]), labels=2)]
    return [Table(["case", *names, *best], table, frozenset([len(names) + 1] if best else []))]


def _rows_worth_showing(overview: Overview) -> list[TableRow]:
    """Choose the first rows with an unexpected verdict, or else with a score or any failure."""
    if any(solution.unexpected for solution in overview.solutions):
        rows = (r for r in overview.rows() if any(map(overview.is_unexpected, r.cells.values())))
        return list(islice(rows, _MOST_ROWS // 2))
    if overview.problem.objective:
        return list(islice(overview.rows(), _MOST_ROWS // 2))
    if any(verdict.failed for solution in overview.solutions for verdict in solution.verdicts):
        rows = (
            r for r in overview.rows() if any(result.verdict.failed for result in r.cells.values())
        )
        return list(islice(rows, _MOST_DECLARED_ROWS))
    return []


def _folded_tallies(
    overview: Overview, solution: SolutionResult, shown: list[TableRow]
) -> dict[Verdict, Line]:
    """Count each verdict in the rows that are not shown."""
    cells = [row.cells[solution.solution] for row in shown if solution.solution in row.cells]
    verdicts = solution.verdicts - Counter(result.verdict for result in cells)
    unexpected = solution.unexpected - Counter(
        r.verdict for r in cells if overview.is_unexpected(r)
    )
    return {
        verdict: [
            Span(verdict, verdict_style(verdict, verdict in unexpected)),
            Span(f" ×{times:,}", "faint"),
        ]
        for verdict, times in verdicts.items()
    }
