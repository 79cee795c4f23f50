"""One worker that serves this judge, and what it has been sent."""

from __future__ import annotations

import os
import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from judge.execution.cluster import worker
from judge.execution.cluster.connection import Client
from judge.execution.cluster.needs import Need
from judge.execution.cluster.packing import Blobs
from judge.execution.cluster.unpacking import Piece
from judge.units import MB

_DELIVERY_BYTES = 4 * MB


class Member:
    def __init__(self, client: Client, address: str, name: str, threads: int) -> None:
        self.address, self.name, self.threads = address, name, threads
        self.key = os.urandom(8).hex()
        self.versions: dict[Need, str | None] = {}
        self.is_ready = False
        self.batches = 0  # That it has now.
        self.gone = threading.Event()
        self.forgotten: list[str] = []
        self._client = client
        self._lock = threading.Lock()
        self._sent: set[str] = set()
        self._deliveries: list[Any] = []
        self._futures: set[Any] = set()

    def has(self, needs: Iterable[Need]) -> bool:
        return all(self.versions.get(need) is not None for need in needs)

    def ask(self, function: Callable[..., object], *arguments: object) -> Any:
        """Call a function on the worker at once, even if all of its threads are busy."""
        return self._client.run(function, *arguments, workers=[self.address])[self.address]

    def judge(self, batch: worker.Batch, blobs: Blobs) -> worker.Reply:
        """Send a batch with the blobs that this worker lacks, and wait for its reply."""
        with self._lock:
            forgotten = [self.forgotten.pop() for _ in range(len(self.forgotten))]
            self._sent.difference_update(forgotten)
            self._deliver({name: text for name, text in blobs.items() if name not in self._sent})
            pickled = pickle.dumps(batch._replace(forgotten=forgotten))
            future = self._submit(worker.judge_batch, pickled, *self._deliveries)
        reply: worker.Reply = pickle.loads(self._result(future))
        return reply

    def leave(self) -> None:
        self.gone.set()
        with suppress(Exception):
            self._client.cancel(list(self._futures))

    def _deliver(self, blobs: Blobs) -> None:
        self._deliveries = [one for one in self._deliveries if one.status != "finished"]
        for pieces in _in_loads(blobs):
            if len(self._deliveries) > 2:  # This keeps large files out of everybody's memory.
                self._result(self._deliveries.pop(0))
            self._deliveries.append(self._submit(worker.receive, pickle.dumps(pieces)))
        self._sent.update(blobs)

    def _submit(self, function: Callable[..., object], *arguments: object) -> Any:
        key = f"{function.__name__}-{os.urandom(8).hex()}"
        return self._client.submit(function, self.key, *arguments, key=key, workers=[self.address])

    def _result(self, future: Any) -> Any:
        self._futures.add(future)
        try:
            if self.gone.is_set():
                raise worker.Lapsed
            return future.result()
        finally:
            self._futures.discard(future)


def _in_loads(blobs: Blobs) -> Iterator[list[Piece]]:
    pieces: list[Piece] = []
    size = 0
    for name, text in blobs.items():
        pieces.append((name, 0, b""))
        place = 0
        for chunk in text.chunks():
            pieces.append((name, place, chunk))
            place, size = place + len(chunk), size + len(chunk)
            if size >= _DELIVERY_BYTES:
                yield pieces
                pieces, size = [], 0
    if pieces:
        yield pieces
