"""The options of `judge import`, and what it prints."""

import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judge.cli import options
from judge.cli.console import show, show_warning
from judge.errors import JudgeError, short_path
from judge.formats.project import ProjectFiles
from judge.model.gaps import Gap, allowing, status_of
from judge.reports.blocks import Prose, Span, say
from judge.reports.views.gaps import gap_lines, open_kinds, status_span
from judge.units import count
from judge.workflows.importing import Imported, import_file
from judge.workflows.listener import DEFAULT_PORT, Listener


def command(
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Companion JSON, a CPH .prob, CodinGame JSON or a zip."),
    ] = None,
    listen: Annotated[
        bool, Option("--listen", help="Receive from Competitive Companion, until Ctrl-C.")
    ] = False,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="N", help=f"Default: {DEFAULT_PORT}; 0 is any free one."),
    ] = None,
    name: Annotated[str | None, Option("--name", help="Default: made from the title.")] = None,
    folder: options.ProjectFolder = None,
    allow: options.Allow = None,
) -> None:
    """Add problems from the browser, or from another tool's file."""
    if listen == (file is not None):
        raise JudgeError("give a FILE or --listen" + (", not both" if listen else ""))
    if listen and name is not None:
        raise JudgeError("--name is for one problem from a FILE, not for --listen")
    if port is not None and not listen:
        raise JudgeError("--port goes with --listen")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that it clears up.
    root = _destination(folder)
    if file is not None:
        gaps: list[Gap] = []
        for imported in import_file(root, file, name):
            _report(imported)
            gaps += allowing(imported.gaps, allow or ())
        status = status_of(gaps)
        if gaps:
            last = [status_span(status), Span(f"  {open_kinds(gaps)}".rstrip(), "faint")]
            show([Prose([*gap_lines(gaps), last])])
        raise Exit(status)
    with Listener(root, DEFAULT_PORT if port is None else port, _report, show_warning) as listener:
        sys.stderr.write(f"Listening on {listener.url} for Competitive Companion. Ctrl-C stops.\n")
        sys.stderr.flush()
        listener.serve_forever()


def _destination(folder: Path | None) -> Path:
    """Find the project to import into. A folder that `-C` names becomes a project if need be."""
    if folder is None:
        return ProjectFiles.find().root or Path.cwd()
    folder = folder.resolve()
    for inner in (folder, *folder.parents):  # But a project's own folders stand for the project.
        is_own = inner.name in ("cases", "solutions") and (inner.parent / "cases").is_dir()
        if is_own and not (folder / "cases").is_dir():
            return inner.parent
    return folder


def _report(imported: Imported) -> None:
    for warning in imported.warnings:
        show_warning(f"{imported.name}: {warning}")
    path = short_path(imported.path)
    if imported.new:
        show([say(f"Imported {imported.name} with {count(imported.cases, 'case')}: {path}")])
        if imported.solution:
            show([say(f"Its first solution is your template: {short_path(imported.solution)}")])
    else:
        show([say(f"Nothing to import: {imported.name} is already in {path}")])
