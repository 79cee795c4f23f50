"""The options of `judge run`, and what it prints."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from typer import Exit, Option

from judge.cli import options
from judge.cli.console import (
    check_grade_sheet,
    check_reports,
    page_among,
    place_for_grade_sheet,
    publish,
    show_note,
    wants_page,
)
from judge.cli.request import Request, parse_option
from judge.errors import JudgeError
from judge.execution.reuse import result_cache
from judge.formats.project import ProjectFiles
from judge.model.problem import Source
from judge.model.result import Result, row_title
from judge.model.summary import Shard
from judge.planning.selection import Selection
from judge.programs.manifest import Manifest
from judge.reports.by_format import RUN_EXTENSIONS, of_run
from judge.reports.next_steps import Written
from judge.reports.renderers.json_report import read_run
from judge.workflows.run import RunOptions, run


def _shard(text: str) -> Shard:
    found = re.fullmatch("([0-9]{1,4})/([0-9]{1,4})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError(f"'{text}' is not a shard; of three, they are 1/3, 2/3 and 3/3")
    return Shard(int(found[1]), int(found[2]))


def command(
    targets: options.Targets = None,
    folder: options.ProjectFolder = None,
    solutions: options.Solutions = None,
    authors: options.Authors = None,
    cases: options.Cases = None,
    parts: options.Parts = None,
    other_cases: options.OtherCases = None,
    input_: options.Input = None,
    statement: options.Statement = None,
    reference: options.Reference = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    checker: options.CheckerText = None,
    interactor: options.Interactor = None,
    objective: options.ScoreObjective = None,
    input_file: options.InputFile = None,
    output_file: options.OutputFile = None,
    allow: options.Allow = None,
    no_sandbox: options.NoSandbox = False,
    untrusted: options.Untrusted = False,
    trusted: options.Trusted = False,
    cold: options.Cold = False,
    flags: options.Flags = None,
    explain: options.Explain = None,
    debug: options.Debug = False,
    fail_fast: Annotated[bool, Option("--fail-fast", help="Stop at the first failure.")] = False,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Run every case, even after many timeouts.")
    ] = False,
    strict: Annotated[
        bool, Option("--strict", help="Exit with status 2 if there is any warning.")
    ] = False,
    reuse: Annotated[
        bool, Option("--reuse", help="Run only what has changed, or has no stored result.")
    ] = False,
    failed: Annotated[bool, Option("--failed", help="Run only what failed last time.")] = False,
    watching: Annotated[
        bool, Option("--watch", help="When a file changes, run what it affects.")
    ] = False,
    baseline: options.Baseline = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Split the cases into N parts, and run part I.")
    ] = None,
    cluster: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers. `local` starts one."),
    ] = None,
    output_format: options.Format = options.OutputFormat.TABLE,
    reports: options.Reports = None,
    grade_sheet: options.GradeSheet = None,
    verbose: options.Verbose = False,
    log_level: options.Log = None,
) -> None:
    """Judge solutions against their cases, and print the report."""
    check_reports(reports or (), RUN_EXTENSIONS)
    check_grade_sheet(grade_sheet, reports or ())
    if watching and cluster:
        raise JudgeError("--watch cannot be used with --cluster")
    written = [*(reports or ()), *filter(None, [grade_sheet])]
    run_options = RunOptions(
        failures_first=watching,
        only_failures=failed,
        on_old_failure=_announce if watching else None,
        fail_fast=fail_fast,
        exhaustive=exhaustive or grade_sheet is not None,  # A skipped case may be worth points.
        strict=strict,
        cluster=cluster,
        shard=parse_option("--shard", shard, _shard),
        baseline=(str(baseline), read_run(baseline)) if baseline else None,
    )
    request = Request(
        folder=folder,
        targets=targets,
        solutions=solutions,
        authors=authors,
        cases=cases,
        parts=parts,
        other_cases=other_cases,
        input=input_,
        time_limit=time_limit,
        memory_limit=memory_limit,
        checker=checker,
        interactor=interactor,
        objective=objective,
        input_file=input_file,
        output_file=output_file,
        statement=statement,
        reference=reference,
        reports=written,
        jobs=jobs,
        allow=allow,
        no_sandbox=no_sandbox,
        untrusted=untrusted,
        trusted=trusted,
        is_grading=grade_sheet is not None,
        cold=cold,
        flags=flags,
        explain=explain,
        debug=debug,
        cluster=cluster,
    )

    def judge(
        project: ProjectFiles,
        selections: list[Selection],
        chosen: list[Selection],
        is_outdated: Callable[[], bool] | None = None,
    ) -> tuple[int, dict[Source, Manifest]]:
        texts = None
        if wants_page(reports):
            from judge.reports.attachments import TextCollector, frames_for

            texts = TextCollector()
        own_options = replace(run_options, chosen=chosen, on_row=texts.add if texts else None)
        with (
            request.session(project, verbose=verbose) as session,
            result_cache(session, reuse, written) as cache,
        ):
            report = run(session, cache, selections, own_options)
            if texts:
                texts.attachments.frames = frames_for(session, selections, report)
        sheet = place_for_grade_sheet(grade_sheet, report)
        files, is_shown = Written(page_among(reports), sheet), False
        if request.explains(report) or request.names_tests(report, selections):
            if is_shown := output_format is options.OutputFormat.TABLE:
                publish(of_run(report, verbose, written=files), output_format)
            from judge.cli.explaining import with_explanations

            report = with_explanations(report, selections, request, project, is_shown, is_outdated)
        publish(
            of_run(report, verbose, texts.attachments if texts else None, files),
            None if is_shown else output_format,
            reports or (),
            sheet,
        )
        learned = cache.fingerprints.by_source.items()
        return report.exit_status, {source: found.manifest for source, found in learned}

    if watching:
        from judge.cli.watching import watch

        watch(request, written, judge)
    project = request.project()
    selections = request.selections(project)
    status, _ = judge(project, selections, selections)
    raise Exit(status)


def _announce(result: Result) -> None:
    where = row_title(result.case, result.part)
    show_note(f"failed last time, now {result.verdict}: {result.solution} on {where}")
