"""At most so many solutions run at once, and one can ask to have the machine alone."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class RunSlots:
    def __init__(self, places: int) -> None:
        self._places = places
        self._entrance = threading.Lock()
        self._free = threading.Semaphore(places)

    @contextmanager
    def hold(self, alone: bool = False) -> Iterator[None]:
        wanted = self._places if alone else 1
        with self._entrance:
            for _ in range(wanted):
                self._free.acquire()
        try:
            yield
        finally:
            self._free.release(wanted)
