"""Cells, made when needed and lent to one thread at a time."""

from __future__ import annotations

import contextlib
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge.process.cell import Cell, View
from judge.process.execution import Aborted


class Pool:
    def __init__(self, sandbox: bool = True) -> None:
        self._sandbox = sandbox
        self._yard = Path(tempfile.mkdtemp(prefix="judge-")).resolve()
        self._lock = threading.Lock()
        self._cells: list[Cell] = []
        self._idle: defaultdict[View, list[Cell]] = defaultdict(list)
        self._aborted = False

    @contextlib.contextmanager
    def cell(self, view: View) -> Iterator[Cell]:
        with self._lock:
            if self._aborted:
                raise Aborted
            if self._idle[view]:
                cell = self._idle[view].pop()
            else:
                cell = Cell(self._yard, view, self._sandbox)
                self._cells.append(cell)
        try:
            yield cell
        finally:
            if not cell.broken:
                with self._lock:
                    self._idle[view].append(cell)

    def abort(self) -> None:
        """End every run now. The threads that wait for them get `Aborted`."""
        with self._lock:
            self._aborted = True
            for cell in self._cells:
                cell.abort()

    def close(self) -> None:
        self.abort()
        while self._cells:
            self._cells.pop().close()
        with contextlib.suppress(OSError):
            self._yard.rmdir()
