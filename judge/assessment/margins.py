"""How far a problem's time limit is from the solutions that must be under it and over it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from judge.model.problem import LimitBound
from judge.model.result import Reason, Result
from judge.model.summary import ProblemSummary, TimeLimitSummary
from judge.units import show_limit, show_seconds

_Slowest = tuple[float, str]  # Seconds, and a solution.


class Margins:
    def __init__(self, problem: ProblemSummary, is_whole: bool, is_shard: bool) -> None:
        self._name = problem.name
        self._limit = limit = problem.time_limit
        self._is_whole = is_whole
        self._is_shard = is_shard
        self.is_strict = bool(limit and limit.rules.strict)
        self._seconds: dict[LimitBound, float] = {}  # The slowest run of each.
        self._bounds: dict[str, list[LimitBound]] = {}  # By solution.
        for bound in (*limit.rules.lower, *limit.rules.upper) if limit else ():
            self._bounds.setdefault(bound.solution, []).append(bound)

    def add(self, result: Result) -> None:
        for bound in self._bounds.get(result.solution, ()):
            if bound.covers(result.case):
                seconds = math.inf if result.reason is Reason.WALL_CLOCK else result.cpu_ms / 1000
                self._seconds[bound] = max(seconds, self._seconds.get(bound, 0))

    def notes(self) -> Iterator[str]:
        if (limit := self._limit) is None:
            return
        source = (
            f"inferred at {limit.rules.accepted_factor:g}× the slowest run that must be in time"
        )
        how = "as it is set" if limit.rules.explicit else source
        yield f"Time limit {show_limit(limit.seconds)}, {how}."
        if fine := self._in_time(limit):
            yield f"Slowest solution that must be in time: {fine[1]}, {show_seconds(fine[0])}."
        if too_slow := self._too_slow(limit):
            stopped_at = limit.seconds * limit.rules.too_slow_factor
            over = "over " if too_slow[0] >= stopped_at else ""
            seconds = min(too_slow[0], stopped_at)
            time = over + show_seconds(seconds)
            yield f"Fastest solution that must be too slow: {too_slow[1]}, {time}."
            if fine:
                yield f"The margin between them is {over}{seconds / fine[0]:,.1f}×."

    def faults(self) -> Iterator[str]:
        """Say where a margin is too narrow. For a shard, that is left to the merge."""
        if (limit := self._limit) is None or self._is_shard:
            return
        rules = limit.rules
        if (fine := self._in_time(limit)) and fine[0] * rules.accepted_factor > limit.seconds:
            yield self._fault(fine, f"over 1/{rules.accepted_factor:g} of the time limit")
        too_slow = self._too_slow(limit)
        if too_slow and limit.seconds < too_slow[0] < limit.seconds * rules.too_slow_factor:
            yield self._fault(too_slow, f"under {rules.too_slow_factor:g}× the time limit")

    def _fault(self, slowest: _Slowest, what: str) -> str:
        return f"{self._name}: {slowest[1]} takes {show_seconds(slowest[0])}, {what}"

    def _in_time(self, limit: TimeLimitSummary) -> _Slowest | None:
        """Find the slowest run that must be in time, if it is."""
        times = [*self._slowest(limit.rules.lower), *filter(None, [limit.inferred_from])]
        return max(times) if times and max(times)[0] <= limit.seconds else None

    def _too_slow(self, limit: TimeLimitSummary) -> _Slowest | None:
        """Find the fastest solution that must be too slow. That needs all of its runs."""
        return min(self._slowest(limit.rules.upper), default=None) if self._is_whole else None

    def _slowest(self, bounds: Sequence[LimitBound]) -> list[_Slowest]:
        return [
            (self._seconds[bound], bound.solution) for bound in bounds if self._seconds.get(bound)
        ]
