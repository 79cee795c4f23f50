"""Deciding which solutions are other people's work, and so run isolated.

The entries of a folder or a zip always are. For a solution that is named by its own path, it is a
guess, which a note shows. Nothing that an author sends may turn isolation off.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.building.table import Languages
from judge.errors import JudgeError, short_path
from judge.files import names_in
from judge.model.problem import Solution
from judge.planning.selection import Selection
from judge.programs.manifest import real_path
from judge.programs.scan import scan


def with_submissions_isolated(
    selection: Selection, languages: Languages, is_grading: bool = False
) -> Selection:
    """Isolate each submission. `is_grading` says that any solution from outside is one."""
    own = {solution.name for solution in selection.problem.solutions}
    notes = []

    def isolated(solution: Solution) -> Solution:
        if solution.source.untrusted:
            return solution
        home = None
        if not solution.submission:
            if solution.name in own or solution.name not in selection.outside_paths:
                return solution
            path = Path(os.path.abspath(solution.path))
            folder = _class_of(path, selection, languages)
            if not folder and not is_grading:
                return solution
            why = "it is being graded"
            if folder:
                why = f"{short_path(folder)} looks like a folder of submissions"
            home = _home_of(solution, path, folder, why, languages)
            notes.append(
                f"{short_path(path)} is isolated, because {why}. If it is your own, add --trusted."
            )
        return replace(solution, source=replace(solution.source, untrusted=True, home=home))

    changed = selection.with_each_solution(isolated)
    return replace(changed, notes=(*selection.notes, *dict.fromkeys(notes)))


def _class_of(path: Path, selection: Selection, languages: Languages) -> Path | None:
    """Find the folder of submissions that holds a path, or that the path may itself be."""
    from judge.discovery.submissions.course_systems import may_be_exported

    if path.is_dir() and (
        any(map(may_be_exported, names_in(path)))
        or _has_only_authors(path, languages)
        or _possible_authors(path, selection, languages) != []
    ):
        return path
    # A folder that holds the cases is the user's own, wherever the command is given.
    places = [case.place.path for case in selection.cases[:1] if case.place] or [Path.cwd()]
    places += Path(os.path.expanduser("~")), Path(tempfile.gettempdir())
    for entry in (path, *path.parents[:-1]):
        folder = entry.parent
        if may_be_exported(entry.name):
            return folder
        if any(place.resolve().is_relative_to(folder.resolve()) for place in places):
            return None
        if _is_among_authors(entry, selection, languages):
            return folder
    return None


def _possible_authors(
    folder: Path, selection: Selection, languages: Languages
) -> Collection[str] | None:
    from judge.discovery.submissions.authors import possible_authors

    return possible_authors(folder, languages, [selection.name])


def _is_among_authors(entry: Path, selection: Selection, languages: Languages) -> bool:
    from judge.discovery.submissions.files import candidates, stem_of

    if len(candidates(entry.parent)) < 2:
        return False
    with suppress(JudgeError, OSError):
        names = _possible_authors(entry.parent, selection, languages)
        return names is None or stem_of(entry) in names
    return False


def _has_only_authors(folder: Path, languages: Languages) -> bool:
    """Whether the top of a folder has only folders that may be authors', whatever those hold."""
    from judge.discovery.submissions.choice import PROJECT_FILES
    from judge.discovery.submissions.entry_names import is_folder_of_a_program

    inside = [folder / name for name in names_in(folder) if not name.startswith(".")]
    if any(e.is_file() and (e.name in PROJECT_FILES or languages.of_file(e)) for e in inside):
        return False
    return any(entry.is_dir() and not is_folder_of_a_program(entry.name) for entry in inside)


def _home_of(
    solution: Solution, path: Path, folder: Path | None, why: str, languages: Languages
) -> Path | None:
    """Find the folder that a lone file may see. A wrong guess must not hide the user's library."""
    if not path.is_file():
        return None
    code = languages.manifest(solution.source).code
    used, beside = sorted({*map(real_path, code)} - {path.resolve()}), path.parent.resolve()
    libraries = [file for file in used if _is_library(file, languages)]
    hidden = [file for file in libraries if not file.is_relative_to(beside)]
    if folder == path.parent:  # A program beside it may be another author's, or its own module.
        hidden += [file for file in used if file.parent == beside and file not in libraries]
    if hidden:
        raise JudgeError(
            f"{short_path(path)} uses {short_path(hidden[0])}, which isolation would hide,"
            f" and {why}",
            hint="If it is your own, add --trusted. If it is a submission, add --untrusted.",
        )
    is_in_own_folder = folder is not None and path.parent != folder
    return path.parent if libraries or is_in_own_folder else None


def _is_library(file: Path, languages: Languages) -> bool:
    language = languages.of_file(file)
    return language is None or not scan(file).is_program(language)
