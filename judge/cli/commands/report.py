from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from judge.cli import options
from judge.cli.console import check_reports, publish, show_warning
from judge.reports.baseline import with_baseline
from judge.reports.formats import RUN_EXTENSIONS, of_run
from judge.reports.json_report import read_run
from judge.reports.merge import merge


def command(
    files: Annotated[list[Path], Argument(metavar="FILE.json...")],
    baseline: options.Baseline = None,
    output_format: options.Format = options.OutputFormat.TABLE,
    reports: options.Reports = None,
    verbose: options.Verbose = False,
) -> None:
    """Show saved runs again. Several files are merged into one report."""
    check_reports(reports or (), RUN_EXTENSIONS)
    report = merge({path: read_run(path) for path in files})
    if baseline:
        report = with_baseline(report, read_run(baseline), str(baseline))
    for warning in report.warnings:
        show_warning(warning)
    publish(of_run(report, verbose), output_format, reports or ())
    raise Exit(report.exit_status)
