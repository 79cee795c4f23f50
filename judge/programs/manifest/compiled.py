"""The sources that a compiler is given, and their helpers in C, C++, C#, Haskell and Kotlin."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from judge.names.folders import own_files
from judge.names.sources import is_test
from judge.programs.language import Language
from judge.programs.manifest import HelperSearch, Manifest, reached_from, real_path
from judge.programs.repository import Repository, entries_called, nearest
from judge.programs.scan import scan

_HASKELL_IMPORT = r"(?m)^import\s+(?:qualified\s+)?([\w.]+)"
_HASKELL_MODULE = r"(?m)^module\s+([\w.]+)"
_PROJECT_REFERENCE = r'<ProjectReference\s+Include="([^"]+)"'
_CSHARP_OUTPUT = {"obj", "bin"}


def linked_sources(manifest: Manifest) -> tuple[Path, ...]:
    """Choose among a folder's sources. It may also hold a generator, tests, copies and drafts.

    Where the entry has no `main`, another source must drive it, and so all are kept.
    """
    entry, language, home = manifest.entry, manifest.language, manifest.home
    if home is None or not scan(entry).is_program(language):
        return manifest.sources
    others = [file for file in manifest.sources if file != entry]
    programs = {file for file in others if scan(file).is_program(language)}
    programs = {file for file in programs if not scan(file).has_optional_main}
    their_folders = {file.parent for file in programs} - set(entry.parents)
    others = [file for file in others if file not in programs]
    sure = [
        file for file in _without_leftovers(others, home) if their_folders.isdisjoint(file.parents)
    ]
    doubtful = [file for file in others if file not in sure]
    own_names = {file.name for file in own_files(home) if file.suffix}

    def used_by(file: Path) -> Iterable[Path]:
        facts = scan(file)
        # In C, a source with no header of its own can use only the functions that it calls.
        has_own_header = any(Path(name).name in own_names for name in facts.includes)
        if not language.is_c or has_own_header or "extern" in facts.words:
            return sure
        return [other for other in sure if scan(other).functions & facts.calls - facts.functions]

    kept = reached_from([entry], used_by)
    for file in doubtful:
        calls = set[str]().union(*(scan(source).calls for source in kept))
        missing = calls.difference(*(scan(source).functions for source in kept))
        is_named = not language.is_c and any(file.stem in scan(source).words for source in kept)
        if is_named or missing & scan(file).functions:
            kept = reached_from([*kept, file], used_by)
    return tuple(file for file in manifest.sources if file in kept)


def _without_leftovers(files: Sequence[Path], top: Path) -> list[Path]:
    """Keep the sources that are no tests, no copies and no output of a build."""
    present = set(files)
    return [
        file
        for file in files
        if not is_test(file)
        and present.isdisjoint(_original_of(file))
        and (file.suffix != ".cs" or _CSHARP_OUTPUT.isdisjoint(file.parts[len(top.parts) : -1]))
    ]


def _original_of(file: Path) -> list[Path]:
    """Take off what a file manager adds to a copy, as in `add - Copy.c` or `add (1).c`."""
    stem = re.sub(r"( - Copy| copy| ?\(\d+\))+$", "", file.stem)
    return [file.with_stem(stem)] if stem not in ("", file.stem) else []


def with_headers(manifest: Manifest, search: HelperSearch) -> Manifest:
    """Add the user's headers, and the source that has the name of each."""
    scope = search.scope_of(manifest)
    included: dict[Path, None] = {}
    missing: set[Path] = set()
    folders: dict[str, None] = {}

    def used_by(file: Path) -> Iterator[Path]:
        for name, is_quoted in scan(file).includes.items():
            header: Path | None = Path(os.path.normpath(file.parent / name))
            if header and not (is_quoted and os.path.isfile(header)):
                missing.update([header] if is_quoted else [])
                may_be_own = scope and (is_quoted or not _is_standard(name))
                header = next(scope.ending_in(name, file), None) if scope and may_be_own else None
                if header:
                    folders[f"-I{header.parents[len(Path(name).parts) - 1]}"] = None
            if header:
                included[header] = None
                yield header
                if scope:
                    yield from _implementation(header, manifest.language, scope)
                else:
                    yield from _needed_namesakes(header, file, manifest.language)
        # Its headers may be beside the real file, or beside the link.
        if file.is_symlink() and os.path.isfile(file):
            yield from used_by(real_path(file))

    reached = reached_from([*manifest.sources, *search.also], used_by)
    return replace(
        manifest,
        sources=tuple(file for file in reached if file not in included or file == manifest.entry),
        helpers=tuple(sorted(included)),
        flags=tuple(folders),
        named=frozenset(missing),
    )


