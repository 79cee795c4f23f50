"""Walking users' folders in natural order, and ignoring hidden files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeError, Place
from judge.formats.loaded import IgnoredFile, IntendedAs

YAML_SUFFIXES = (".yaml", ".yml")
_DIGITS = re.compile(r"([0-9]{1,100})")


class Found(NamedTuple):
    name: str  # Relative to the top folder, with slashes.
    path: Path  # With links resolved.


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Give a key for sorting, by which 2 comes before 10."""
    pieces = _DIGITS.split(name.lower())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], name


def is_yaml(name: str) -> bool:
    return name.lower().endswith(YAML_SUFFIXES)


def misnamed_yaml(path: Path) -> IgnoredFile | None:
    """Recognise a case file to which an editor has added `.txt`."""
    if path.suffix.lower() == ".txt" and is_yaml(path.stem):
        return IgnoredFile(path, f"if it is a case file, name it {path.stem}", IntendedAs.CASE)
    return None


def visible_entries(folder: Path, ignored: list[IgnoredFile]) -> list[os.DirEntry[str]]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: natural_key(entry.name))
    except OSError as error:
        raise JudgeError(f"cannot read it: {error.strerror}", Place(folder)) from None
    for entry in entries:
        if entry.name[0] in "_." and entry.name != "__pycache__":
            ignored.append(IgnoredFile(Path(entry), f"its name starts with '{entry.name[0]}'"))
    return [entry for entry in entries if entry.name[0] not in "_."]


def walk(folder: Path, ignored: list[IgnoredFile], prefix: str = "") -> Iterator[Found]:
    return _walk(folder.resolve(), ignored, prefix, ())


def _walk(
    folder: Path, ignored: list[IgnoredFile], prefix: str, above: tuple[Path, ...]
) -> Iterator[Found]:
    if folder in above or len(above) > 100:
        raise JudgeError(
            "a link in it leads to a folder above, so it has no end",
            Place(folder),
            "Remove the looping link.",
        )
    for entry in visible_entries(folder, ignored):
        path = Path(os.path.realpath(entry)) if entry.is_symlink() else folder / entry.name
        if entry.is_symlink() and not os.path.exists(path):
            raise JudgeError("it is a link to nothing", Place(Path(entry)))
        if entry.is_dir():
            yield from _walk(path, ignored, f"{prefix}{entry.name}/", (*above, folder))
        elif entry.is_file():
            yield Found(prefix + entry.name, path)
        else:
            ignored.append(IgnoredFile(path, "it is not a regular file"))
