"""Deciding which solutions are other people's work, and so run isolated."""

from __future__ import annotations

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError, short_path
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
        home = None
        if not solution.submission:
            if solution.name in own or solution.name not in selection.outside_paths:
                return solution
            if not (folder := _class_around(solution.path, languages)):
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