def with_include_folders(manifest: Manifest, folders: Sequence[Path]) -> Manifest:
    """Add the headers that a compiler finds in these folders, which the user's flags name."""

    def included_by(file: Path) -> Iterator[Path]:
        paths = (f"{up}/{name}" for name in scan(file).includes for up in (file.parent, *folders))
        return (Path(os.path.normpath(path)) for path in paths if os.path.isfile(path))

    found = reached_from(manifest.code, included_by)[len(manifest.code) :]
    return replace(manifest, helpers=(*manifest.helpers, *found))


def _is_standard(name: str) -> bool:
    return "." not in name or name.startswith("bits/") or os.path.isfile(f"/usr/include/{name}")


def _implementation(header: Path, language: Language, scope: Repository) -> Iterator[Path]:
    def implements(file: Path) -> bool:
        return not scan(file).defines_main and header.name in scan(file).text

    namesakes = (scope.ending_in(header.stem + ending, header) for ending in language.extensions)
    found = nearest(filter(None, (next(filter(implements, f), None) for f in namesakes)), header)
    # It may be for another header of the same name, such as another day's.
    if found and next(scope.ending_in(header.name, found), None) == header:
        yield found


def _needed_namesakes(header: Path, user: Path, language: Language) -> Iterator[Path]:
    """A lone source has unrelated ones around it, so it gets only one that it cannot do without."""
    for file in entries_called(header.name.partition(".")[0], header.parent):
        if file.suffix in language.extensions and file.stem == header.stem and file != header:
            facts, declared = scan(file), scan(header).calls - scan(header).functions
            wanted = (declared & scan(user).calls) - scan(user).functions
            if not facts.defines_main and wanted & facts.functions:
                yield file


def with_haskell_modules(manifest: Manifest, search: HelperSearch) -> Manifest:
    if (scope := search.scope_of(manifest)) is None:
        return manifest

    def imported_by(file: Path) -> Iterator[Path]:
        for module in re.findall(_HASKELL_IMPORT, scan(file).code):
            found = next(scope.ending_in(module.replace(".", "/") + ".hs", file), None)
            if found and _haskell_module(found) == module:
                yield found

    sources = tuple(reached_from([*manifest.sources, *search.also], imported_by))
    own = _haskell_module(manifest.entry) if scan(manifest.entry).defines_main else ""
    return replace(manifest, sources=sources, flags=("-main-is", f"{own}.main") if own else ())


def _haskell_module(file: Path) -> str:
    return found[1] if (found := re.search(_HASKELL_MODULE, scan(file).code)) else ""


def with_siblings(manifest: Manifest, search: HelperSearch) -> Manifest:
    """In a repository, add the sources beside it that are not programs themselves."""
    if (repository := search.repository) is None:
        return manifest
    siblings = _libraries_in(manifest.entry.parent, manifest.entry.suffix, False, repository)
    return replace(
        manifest, sources=tuple(dict.fromkeys([*manifest.sources, *search.also, *siblings]))
    )


def with_csharp_project(manifest: Manifest, search: HelperSearch) -> Manifest:
    """In a repository, add the sources of its .csproj, and of the projects that this refers to."""

    def referred_to(project: Path) -> Iterator[Path]:
        for name in re.findall(_PROJECT_REFERENCE, scan(project).text):
            yield Path(os.path.normpath(project.parent / name.replace("\\", "/")))

    if (repository := search.repository) is None:
        return manifest
    above = (_csproj_in(up, repository) for up in repository.folders_above(manifest.entry))
    if (own := next(filter(None, above), None)) is None:
        return with_siblings(manifest, search)
    folders = (project.parent for project in reached_from([own], referred_to))
    added = (file for top in folders for file in _libraries_in(top, ".cs", True, repository))
    return replace(manifest, sources=tuple(dict.fromkeys([*manifest.sources, *added])))


@lru_cache(maxsize=64)
def _csproj_in(folder: Path, repository: Repository) -> Path | None:
    return next((file for file in repository.in_folder(folder) if file.suffix == ".csproj"), None)


@lru_cache(maxsize=64)
def _libraries_in(folder: Path, ending: str, is_deep: bool, repository: Repository) -> list[Path]:
    files = repository.under(folder) if is_deep else repository.in_folder(folder)
    own = [file for file in files if file.suffix == ending and not scan(file).defines_main]
    return _without_leftovers(own, folder)


FOLLOWERS = {
    "c": with_headers,
    "cpp": with_headers,
    "csharp": with_csharp_project,
    "haskell": with_haskell_modules,
    "kotlin": with_siblings,
}
