"""`judge run --watch`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.cli.console import is_terminal, show_error, show_note, write
from judge.cli.request import Request
from judge.errors import JudgeError, short_path
from judge.loaders.project import Project
from judge.model.problem import Problem
from judge.workflows.watch import affected, changes, watched_folders


def watch(
    request: Request, reports: Sequence[Path], judge: Callable[[Project, list[Problem]], int]
) -> None:
    """Until Ctrl-C. A file that is half written is an error for that round alone."""
    named = [
        *(request.targets or ()),
        *(request.solutions or ()),
        request.other_cases,
        request.input,
    ]
    if not (folders := watched_folders(request.project(), [name for name in named if name])):
        request.problems(request.project())  # Says what is missing.
    missed: set[Path] | None = None  # Changes that no round has covered; None is everything.
    for changed in changes(folders, [path.resolve() for path in reports]):
        try:
            project = request.project()
            pending = set() if missed is None else missed | changed
            problems = affected(project, request.problems(project), pending)
            if not problems:
                continue
            if changed:
                write("\x1b[H\x1b[2J" * is_terminal(sys.stdout))
                show_note(
                    f"{time.strftime('%H:%M:%S')} {', '.join(sorted(map(short_path, changed)))}"
                )
            if judge(project, problems) == 130:
                raise KeyboardInterrupt
            missed = set()
        except (JudgeError, OSError) as error:
            missed = missed if missed is None else missed | changed
            show_error(str(error))
        show_note("Watching for changes. Ctrl-C ends it.")
