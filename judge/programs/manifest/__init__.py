"""Which files make up a program.

`building/table` starts a manifest, and `helpers` adds what the sources name. A run needs no more.
`building/dependencies` completes it with what the tools know, for reuse, watching, mutants and
workers. The other modules here follow the references of one language each.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.content import Bytes, Content
from judge.data_class import DataClass
from judge.names.folders import own_files
from judge.programs.language import Language, Words
from judge.programs.repository import Repository
from judge.programs.staging import mirror, mirrored

PROJECT_ENDINGS = (".rs", ".go", ".toml", ".lock", ".mod", ".sum", ".work", ".c", ".h", ".s")


class Project(DataClass, frozen=True):
    """A program that its language's own build tool makes: in a Cargo package or a Go module."""

    folder: Path  # Of its package. The tool starts here, and so does the program.
    roots: tuple[Path, ...]  # Its workspace or module, and the others that this one uses.
    target: Words  # Tells the tool which program to build.
    settings: tuple[Path, ...]  # Files that steer the build. They need not exist.
    module: str = ""  # The name of a Go module.
    made: str = ""  # The program's path in the tool's own output folder, if it has one.
    embedded: tuple[Path, ...] = ()  # Data files that the tool refuses to read through a link.
    generated: tuple[tuple[Path, str], ...] = ()  # Sources that the judge adds, with their text.

    def sources(self) -> Iterator[Path]:
        """Yield what its tool may read: every member of a workspace, whichever it builds."""
        files = (file for root in self.roots for file in own_files(root))
        return (file for file in files if file.suffix in PROJECT_ENDINGS)


class Manifest(DataClass, frozen=True, dict=True):
    language: Language
    entry: Path  # The source that starts the program.
    sources: tuple[Path, ...]  # What its compiler is given.
    helpers: tuple[Path, ...] = ()  # Sources that the compiler or the program finds by itself.
    flags: Words = ()  # They tell the compiler where the helpers are.
    module_folders: tuple[Path, ...] = ()  # They tell Python where the helpers are.
    package: str = ""  # The Python package in which it must run.
    project: Project | None = None
    home: Path | None = None  # The folder that holds nothing but this program, if there is one.
    named: frozenset[Path] = frozenset()  # Other files that it names. They may not exist.

    # Only a completed manifest has the rest.
    data: frozenset[Path] = frozenset()  # What else its build read, or its runs are given.
    folders: frozenset[Path] = frozenset()  # It may read anything in these.
    installed: frozenset[Path] = frozenset()  # Tools, and the folders of libraries.
    absolute: frozenset[Path] = frozenset()  # What exists of the full paths that it spells out.
    why_unreliable: str = ""  # Set if nothing may rely on this list.
    is_complete: bool = False  # It is isolated, or its code has no way to reach another file.

    @classmethod
    def unknown(cls, path: Path) -> Manifest:
        return cls(Language("unknown"), path, ())

    @cached_property
    def code(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys((*self.sources, *self.helpers)))

    @cached_property
    def files(self) -> frozenset[Path]:
        """The real paths of the single files that are known to matter."""
        return frozenset(map(real_path, (*self.code, *self.data, *self.named)))

    def covers(self, path: Path) -> bool:
        """Whether a change to this file may change what the program does."""
        return path in self.files or any(map(path.is_relative_to, self.folders))

    def to_copy(self) -> set[Path]:
        """List the files that a copy of the program needs. It finds `absolute` where that is."""
        paths = {self.entry, *self.code, *self.data}
        if self.project:
            paths.update(self.project.sources(), self.project.settings)
        elif self.home:
            paths.update(files_of(self.home))
        return {path for path in (*paths, *map(real_path, paths)) if os.path.isfile(path)}

    def tree(
        self, changed: Mapping[Path, bytes], shows: Callable[[Path], bool] = os.path.isfile
    ) -> dict[str, Content]:
        """Give a copy to stage. `changed` has new texts, by real path, and `shows` picks files."""
        files = [*filter(shows, self.to_copy()), *changed]
        edited = {file: changed[real] for file in files if (real := real_path(file)) in changed}
        return mirror(files) | {mirrored(file): Bytes(text) for file, text in edited.items()}

    def real(self) -> Manifest:
        """The same, with no link on the way to any source."""
        sources = tuple(map(real_path, self.sources))
        return replace(self, entry=real_path(self.entry), sources=sources)

    def resolved(self) -> Manifest:
        """The same, with the real file in place of an entry that is a link."""
        real = self.entry.resolve() if self.entry.is_symlink() else self.entry
        sources = tuple(real if file == self.entry else file for file in self.sources)
        return replace(self, entry=real, sources=sources)


class HelperSearch(NamedTuple):
    """Where a program's helpers may be, besides where its sources say."""

    repository: Repository | None  # The one that `judge.yaml` describes.
    also: tuple[Path, ...]  # Sources that it is declared to load.
    repository_at: Callable[[Path], Repository]  # For a root that a source implies.

    def scope_of(self, manifest: Manifest) -> Repository | None:
        return self.repository or (Repository(manifest.home) if manifest.home else None)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it takes a link that loops.


def files_of(own: Path) -> list[Path]:
    """List a file, or all that a folder holds. Links are left out: they may lead anywhere."""
    found = (Path(folder, name) for folder, _, names in os.walk(own) for name in names)
    return [path for path in (own, *found) if path.is_file() and not path.is_symlink()]


def reached_from(starts: Iterable[Path], uses: Callable[[Path], Iterable[Path]]) -> list[Path]:
    """List these files, then the files that they use, and so on. Links give no file twice."""
    found = list(dict.fromkeys(starts))
    seen, real = set(found), set(map(os.path.realpath, found))
    for file in found:
        for other in uses(file):
            if other not in seen and (name := os.path.realpath(other)) not in real:
                real.add(name)
                found.append(other)
            seen.add(other)
    return found
