"""Listing the folders and archives of a class, and the files that one author sent."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from judge import archive
from judge.content import RawFile
from judge.discovery.submissions.course_systems import (
    GRADESCOPE_LIST,
    upload_named,
    uploads_among,
    vpl_attempts,
)
from judge.discovery.submissions.entry_names import names_wrapper
from judge.errors import JudgeError
from judge.files import names_in
from judge.formats.cached import prepared_copy
from judge.names.folders import is_junk, own_files
from judge.names.statements import PDF, is_generic_statement
from judge.units import MB

_MOST_NESTED = 3
_MOST_ARCHIVES = 20
_LARGEST_UNPACKED = 200 * MB
# An export's own lists, and what a teacher keeps beside the entries.
_NOT_AN_ENTRY = re.compile(
    rf"index\.html|grades\.(csv|xlsx?)|{GRADESCOPE_LIST}|(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE
)
_VPL_LISTS = ("report.txt", "errors.txt")
_PHOTOS = (".jpg", ".jpeg", ".png", ".heic")  # Cameras give names such as 1216_8371_n.jpg.


def entries_in(folder: Path) -> list[Path]:
    """List a folder, without what operating systems and editors add."""
    names = (name for name in names_in(folder) if not is_junk(name))
    return [folder / n for n in names if n[0] != "." or upload_named(n)]


def unpacked(path: Path, most_bytes: int = archive.MOST_BYTES) -> Path:
    """Unpack an archive into the cache. Its links lead nowhere."""
    key = f"{RawFile(path).digest()}-sent-3"
    return prepared_copy(key, lambda folder: archive.unpack_files(path, folder, most_bytes))


@dataclass
class SentFiles:
    by_name: dict[PurePosixPath, Path] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)  # Why some could not be read.
    has_any: bool = False  # Also counting hidden files and installed libraries.
    _archives: int = 0
    _folders: list[tuple[PurePosixPath, Path]] = field(default_factory=list)

    def add(self, name: PurePosixPath, path: Path, depth: int = 0) -> None:
        """Add a file under this name, or the files of a folder or an archive in its place."""
        if path.is_symlink():
            unfollowed = f"{name} is a link, which the judge does not follow"
            self.faults.append(archive.why_left_out(path) or unfollowed)
        elif not os.access(path, os.R_OK):
            self.faults.append(f"{name} cannot be read")
        elif path.is_dir():
            self._folders.append((name, path.resolve()))
            self.has_any = self.has_any or any(names for _, _, names in os.walk(path))
            for file in own_files(path):
                self.add(name / file.relative_to(path), file, depth)
        elif archive.is_archive(path.name) and path.is_file():
            self._add_archive(name, path, depth)
        elif path.is_file():
            self.by_name[name] = path

    def find(self, name: PurePosixPath) -> Path | None:
        """Find a file or a folder by its name, also a hidden or an empty one. No link counts."""
        for top, folder in self._folders:
            path = folder / name.relative_to(top) if name.is_relative_to(top) else None
            if path and os.path.realpath(path) == str(path) and os.access(path, os.R_OK):
                return path
        return self.by_name.get(name)

    def _add_archive(self, name: PurePosixPath, path: Path, depth: int) -> None:
        self._archives += 1
        if depth == _MOST_NESTED or self._archives > _MOST_ARCHIVES:
            self.faults.append(f"{name} is not unpacked, because there are too many archives")
            return
        try:
            self.add(name, unpacked(path, _LARGEST_UNPACKED), depth + 1)
        except JudgeError as error:
            self.faults.append(f"{name}: {error.cause}")


def candidates(folder: Path) -> list[Path]:
    """List what may be an entry."""
    paths = [path for path in entries_in(folder) if not _is_teachers(path.name)]
    others = [path for path in paths if path.name.lower() not in _VPL_LISTS]
    return others if len(others) < len(paths) and any(map(vpl_attempts, others)) else paths


def _is_teachers(name: str) -> bool:
    return bool(_NOT_AN_ENTRY.fullmatch(name)) or is_generic_statement(name) or name.lower() == PDF


def is_container(path: Path) -> bool:
    return path.is_dir() or archive.is_archive(path.name)


def stem_of(path: Path) -> str:
    """Give a name without its ending. A folder has none."""
    if path.is_dir():
        return path.name
    return archive.stem_of(path.name) if archive.is_archive(path.name) else path.stem


def opened(path: Path) -> Path | None:
    """Give a folder, or an archive as a folder. It is None for all else, and for a link."""
    if path.is_symlink() or not is_container(path):
        return None
    try:
        folder = path if path.is_dir() else unpacked(path, _LARGEST_UNPACKED)
        entries_in(folder)
    except (JudgeError, OSError):
        return None  # Its row says why.
    return folder


def unwrapped(folder: Path, may_wrap: Callable[[str], bool] = lambda _: True) -> Path:
    """Go down through the folders that only hold another, as the top of a zip often does."""
    while len(inside := candidates(folder)) == 1 and not (folder / GRADESCOPE_LIST).exists():
        (only,) = inside
        is_entry = upload_named(only.name) or vpl_attempts(only)
        if not only.is_dir() or not opened(only) or is_entry or not may_wrap(only.name):
            break
        folder = only
    return folder


def without_wrapper(container: Path, top: Path) -> Path:
    """Pass the folder, such as class/ in class.zip, that only came of packing an archive."""
    if container.is_dir():
        return top
    return unwrapped(top, lambda name: name == stem_of(container) or names_wrapper(name))


def is_export(folder: Path, depth: int = 2) -> bool:
    """Whether a course system named two authors in it, or all that is in it.

    One such name among others may be chance, or a receipt that was kept.
    """
    if (folder / GRADESCOPE_LIST).exists():
        return True
    paths = candidates(folder)
    named = uploads_among([path.name for path in paths])
    works = (named[name] for name in named if not name.lower().endswith(_PHOTOS))
    authors = {(upload.author, upload.identifier) for upload in works}
    inner = (path for path in paths if depth and path.name not in named and path.is_dir())
    exports = sum(bool(vpl_attempts(p)) or is_export(p, depth - 1) for p in inner if opened(p))
    certain = exports + sum(1 for name in named if upload_named(name))
    return len(authors) + exports > 1 or 0 < certain == len(paths)
