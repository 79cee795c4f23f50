"""Jobs that wait to be sent, and the batches that they are sent in.

A Dask task costs the judge and the scheduler a few milliseconds each, which is more than many jobs
take. So a task holds a batch of jobs, which may all run on the same workers.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.execution.cluster.membership import Member, threads_of
from judge.execution.cluster.requirements import Requirement
from judge.judging.job import Attempt, Job
from judge.programs.language import Language

_MOST_BATCHES_A_SECOND = 40
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.3, 10
_LARGEST_BATCH = 300
_FIRST_GUESS_SECONDS = 0.1


def batch_seconds(threads: int) -> float:
    """Say how much work a batch should hold. A larger cluster needs larger batches."""
    return min(max(threads / _MOST_BATCHES_A_SECOND, _SHORTEST_SECONDS), _LONGEST_SECONDS)


class Restriction(NamedTuple):
    """What Dask is told about where a batch may run."""

    allowed: frozenset[Member]
    preferred: frozenset[Member]


@dataclass(eq=False)
class JobQueue:
    """The jobs of one program with the same tools, and what the workers have shown about it."""

    language: Language | None = None
    requirements: frozenset[Requirement] = frozenset()
    has_all_files: bool = False  # The solution surely uses no file that is not sent.
    local_reason: str = ""  # Why its jobs run on the judge's machine, if they do.
    waiting: deque[PendingJob] = field(default_factory=deque)
    built_on: set[Member] = field(default_factory=set)
    fails_on: dict[Member, str] = field(default_factory=dict)  # The value describes the failure.
    is_new: bool = True  # None of its jobs has been sent.
    has_worked: bool = False
    accepts_failures: bool = False  # Set when the judge's machine cannot check them.
    last_job_seconds: float | None = None

    def restriction(self, capable: frozenset[Member]) -> Restriction:
        """Narrow down the workers that meet the requirements. Those with a build are preferred."""
        allowed = capable.difference(self.fails_on)
        return Restriction(allowed, allowed & self.built_on or allowed)


@dataclass(eq=False, slots=True)
class PendingJob:
    job: Job
    queue: JobQueue
    deliver: Callable[[Attempt], None]
    decide: Callable[[], Attempt | None]  # Gives its outcome, if it need not run after all.
    weight: int = 1
    local_reason: str = ""  # Why this job alone runs on the judge's machine, if it does.
    doubted: Attempt | None = None  # The last result from a worker that was not accepted.
    failures: int = 0
    is_done: bool = False


class Backlog:
    """The queues that have jobs waiting, grouped by their restrictions."""

    def __init__(self) -> None:
        self._groups: dict[Restriction, dict[JobQueue, None]] = {}  # Each is an ordered set.
        self._restrictions: dict[JobQueue, Restriction] = {}
        self._usual_seconds = _FIRST_GUESS_SECONDS

    @property
    def restrictions(self) -> list[Restriction]:
        return list(self._groups)

    @property
    def queues(self) -> list[JobQueue]:
        return list(self._restrictions)

    def group(self, restriction: Restriction) -> Collection[JobQueue]:
        return self._groups.get(restriction, ())

    def put(self, queue: JobQueue, restriction: Restriction) -> None:
        """Add a queue, or move it to another group."""
        if self._restrictions.get(queue) != restriction:
            self.discard(queue)
            self._restrictions[queue] = restriction
            self._groups.setdefault(restriction, {})[queue] = None

    def discard(self, queue: JobQueue) -> None:
        if restriction := self._restrictions.pop(queue, None):
            del self._groups[restriction][queue]
            if not self._groups[restriction]:
                del self._groups[restriction]

    def record_time(self, queue: JobQueue, seconds: float) -> None:
        queue.last_job_seconds = seconds
        self._usual_seconds += (seconds - self._usual_seconds) / 5

    def expected_seconds(self, jobs: Iterable[PendingJob]) -> float:
        return sum(self._job_seconds(pending.queue) for pending in jobs)

    def take(self, restriction: Restriction, are_workers_busy: bool) -> list[PendingJob]:
        """Make a batch from one group, whose queues take turns."""
        queues, threads = list(self.group(restriction)), threads_of(restriction.allowed)
        waiting = sum(len(queue.waiting) for queue in queues)
        if are_workers_busy and waiting <= threads:  # A later batch will be larger.
            return []
        batch: list[PendingJob] = []
        share, left = min(math.ceil(waiting / threads), _LARGEST_BATCH), batch_seconds(threads)
        for queue in queues:
            each = self._job_seconds(queue)
            if batch and (len(batch) >= share or left < each):
                break
            # A new program's jobs stay together, so that they share one build.
            room = _LARGEST_BATCH if queue.is_new and not batch else share - len(batch)
            queue.is_new = False
            number = min(room, len(queue.waiting), max(int(left / each), 1))
            batch += (queue.waiting.popleft() for _ in range(number))
            left -= each * number
            self.discard(queue)
            if queue.waiting:
                self.put(queue, restriction)
        return batch

    def _job_seconds(self, queue: JobQueue) -> float:
        known = queue.last_job_seconds
        return max(self._usual_seconds if known is None else known, 1e-4)
