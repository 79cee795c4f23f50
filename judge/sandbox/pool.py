"""Sandboxes, made when they are needed and lent to one thread at a time."""

from __future__ import annotations

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from judge.sandbox.execution import Aborted
from judge.sandbox.fork_server import ForkServer
from judge.sandbox.memory_files import anonymous_file
from judge.sandbox.native_launcher import native_launcher
from judge.sandbox.policy import FilePolicy
from judge.sandbox.sandbox import Sandbox

_SPARE_ISOLATED = 12
# A Unix socket's path holds about 104 bytes, and multiprocessing makes one in the scratch folder.
_LONGEST_TEMPORARY_FOLDER = 36


def temporary_folder() -> str:
    """Choose the folder under which the scratch folders go."""
    folder = os.path.realpath(tempfile.gettempdir())
    is_long = len(os.fsencode(folder)) > _LONGEST_TEMPORARY_FOLDER
    return "/tmp" if is_long and os.access("/tmp", os.W_OK) else folder


class Pool:
    def __init__(self, contained: bool, most_idle: int) -> None:
        self.aborted = False
        self.launcher: str | None = None  # See `native_launcher.py`.
        self._queue_lock = anonymous_file()  # See `RunSlots`.
        self._contained = contained
        self._fork_server = ForkServer()
        self._most_idle = most_idle
        self._root = Path(tempfile.mkdtemp(prefix="judge-", dir=temporary_folder())).resolve()
        self._native_launcher = cache(native_launcher)
        self._has_isolated = False
        self._lock = threading.Lock()
        self._open: set[Sandbox] = set()
        self._idle: list[Sandbox] = []  # The one that has waited longest is first.

    @contextlib.contextmanager
    def sandbox(self, policy: FilePolicy) -> Iterator[Sandbox]:
        sandbox = self._take(policy)
        sandbox.policy = policy
        sandbox.find_launcher = self._native_launcher if policy.isolation else lambda: self.launcher
        try:
            yield sandbox
        finally:
            with self._lock:
                if sandbox.broken or self.aborted:
                    self._close(sandbox)
                elif sandbox in self._open:
                    self._idle.append(sandbox)
                # Isolated ones differ by language, and between a build and a run.
                while len(self._idle) > self._most_idle + _SPARE_ISOLATED * self._has_isolated:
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
        self._fork_server.close()
        os.close(self._queue_lock)
        with contextlib.suppress(OSError):
            self._root.rmdir()

    def _take(self, policy: FilePolicy) -> Sandbox:
        with self._lock:
            if self.aborted:
                raise Aborted
            self._has_isolated |= policy.isolation is not None
            for sandbox in reversed(self._idle):
                if sandbox.policy is policy or sandbox.policy.reuse_key == policy.reuse_key:
                    self._idle.remove(sandbox)
                    return sandbox
            contained = self._contained or policy.isolation is not None
            sandbox = Sandbox(self._root, policy, contained, self._queue_lock, self._fork_server)
            self._open.add(sandbox)
            return sandbox

    def _close(self, sandbox: Sandbox) -> None:
        if sandbox in self._open:
            self._open.remove(sandbox)
            sandbox.close()
