"""Every format that the judge reads, and how to tell them apart.

A problem format is judged where it is. An import format is copied into a project by `judge import`.
In each list, the first format that recognises its input wins. A reader is imported only when it is
used, since start-up time is part of every edit.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from judge.building.table import Languages
from judge.content import RawFile
from judge.formats.loaded import LoadedProblem
from judge.formats.native.loader import load_problem
from judge.model.problem import Checker
from judge.names.statements import PACKAGE_FOLDERS

if TYPE_CHECKING:
    from judge.formats.importers.draft import Draft
    from judge.formats.judge_yaml.matching import JudgeYaml

_PACKAGE_ARCHIVES = (".zip", ".kpp")
_PACKAGE_FOLDERS = ("submissions", "data/secret", *PACKAGE_FOLDERS)


class Location(NamedTuple):
    """Where a problem's files are."""

    name: str
    paths: Sequence[Path]
    solutions_folder: Path | None = None
    other_cases: Path | None = None  # To be judged in place of its own.
    root: Path | None = None  # Of its project.
    judge_yaml: JudgeYaml | None = None  # Of its project.
    statements: Sequence[Path] = ()  # Files beside `paths` that are named like its statement.


class ProblemFormat(NamedTuple):
    name: str
    recognises: Callable[[Location], bool]
    load: Callable[[Location, Languages], LoadedProblem]
    self_contained: bool  # A problem brings its own solutions, so it needs no project.


class SideFile(NamedTuple):
    """Another tool's file about some cases, in their folder or in the one above."""

    name: str
    # It also gets the command line's checker and interactor.
    apply: Callable[[LoadedProblem, Path, Checker | None, Checker | None], LoadedProblem]


class ImportFormat(NamedTuple):
    recognises: Callable[[Path], bool]
    read: Callable[[Path, Path], list[Draft]]  # It may keep files in the second path, a folder.


class JsonProblem(Protocol):
    def draft(self) -> Draft: ...


class JsonFormat(NamedTuple):
    title: str
    key: str  # A JSON object with this key is in the format.
    schema: type[JsonProblem]  # A `msgspec.Struct`.


def _is_in_judge_yaml(at: Location) -> bool:
    return at.judge_yaml is not None and at.name in at.judge_yaml.problems


def _load_from_judge_yaml(at: Location, _languages: Languages) -> LoadedProblem:
    from judge.formats.judge_yaml.loader import load_from_judge_yaml

    assert at.judge_yaml is not None
    return load_from_judge_yaml(at.judge_yaml, at)


def _is_package(at: Location) -> bool:
    if len(at.paths) != 1:
        return False
    if (path := at.paths[0]).is_file():
        return path.suffix.lower() in _PACKAGE_ARCHIVES
    has_folders = any((path / folder).is_dir() for folder in _PACKAGE_FOLDERS)
    return has_folders and (path / "problem.yaml").is_file()


def _load_package(at: Location, languages: Languages) -> LoadedProblem:
    from judge.formats.icpc.loader import load_package

    return load_package(at.paths[0], at.solutions_folder, languages, at.other_cases)


def _load_native(at: Location, languages: Languages) -> LoadedProblem:
    return load_problem(
        at.name, at.paths, at.solutions_folder, languages, at.other_cases, at.root, at.statements
    )


PROBLEM_FORMATS = (
    ProblemFormat("judge.yaml", _is_in_judge_yaml, _load_from_judge_yaml, self_contained=False),
    ProblemFormat("icpc", _is_package, _load_package, self_contained=True),
    ProblemFormat("native", lambda at: True, _load_native, self_contained=False),
)


def _apply_polygon(
    loaded: LoadedProblem, file: Path, checker: Checker | None, interactor: Checker | None
) -> LoadedProblem:
    from judge.formats.polygon import with_description

    return with_description(loaded, file, checker, interactor)


SIDE_FILES = (SideFile("problem.xml", _apply_polygon),)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" or (path.is_file() and RawFile(path).head(2) == b"PK")


def _read_zip(path: Path, scratch: Path) -> list[Draft]:
    from judge.formats.importers.zipped import read_zip

    return [read_zip(path, scratch)]


def _read_json(path: Path, _scratch: Path) -> list[Draft]:
    from judge.formats.importers.json_files import read_json_file

    return read_json_file(path)


IMPORT_FORMATS = (ImportFormat(_is_zip, _read_zip), ImportFormat(lambda path: True, _read_json))


def json_formats() -> tuple[JsonFormat, ...]:
    from judge.formats.importers.codingame import CodinGameExport
    from judge.formats.importers.companion import CompanionProblem

    return (
        JsonFormat("a CodinGame export", "lastVersion", CodinGameExport),
        JsonFormat("Competitive Companion's JSON, a CPH .prob", "tests", CompanionProblem),
    )


def read_import(path: Path, scratch: Path) -> list[Draft]:
    """Read the problems in a file. The drafts may refer to files in `scratch`."""
    return next(known for known in IMPORT_FORMATS if known.recognises(path)).read(path, scratch)


def format_of(location: Location) -> ProblemFormat:
    return next(known for known in PROBLEM_FORMATS if known.recognises(location))


def is_self_contained(path: Path) -> bool:
    return format_of(Location(path.name, [path])).self_contained


def load(location: Location, languages: Languages) -> LoadedProblem:
    return format_of(location).load(location, languages)


def with_side_files(
    loaded: LoadedProblem, checker: Checker | None, interactor: Checker | None
) -> LoadedProblem:
    if loaded.read_only_folder:  # A package says all there is to say about its cases.
        return loaded
    own = sorted({os.path.dirname(case.place.path) for case in loaded.problem.cases if case.place})
    folders = [up for folder in own for up in (folder, os.path.dirname(folder))]
    for name, apply in SIDE_FILES:
        if file := next(filter(os.path.isfile, (Path(up, name) for up in folders)), None):
            loaded = apply(loaded, file, checker, interactor)
    return loaded
