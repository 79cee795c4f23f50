"""The files that a build finds in its scratch folder.

Most sources are compiled where they are. Some need copies: the compiler minds their names, or they
embed an input file, which must be the case's and not the one beside the source.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from judge.content import Content, RawFile, TextFile, decode
from judge.programs.java_source import Classes, classes_in
from judge.programs.language import SourceFiles
from judge.sandbox.sandbox import Sandbox

COPIES = "src"
MIRROR = "mirror"


def place_sources(
    sandbox: Sandbox, layout: SourceFiles, embedded: Mapping[str, Content]
) -> list[str]:
    """Prepare the scratch folder. Returns the paths to compile, one for each source."""
    if layout.language.copy_as:
        copies: dict[str, Content] = {
            name: TextFile(file) for name, file in names_of_copies(layout).items()
        }
        sandbox.renew(copies | {f"{COPIES}/{name}": content for name, content in embedded.items()})
        return list(copies)
    if not embedded:
        sandbox.renew()
        return list(map(str, layout.files))
    sources = [file.resolve() for file in layout.files]
    folder = layout.main.resolve().parent
    files: dict[Path, Content] = {file: RawFile(file) for file in sources}
    files |= {Path(os.path.normpath(folder / name)): text for name, text in embedded.items()}
    sandbox.renew({f"{MIRROR}{path}": content for path, content in files.items()})
    folders = {parent for path in files for parent in path.parents}
    if isolation := sandbox.policy.isolation:
        folders = {folder for folder in folders if folder.is_relative_to(isolation.own)}
    _link_the_rest(sandbox.scratch / MIRROR, folders)
    return [f"{sandbox.scratch / MIRROR}{file}" for file in sources]


def _link_the_rest(mirror: Path, folders: set[Path]) -> None:
    """Fill the mirrored folders with links to the real files, so that modules are still found."""
    for folder in folders:
        for name in os.listdir(folder) if os.access(folder, os.R_OK) else ():
            with suppress(FileExistsError):
                os.symlink(folder / name, f"{mirror}{folder / name}")


def names_of_copies(layout: SourceFiles) -> dict[str, Path]:
    """Give the sources under names that the compiler accepts."""
    pattern = layout.language.copy_as
    copies = {}
    for number, file in enumerate(layout.files):
        name = pattern if file == layout.main else f"File{number}{Path(pattern).suffix}"
        if "{public_class}" in pattern:
            public = java_classes(file).public or "Main"
            name = f"{number}/" + pattern.replace("{public_class}", public)
        copies[f"{COPIES}/{name}"] = file
    return copies


def java_classes(file: Path) -> Classes:
    return classes_in(decode(TextFile(file).read()))
