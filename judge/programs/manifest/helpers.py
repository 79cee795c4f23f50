"""Choosing the source that starts a program, and adding its helpers to the manifest."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from judge.model.problem import Source
from judge.names.sources import Purpose, is_test, is_tool, source_name
from judge.programs.language import Language
from judge.programs.manifest import HelperSearch, Manifest, reached_from, real_path
from judge.programs.repository import Repository
from judge.programs.scan import scan

_MAY_START = (Purpose.SOLUTION, Purpose.UTILITY)  # The second is for names such as run.
_NEEDS_MAIN = ("c", "cpp", "go", "java", "kotlin", "rust")


def programs_in(sources: Mapping[Path, Language]) -> list[Path]:
    """Find the sources that can start a program, and that no other program loads."""
    by_name = defaultdict(list)
    for file, language in sources.items():
        if not language.compiler:
            by_name[file.stem, language.family].append(file)

    def loaded_by(file: Path) -> list[Path]:
        names = () if sources[file].compiler else scan(file).imported_names - {file.stem}
        return [found for name in names for found in by_name.get((name, sources[file].family), ())]

    # A `main` script may do nothing but import the work.
    starts = [
        file
        for file, language in sources.items()
        if scan(file).is_program(language) or (_is_called_main(file) and loaded_by(file))
    ]
    if len(starts) < 2:
        return starts
    loaded = set(reached_from([found for file in starts for found in loaded_by(file)], loaded_by))
    return [file for file in starts if file not in loaded] or starts


def starting_file(sources: Mapping[Path, Language]) -> Path | None:
    """Find the source that starts a folder's program. It is None unless just one can."""
    starts = [
        file
        for file, language in sources.items()
        if scan(file).text.strip()
        and (language.family not in _NEEDS_MAIN or scan(file).has(r"\bmain\s*\("))
    ]
    if len(starts) > 1:
        starts = [file for file in starts if not _tests_another(file, sources)]
        loaders = [file for file in sources if not is_test(file)] or sources
        loaded = {name for file in loaders for name in scan(file).imported_names - {file.stem}}
        starts = [file for file in starts if file.stem not in loaded and file.stem != "__init__"]
    starts = [file for file in starts if _is_the_main(file, starts, sources)] or starts
    if len(starts) > 1:
        programs = (file for file in programs_in(sources) if not is_test(file))
        rivals = dict.fromkeys([*starts, *programs])
        starts = [file for file in rivals if not _is_plain_library(file, sources[file])]
    return starts[0] if len(starts) == 1 else None


def starter_of(main: Path, sources: Mapping[Path, Language]) -> Path:
    """Give `main`, unless that runs nothing by itself and just one program imports it."""
    language = sources.get(main)
    if not language or language.compiler or len(sources) < 2:
        return main
    if not scan(main).is_inert(language) or scan(main).is_program(language):
        return main
    importers = [
        file
        for file in programs_in(sources)
        if file != main and main.stem in scan(file).imported_names
        if not is_test(file) and source_name(file.stem).purpose in _MAY_START
    ]
    return importers[0] if len(importers) == 1 else main


def _tests_another(file: Path, sources: Iterable[Path]) -> bool:
    """`test_add.c` beside `add.c` is a test, but a lone `test.c` may be the work itself."""
    tested = (other.stem for other in sources if not is_test(other))
    return is_test(file) and any(stem in file.stem for stem in tested)


def _is_the_main(file: Path, starts: Iterable[Path], sources: Mapping[Path, Language]) -> bool:
    """`old/main.py` does not win over `solution.py`, but `src/main.py` does over `gen.py`."""
    above = (other for other in starts if other.parent in file.parent.parents)
    return _is_called_main(file) and all(
        is_tool(other.stem) or is_test(other) or _is_plain_library(other, sources[other])
        for other in above
    )


def _is_called_main(file: Path) -> bool:
    return file.stem.lower().strip("_") == "main"


def _is_plain_library(file: Path, language: Language) -> bool:
    """Only in these languages does a source show for sure that it starts nothing."""
    is_library = not scan(file).is_program(language) or scan(file).has_optional_main
    return is_library and bool(language.compiler or language.python)


def with_helpers(
    manifest: Manifest, source: Source, repository_at: Callable[[Path], Repository]
) -> Manifest:
    """Add to a program's own sources the ones that they refer to, and its project."""
    if not manifest.sources or not os.access(manifest.entry, os.R_OK):
        return manifest
    if (follow := _follower(manifest.language)) is None:
        return manifest
    also = tuple(path for path in source.also_loads if path.suffix in manifest.language.extensions)
    repository = repository_at(source.repository) if source.repository else None
    if manifest.home and manifest.language.compiler and manifest.language.family != "java":
        from judge.programs.manifest.compiled import linked_sources

        manifest = replace(manifest, sources=linked_sources(manifest))
    whole = follow(
        manifest.real() if repository else manifest, HelperSearch(repository, also, repository_at)
    )
    if not source.untrusted:
        return whole

    def is_own(path: Path) -> bool:
        return real_path(path).is_relative_to(source.own_path)

    if not all(map(is_own, (*whole.sources, *(whole.project.roots if whole.project else ())))):
        return manifest
    helpers = tuple(filter(is_own, whole.helpers))
    if helpers != whole.helpers:  # Its package or its interpreter is hidden from it too.
        whole = replace(whole, language=manifest.language, package="", module_folders=())
    return replace(whole, helpers=helpers)


def _follower(language: Language) -> Callable[[Manifest, HelperSearch], Manifest] | None:
    """Load the rules of just this language, since a run should start quickly."""
    match "python" if language.python else language.family:
        case "python" | "python2":
            from judge.programs.manifest.python import with_modules

            return with_modules
        case "c" | "cpp" | "csharp" | "haskell" | "kotlin":
            from judge.programs.manifest.compiled import FOLLOWERS

            return FOLLOWERS[language.family]
        case "go":
            from judge.programs.manifest.go import with_package

            return with_package
        case "java":
            from judge.programs.manifest.java import with_classes

            return with_classes
        case "rust":
            from judge.programs.manifest.rust import with_crate

            return with_crate
    from judge.programs.manifest.scripts import with_loaded_files

    return None if language.compiler or language.is_prebuilt else with_loaded_files
