"""Solutions that the judge does not build: commands and executables."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.building.cache import is_system_file, prerequisites
from judge.building.table import Languages
from judge.content import RawFile
from judge.model.problem import FileUsage, Source
from judge.names.folders import is_build_folder
from judge.programs.file_usage import file_usage_of

_FOLDERS_ABOVE = 4  # From target/release/NAME, this reaches a workspace's root.
_INPUT_ARGUMENT = re.compile(r"input[\w-]*(\.txt)?|.*\.(in|inp|input)", re.IGNORECASE)
_BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"PK\x03\x04")
_BUILD_FILES = ("Cargo.toml", "go.mod", "Makefile", "CMakeLists.txt", "pom.xml", "build.gradle")
_COMPILED = (".c", ".cc", ".cpp", ".h", ".hpp", ".rs", ".go", ".java", ".kt", ".hs", ".zig", ".cs")
_MOST_FOLDERS = 500


def named_files(source: Source) -> list[Path]:
    """The user's own files among a command's words, or the executable itself."""
    paths = [Path(word) for word in source.command if word[:1] == "/"]
    own = [path for path in paths if os.path.isfile(path) and not _is_installed(path)]
    return own if source.command else [source.path]


def _is_installed(path: Path) -> bool:
    return is_system_file(path) or str(path.parent) in os.get_exec_path()


def file_usage_of_prebuilt(source: Source, languages: Languages) -> FileUsage:
    """Tell which files the script in a command uses. Any other program might open any file."""
    files = named_files(source)
    arguments = tuple(str(path) for path in files if _is_input(path))
    for path in files:
        if languages.of_file(path):
            file_usage = file_usage_of(languages.manifest(Source(path)))
            absolute = file_usage.absolute_inputs + arguments
            return replace(file_usage, absolute_inputs=absolute, hunts_for_input=False, embedded=())
    above = (folder for path in files for folder in path.resolve().parents[:_FOLDERS_ABOVE])
    folders = tuple(dict.fromkeys(path for folder in above for path in (folder, folder / "src")))
    return FileUsage(folders=folders, absolute_inputs=arguments, may_open_files=True)


def _is_input(path: Path) -> bool:
    return bool(_INPUT_ARGUMENT.fullmatch(path.name)) and not os.access(path, os.X_OK)


def outdated_program(source: Source) -> tuple[Path, Path] | None:
    """A compiled program that the solution runs, and a source of it that has changed since."""
    for program in named_files(source):
        if os.access(program, os.R_OK) and RawFile(program).head(4) in _BINARY_STARTS:
            built = program.stat().st_mtime_ns
            for path in _sources_of(program.resolve()):
                if os.path.isfile(path) and path.stat().st_mtime_ns > built:
                    return program, path
    return None


def _sources_of(program: Path) -> list[Path]:
    """Find a compiled program's sources.

    They are those that its build listed, or else those with its name, or else all in its project.
    """
    if (listed := program.with_suffix(".d")).is_file():
        rules = os.fsdecode(RawFile(listed).read())
        if sources := sorted(prerequisites(rules)):
            return sources
    near = [path for up in program.parents[:2] for path in (up, up / "src")]
    namesakes = [folder / f"{program.stem}{end}" for folder in near for end in _COMPILED]
    if sources := [path for path in namesakes if path.is_file()]:
        return sources
    for folder in program.parents[:_FOLDERS_ABOVE]:
        if any((folder / name).is_file() for name in _BUILD_FILES):
            return list(_compiled_sources(folder))
    beside = [path for path in program.parent.iterdir() if path.suffix in _COMPILED]
    return beside if program.name == "a.out" or len(beside) == 1 else []


def _compiled_sources(top: Path) -> Iterator[Path]:
    for _, (folder, inner, names) in zip(range(_MOST_FOLDERS), os.walk(top), strict=False):
        inner[:] = [name for name in inner if name != "cases" and not is_build_folder(name)]
        yield from (Path(folder, name) for name in names if name.endswith(_COMPILED))
