"""The options of `judge export`, and what it prints."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judge.cli import options
from judge.cli.console import show
from judge.cli.request import Request
from judge.errors import short_path
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.reports.blocks import say
from judge.units import count
from judge.workflows.export import export


def command(
    problem: options.ProblemName,
    destination: Annotated[Path, Argument(metavar="DIR")],
    folder: options.ProjectFolder = None,
    cases: options.Cases = None,
    reference: options.Reference = None,
    force: Annotated[bool, Option("--force", help="Replace files that have another text.")] = False,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    no_sandbox: options.NoSandbox = False,
    log_level: options.Log = None,
) -> None:
    """Write a problem's cases as .in and .ans files, also those that are generated."""
    request = Request(
        folder=folder,
        targets=[problem],
        cases=cases,
        reference=reference,
        jobs=jobs,
        time_limit=time_limit,
        memory_limit=memory_limit,
        no_sandbox=no_sandbox,
    )
    project = request.project()
    selection = request.one_selection(project)
    with request.session(project) as session:
        done = export(Runner(Executor(session)), selection, destination, force)
    written = f"{count(done.inputs, 'input')} and {count(done.answers, 'answer')}"
    show([say(f"Exported {written} to {short_path(destination)}.")])
