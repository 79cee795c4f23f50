"""The files that a program needs on another machine. They are found without building it.

A file too many only costs time. If one is missing, the worker's result is doubted; see `doubts.py`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.building.cache import is_system_file
from judge.building.dependencies import completed_manifest
from judge.building.flags import include_folders
from judge.building.toolchain import MissingToolchain
from judge.building.untrusted import check_own_files
from judge.errors import short_path
from judge.files import file_mark, files_under, names_in
from judge.judging.session import Session
from judge.model.problem import Solution, Source
from judge.names.folders import is_installed
from judge.programs.manifest import Manifest, files_of
from judge.programs.manifest.compiled import with_include_folders
from judge.programs.scan import scan
from judge.sandbox.policy import FilePolicy
from judge.units import MB, show_bytes

_MOST_FILES = 2000
_MOST_BYTES = 64 * MB


class NotPortable(Exception):
    """The message says why a program can run only on this machine."""


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    files: Sequence[Path]
    marks: tuple[tuple[str, str], ...]  # Of the files, from before they were read.
    include_folders: Sequence[Path] = ()  # Those that its flags name, and that hold some files.


def is_self_contained(solution: Solution) -> bool:
    """Whether it is known to have no file apart from its own."""
    return solution.source.untrusted or solution.source.disposable or bool(solution.submission)


def bundle_of_solution(session: Session, solution: Solution, policy: FilePolicy) -> Bundle:
    source, usage = solution.source, solution.file_usage
    if source.untrusted:
        check_own_files(source, session.languages.manifest(source))
    if usage.may_embed and not source.untrusted:
        raise NotPortable("its build needs its whole repository")
    if is_self_contained(solution):
        return _bundle(source, _with_headers(session, source), files_of(source.own_path), policy)
    names_git = any(scan(file).has(r"\bgit\b(?!hub)") for file in usage.companions if usage.links)
    if links := [path for path in usage.links if path.name != ".git" or names_git]:
        raise NotPortable(f"it may need {short_path(links[0])}")
    manifest = _completed(
        session, source, (*usage.companions, *solution.data_files), solution.arguments
    )
    return _bundle(source, manifest, _files_around(manifest), policy)


def bundle_of_tool(session: Session, source: Source) -> Bundle:
    manifest = _completed(session, source, (), ())
    return _bundle(source, manifest, _files_around(manifest), FilePolicy())


def _completed(
    session: Session, source: Source, companions: Sequence[Path], arguments: Sequence[str]
) -> Manifest:
    if source.path.is_symlink():
        raise NotPortable("it is a link")
    manifest = _with_headers(session, source)
    try:
        program = replace(
            session.builder.unbuilt(source),
            manifest=manifest,
            built_from=frozenset(map(str, manifest.code)),
        )
    except MissingToolchain:  # A worker may have it.
        if manifest.language.is_prebuilt:
            raise
        return replace(manifest, data=frozenset(companions))
    manifest = completed_manifest(program, session.root, companions, arguments)
    if manifest.why_unreliable:
        raise NotPortable(manifest.why_unreliable)
    if manifest.absolute:
        raise NotPortable(f"it names {min(manifest.absolute)}, or a path in it")
    return manifest


def _with_headers(session: Session, source: Source) -> Manifest:
    """Follow the #include lines that a compiler here would otherwise have listed."""
    manifest = session.languages.manifest(source)
    if source.untrusted or not manifest.language.is_c:
        return manifest
    return with_include_folders(manifest, _include_folders(manifest, source))


def _files_around(manifest: Manifest) -> Iterator[Path]:
    """Yield the files of each folder in which the program may read anything."""
    folders = [*manifest.folders, *(manifest.project.roots if manifest.project else ())]
    for folder in (path for path in folders if not is_installed(path.parts)):
        if (files := files_under(str(folder), (), _MOST_FILES)) is None:
            raise NotPortable(f"it may read any of the many files in {short_path(folder)}")
        if empty := _empty_folder({folder, *(Path(file).parent for file in files)}):
            raise NotPortable(f"it may look at the empty folder {short_path(empty)}")
        yield from map(Path, files)


def _empty_folder(parents: Iterable[Path]) -> Path | None:
    """Only files are sent, so a worker would lack such a folder."""
    paths = (parent / name for parent in parents for name in names_in(parent) if name[0] != ".")
    return next((path for path in paths if path.is_dir() and not names_in(path)), None)


def _bundle(source: Source, manifest: Manifest, more: Iterable[Path], policy: FilePolicy) -> Bundle:
    files = {*more, *(() if source.untrusted else manifest.to_copy())}
    # The real input stays behind, so that no run can answer it in place of the case's.
    shown = (path for path in map(anchored, files) if policy.shows(path))
    own = (path for path in shown if str(path) not in policy.replaced)
    paths = sorted({path for path in own if not is_system_file(path)})
    marks = tuple((str(path), file_mark(path)) for path in paths)
    if len(paths) > _MOST_FILES or sum(path.stat().st_size for path in paths) > _MOST_BYTES:
        raise NotPortable(f"it has more than {_MOST_FILES:,} files or {show_bytes(_MOST_BYTES)}")
    named = _include_folders(manifest, source)
    folders = [folder for folder in named if any(path.is_relative_to(folder) for path in paths)]
    return Bundle(manifest, paths, marks, folders)


def anchored(path: Path) -> Path:
    """Give the name under which a file is sent. Only the links on the way to it are followed."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _include_folders(manifest: Manifest, source: Source) -> list[Path]:
    flags = *manifest.language.flags, *manifest.language.extra_flags, *source.flags
    return [folder.resolve() for folder in include_folders(flags)]
