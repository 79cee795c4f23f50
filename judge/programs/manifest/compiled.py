"""The other files of a program in C, C++, C#, Haskell or Kotlin."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.programs.entry_points import defines_main
from judge.programs.language import SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.repository import Repository, nearest

_INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"\n]+)"|<([^>\n]+)>)', re.MULTILINE)
_HASKELL_IMPORT = re.compile(r"^import\s+(?:qualified\s+)?([\w.]+)", re.MULTILINE)
_HASKELL_MODULE = re.compile(r"^module\s+([\w.]+)", re.MULTILINE)
_PROJECT_REFERENCE = re.compile(r'<ProjectReference\s+Include="([^"]+)"')


def with_headers(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    """Add each of the user's headers, and the source that has the header's name."""
    included: set[Path] = set()
    folders: dict[Path, None] = {}

    def used_by(file: Path) -> Iterator[Path]:
        for quoted, bracketed in _INCLUDE.findall(repository.text(file)):
            name = Path(quoted or bracketed)
            header: Path | None = Path(os.path.normpath(file.parent / name))
            if bracketed or not os.path.isfile(file.parent / name):
                is_standard = not name.suffix or os.path.isfile("/usr/include" / name)
                is_standard = is_standard or name.parts[0] == "bits"
                header = None if bracketed and is_standard else _ending_in(name, file, repository)
                folders.update({header.parents[len(name.parts) - 1]: None} if header else {})
            if header:
                included.add(header)
                yield header
                yield from filter(None, [_implementation(header, layout, repository)])

    files = reached_from([*layout.files, *also], used_by)
    return replace(
        layout,
        files=tuple(file for file in files if file not in included or file == layout.main),
        helpers=tuple(sorted(included)),
        flags=tuple(f"-I{folder}" for folder in folders),
    )


def _ending_in(name: Path, start: Path, repository: Repository) -> Path | None:
    files = repository.named(name.stem)
    return nearest((file for file in files if file.parts[-len(name.parts) :] == name.parts), start)


def _implementation(header: Path, layout: SourceFiles, repository: Repository) -> Path | None:
    sources = (
        file
        for file in repository.named(header.stem)
        if file.suffix in layout.language.extensions
        and not defines_main(file, repository.text(file))
        and header.name in repository.text(file)
    )
    found = nearest(sources, header)
    # It may be for another header of the same name, such as another day's.
    return found if found and _ending_in(Path(header.name), found, repository) == header else None


def with_haskell_modules(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    def imported_by(file: Path) -> Iterator[Path]:
        for module in _HASKELL_IMPORT.findall(repository.text(file)):
            name = Path(module.replace(".", "/") + ".hs")
            found = _ending_in(name, file, repository)
            if found and _HASKELL_MODULE.findall(repository.text(found))[:1] == [module]:
                yield found

    files = reached_from([*layout.files, *also], imported_by)
    own = _HASKELL_MODULE.findall(repository.text(layout.main))[:1]
    return replace(layout, files=tuple(files), flags=("-main-is", f"{own[0]}.main") if own else ())


def with_siblings(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    """Add the sources beside it that are not programs themselves."""
    siblings = _libraries(repository.in_folder(layout.main.parent), layout, repository)
    return replace(layout, files=tuple(dict.fromkeys([*layout.files, *also, *siblings])))


def with_csharp_project(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    """Add the sources of its .csproj, and of the projects that this refers to."""

    def referred_to(project: Path) -> Iterator[Path]:
        for name in _PROJECT_REFERENCE.findall(repository.text(project)):
            yield Path(os.path.normpath(project.parent / name.replace("\\", "/")))

    above = (
        file for up in repository.folders_above(layout.main) for file in repository.in_folder(up)
    )
    if (own := next((file for file in above if file.suffix == ".csproj"), None)) is None:
        return with_siblings(layout, also, repository)
    projects = reached_from([own], referred_to)
    sources = [file for project in projects for file in repository.under(project.parent)]
    files = dict.fromkeys([*layout.files, *_libraries(sources, layout, repository)])
    return replace(layout, files=tuple(files))


def _libraries(files: list[Path], layout: SourceFiles, repository: Repository) -> list[Path]:
    return [
        file
        for file in files
        if file.suffix == layout.main.suffix
        and not defines_main(file, repository.text(file))
        and not file.stem.endswith(("Test", "Tests"))
    ]
