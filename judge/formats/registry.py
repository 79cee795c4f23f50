"""Every format that the judge reads, and how to tell them apart.

A problem format is judged where it is. An import format is copied into a project by `judge import`.
In each list, the first format that recognises its input wins. A reader is imported only when it is
used, since start-up time is part of every edit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from judge.building.table import Languages
from judge.content import RawFile
from judge.formats.loaded import LoadedProblem
from judge.formats.native.loader import load_problem

if TYPE_CHECKING:
    from judge.formats.importers.draft import Draft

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
    recognises: Callable[[Path], bool]
    read: Callable[[Path, Path], list[Draft]]  # It may keep files in the second path, a folder.


class JsonProblem(Protocol):
    def draft(self) -> Draft: ...


class JsonFormat(NamedTuple):
    title: str
    key: str  # A JSON object with this key is in the format.
    schema: type[JsonProblem]  # A `msgspec.Struct`.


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


def format_of(*paths: Path) -> ProblemFormat:
    return next(one for one in PROBLEM_FORMATS if one.recognises(paths))


def load(location: Location, languages: Languages) -> LoadedProblem:
    return format_of(*location.paths).load(location, languages)
