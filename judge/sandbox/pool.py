"""Sandboxes, made when needed and lent to one thread at a time."""

from __future__ import annotations

import contextlib
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge.sandbox.execution import Aborted
from judge.sandbox.sandbox import FilePolicy, Sandbox


class Pool:
    def __init__(self, contained: bool = True) -> None:
        self._contained = contained
        self._root = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self._lock = threading.Lock()
        self._sandboxes: list[Sandbox] = []
        self._idle: defaultdict[FilePolicy, list[Sandbox]] = defaultdict(list)
        self._aborted = False

    @contextlib.contextmanager
    def sandbox(self, policy: FilePolicy) -> Iterator[Sandbox]:
        with self._lock:
            if self._aborted:
                raise Aborted
            if self._idle[policy]:
                sandbox = self._idle[policy].pop()
            else:
                sandbox = Sandbox(self._root, policy, self._contained)
                self._sandboxes.append(sandbox)
        try:
            yield sandbox
        finally:
            if not sandbox.broken:
                with self._lock:
                    self._idle[policy].append(sandbox)

    def abort(self) -> None:
        """End every run now. The threads that wait for them get `Aborted`."""
        with self._lock:
            self._aborted = True
            for sandbox in self._sandboxes:
                sandbox.abort()

    def close(self) -> None:
        self.abort()
        while self._sandboxes:
            self._sandboxes.pop().close()
        with contextlib.suppress(OSError):
            self._root.rmdir()
