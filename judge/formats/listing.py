"""Walking users' folders in natural order, and ignoring hidden files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeError, Place
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.names.folders import is_junk, natural_key

YAML_SUFFIXES = (".yaml", ".yml")


class Found(NamedTuple):
    name: str  # Relative to the top folder, with slashes.
    path: Path  # With links resolved.
    link: Path  # As the user sees it.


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
    entries = [entry for entry in entries if not is_junk(entry.name)]
    for entry in entries:
        if entry.name[0] in "_.":
            ignored.append(IgnoredFile(Path(entry), f"its name starts with '{entry.name[0]}'"))
    return [entry for entry in entries if entry.name[0] not in "_."]


def walk(top: Path, ignored: list[IgnoredFile]) -> Iterator[Found]:
    def below(folder: Path, prefix: str, above: tuple[Path, ...]) -> Iterator[Found]:
        if folder in above or len(above) > 100:
            cause = "a link in it leads to a folder above, so it has no end"
            raise JudgeError(cause, Place(folder), "Remove the looping link.")
        is_plain = folder == top / prefix  # Then one `Path` serves twice, which saves time.
        for entry in visible_entries(folder, ignored):
            name = prefix + entry.name
            is_link = entry.is_symlink()
            path = Path(os.path.realpath(entry)) if is_link else folder / entry.name
            if is_link and not os.path.exists(path):
                raise JudgeError("it is a link to nothing", Place(Path(entry)))
            if entry.is_dir():
                yield from below(path, f"{name}/", (*above, folder))
            elif entry.is_file():
                yield Found(name, path, path if is_plain and not is_link else top / name)
            else:
                ignored.append(IgnoredFile(path, "it is not a regular file"))

    return below(top.resolve(), "", ())
