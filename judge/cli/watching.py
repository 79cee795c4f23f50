"""`judge run --watch`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from pathlib import Path

from judge.cli.console import is_terminal, show_error, show_note, write
from judge.cli.request import Request
from judge.errors import JudgeError, short_path
from judge.formats.project import ProjectFiles
from judge.model.problem import Problem
from judge.workflows.watch import BuiltFrom, Watcher, affected, files_used, watched_folders

# Judges some of the problems that were chosen. Gives the exit status, and what the builds read.
Judge = Callable[[ProjectFiles, list[Problem], list[Problem]], tuple[int, BuiltFrom]]


def watch(request: Request, reports: Sequence[Path], judge: Judge) -> None:
    """Until Ctrl-C. A file that is half written is an error for that round alone."""
    named = [
        *(request.targets or ()),
        *(request.solutions or ()),
        request.other_cases,
        request.input,
    ]
    if not (folders := watched_folders(request.project(), [name for name in named if name])):
        request.problems(request.project())  # Says what is missing.
    watcher = Watcher(folders, [path.resolve() for path in reports])
    built_from: dict[Path, Collection[Path]] = {}
    missed: set[Path] | None = None  # Changes that no round has covered; None is everything.
    for changed in chain([set[Path]()], iter(watcher.next_change, None)):
        try:
            started, project = time.time_ns(), request.project()
            chosen = request.problems(project)
            pending = set() if missed is None else missed | changed
            if not (problems := affected(project, chosen, pending, built_from)):
                continue
            if changed:
                write("\x1b[H\x1b[2J" * is_terminal(sys.stdout))
                names = ", ".join(sorted(map(short_path, changed)))
                show_note(f"{time.strftime('%H:%M:%S')} {names}")
            status, builds = judge(project, problems, chosen)
            if status == 130:
                raise KeyboardInterrupt
            built_from |= builds
            for problem in problems:
                watcher.also_watch(files_used(problem, built_from), started)
            missed = set()
        except (JudgeError, OSError) as error:
            missed = missed if missed is None else missed | changed
            show_error(str(error))
        show_note("Watching for changes. Ctrl-C ends it.")
