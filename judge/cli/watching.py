"""`judge run --watch`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from judge import interrupts
from judge.cli.console import is_terminal, show_error, show_note, write
from judge.cli.request import Request
from judge.errors import JudgeError, short_path
from judge.formats.project import ProjectFiles
from judge.model.problem import Source
from judge.planning.selection import Selection
from judge.programs.manifest import Manifest
from judge.workflows.watch import (
    Manifests,
    Watcher,
    affected,
    files_used,
    watched_folders,
    worth_naming,
)

_CLEAR_SCREEN = "\x1b[H\x1b[2J"
# Judges some of the problems that were chosen. It gives the exit status, and what it learned.
# The last argument tells whether a file has changed again.
Judge = Callable[
    [ProjectFiles, list[Selection], list[Selection], Callable[[], bool]],
    tuple[int, Mapping[Source, Manifest]],
]


def watch(request: Request, reports: Sequence[Path], judge: Judge) -> None:
    """Judge again after each change, until Ctrl-C. A bad file is an error for one round only."""
    named = [
        *(request.targets or ()),
        *(request.solutions or ()),
        request.other_cases,
        request.input,
    ]
    if not (folders := watched_folders(request.project(), [name for name in named if name])):
        request.selections(request.project())  # Says what is missing.
    watcher = Watcher(folders, [path.resolve() for path in reports])
    completed: dict[Source, Manifest] = {}
    missed: set[Path] | None = None  # Changes that no round has covered; None is everything.
    for changed in chain([set[Path]()], iter(watcher.next_change, None)):
        try:
            started, project = time.time_ns(), request.project()
            chosen = request.selections(project)
            known = Manifests(project.languages, completed)
            pending = set() if missed is None else missed | changed
            if not (problems := affected(project, chosen, pending, known)):
                continue
            if changed:
                if is_terminal(sys.stdout):
                    write(_CLEAR_SCREEN)
                names = sorted(map(short_path, worth_naming(project, chosen, changed, known)))
                show_note(f"{time.strftime('%H:%M:%S')} {', '.join(names)}".strip())
            status, learned = judge(project, problems, chosen, watcher.has_change)
            if status == 130:
                raise KeyboardInterrupt
            if request.no_sandbox:  # A program may then write a file that it names, in every round.
                learned = {key: replace(found, named=frozenset()) for key, found in learned.items()}
            completed |= learned
            for problem in problems:
                watcher.also_watch(files_used(problem, known), started)
            missed = set()
        except (JudgeError, OSError) as error:
            missed = missed if missed is None else missed | changed
            show_error(str(error))
        interrupts.release()
        show_note("Watching for changes. Ctrl-C ends it.")
