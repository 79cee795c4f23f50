"""At most so many solutions run at once, and one can ask to have the machine alone."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from judge.sandbox import turns


class RunSlots:
    def __init__(self, count: int, queues: bool = False) -> None:
        """With `queues`, there is one slot, and the next run may wait for it in its own sandbox.

        The two sandboxes then pass a file lock between them, which is quicker than the judge is.
        """
        self.queues = queues
        self._places = 2 if queues else count
        self._entrance = threading.Lock()
        self._free: SimpleQueue[None] = SimpleQueue()
        for _ in range(self._places):
            self._free.put(None)

    @contextmanager
    def hold(self, alone: bool = False, may_queue: bool = False) -> Iterator[None]:
        takes_all = alone or (self.queues and not may_queue)
        wanted = range(self._places if takes_all else 1)
        turns.give_up()
        with self._entrance:
            for _ in wanted:
                self._free.get()
        try:
            yield
        finally:
            for _ in wanted:
                self._free.put(None)
            turns.take()
