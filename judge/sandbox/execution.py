"""What to run, and what happened."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Mapping
from enum import StrEnum

from judge.content import Content, decode
from judge.data_class import DataClass, field
from judge.model.limits import Limits
from judge.units import show_bytes, show_limit, show_seconds


class Command(DataClass, frozen=True):
    argv: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    # How many leading words start a Python that can be kept warm; a script follows them.
    warm_words: int = 0
    folder: str = ""  # Where it starts, within the scratch folder.

    def __str__(self) -> str:
        """Write it as a shell would take it."""
        import shlex

        variables = (f"{name}={shlex.quote(value)}" for name, value in self.env.items())
        return " ".join([*variables, shlex.join(self.argv)])

    def extended(self, /, *arguments: str, **env: str) -> Command:
        return Command(self.argv + arguments, {**self.env, **env}, self.warm_words, self.folder)


class Exceeded(StrEnum):
    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    PROCESSES = "processes"
    STOPPED = "stopped"


class Execution(DataClass):
    status: int  # Negative for a signal.
    exceeded: Exceeded | None
    cpu: float
    wall: float
    memory: int
    stdout: Content  # Good until its sandbox runs something else.
    stderr: str  # The end of it.
    limits: Limits

    def __str__(self) -> str:
        figures = f"{show_seconds(self.cpu)} of CPU time and {show_bytes(self.memory)}"
        return f"{self.ending()}, after {show_seconds(self.wall)}, with {figures}"

    @property
    def succeeded(self) -> bool:
        return self.status == 0 and self.exceeded is None

    @property
    def idle(self) -> bool:
        return self.exceeded is Exceeded.WALL and self.cpu < max(
            self.wall / 10, min(self.wall / 2, 0.1)
        )

    def ending(self) -> str:
        """How it ended, as a phrase that follows the program's name."""
        match self.exceeded:
            case Exceeded.CPU:
                return f"exceeded the time limit of {show_limit(self.limits.time)}"
            case Exceeded.WALL:
                spent = f"{show_seconds(self.cpu)} of CPU time in {show_seconds(self.wall)}"
                if self.idle:
                    return f"was idle (asleep, or waiting for input): {spent}"
                return f"exceeded the wall-clock limit, partly idle: {spent}"
            case Exceeded.MEMORY:
                return f"exceeded the memory limit of {show_bytes(self.limits.memory)}"
            case Exceeded.OUTPUT:
                return f"exceeded the output limit of {show_bytes(self.limits.output)}"
            case Exceeded.PROCESSES:
                return f"exceeded the process limit of {self.limits.processes} at once"
            case Exceeded.STOPPED:
                return "was stopped"
        if self.status >= 0:
            return f"exited with status {self.status}"
        names = {known.value: known.name for known in signal.Signals}
        name = names.get(-self.status, f"signal {-self.status}")
        return f"was killed by {name} ({signal.strsignal(-self.status)})"

    def last_words(self) -> str:
        """Its message, on whichever stream it wrote one."""
        return (self.stderr or decode(self.stdout.head(4000))).strip()


class Idle(DataClass, frozen=True):
    reading: bool  # Nothing but input can wake it.
    progress: float  # A number that has grown if it has written anything since the last time.


class Trace(DataClass):
    """The paths outside their scratch folders that some runs opened or asked about."""

    started_ns: int = field(default_factory=time.time_ns)
    paths: dict[str, bool] = field(default_factory=dict)  # With whether each existed then.
    opened: set[str] = field(default_factory=set)
    is_whole: bool = True  # False if the system could not trace one of the runs.

    def add(self, paths: Mapping[str, tuple[bool, bool]] | None, sandboxes: str) -> None:
        """Add a run's paths, while the links in its scratch folder are still there."""
        self.is_whole &= paths is not None
        for path, (opened, existed) in (paths or {}).items():
            if path.startswith(sandboxes):
                path = os.path.realpath(path)
            if not f"{path}/".startswith((f"{sandboxes}/", "/proc/", "/sys/", "/dev/")):
                self.paths.setdefault(path, existed)
                self.opened.update([path] * opened)


class Aborted(Exception):
    """The pool was shut while this run was under way."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
