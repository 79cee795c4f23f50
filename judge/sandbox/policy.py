"""What a program may see and change of the file system."""

from __future__ import annotations

import os
from pathlib import Path

from judge.data_class import DataClass
from judge.model.problem import Source
from judge.units import MB


class Isolation(DataClass, frozen=True):
    """All that an untrusted program gets, besides the system's libraries and commands."""

    own: Path  # Its own file or folder.
    tools: tuple[Path, ...] = ()  # Its toolchain. They need not exist.
    private: tuple[Path, ...] = ()  # These are hidden, even inside a folder of tools.
    scratch_bytes: int = 256 * MB
    built: tuple[Path, ...] = ()  # What was built from its own files.


class FilePolicy(DataClass, frozen=True):
    """What a sandbox's programs see of the file system, which is otherwise read-only."""

    hidden: frozenset[str] = frozenset()
    writable: tuple[Path, ...] = ()
    replaced: frozenset[str] = frozenset()  # Files that hold the run's input in place of their own.
    isolation: Isolation | None = None
    private: frozenset[str] = frozenset()  # These are hidden from isolated programs alone.
    traced: bool = False  # Whether each run reports the paths that it used.

    @property
    def reuse_key(self) -> object:
        """What a sandbox is set up with. Policies that agree in this can take turns in one."""
        if (isolation := self.isolation) is None:
            return self
        return (
            self.hidden,
            self.private,
            isolation.tools,
            isolation.private,
            isolation.scratch_bytes,
        )

    def for_source(self, source: Source) -> FilePolicy:
        """Narrow it to a source's own files, if that source is untrusted."""
        return self.within(Isolation(source.own_path)) if source.untrusted else self

    def within(self, isolation: Isolation | None) -> FilePolicy:
        if isolation is None:
            return self
        return FilePolicy(self.hidden, isolation=isolation, private=self.private)

    def shows(self, path: Path) -> bool:
        """Whether this is a file of the user's that programs may read."""
        real = path.resolve()
        if self.isolation and not real.is_relative_to(self.isolation.own):
            return False
        return os.path.isfile(real) and self.hidden.isdisjoint(map(str, (real, *real.parents)))
