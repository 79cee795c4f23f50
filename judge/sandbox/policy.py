"""What a program may see and change of the file system."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class FilePolicy:
    """What a sandbox's programs see of the file system, which is otherwise read-only."""

    hidden: frozenset[str] = frozenset()
    writable: tuple[Path, ...] = ()
    replaced: frozenset[str] = frozenset()  # Files that hold the run's input in place of their own.

    def shows(self, path: Path) -> bool:
        """Whether this is a file that programs may read."""
        real = path.resolve()
        return os.path.isfile(real) and self.hidden.isdisjoint(map(str, (real, *real.parents)))
