"""Hiding files from an isolated program with Landlock, where it cannot have a root of its own."""

from __future__ import annotations

import os

from . import landlock
from .folders import empty_folder, is_within
from .landlock import CHANGE, EXECUTE, READ_FILE, READ_FOLDER
from .own_root import DEVICES, HIDE, SHOW, Step

_READ = EXECUTE | READ_FILE | READ_FOLDER
_PLAIN_CHANGES = landlock.WRITE_FILE | landlock.TRUNCATE | landlock.REMOVE_AND_MAKE_PLAIN
_MOST_RULESETS = 400  # Each holds a descriptor.
# The rest of /proc tells of other processes. The broker gives a program its own part.
_OF_THE_MACHINE = ("cpuinfo", "meminfo", "stat", "loadavg", "uptime", "version", "sys/vm")


class AllowedFiles:
    """It takes the same steps as `OwnRoot`, and turns them into a set of rules."""

    def __init__(self, folder: str, steps: list[Step], scratch: str, version: int) -> None:
        self.scratch = scratch
        # It stands in for /tmp and /dev/shm. No link can be made in it, so the broker may use it.
        self.temporary = f"{folder}/temporary"
        self.ruleset: int | None = None
        self._version = version
        for path in (scratch, self.temporary):
            os.mkdir(path, 0o700)
        machine = (*DEVICES, *(f"/proc/{name}" for name in _OF_THE_MACHINE))
        steps = [*steps, *((path, SHOW, "") for path in machine)]
        self._rules = [(scratch, _READ | CHANGE), (self.temporary, _READ | _PLAIN_CHANGES)]
        self._rules += _rules_for(steps)
        self._lasting = _Paths([*steps, (scratch, SHOW, ""), (self.temporary, SHOW, "")])
        self._own = _Paths([])
        self._known: dict[object, tuple[int, _Paths]] = {}  # A class takes turns on each case.

    def identity(self, path: str) -> int | None:
        try:
            return os.lstat(path).st_ino
        except OSError:
            return None

    def show(self, steps: list[Step]) -> None:
        """Allow these files in place of those of the last call."""
        key = *steps, *(self.identity(step[0]) for step in steps)
        if key not in self._known:
            if len(self._known) >= _MOST_RULESETS:
                os.close(self._known.pop(next(iter(self._known)))[0])
            rules = (*self._rules, *_rules_for(steps))
            self._known[key] = landlock.ruleset(self._version, _READ | CHANGE, rules), _Paths(steps)
        self.ruleset, self._own = self._known[key]

    def clean(self) -> None:
        for folder in (self.scratch, self.temporary):
            os.chmod(folder, 0o700)
        empty_folder(self.temporary)

    def has(self, path: str) -> bool:
        """Whether a root of the program's own would have this path."""
        return self._lasting.has(path) or self._own.has(path)


class _Paths:
    def __init__(self, steps: list[Step]) -> None:
        self._actions = {path: action for path, action, _ in steps}
        self._above = {"/"}
        for path, action, _ in steps:
            while action != HIDE and (path := path.rpartition("/")[0]):
                self._above.add(path)

    def has(self, path: str) -> bool:
        if path in self._above:
            return True
        while path and path not in self._actions:
            path = path.rpartition("/")[0]
        return self._actions.get(path, HIDE) != HIDE


def _rules_for(steps: list[Step]) -> list[tuple[str, int]]:
    rules = []
    hidden = [path for path, action, _ in steps if action == HIDE]
    for path, action, _ in steps:
        if action != SHOW or os.path.islink(path):
            continue
        if not os.path.isdir(path):
            rules.append((path, EXECUTE | READ_FILE))
        elif inside := [secret for secret in hidden if is_within(secret, path)]:
            rules.append((path, READ_FOLDER))
            rules += [(other, EXECUTE | READ_FILE) for other in landlock.all_but(inside, path)]
        else:
            rules.append((path, _READ))
    return rules
