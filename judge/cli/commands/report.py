"""The options of `judge report`, and what it prints."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judge.assessment.baseline import with_baseline
from judge.assessment.saved_runs import merge, narrowed, with_allowed
from judge.cli import options
from judge.cli.console import (
    Warnings,
    check_grade_sheet,
    check_reports,
    page_among,
    place_for_grade_sheet,
    publish,
)
from judge.reports.by_format import RUN_EXTENSIONS, of_run
from judge.reports.next_steps import Written
from judge.reports.renderers.json_report import read_run


def command(
    files: Annotated[list[Path], Argument(metavar="FILE.json...")],
    solutions: Annotated[
        list[str] | None,
        Option("-s", "--solution", metavar="NAME|GLOB", help="Show only these solutions."),
    ] = None,
    allow: options.Allow = None,
    baseline: options.Baseline = None,
    output_format: options.Format = options.OutputFormat.TABLE,
    reports: options.Reports = None,
    grade_sheet: options.GradeSheet = None,
    verbose: options.Verbose = False,
) -> None:
    """Show saved runs again. Several files are merged into one report."""
    check_reports(reports or (), RUN_EXTENSIONS)
    check_grade_sheet(grade_sheet, reports or ())
    report = merge({path: read_run(path) for path in files})
    if solutions:
        report = narrowed(report, solutions)
    if allow:
        report = with_allowed(report, allow)
    if baseline:
        report = with_baseline(report, read_run(baseline), str(baseline))
    warnings = Warnings(verbose)
    for warning in report.warnings:
        warnings.warn(warning)
    grade_sheet = place_for_grade_sheet(grade_sheet, report)
    written = Written(page_among(reports), grade_sheet)
    publish(of_run(report, verbose, written=written), output_format, reports or (), grade_sheet)
    raise Exit(report.exit_status)
