"""The options of `judge stress`, and what it prints."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from judge import interrupts
from judge.assessment.finding import Finding, StressReport
from judge.cli import options, questions
from judge.cli.console import (
    check_reports,
    output_width,
    publish,
    show,
    show_note,
    show_warning,
    wants_page,
)
from judge.cli.explaining import with_explanations
from judge.cli.request import Request, existing, parse_option
from judge.content import Bytes
from judge.errors import JudgeError
from judge.formats.native.input_description import read_description
from judge.formats.project import ProjectFiles
from judge.planning.selection import Selection
from judge.reports.attachments import frames_for
from judge.reports.by_format import EXTENSIONS, of_stress
from judge.reports.views.stress import stress_blocks
from judge.search.oracle import CASE_NAME
from judge.units import parse_seconds
from judge.workflows.confirming import confirmed
from judge.workflows.stress import StressOptions, stress

_DEFAULT_SECONDS = 20


def command(
    target: options.Target = None,
    folder: options.ProjectFolder = None,
    solutions: options.Solutions = None,
    authors: options.Authors = None,
    generator: options.Generator = None,
    statement: options.Statement = None,
    reference: options.Reference = None,
    validator: options.Validator = None,
    description: Annotated[
        Path | None,
        Option(metavar="FILE", help="Take input_format and constraints from this YAML file."),
    ] = None,
    slow: Annotated[
        bool, Option("--slow", help="Look only for an input that is too slow.")
    ] = False,
    seed: Annotated[
        int | None, Option(min=0, metavar="N", help="The first round's seed. Default: random.")
    ] = None,
    size: Annotated[
        int | None, Option(min=0, metavar="N", help="Pass this size to the generator.")
    ] = None,
    rounds: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many rounds.")
    ] = None,
    time: Annotated[
        str | None,
        Option("--time", metavar="TIME", help=f"Search this long. Default: {_DEFAULT_SECONDS}s."),
    ] = None,
    shrink_time: Annotated[
        str, Option(metavar="TIME", help="Shrink for at most this long.")
    ] = "30s",
    save: Annotated[
        bool | None,
        Option(
            "--save/--no-save",
            show_default=False,
            help="Save the finding as a case. Default: if it is surely valid.",
        ),
    ] = None,
    parts: options.Parts = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    checker: options.CheckerText = None,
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
    output_format: options.Format = options.OutputFormat.TABLE,
    reports: options.Reports = None,
    log_level: options.Log = None,
) -> None:
    """Find an input that breaks a solution, shrink it, and save it as a case."""
    check_reports(reports or (), EXTENSIONS)
    request = Request(
        folder=folder,
        targets=[target] if target else None,
        solutions=solutions,
        authors=authors,
        parts=parts,
        time_limit=time_limit,
        memory_limit=memory_limit,
        checker=checker,
        input_file=input_file,
        output_file=output_file,
        reports=reports,
        jobs=jobs,
        allow=allow,
        no_sandbox=no_sandbox,
        untrusted=untrusted,
        trusted=trusted,
        cold=cold,
        flags=flags,
        explain=explain,
        debug=debug,
        generator=generator,
        validator=validator,
        statement=statement,
        reference=reference,
    )
    project = request.project()
    selection = request.one_selection(project)
    selection = selection if slow else request.with_brute_force(project, selection)
    if not slow and (accepted := _accepted_submission(selection)):
        show_note(f"The reference is {accepted}.")
        selection = replace(request, reference=accepted).one_selection(project)
    request.note_statement(selection)
    request.note_generator(selection)
    if description:
        problem = replace(
            selection.problem,
            description=read_description(existing(str(description)), show_warning),
        )
        selection = replace(selection, problem=problem)
    if size is not None and not selection.problem.generator:
        raise JudgeError("--size is passed to a generator, but the problem has none")
    if size is not None and (call := selection.problem.generator) and not call.takes_size:
        raise JudgeError("--size is given, but the generator's arguments have no {size}")
    plan = StressOptions(
        seed=int.from_bytes(os.urandom(3)) if seed is None else seed,
        rounds=rounds,
        seconds=parse_option("--time", time, parse_seconds)
        or (None if rounds else _DEFAULT_SECONDS),
        shrink_seconds=parse_option("--shrink-time", shrink_time, parse_seconds) or 0,
        size=size,
        save=save,
        named=request.named_in(selection),
        is_for_timing=slow,
    )
    is_table = output_format is options.OutputFormat.TABLE
    searched = partial(_searched, request, project, wants_page(reports))
    report, is_shown = searched(selection, plan), False
    try:
        while is_table and (doubted := report.open_question) and not save and questions.can_ask():
            show(stress_blocks(report, output_width())[:-1])
            is_shown = True
            if (is_allowed := questions.is_allowed()) is not False:
                report = (
                    confirmed(report, project, selection, save is None) if is_allowed else report
                )
                break
            selection = questions.without_such_inputs(doubted, selection, keeps=save is None)
            plan = replace(plan, seed=plan.seed + 1, refused=plan.refused | {doubted.input})
            interrupts.release()
            report, is_shown = searched(selection, plan), False
    except KeyboardInterrupt:
        report = replace(report, interrupted=True)
    if is_shown:
        show(stress_blocks(report, output_width())[-1:])
    finding = None if report.interrupted else report.finding
    if finding and request.explains(finding.report):
        if is_table and not is_shown:
            publish(of_stress(report), output_format)
        is_shown, selection = is_table, _with_only(finding, selection)
        explained = with_explanations(finding.report, [selection], request, project, is_shown)
        report = replace(report, finding=replace(finding, report=explained))
    publish(of_stress(report), None if is_shown else output_format, reports or ())
    raise Exit(int(report.status))


def _searched(
    request: Request,
    project: ProjectFiles,
    has_page: bool,
    selection: Selection,
    plan: StressOptions,
) -> StressReport:
    with request.session(project) as session:
        report = stress(session, project, selection, plan)
        if has_page and (finding := report.finding) and not report.interrupted:
            shown = [_with_only(finding, selection)]
            finding.attachments.frames = frames_for(session, shown, finding.report)
    return report


def _with_only(finding: Finding, selection: Selection) -> Selection:
    return replace(selection, cases=(selection.problem.new_case(CASE_NAME, Bytes(finding.input)),))


def _accepted_submission(selection: Selection) -> str | None:
    """Choose a reference in a package, if none of the chosen solutions is an accepted one."""
    problem, chosen = selection.problem, {solution.name for solution in selection.solutions}
    accepted = [solution for solution in problem.solutions if solution.name.startswith("accepted/")]
    is_needed = not problem.reference and chosen.isdisjoint(solution.name for solution in accepted)
    if not (selection.read_only_folder and accepted and is_needed):
        return None
    return min(
        accepted, key=lambda solution: solution.path.suffix not in (".c", ".cc", ".cpp")
    ).name
