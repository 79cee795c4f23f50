"""The options of `judge audit`, and what it prints."""

from typing import Annotated

from typer import Exit, Option

from judge.cli import options
from judge.cli.console import check_reports, publish
from judge.cli.request import Request, parse_option
from judge.reports.views.audit import of_audit
from judge.units import parse_seconds
from judge.workflows.audit import AuditOptions, audit

_USUAL_SECONDS, _OVERTIME_SECONDS = 60, 240


def command(
    target: options.Target = None,
    folder: options.ProjectFolder = None,
    solutions: options.Solutions = None,
    authors: options.Authors = None,
    fix: Annotated[
        bool, Option("--fix", help="Save cases for the survivors, bounds, new code and speed.")
    ] = False,
    time: Annotated[
        str | None,
        Option(
            "--time",
            metavar="TIME",
            help="Work for about this long. The default is 60s, or up to 5 minutes if needed.",
        ),
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="The seed for new inputs.")] = 1,
    other_cases: options.OtherCases = None,
    generator: options.Generator = None,
    statement: options.Statement = None,
    reference: options.Reference = None,
    validator: options.Validator = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    checker: options.CheckerText = None,
    allow: options.Allow = None,
    no_sandbox: options.NoSandbox = False,
    flags: options.Flags = None,
    output_format: options.Format = options.OutputFormat.TABLE,
    reports: options.Reports = None,
    verbose: options.Verbose = False,
    log_level: options.Log = None,
) -> None:
    """Say which bugs the cases would miss, by making mistakes in a solution that passes."""
    check_reports(reports or (), (".json", ".md"))
    request = Request(
        folder=folder,
        targets=[target] if target else None,
        solutions=solutions,
        authors=authors,
        other_cases=other_cases,
        time_limit=time_limit,
        memory_limit=memory_limit,
        checker=checker,
        reports=reports,
        jobs=jobs,
        allow=allow,
        no_sandbox=no_sandbox,
        flags=flags,
        generator=generator,
        validator=validator,
        statement=statement,
        reference=reference,
    )
    seconds = parse_option("--time", time, parse_seconds)
    plan = AuditOptions(
        _USUAL_SECONDS if seconds is None else seconds,
        seed,
        fix,
        is_named=bool(solutions),
        overtime=_OVERTIME_SECONDS if seconds is None else 0,
    )
    project = request.project()
    selection = request.with_brute_force(project, request.one_selection(project))
    request.note_statement(selection)
    request.note_generator(selection)
    with request.session(project) as session:
        report = audit(session, project, selection, plan)
    publish(of_audit(report, verbose), output_format, reports or ())
    raise Exit(report.exit_status)
