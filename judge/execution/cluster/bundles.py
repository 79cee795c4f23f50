"""The files that a program needs on another machine. They are found without building it.

A file too many only costs time. If one is missing, the worker's result is doubted; see `doubts.py`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.building.cache import is_system_file
from judge.building.dependencies import Dependencies, dependencies_of
from judge.building.toolchain import MissingToolchain
from judge.building.untrusted import check_own_files, files_of
from judge.errors import short_path
from judge.files import file_mark, files_under, names_in
from judge.judging.session import Session
from judge.model.problem import Solution, Source
from judge.programs.entry_points import included_names, source_text
from judge.programs.language import Language, SourceFiles
from judge.sandbox.policy import FilePolicy
from judge.units import MB, show_bytes

_MOST_FILES = 2000
_MOST_BYTES = 64 * MB
_INCLUDE_FOLDER = re.compile(r"^-(?:I|isystem|iquote|idirafter)\n?(/.*)", re.MULTILINE)
_INSTALLED = {"site-packages", "dist-packages", "node_modules"}


class NotPortable(Exception):
    """The message says why a program can run only on this machine."""


@dataclass(frozen=True)
class Bundle:
    language: Language
    files: Sequence[Path]
    marks: tuple[tuple[str, str], ...]  # Of the files, from before they were read.
    include_folders: Sequence[Path] = ()  # Those that its flags name, and that hold some files.


def is_self_contained(solution: Solution) -> bool:
    """Whether it is known to have no file apart from its own."""
    return solution.source.untrusted or solution.source.disposable or bool(solution.submission)


def bundle_of_solution(session: Session, solution: Solution, policy: FilePolicy) -> Bundle:
    source, usage = solution.source, solution.file_usage
    if source.untrusted:
        check_own_files(source, session.languages.layout(source))
    if usage.may_embed and not source.untrusted:
        raise NotPortable("its build needs its whole repository")
    if is_self_contained(solution):
        return _bundle(session, source, (), policy)
    texts = (source_text(file) for file in usage.companions if file.is_file())
    names_git = bool(usage.links) and any(re.search(r"\bgit\b(?!hub)", text) for text in texts)
    if links := [path for path in usage.links if path.name != ".git" or names_git]:
        raise NotPortable(f"it may need {short_path(links[0])}")
    companions = [*usage.companions, *solution.data_files]
    companions += [path for _, path in usage.aliases]
    return _bundle(session, source, _used(session, source, companions, solution.arguments), policy)


def bundle_of_tool(session: Session, source: Source) -> Bundle:
    return _bundle(session, source, _used(session, source, (), ()), FilePolicy())


def _used(
    session: Session, source: Source, companions: Sequence[Path], arguments: Sequence[str]
) -> Iterator[Path]:
    """Yield the user's files that a program may load."""
    layout = session.languages.layout(source)
    if source.command or layout.language.name == "executable":
        raise NotPortable("the judge does not build it, and so cannot know what it loads")
    if source.path.is_symlink():
        raise NotPortable("it is a link")
    try:
        program = session.builder.unbuilt(source)
        found = dependencies_of(program, session.root, companions, arguments)
    except MissingToolchain:  # A worker may have it.
        found = Dependencies(sources={*layout.helpers, *companions})
    if found.doubt:
        raise NotPortable(found.doubt)
    if named := sorted(found.absolute):
        raise NotPortable(f"it names {named[0]}, or a path in it")
    yield from (*layout.files, *found.sources)
    folders = [*found.folders, *(layout.project.roots if layout.project else ())]
    for folder in (one for one in folders if _INSTALLED.isdisjoint(one.parts)):
        if (files := files_under(str(folder), (), _MOST_FILES)) is None:
            raise NotPortable(f"it may read any of the many files in {short_path(folder)}")
        if empty := _empty_folder({folder, *(Path(file).parent for file in files)}):
            raise NotPortable(f"it may look at the empty folder {short_path(empty)}")
        yield from map(Path, files)


def _empty_folder(parents: Iterable[Path]) -> Path | None:
    """Only files travel, so a worker would lack such a folder."""
    paths = (parent / name for parent in parents for name in names_in(parent) if name[0] != ".")
    return next((path for path in paths if path.is_dir() and not names_in(path)), None)


def _bundle(session: Session, source: Source, used: Iterable[Path], policy: FilePolicy) -> Bundle:
    layout = session.languages.layout(source)
    files = {*files_of(source.own_path), *used}
    folders = _include_folders(layout, source)
    if layout.language.family in ("c", "cpp") and not source.untrusted:
        files |= _included(layout.files, folders)
    # The real input stays behind, so that no run can answer it in place of the case's.
    shown = (path for path in map(anchored, files) if policy.shows(path))
    paths = sorted({p for p in shown if str(p) not in policy.replaced and not is_system_file(p)})
    marks = tuple((str(path), file_mark(path)) for path in paths)
    if len(paths) > _MOST_FILES or sum(path.stat().st_size for path in paths) > _MOST_BYTES:
        raise NotPortable(f"it has more than {_MOST_FILES:,} files or {show_bytes(_MOST_BYTES)}")
    folders = [one for one in folders if any(path.is_relative_to(one) for path in paths)]
    return Bundle(layout.language, paths, marks, folders)


def anchored(path: Path) -> Path:
    """Give the name under which a file travels. Only the links on the way to it are followed."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _include_folders(layout: SourceFiles, source: Source) -> list[Path]:
    flags = *layout.language.flags, *layout.language.extra_flags, *source.flags
    return [Path(name).resolve() for name in _INCLUDE_FOLDER.findall("\n".join(flags))]


def _included(sources: Sequence[Path], folders: Sequence[Path]) -> set[Path]:
    """Follow every #include, also those that the preprocessor would skip."""
    found, unread = set(sources), list(sources)
    while unread and len(found) <= _MOST_FILES:
        file = unread.pop()
        for name in included_names(source_text(file)):
            paths = (Path(os.path.normpath(folder / name)) for folder in (file.parent, *folders))
            new = {path for path in paths if os.path.isfile(path) and not is_system_file(path)}
            unread += new - found
            found |= new
    return found
