"""The time, memory and output that one run may use."""

from __future__ import annotations

import os

from judge.data_class import DataClass
from judge.units import MB


class Limits(DataClass, frozen=True):
    """What one run may use, over its whole process tree."""

    time: float = 10.0  # CPU seconds.
    memory: int = 1024 * MB  # Resident.
    output: int = 64 * MB
    processes: int = max(64, 2 * (os.cpu_count() or 1))  # Room for a pool of one a core.
    wall: float | None = None
    overrun: float = 1  # How many times the time limit it may run, to see by how much it fails.

    @property
    def wall_time(self) -> float:
        """The wall-clock limit, which stops a program that waits instead of computing."""
        return self.wall or max(2 * self.time, self.time + 1)


# For compilers, checkers, validators and generators.
TOOL_LIMITS = Limits(time=60, memory=2048 * MB, output=256 * MB)
# For Cargo and the Go tool, which also build a project's dependencies.
PROJECT_LIMITS = Limits(time=1200, memory=4096 * MB, output=1024 * MB, processes=1024)
