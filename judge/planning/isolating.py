"""Deciding which solutions are other people's work, and so run isolated."""

from __future__ import annotations

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError, short_path
from judge.files import names_in
from judge.languages.table import Languages
from judge.model.problem import Solution
from judge.planning.selection import Selection

_DEEPEST_IN_A_CLASS = 2  # As in class/ann/main.py.


def with_submissions_isolated(selection: Selection, languages: Languages) -> Selection:
    """Isolate each submission, also one that was named by its path inside a folder of them."""
    own = {solution.name for solution in selection.problem.solutions}
    notes = []

    def isolated(solution: Solution) -> Solution:
        if solution.source.untrusted:
            return solution
        home: Path | None = None
        folder: Path | None
        if not solution.submission:
            if solution.name in own or solution.name not in selection.outside_paths:
                return solution
            if _has_only_authors(solution.path, languages):
                folder = solution.path
            elif not (folder := _class_around(solution.path, languages)):
                return solution
            if solution.path.is_file() and solution.path.absolute().parent != folder:
                home = solution.path.absolute().parent  # Its author's helpers are there.
            notes.append(
                f"{short_path(solution.path)} is isolated, because {short_path(folder)} looks like"
                " a folder of submissions. If it is your own, add --trusted."
            )
        return replace(solution, source=replace(solution.source, untrusted=True, home=home))

    changed = selection.with_each_solution(isolated)
    return replace(changed, notes=(*selection.notes, *dict.fromkeys(notes)))


def _has_only_authors(path: Path, languages: Languages) -> bool:
    """Whether a folder that is judged as one solution may be a class all the same.

    A class may have one author, or authors whose files name each other. Nothing that an author
    sends may turn isolation off, so this looks only at the top of the folder.
    """
    from judge.formats.submissions.names import is_folder_of_a_program
    from judge.formats.submissions.sources import PROJECT_FILES

    inside = [path / name for name in names_in(path) if not name.startswith(".")]
    if any(e.is_file() and (e.name in PROJECT_FILES or languages.of_file(e)) for e in inside):
        return False
    return any(entry.is_dir() and not is_folder_of_a_program(entry.name) for entry in inside)


def _class_around(path: Path, languages: Languages) -> Path | None:
    """Find the folder of submissions that holds a path. The user's own folders are none."""
    from judge.formats.submissions.collection import entries_of

    places = Path.cwd(), Path(os.path.expanduser("~")), Path(tempfile.gettempdir())
    for folder in Path(os.path.abspath(path)).parents[:_DEEPEST_IN_A_CLASS]:
        if any(place.resolve().is_relative_to(folder.resolve()) for place in places):
            return None
        try:
            if len(entries_of(folder, languages) or ()) > 1:
                return folder
        except (JudgeError, OSError):
            continue
    return None
