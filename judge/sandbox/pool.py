"""Sandboxes, made when they are needed and lent to one thread at a time."""

from __future__ import annotations

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from judge.sandbox.execution import Aborted
from judge.sandbox.memory_files import anonymous_file
from judge.sandbox.policy import FilePolicy
from judge.sandbox.sandbox import Sandbox
from judge.sandbox.starter import Starter


class Pool:
    def __init__(self, contained: bool, most_idle: int) -> None:
        self.aborted = False
        self.launcher: str | None = None  # See `native_launcher.py`.
        self._queue_lock = anonymous_file()  # See `RunSlots`.
        self._contained = contained
        self._starter = Starter()
        self._most_idle = most_idle
        self._root = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self._lock = threading.Lock()
        self._open: set[Sandbox] = set()
        self._idle: list[Sandbox] = []  # The one that has waited longest is first.

    @contextlib.contextmanager
    def sandbox(self, policy: FilePolicy) -> Iterator[Sandbox]:
        sandbox = self._take(policy)
        sandbox.launcher = None if policy.isolation else self.launcher
        try:
            yield sandbox
        finally:
            if policy.isolation:  # It is used once, so that no run can leave anything for the next.
                self._discard(sandbox)
            with self._lock:
                if sandbox.broken or self.aborted:
                    self._close(sandbox)
                elif sandbox in self._open:
                    self._idle.append(sandbox)
                if len(self._idle) > self._most_idle:
                    self._close(self._idle.pop(0))

    def start_early(self, policy: FilePolicy) -> None:
        """Let a sandbox start while the judge does other work."""
        with self.sandbox(policy):
            pass

    def close_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._close(self._idle.pop())

    def abort(self) -> None:
        """End every run now. The threads that wait for them get `Aborted`."""
        with self._lock:
            self.aborted = True
            for sandbox in self._open:
                sandbox.abort()

    def resume(self) -> None:
        """Allow runs again after `abort`, in new sandboxes."""
        self.close_idle()
        self.aborted = False

    def close(self) -> None:
        self.abort()
        self.close_idle()  # One that is still lent is closed when it comes back.
        self._starter.close()
        os.close(self._queue_lock)
        with contextlib.suppress(OSError):
            self._root.rmdir()

    def _take(self, policy: FilePolicy) -> Sandbox:
        with self._lock:
            if self.aborted:
                raise Aborted
            for sandbox in reversed(self._idle):
                if sandbox.policy is policy or sandbox.policy == policy:
                    self._idle.remove(sandbox)
                    return sandbox
            sandbox = Sandbox(self._root, policy, self._contained, self._queue_lock, self._starter)
            self._open.add(sandbox)
            return sandbox

    def _discard(self, sandbox: Sandbox) -> None:
        with self._lock:
            self._open.remove(sandbox)
        sandbox.close()  # Other threads need not wait for this.

    def _close(self, sandbox: Sandbox) -> None:
        if sandbox in self._open:
            self._open.remove(sandbox)
            sandbox.close()
