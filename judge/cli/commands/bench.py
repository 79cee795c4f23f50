"""The options of `judge bench`, and what it prints."""

import re
from typing import Annotated

from typer import Exit, Option

from judge import interrupts
from judge.cli import options
from judge.cli.console import check_reports, publish, show_note
from judge.cli.request import Request, parse_option
from judge.errors import JudgeError
from judge.model.measurement import exit_status_of
from judge.reports.by_format import EXTENSIONS, of_bench, of_benches
from judge.units import parse_seconds
from judge.workflows.bench import BenchOptions, bench, bench_all


def _size(text: str) -> int:
    if not re.fullmatch(r"[0-9][0-9_]{0,17}(e[0-9]{1,2})?", text.strip()) or float(text) < 1:
        raise ValueError(f"'{text}' is not a size; write it like 1000 or 1e5")
    return int(float(text))


def _sizes(text: str) -> tuple[int, ...]:
    if len(sizes := sorted(set(map(_size, text.split(","))))) < 2:
        raise ValueError("give at least two sizes, and better four or more, like 100,200,400,800")
    return tuple(sizes)


def _percentage(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?%?", text):
        raise ValueError(f"'{text}' is not a percentage; write it like 5%")
    return float(text.removesuffix("%")) / 100


def command(
    targets: options.Targets = None,
    folder: options.ProjectFolder = None,
    solutions: options.Solutions = None,
    authors: options.Authors = None,
    cases: options.Cases = None,
    parts: options.Parts = None,
    other_cases: options.OtherCases = None,
    input_: options.Input = None,
    time: Annotated[
        str, Option("--time", metavar="TIME", help="Measure each problem for about this long.")
    ] = "8s",
    against: Annotated[
        str | None,
        Option(metavar="GIT_REV", help="Compare each solution with its version at this revision."),
    ] = None,
    threshold: Annotated[
        str, Option(metavar="PERCENT", help="With --against, fail if slower by more than this.")
    ] = "5%",
    sizes: Annotated[
        str | None, Option(metavar="N,N,...", help="Measure growth on generated inputs.")
    ] = None,
    predict: Annotated[
        str | None, Option(metavar="N", help="Predict the time at this size.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="The seed for the generator.")] = 1,
    generator: options.Generator = None,
    statement: options.Statement = None,
    reference: options.Reference = None,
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
    output_format: options.Format = options.OutputFormat.TABLE,
    reports: options.Reports = None,
    verbose: options.Verbose = False,
    log_level: options.Log = None,
) -> None:
    """Say which solution is really faster, and how each one grows."""
    check_reports(reports or (), EXTENSIONS)
    if against and (sizes or predict):
        raise JudgeError("--against compares on cases, so it cannot go with --sizes or --predict")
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
        generator=generator,
        statement=statement,
        reference=reference,
    )
    project = request.project()
    selections = request.selections(project, as_one=True)
    for selection in selections:
        for note in selection.notes:
            show_note(note)
        if sizes or predict:
            request.note_generator(selection)
    plan = BenchOptions(
        seconds=parse_option("--time", time, parse_seconds) or 0,
        named=frozenset(name for selection in selections for name in request.named_in(selection)),
        sizes=parse_option("--sizes", sizes, _sizes) or (),
        predict=parse_option("--predict", predict, _size),
        seed=seed,
        against=against,
        threshold=parse_option("--threshold", threshold, _percentage) or 0,
    )
    with request.session(project) as session:
        if len(selections) > 1:
            measured = bench_all(session, project.languages, selections, plan)
            renderings, status = of_benches(measured, verbose), exit_status_of(measured)
        else:
            report = bench(session, project.languages, selections[0], plan)
            renderings, status = of_bench(report, verbose), report.exit_status
    interrupts.hold()
    publish(renderings, output_format, reports or ())
    raise Exit(status)
