"""The formats of a run, a stress test and a benchmark. A plain run loads few of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from judge.assessment.report import Report
from judge.model.attachments import Attachments
from judge.reports.next_steps import NOTHING_WRITTEN, Written
from judge.reports.renderers import markdown
from judge.reports.renderers.json_report import run_json
from judge.reports.renderers.renderings import GRADE_SHEET, Renderings
from judge.reports.views.problems import has_a_row_each
from judge.reports.views.run import readme_blocks, run_blocks

if TYPE_CHECKING:
    from judge.assessment.finding import StressReport
    from judge.model.measurement import BenchReport

EXTENSIONS = (".json", ".md", ".html")
RUN_EXTENSIONS = (*EXTENSIONS, ".csv", ".xml")


def of_run(
    report: Report,
    everything: bool = False,
    attachments: Attachments | None = None,
    written: Written = NOTHING_WRITTEN,
) -> Renderings:
    def as_csv() -> Iterable[str]:
        from judge.reports.renderers.csv_sheets import results_csv

        return results_csv(report)

    def as_junit() -> Iterable[str]:
        from judge.reports.renderers.junit import junit_xml

        return [junit_xml(report)]

    def as_page() -> Iterable[str]:
        from judge.reports.html.views import run_page

        return [run_page(report, attachments or Attachments())]

    def as_grade_sheet() -> Iterable[str]:
        from judge.reports.renderers.csv_sheets import grade_sheet

        return grade_sheet(report)

    others = {".json": lambda: run_json(report), ".csv": as_csv, ".xml": as_junit, ".html": as_page}
    others[GRADE_SHEET] = as_grade_sheet
    if has_a_row_each(report, for_readme=True) and not everything:
        others[".md"] = lambda: [markdown.render(readme_blocks(report))]
    return Renderings(lambda width: run_blocks(report, width, everything, written), others)


def of_stress(report: StressReport) -> Renderings:
    from judge.reports.html.views import stress_page
    from judge.reports.views.stress import stress_blocks, stress_json

    others = {
        ".json": lambda: stress_json(report),
        ".html": lambda: [stress_page(report)],
    }
    return Renderings(lambda width: stress_blocks(report, width), others)


def of_bench(report: BenchReport, everything: bool) -> Renderings:
    from judge.reports.html.views import bench_page
    from judge.reports.views.bench import bench_blocks, bench_json

    others = {".json": lambda: bench_json(report), ".html": lambda: [bench_page(report)]}
    return Renderings(lambda _: bench_blocks(report, everything), others)


def of_benches(reports: Sequence[BenchReport], everything: bool) -> Renderings:
    from judge.reports.html.views import benches_page
    from judge.reports.views.bench import benches_blocks, benches_json

    others: dict[str, Callable[[], Iterable[str]]] = {
        ".json": lambda: benches_json(reports),
        ".html": lambda: [benches_page(reports)],
        ".md": lambda: [markdown.render(benches_blocks(reports, everything, everything))],
    }
    return Renderings(lambda _: benches_blocks(reports, everything), others)
