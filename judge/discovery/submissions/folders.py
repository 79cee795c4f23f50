"""Looking into the folders of a collection."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from judge import archive
from judge.discovery.submissions.exports import (
    GRADESCOPE_LIST,
    exported,
    exported_among,
    vpl_attempts,
)
from judge.discovery.submissions.files import LARGEST_UNPACKED, entries_in, unpacked
from judge.errors import JudgeError

# An export's own lists, and what a teacher keeps beside the entries.
_NOT_AN_ENTRY = re.compile(
    rf"index\.html|grades\.(csv|xlsx?)|{GRADESCOPE_LIST}|(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE
)
_VPL_LISTS = ("report.txt", "errors.txt")


def candidates(folder: Path) -> list[Path]:
    """List what may be an entry."""
    paths = [path for path in entries_in(folder) if not _NOT_AN_ENTRY.fullmatch(path.name)]
    others = [path for path in paths if path.name.lower() not in _VPL_LISTS]
    return others if len(others) < len(paths) and any(map(vpl_attempts, others)) else paths


def is_holder(path: Path) -> bool:
    return path.is_dir() or archive.is_archive(path.name)


def stem_of(path: Path) -> str:
    """Give a name without its ending. A folder has none."""
    if path.is_dir():
        return path.name
    return archive.stem_of(path.name) if archive.is_archive(path.name) else path.stem


def opened(path: Path) -> Path | None:
    """Give a folder, or an archive as a folder. It is None for all else, and for a link."""
    if path.is_symlink() or not is_holder(path):
        return None
    try:
        folder = path if path.is_dir() else unpacked(path, LARGEST_UNPACKED)
        entries_in(folder)
    except (JudgeError, OSError):
        return None  # Its row says why.
    return folder


def unwrapped(folder: Path, may_wrap: Callable[[str], bool] = lambda _: True) -> Path:
    """Go down through the folders that only hold another, as the top of a zip often does."""
    while len(inside := candidates(folder)) == 1 and not (folder / GRADESCOPE_LIST).exists():
        (only,) = inside
        is_entry = exported(only.name) or vpl_attempts(only)
        if not only.is_dir() or not opened(only) or is_entry or not may_wrap(only.name):
            break
        folder = only
    return folder


def is_export(folder: Path, depth: int = 2) -> bool:
    """Whether a course system named most of what is in it. One such name may be chance."""
    if (folder / GRADESCOPE_LIST).exists():
        return True
    inside = candidates(folder)
    named = exported_among([path.name for path in inside])
    groups = (path for path in inside if depth and path.name not in named and path.is_dir())
    exports = sum(bool(vpl_attempts(p)) or is_export(p, depth - 1) for p in groups if opened(p))
    return 2 * (len(named) + exports) > len(inside)
