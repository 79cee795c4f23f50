"""The files of a user's repository, listed once and found by name."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path, PurePath

from judge.files import file_mark, names_in
from judge.names.folders import is_filled_by_a_tool, is_skipped, own_files

_FOLDERS_ABOVE = 2


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._listings: dict[Path, list[str]] = {}
        self._by_ending: dict[tuple[str, ...], dict[Path, list[Path]]] = {}

    @cached_property
    def files(self) -> list[Path]:
        return list(own_files(self.root))

    def ending_in(self, ending: str, start: Path) -> Iterator[Path]:
        """Yield the files whose paths end so, as in `util/grid.h`, from the nearest on."""
        if (parts := PurePath(ending).parts) not in self._by_ending:
            files = (
                f for f in self._by_name.get(parts[-2:], ()) if f.parts[-len(parts) :] == parts
            )
            self._by_ending[parts] = _by_ancestor(sorted(files, key=lambda file: len(file.parts)))
        by_ancestor, seen = self._by_ending[parts], set()
        for folder in start.parents if by_ancestor else ():
            for file in by_ancestor.get(folder, ()):
                if file not in seen:
                    seen.add(file)
                    yield file

    def in_folder(self, folder: Path) -> list[Path]:
        return self._by_folder.get(folder, [])

    def under(self, top: Path) -> list[Path]:
        return self._by_ancestor.get(top, [])

    def listing(self, folder: Path) -> list[str]:
        """List any folder, also one that is hidden or outside the repository."""
        if folder not in self._listings:
            self._listings[folder] = names_in(folder)
        return self._listings[folder]

    def has(self, folder: Path, name: str) -> bool:
        names = self.listing(folder)
        return names[(at := bisect_left(names, name)) : at + 1] == [name]

    def is_own_folder(self, path: Path) -> bool:
        """Whether this is a folder, and not one of libraries or of build output."""
        is_others = is_skipped(path.name) or is_filled_by_a_tool(self.listing(path))
        return not is_others and os.path.isdir(path)

    def folders_above(self, file: Path) -> tuple[Path, ...]:
        """List the folders that hold a file, from its own up to the root."""
        depth = len(file.parts) - len(self.root.parts) if file.is_relative_to(self.root) else 1
        return tuple(file.parents[:depth])

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], list[Path]]:
        """Each file is there by its name alone, and by that with its folder's."""
        found = defaultdict(list)
        for file in self.files:
            found[file.parts[-1:]].append(file)
            found[file.parts[-2:]].append(file)
        return found

    @cached_property
    def _by_ancestor(self) -> dict[Path, list[Path]]:
        return _by_ancestor(self.files)

    @cached_property
    def _by_folder(self) -> dict[Path, list[Path]]:
        found = defaultdict(list)
        for file in self.files:
            found[file.parent].append(file)
        return found


def _by_ancestor(files: Iterable[Path]) -> dict[Path, list[Path]]:
    found = defaultdict(list)
    for file in files:
        for folder in file.parents:
            found[folder].append(file)
    return found


def entries_called(stem: str, folder: Path) -> list[Path]:
    """List what any folder has under this name, which is compared up to its first dot."""
    return [folder / name for name in _names_by_stem(folder, file_mark(folder)).get(stem, ())]


def stems_in(folder: Path) -> Set[str]:
    return _names_by_stem(folder, file_mark(folder)).keys()


@lru_cache(maxsize=1024)
def _names_by_stem(folder: Path, mark: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names_in(folder):
        found[name.partition(".")[0]].append(name)
    return found


def folders_near(file: Path) -> list[Path]:
    """List the folders in which a script that is in no repository may keep its helpers."""
    return [folder for folder in file.parents[: _FOLDERS_ABOVE + 1] if folder != folder.parent]


def named_near(file: Path, words: Set[str]) -> list[Path]:
    """List what those folders have under one of these names, and the folders inside that."""
    stems = ((stem, up) for up in folders_near(file) for stem in sorted(stems_in(up) & words))
    named = [path for pair in stems for path in entries_called(*pair) if path not in file.parents]
    inner = (path / name for path in named for name in names_in(path) if not is_skipped(name))
    return [*named, *filter(os.path.isdir, inner)]


def nearest(files: Iterable[Path], start: Path) -> Path | None:
    """Choose the file that is the fewest folders away from another."""
    return min(files, key=lambda file: (-shared_depth(file, start), len(file.parts)), default=None)


def shared_depth(file: Path, other: Path) -> int:
    """Count the folders that hold both files."""
    pairs = zip(file.parts[:-1], other.parts[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
