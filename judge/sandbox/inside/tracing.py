"""Noting each path that a run opens or asks about. Every such call then goes on unchanged."""

from __future__ import annotations

import os

from .broker import Broker, Call
from .file_calls import AT, LOOKING, OPENING, PLAIN, asking_rules, path_in

_PLACES = OPENING | LOOKING | {"openat2": AT, "execve": PLAIN, "execveat": AT}
_OPENS = {*OPENING, "openat2"}
RULES = asking_rules(list(_PLACES))


class Tracer:
    def __init__(self) -> None:
        self.broker = Broker(dict.fromkeys(_PLACES, self._note), list)
        # For each path: whether the run opened it, and whether it existed. None if any is unknown.
        self.paths: dict[str, tuple[bool, bool]] | None = {}

    def _note(self, call: Call) -> None:
        place = _PLACES[call.name]
        if self.paths is None or not call.arguments[place[1]]:  # Rust probes statx with NULL.
            return
        try:
            path = path_in(call, place)
        except OSError:
            self.paths = None
            return
        if path:
            opened, existed = self.paths.get(path) or (False, os.path.exists(path))
            self.paths[path] = opened or call.name in _OPENS, existed
