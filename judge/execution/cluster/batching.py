"""Jobs that wait for a worker, and which of them a worker gets next. Use it under one lock."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from judge.execution.cluster.membership import Member
from judge.execution.cluster.requirements import Requirement
from judge.judging.job import Attempt, Job

_BATCHES_A_SECOND = 40  # At most, as each costs the judge and the scheduler a few milliseconds.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.3, 10
_LARGEST_BATCH = 300
_FIRST_GUESS_SECONDS = 0.1
_PATIENCE_SECONDS = 0.2  # A job waits this long for a worker that has built its program.
_MOST_SEARCHED = 200


def batch_seconds(cores: int) -> float:
    """Say how much work a batch should hold. A larger cluster needs larger batches."""
    return min(max(cores / _BATCHES_A_SECOND, _SHORTEST_SECONDS), _LONGEST_SECONDS)


@dataclass(eq=False)
class Series:
    """The jobs of one program, with the same tools."""

    needs: frozenset[Requirement]
    waiting: deque[Item] = field(default_factory=deque)
    homes: set[Member] = field(default_factory=set)  # The workers that have built it.
    unfit: set[Member] = field(default_factory=set)  # Those on which it does not work.
    seconds: float | None = None  # That its last job took.
    has_run: bool = False
    stays_because: str = ""  # Why its jobs no longer go to workers.
    is_believed: bool = False  # Its results are taken as they are.

    def fits(self, member: Member) -> bool:
        return member not in self.unfit and member.has(self.needs)

    def believe(self) -> None:
        self.unfit, self.stays_because, self.is_believed = set(), "", True


@dataclass(eq=False, slots=True)
class Item:
    job: Job
    series: Series
    deliver: Callable[[Attempt], None]
    decide: Callable[[], Attempt | None]  # Gives its outcome, if it need not run after all.
    weight: int
    since: float
    is_done: bool = False
    tries: int = 0
    doubted: Attempt | None = None  # What a worker last said of it.


class Backlog:
    def __init__(self) -> None:
        self.size = 0
        # These are ordered sets. A series that has become empty leaves when it is next met.
        self._all: dict[Series, None] = {}
        self._by_home: dict[Member | None, dict[Series, None]] = {}
        self._usual_seconds = _FIRST_GUESS_SECONDS

    def add(self, item: Item, first: bool = False) -> None:
        series = item.series
        (series.waiting.appendleft if first else series.waiting.append)(item)
        self.size += 1
        if len(series.waiting) == 1:
            self._all[series] = None
            series.homes = {home for home in series.homes if not home.gone.is_set()}
            for home in series.homes or [None]:
                self._by_home.setdefault(home, {})[series] = None

    def series(self) -> list[Series]:
        return list(self._all)

    def remove(self, series: Series, most: int | None = None) -> list[Item]:
        number = len(series.waiting) if most is None else min(most, len(series.waiting))
        items = [series.waiting.popleft() for _ in range(number)]
        self.size -= number
        if not series.waiting:
            self._all.pop(series, None)
        return items

    def forget(self, member: Member) -> None:
        self._by_home.pop(member, None)

    def learn(self, series: Series, seconds: float) -> None:
        series.seconds = seconds
        self._usual_seconds += (seconds - self._usual_seconds) / 5

    def seconds_for(self, series: Series) -> float:
        return self._usual_seconds if series.seconds is None else series.seconds

    def take(self, member: Member, cores: int, now: float, is_idle: bool) -> list[Item]:
        """Make a batch. Only a worker that `is_idle` gets a program that another one has built."""
        batch: list[Item] = []
        left, share = batch_seconds(cores), min(math.ceil(self.size / cores), _LARGEST_BATCH)
        for series in self._candidates(member, now if is_idle else None, batch):
            # Until a program has run, its own share keeps its jobs together for one build.
            room = max(share, len(series.waiting) * (not batch and not series.homes)) - len(batch)
            each = max(self.seconds_for(series), 1e-4)
            items = self.remove(series, min(room, _LARGEST_BATCH, max(int(left / each), 1)))
            series.homes.add(member)
            self._by_home.setdefault(member, {})[series] = None
            batch += items
            left -= each * len(items)
            if len(batch) >= share or left < each:
                break
        return batch

    def _candidates(self, member: Member, now: float | None, batch: list[Item]) -> Iterator[Series]:
        for home in (member, None):
            own, tried = self._by_home.get(home, {}), 0
            while own and tried < min(len(own), _MOST_SEARCHED):
                del own[series := next(iter(own))]
                if series.waiting and (home or not series.homes):
                    own[series] = None  # It goes to the back, so that all get their turn.
                    tried += 1
                    if series.fits(member):
                        yield series
        if now is not None and not batch:
            others = [one for one in islice(self._all, _MOST_SEARCHED) if one.fits(member)]
            overdue = [one for one in others if now - one.waiting[0].since > _PATIENCE_SECONDS]
            yield from sorted(overdue, key=lambda one: -len(one.waiting))
