"""Cases by solutions, with a verdict and a time in each cell."""

from __future__ import annotations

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
from judge.reports.overview import Overview, Row
from judge.units import show_seconds

_MOST_ROWS = 40


def verdict_style(result: Result, unexpected: bool) -> Style:
    if result.verdict is Verdict.SKIP:
        return "faint"
    if result.verdict.passed:
        return "good" if result.verdict is Verdict.AC else ""
    return "bad" if unexpected else "note"


def _cell(overview: Overview, result: Result | None) -> Line:
    if result is None:
        return plain("-", "faint")
    verdict = Span(result.verdict, verdict_style(result, overview.is_unexpected(result)))
    if not result.ran:
        return [verdict]
    time = show_seconds(result.cpu_ms / 1000)
    return [verdict, Span(" " + time.rjust(7 - len(result.verdict)), "faint")]


def matrix_blocks(overview: Overview, everything: bool) -> list[Block]:
    # A solution that ran nothing has its line among the notes.
    active = [
        one for one in overview.standings if any(r.verdict is not Verdict.SKIP for r in one.results)
    ]
    names = [standing.solution for standing in active or overview.standings]
    rows, folded = overview.rows, []
    if len(rows) > _MOST_ROWS and not everything:
        failing = [row for row in rows if any(map(overview.is_unexpected, row.cells.values()))]
        declared = [row for row in rows if any(r.verdict.failed for r in row.cells.values())]
        chosen = set(map(id, failing[: _MOST_ROWS // 2] or declared[:5]))
        folded = [row for row in rows if id(row) not in chosen]
        rows = [row for row in rows if id(row) in chosen]
    has_parts = any(row.part for row in overview.rows)
    table = []
    for above, row in zip([None, *rows], rows, strict=False):
        label = plain("" if above and above.case is row.case else row.case.name)
        cells = [_cell(overview, row.cells.get(name)) for name in names]
        table.append([label, *[plain(str(row.part))] * has_parts, *cells])
    for verdict in Verdict:
        tallies = [_tally(overview, folded, name, verdict) for name in names]
        if any(tallies):
            label = plain(f"{len(folded):,} {'more' if rows else 'rows'}", "faint")
            first = len(table) == len(rows)
            table.append([label if first else [], *[plain("")] * has_parts, *tallies])
    headers = ["case", *["part"] * has_parts, *names]
    return [Table(headers, table, frozenset([1] * has_parts), labels=1 + has_parts)]


def _tally(overview: Overview, rows: list[Row], name: str, verdict: Verdict) -> Line:
    found = [r for row in rows if (r := row.cells.get(name)) and r.verdict is verdict]
    if not found:
        return []
    style = verdict_style(found[0], any(map(overview.is_unexpected, found)))
    return [Span(verdict, style), Span(f" ×{len(found):,}", "faint")]
