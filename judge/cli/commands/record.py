"""The options of `judge record`, and what it prints."""

from typing import Annotated

from typer import Exit, Option

from judge.cli import options
from judge.cli.console import show
from judge.cli.request import Request
from judge.reports.views.record import record_blocks
from judge.workflows.record import record


def command(
    targets: options.Targets = None,
    folder: options.ProjectFolder = None,
    solutions: options.Solutions = None,
    authors: options.Authors = None,
    cases: options.Cases = None,
    update: Annotated[
        bool, Option("--update", help="Replace or delete recorded answers that are outdated.")
    ] = False,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    allow: options.Allow = None,
    no_sandbox: options.NoSandbox = False,
    log_level: options.Log = None,
) -> None:
    """Save today's answers as the expected ones."""
    request = Request(
        folder=folder,
        targets=targets,
        solutions=solutions,
        authors=authors,
        cases=cases,
        jobs=jobs,
        time_limit=time_limit,
        memory_limit=memory_limit,
        allow=allow,
        no_sandbox=no_sandbox,
        all_examples=True,
        # Warm runs share their addresses, so an answer that depends on those would look steady.
        cold=True,
    )
    project = request.project()
    selections = request.selections(project)
    with request.session(project) as session:
        report = record(
            session, project, selections, update, lambda: request.selections(request.project())
        )
    show(record_blocks(report, has_judge_yaml=project.judge_yaml is not None))
    raise Exit(report.status)
