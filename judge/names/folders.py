"""Which files and folders are not a person's own work, and which folders hold cases."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

CASE_FOLDERS = (
    *("test", "tests", "testcases", "test_cases", "sample", "samples", "examples", "data"),
    *("in", "input", "inputs", "out", "output", "outputs"),
)
_JUNK = {
    *("__macosx", ".ds_store", "thumbs.db", "desktop.ini"),
    *(".git", ".hg", ".svn", ".judge", ".idea", ".vscode", "tempcoderunnerfile.py"),
    *("__pycache__", ".pytest_cache"),
}
_INSTALLED = {"node_modules", "site-packages", "dist-packages", ".cargo", ".rustup"}
_GENERATED = {"CMakeFiles", "dist-newstyle"}
_BUILD_FOLDERS = {
    *("target", "build", "dist", "out", "obj"),
    *("venv", "env", "vendor", "third_party", "external"),
}
# A tool leaves one of these files in a folder that it has filled, whatever the folder's name.
TOOL_MARKERS = (
    *("pyvenv.cfg", "CACHEDIR.TAG", ".package-lock.json"),
    *("CMakeCache.txt", "project.assets.json"),
)
_DIGITS = re.compile(r"([0-9]{1,100})")


def is_junk(name: str) -> bool:
    """Whether an operating system, an editor or version control made this file or folder."""
    return name.lower() in _JUNK or name.startswith("._") or name.endswith(":Zone.Identifier")


def is_installed(parts: Iterable[str]) -> bool:
    """Whether a path with these parts leads into the libraries that a package manager keeps."""
    return not _INSTALLED.isdisjoint(parts)


def is_skipped(name: str) -> bool:
    """Whether a search for someone's files passes over this file or folder."""
    return name[0] == "." or is_junk(name) or name in _INSTALLED or name in _GENERATED


def is_build_folder(name: str) -> bool:
    """Whether a folder is named like build output or copied libraries, so holds no solution.

    It is not skipped, since `out/` may hold answers, and a solution may load from `vendor/`.
    """
    return name in _BUILD_FOLDERS or is_skipped(name)


def is_filled_by_a_tool(names: Iterable[str]) -> bool:
    """Whether a folder with these entries is a virtual environment or a tool's output."""
    return not set(TOOL_MARKERS).isdisjoint(names)


def own_files(top: Path) -> Iterator[Path]:
    """Yield the files under a folder, without hidden ones, installed libraries and build output."""
    for folder, inner, names in os.walk(top):
        if folder != str(top) and is_filled_by_a_tool(names):
            inner.clear()
            continue
        inner[:] = sorted(name for name in inner if not is_skipped(name))
        yield from (Path(folder, name) for name in sorted(names) if not is_skipped(name))


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Give a key for sorting, by which 2 comes before 10."""
    pieces: list[str | int] = [*_DIGITS.split(name.lower())]
    pieces[1::2] = map(int, pieces[1::2])
    return pieces, name
