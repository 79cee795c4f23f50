"""The options of `judge doctor`, and what it prints."""

from typer import Exit

from judge.cli import options
from judge.cli.console import publish
from judge.cli.request import Request
from judge.reports.views.doctor import of_health
from judge.workflows.doctor import examine


def command(
    folder: options.ProjectFolder = None,
    output_format: options.Format = options.OutputFormat.TABLE,
    log_level: options.Log = None,
) -> None:
    """Show the languages that work here, and what the sandbox enforces."""
    request = Request(folder=folder)
    project = request.project()
    with request.session(project) as session:
        health = examine(session, project.languages)
    publish(of_health(health), output_format)
    raise Exit(0 if health.ok else 1)
