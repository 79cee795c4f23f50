"""Choosing the strategy for each round of a search with no generator."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from judge import log
from judge.input_spec.generate.generator import InputGenerator
from judge.search.stress.strategies import Strategy

ROUNDS_BEFORE_LARGE = 100
_MOST_MISSES = 60
_ROUNDS_A_STAGE = 600
_DEPOSIT_SECONDS = 0.5  # Charged while a large input is tried, so that few threads do so at once.


class Stage(NamedTuple):
    strategies: list[Strategy]
    described: InputGenerator | None  # What a finding is shrunk by.


class Schedule:
    """Goes through the stages in order. In each, the strategies share the time."""

    def __init__(self, stages: list[Stage], seconds: float | None) -> None:
        self.rounds = 0
        self._stages, self._seconds = stages, seconds or float("inf")
        self._stage_seconds = self._seconds / (len(stages) + 1)
        self._lock = threading.Lock()
        self._started = self._stage_started = 0.0
        self._stage_start = 0  # In rounds.

    @property
    def stage(self) -> Stage:
        return self._stages[0]

    def replace(self, stage: Stage) -> None:
        self._stages = [stage]

    @contextmanager
    def turn(self) -> Iterator[tuple[Stage, Strategy | None]]:
        """Give the strategy that is furthest behind its share of the time, and charge it."""
        with self._lock:
            started = time.monotonic()
            strategy, stage = self._next(started), self.stage
            deposit = _DEPOSIT_SECONDS if strategy and strategy.is_large else 0
            if strategy:
                strategy.seconds += deposit
        try:
            yield stage, strategy
        finally:
            with self._lock:
                if strategy:
                    strategy.seconds += time.monotonic() - started - deposit
                    log.debug("%s inputs took %.3fs", strategy.name, time.monotonic() - started)

    def _next(self, now: float) -> Strategy | None:
        if not self._started:
            self._started = self._stage_started = now
        while True:
            live = [one for one in self.stage.strategies if one.misses < _MOST_MISSES]
            is_spent = self.rounds - self._stage_start >= _ROUNDS_A_STAGE
            is_spent |= now - self._stage_started > self._stage_seconds
            if len(self._stages) == 1 or (live and not is_spent):
                break
            self._stages, self._stage_start, self._stage_started = (
                self._stages[1:],
                self.rounds,
                now,
            )
        # Most bugs show on small inputs, and those are quick to try.
        is_early = self.rounds < ROUNDS_BEFORE_LARGE and now - self._started < self._seconds / 10
        ready = [one for one in live if not (one.is_large and is_early)] or live
        return min(ready, key=lambda one: one.seconds / one.earned_share, default=None)
