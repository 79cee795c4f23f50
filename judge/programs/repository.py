"""The files of a user's repository, listed once and found by name."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from judge.files import names_in
from judge.names.folders import is_filled_by_a_tool, is_skipped, own_files
from judge.programs.entry_points import source_text


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._texts: dict[Path, str] = {}
        self._listings: dict[Path, list[str]] = {}

    @cached_property
    def files(self) -> list[Path]:
        return list(own_files(self.root))

    def named(self, stem: str) -> list[Path]:
        """List the files that have this name, with any ending."""
        return self._by_stem.get(stem, [])

    def in_folder(self, folder: Path) -> list[Path]:
        return self._by_folder.get(folder, [])

    def under(self, top: Path) -> list[Path]:
        prefix = f"{top}/"
        groups = self._by_folder.items()
        return [file for folder, own in groups if f"{folder}/".startswith(prefix) for file in own]

    def listing(self, folder: Path) -> list[str]:
        """List any folder, also one that is hidden or outside the repository."""
        if folder not in self._listings:
            self._listings[folder] = names_in(folder)
        return self._listings[folder]

    def has(self, folder: Path, name: str) -> bool:
        return name in self.listing(folder)

    def is_own_folder(self, path: Path) -> bool:
        """Whether this is a folder, and not one of libraries or of build output."""
        is_others = is_skipped(path.name) or is_filled_by_a_tool(self.listing(path))
        return not is_others and os.path.isdir(path)

    def text(self, file: Path) -> str:
        if file not in self._texts:
            is_readable = os.path.isfile(file) and os.access(file, os.R_OK)
            self._texts[file] = source_text(file) if is_readable else ""
        return self._texts[file]

    def folders_above(self, file: Path) -> tuple[Path, ...]:
        """List the folders that hold a file, from its own up to the root."""
        depth = len(file.parts) - len(self.root.parts) if file.is_relative_to(self.root) else 1
        return tuple(file.parents[:depth])

    @cached_property
    def _by_stem(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for file in self.files:
            found[file.stem].append(file)
        return found

    @cached_property
    def _by_folder(self) -> dict[Path, list[Path]]:
        found = defaultdict(list)
        for file in self.files:
            found[file.parent].append(file)
        return found


def nearest(files: Iterable[Path], start: Path) -> Path | None:
    """Choose the file that is the fewest folders away from another."""
    return min(files, key=lambda file: (-shared_depth(file, start), len(file.parts)), default=None)


def shared_depth(one: Path, other: Path) -> int:
    """Count the folders that hold both files."""
    pairs = zip(one.parts[:-1], other.parts[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
