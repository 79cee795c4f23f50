"""What the page shows for a run, a stress test and a benchmark."""

from __future__ import annotations

import statistics
from collections.abc import Sequence

from judge.model.finding import StressReport
from judge.model.frame import Animations
from judge.model.measurement import BenchReport
from judge.model.report import Report
from judge.reports.bench_view import bench_blocks
from judge.reports.benches_view import benches_blocks
from judge.reports.blocks import Block, Prose, Span
from judge.reports.changes_view import changes_blocks
from judge.reports.overview import Overview
from judge.reports.page.document import Item, items_of, page
from judge.reports.page.matrix import matrices
from judge.reports.ranking_view import ranking_blocks
from judge.reports.run_view import answer_blocks, heading
from judge.reports.stress_view import stress_blocks
from judge.reports.summary_view import conclusion
from judge.reports.text import escape

_WIDTH = 120


def run_page(report: Report, animations: Animations) -> str:
    items = _lead(Prose(conclusion(report)), report.warnings)
    items += items_of(changes_blocks(report.changes, False) if report.changes else ())
    overviews = [Overview(report, problem) for problem in report.problems if problem.rows]
    for overview, matrix in zip(overviews, matrices(overviews, animations), strict=True):
        blocks = [heading(overview.problem), *ranking_blocks(overview, _WIDTH)]
        items += [*items_of(blocks + answer_blocks(overview, _WIDTH, False)), matrix]
    return page("judge run: " + ", ".join(one.name for one in report.run.problems), items)


def stress_page(report: StressReport, animations: Animations) -> str:
    *blocks, closing = stress_blocks(report, _WIDTH)
    items = _lead(closing, ()) + items_of(blocks)
    if finding := report.finding:
        items += matrices([Overview(finding.report, finding.report.problems[0])], animations)
    return page(f"judge stress: {report.problem}", items)


def bench_page(report: BenchReport) -> str:
    title, *blocks, closing = bench_blocks(report, True)
    items = _lead(closing, report.warnings) + items_of([title])
    if report.timings:
        series = [{"name": escape(one.solution), "ms": one.cpu_ms} for one in report.timings]
        items.append({"type": "samples", "series": series})
    curves = [
        {
            "name": escape(one.solution),
            "points": [(p.size, statistics.median(p.cpu_ms)) for p in one.points],
        }
        for one in report.growth
        if one.points
    ]
    items += [{"type": "growth", "series": curves}] if curves else []
    return page(f"judge bench: {report.problem}", items + items_of(blocks))


def benches_page(reports: Sequence[BenchReport]) -> str:
    *blocks, closing = benches_blocks(reports, everything=False)
    warnings = [warning for report in reports for warning in report.warnings]
    return page("judge bench", _lead(closing, warnings) + items_of(blocks))


def _lead(closing: Block, warnings: Sequence[str]) -> list[Item]:
    """Make the top of a page: the outcome, which in a terminal comes last, and the warnings."""
    lines = [[Span("warning", "note"), Span(f"  {warning}")] for warning in warnings]
    outcome, *rest = items_of([closing, Prose(lines)] if lines else [closing])
    return [outcome | {"type": "outcome"}, *rest]
