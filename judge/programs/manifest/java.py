"""The classes that a Java source uses, in its own package and in the packages beside it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.programs.entry_points import source_text
from judge.programs.language import SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.repository import Repository, nearest
from judge.programs.scan.java import code_in, package_of

_DECLARED = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_AT_TOP_LEVEL = re.compile(r"^(?:[a-z]+ +)*(?:class|interface|enum|record)\s+(\w+)", re.MULTILINE)


def implied_root(layout: SourceFiles) -> Path | None:
    """Find the top of the packages, if the source is in the folder that its package names."""
    if len(layout.files) > 1 or not os.access(layout.main, os.R_OK):
        return None
    names = tuple(package_of(source_text(layout.main)).split("."))
    is_in_place = layout.main.parent.parts[-len(names) :] == names
    return layout.main.parents[len(names)] if is_in_place else None


def with_classes(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    files = reached_from([*layout.files, *also], partial(_used_by, repository))
    return replace(layout, files=tuple(files))


def _used_by(repository: Repository, file: Path) -> Iterator[Path]:
    code = code_in(repository.text(file))
    package = package_of(code)
    names = set(re.findall(r"\w+", code)) - set(_DECLARED.findall(code))

    def is_visible(other: Path) -> bool:
        theirs = package_of(repository.text(other))
        is_named = bool(theirs) and (f"{theirs}.{other.stem}" in code or f"{theirs}.*" in code)
        return is_named or theirs == package

    found = set()
    for name in sorted(names):
        files = (one for one in repository.named(name) if one.suffix == ".java" and is_visible(one))
        if chosen := nearest(files, file):
            found.add(name)
            yield chosen
    for other in repository.in_folder(file.parent):  # A file may hold more classes than its own.
        declared = (
            set(_AT_TOP_LEVEL.findall(repository.text(other))) if other.suffix == ".java" else set()
        )
        if (new := declared & names - found) and is_visible(other):
            found |= new
            yield other
