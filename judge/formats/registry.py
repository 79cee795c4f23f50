"""Every format that the judge reads, and how to tell them apart.

A problem format is judged where it is. An import format is copied into a project by `judge import`.
In both lists, the first format that recognises its input wins. Each one is imported only when it is
used, since start-up time is part of every edit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.building.table import Languages
from judge.formats.loaded import LoadedProblem
from judge.formats.native.loader import load_problem

if TYPE_CHECKING:
    from judge.formats.importers.draft import Draft
    from judge.formats.importers.json_values import Value

_PACKAGE_ARCHIVES = (".zip", ".kpp")
_PACKAGE_FOLDERS = ("submissions", "data/secret", "problem_statement", "statement")


class Location(NamedTuple):
    """Where a problem's files are."""

    name: str
    paths: Sequence[Path]
    solutions_folder: Path | None = None
    other_cases: Path | None = None  # To be judged in place of its own.
    root: Path | None = None  # Of its project.


class ProblemFormat(NamedTuple):
    name: str
    recognises: Callable[[Sequence[Path]], bool]
    load: Callable[[Location, Languages], LoadedProblem]
    self_contained: bool  # A problem brings its own solutions, so it needs no project.


class ImportFormat(NamedTuple):
    title: str
    key: str  # A JSON object with this key is in the format.
    read: Callable[[Value], Draft]


def _is_package(paths: Sequence[Path]) -> bool:
    if len(paths) != 1:
        return False
    if (path := paths[0]).is_file():
        return path.suffix.lower() in _PACKAGE_ARCHIVES
    has_folders = any((path / folder).is_dir() for folder in _PACKAGE_FOLDERS)
    return has_folders and (path / "problem.yaml").is_file()


def _load_package(at: Location, languages: Languages) -> LoadedProblem:
    from judge.formats.icpc.loader import load_package

    return load_package(at.paths[0], at.solutions_folder, languages, at.other_cases)


def _load_native(at: Location, languages: Languages) -> LoadedProblem:
    return load_problem(at.name, at.paths, at.solutions_folder, languages, at.other_cases, at.root)


PROBLEM_FORMATS = (
    ProblemFormat("icpc", _is_package, _load_package, self_contained=True),
    ProblemFormat("native", lambda paths: True, _load_native, self_contained=False),
)


def import_formats() -> tuple[ImportFormat, ...]:
    from judge.formats.importers.codingame import read_codingame
    from judge.formats.importers.companion import read_companion

    return (
        ImportFormat("a CodinGame export", "lastVersion", read_codingame),
        ImportFormat("Competitive Companion's JSON, a CPH .prob", "tests", read_companion),
    )


def format_of(*paths: Path) -> ProblemFormat:
    return next(one for one in PROBLEM_FORMATS if one.recognises(paths))


def load(location: Location, languages: Languages) -> LoadedProblem:
    return format_of(*location.paths).load(location, languages)
