"""The options of `judge describe`, and what it prints."""

from typing import Annotated

from typer import Option

from judge.cli import options
from judge.cli.console import show_note, write
from judge.cli.request import Request
from judge.errors import short_path
from judge.reports.text import escape
from judge.workflows.describe import describe, save_description


def command(
    target: options.Target = None,
    folder: options.ProjectFolder = None,
    save: Annotated[bool, Option("--save", help="Add it to the problem's settings.")] = False,
    statement: options.Statement = None,
    generator: options.Generator = None,
    validator: options.Validator = None,
    log_level: options.Log = None,
) -> None:
    """Print the input's format and constraints, from the statement or else from the samples."""
    request = Request(
        folder=folder,
        targets=[target] if target else None,
        statement=statement,
        generator=generator,
        validator=validator,
    )
    project = request.project()
    selection = request.one_selection(project)
    if not selection.problem.statement:  # If there is one, the description names it.
        request.note_statement(selection)
    with request.session(project) as session:
        text = describe(session, selection)
    write("".join(f"{escape(line)}\n" for line in text.splitlines()))
    if selection.problem.description:
        show_note("The problem has this description already. To get a new one, remove it first.")
    elif save:
        show_note(f"Saved in {short_path(save_description(selection, text))}.")
