"""What the page shows for a run, a stress test and a benchmark."""

from __future__ import annotations

from collections.abc import Sequence

from judge.assessment.finding import StressReport
from judge.assessment.report import Report
from judge.model.attachments import Attachments
from judge.model.measurement import BenchReport, Growth, Timing
from judge.reports.blocks import Block, Prose, Span, say
from judge.reports.html.document import Item, items_of, page
from judge.reports.html.problems import WIDTH, problems_item
from judge.reports.html.store import Store
from judge.reports.text import escape, names_within
from judge.reports.views.bench import bench_blocks, benches_blocks
from judge.reports.views.changes import changes_blocks
from judge.reports.views.stress import cause_blocks, doubt_blocks, finding_lead, stress_blocks
from judge.reports.views.summary import conclusion
from judge.units import show_seconds

_MOST_WARNINGS = 5


def run_page(report: Report, attachments: Attachments) -> str:
    store, items = Store(), _lead(Prose(conclusion(report)), report.warnings)
    items += items_of(changes_blocks(report.changes) if report.changes else ())
    items.append(problems_item(report, store, attachments))
    names = names_within([problem.name for problem in report.run.problems], WIDTH // 2)
    return page(f"judge run: {names}", items, store)


def stress_page(report: StressReport) -> str:
    *blocks, closing = stress_blocks(report, WIDTH)
    store, items = Store(), _lead(closing, report.warnings)
    if finding := report.finding:
        items += items_of([finding_lead(finding, report.rounds)])
        items += items_of([*cause_blocks(finding), *doubt_blocks(finding, WIDTH)])
        problems = problems_item(finding.report, store, finding.attachments)
        items.append(problems | {"showsFailure": True})
    else:
        items += items_of(blocks)
    return page(f"judge stress: {report.problem}", items, store)


def bench_page(report: BenchReport) -> str:
    title, *blocks, closing = bench_blocks(report, True)
    items = _lead(closing, report.warnings) + items_of([title])
    if report.timings:
        items.append({"type": "samples", "series": list(map(_samples, report.timings))})
    if curves := [_curve(growth) for growth in report.growth if growth.work]:
        items.append({"type": "growth", "series": curves})
    elif report.growth:
        items += items_of([say("There is no plot, as no times stand out enough from start-up.")])
    return page(f"judge bench: {report.problem}", items + items_of(blocks))


def _samples(timing: Timing) -> Item:
    median = timing.median_ms, show_seconds(timing.median_ms / 1000)
    return {"name": escape(timing.solution), "ms": timing.cpu_ms, "median": median}


def _curve(growth: Growth) -> Item:
    """Give the points that the exponent is fitted to, and the ends of the fitted line."""
    name = f"{escape(growth.solution)}, slope {growth.exponent:.2f}"
    points = [(work.size, work.measured_ms) for work in growth.work]
    ends = [(work.size, work.fitted_ms) for work in (growth.work[0], growth.work[-1])]
    return {"name": name, "points": points, "line": ends}


def benches_page(reports: Sequence[BenchReport]) -> str:
    *blocks, closing = benches_blocks(reports, everything=False)
    warnings = [warning for report in reports for warning in report.warnings]
    return page("judge bench", _lead(closing, warnings) + items_of(blocks))


def _lead(closing: Block, warnings: Sequence[str]) -> list[Item]:
    """Make the top of a page: the outcome, which in a terminal comes last, and the warnings."""
    lines = [[Span("warning", "note"), Span(f"  {warning}")] for warning in warnings]
    outcome, warned = items_of([closing, Prose(lines)])
    if len(lines) > _MOST_WARNINGS:
        warned = {"type": "folded", "title": f"{len(lines):,} warnings", "item": warned}
    return [outcome | {"type": "outcome"}, *([warned] if lines else [])]
