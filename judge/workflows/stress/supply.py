"""Inputs for the search. Starting a small Python generator costs far more than running it."""

from __future__ import annotations

import threading
import time

from judge.judging.generator import Generated, Generator

_BATCH = 32
_QUICK_SECONDS = 0.03


class InputSupply:
    """Makes inputs in batches, once it has seen that a batch gives what single runs give."""

    def __init__(self, generator: Generator, first_seed: int, size: int | None) -> None:
        self._generator = generator
        self._size = size
        self._lock = threading.Lock()
        self._batching = generator.is_replayable
        self._trusted = False
        self._quickest = float("inf")
        self._next_batch = first_seed + _BATCH  # Most bugs show in the first rounds.
        self._ready: dict[int, Generated] = {}

    def take(self, seed: int) -> Generated:
        with self._lock:
            while self._batching and seed >= self._next_batch:
                self._batching = self._quickest < _QUICK_SECONDS and self._fill()
            if seed in self._ready:
                return self._ready.pop(seed)
        started = time.monotonic()
        generated = self._generator.generate(seed, self._size)
        self._quickest = min(self._quickest, time.monotonic() - started)
        return generated

    def _fill(self) -> bool:
        seeds = range(self._next_batch, self._next_batch + _BATCH)
        if not (batch := self._generator.batch(seeds, self._size)):
            return False
        if not self._trusted and batch[-1] != self._generator.generate(seeds[-1], self._size):
            return False  # A module that it imports keeps state.
        self._trusted, self._next_batch = True, seeds.stop
        self._ready.update(zip(seeds, batch, strict=True))
        return True
