"""A search's time: how much there is, how it is shared, and ending a step when it is up."""

from __future__ import annotations

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from judge.deadlines import OutOfTime, stopping_when
from judge.judging.session import Session
from judge.sandbox.execution import Aborted

CONFIRMING_SECONDS = 30  # At most, and never past a budget's `final`.
_POLL_SECONDS = 0.05
# A thread that is still busy after this is left behind.
_WIND_UP_SECONDS, _WIND_UP_SECONDS_WHEN_LATE = 2, 0.1
Work = TypeVar("Work", bound=Hashable)


@dataclass
class Budget:
    deadline: float  # By `now`.
    rounds: int | None = None
    final: float = math.inf  # By `now`. Rounds that have begun, and all later steps, end by then.
    _paused_seconds: float = 0
    _paused_at: float | None = None

    @classmethod
    def of(cls, seconds: float | None, rounds: int | None = None) -> Budget:
        return cls(math.inf if seconds is None else time.monotonic() + seconds, rounds)

    def now(self) -> float:
        """Read its clock, which is `time.monotonic` without the pauses."""
        return (self._paused_at or time.monotonic()) - self._paused_seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock during a block. Only one thread at a time may do so."""
        self._paused_at = started = time.monotonic()
        try:
            yield
        finally:
            self._paused_seconds += time.monotonic() - started
            self._paused_at = None

    @property
    def seconds_left(self) -> float:
        return self.deadline - self.now()

    def is_spent(self) -> bool:
        return self.now() > self.deadline

    def is_overdue(self) -> bool:
        return self.now() > self.final

    def for_step(self, seconds: float, spared: float = 0) -> Budget:
        """Give a step after the search these seconds, if `spared` more are left after them."""
        return Budget.of(min(seconds, self.final - self.now() - spared))

    def check(self) -> None:
        if self.is_spent():
            raise OutOfTime

    def end(self) -> None:
        self.deadline = -math.inf


class TimeShares(Generic[Work]):
    """Counts the seconds that each kind of work has had."""

    def __init__(self) -> None:
        self._seconds: defaultdict[Work, float] = defaultdict(float)
        self._lock = threading.Lock()

    def furthest_behind(
        self, shares: Mapping[Work, float], expected: Callable[[Work], float] = lambda _: 0
    ) -> Work:
        """Work that is `expected` to take long waits until the others have had as much."""
        with self._lock:
            return min(
                shares, key=lambda work: (self._seconds[work] + expected(work)) / shares[work]
            )

    def charge(self, work: Work, seconds: float) -> None:
        with self._lock:
            self._seconds[work] += seconds

    @contextmanager
    def timing(self, work: Work, deposit: float = 0) -> Iterator[None]:
        """Charge the time of a block. `deposit` counts meanwhile, to keep other threads away."""
        started = time.monotonic()
        self.charge(work, deposit)
        try:
            yield
        finally:
            self.charge(work, time.monotonic() - started - deposit)


def finishes(session: Session, work: Callable[[], object], is_late: Callable[[], bool]) -> bool:
    """Do some work, and return whether it was done. Once it is late, all its runs are ended."""
    done, ended, errors = threading.Event(), threading.Event(), list[BaseException]()

    def serve() -> None:
        try:
            with stopping_when(ended.is_set):
                work()
        except (Aborted, OutOfTime):
            pass
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    threading.Thread(target=serve, name="step", daemon=True).start()
    is_done, wind_up = False, float(_WIND_UP_SECONDS)
    try:
        while not (is_done := done.wait(_POLL_SECONDS)) and not is_late():
            pass
        wind_up = _WIND_UP_SECONDS_WHEN_LATE
    finally:
        if not is_done:
            ended.set()
            session.pool.abort()
            done.wait(wind_up)
    if not is_done:
        session.pool.resume()
    if errors:
        raise errors[0]
    return is_done
