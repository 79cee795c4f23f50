"""What a run cost: its CPU time, and the counts of an instrumented run where time says little."""

from __future__ import annotations

import heapq
import math
import threading

from judge.judging.profiling import Profiler
from judge.model.verdict import Verdict
from judge.search.inputs import Answer
from judge.search.oracle import Oracle
from judge.search.slow.rungs import COUNT, CPU, Measure

_CLEAR_MS = 15  # A run that works for this long needs no counts.
_MOST_COUNTED_BYTES = 200_000
_COUNTING_SECONDS = 0.5
_MOST_LOCATIONS = 10


class Costs:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._startup_ms: dict[str, float] = {}  # Each solution's quickest run.
        self._profilers: dict[str, Profiler | None] = {}
        self._lock = threading.Lock()

    def times(self, answer: Answer) -> dict[Measure, float]:
        times: dict[Measure, float] = {}
        for result in (result for result in answer.results if result.wall_ms):
            name, ms = result.solution, result.cpu_ms
            if result.verdict is Verdict.TLE:
                ms = max(ms, answer.case.limits.time * 1000)
            elif not result.verdict.failed:
                self._startup_ms[name] = min(self._startup_ms.get(name, math.inf), ms)
            times[Measure(name, CPU)] = max(times.get(Measure(name, CPU), 0), ms)
        return times

    def work_ms(self, solution: str, cpu_ms: float) -> float:
        """Take away the start-up, and as much again as that may vary."""
        return max(cpu_ms - 1.3 * self._startup_ms.get(solution, 0), 0)

    def counts(self, answer: Answer, times: dict[Measure, float]) -> dict[Measure, float]:
        """Count for the slowest solution. The first call builds it, while other threads go on."""
        if not times or len(answer.input.text) > _MOST_COUNTED_BYTES:
            return {}
        slowest = max(times, key=lambda own: self.work_ms(own.solution, times[own]))
        name = slowest.solution
        if self.work_ms(name, times[slowest]) > _CLEAR_MS:
            return {}
        profiler = self._profiler(answer, name)
        if not (profile := profiler and profiler.profile(answer.input.text, _COUNTING_SECONDS)):
            return {}
        busiest = heapq.nlargest(_MOST_LOCATIONS, profile.counts, key=profile.counts.__getitem__)
        counts = {Measure(name, at): float(profile.counts[at]) for at in busiest}
        return counts | {Measure(name, COUNT): profile.cost}

    def _profiler(self, answer: Answer, name: str) -> Profiler | None:
        with self._lock:
            if name in self._profilers:
                return self._profilers[name]
            self._profilers[name] = None
        profiler = profiler_for(self._oracle, answer, name)
        self._profilers[name] = profiler if profiler.may_count and profiler.prepare() else None
        return self._profilers[name]


def profiler_for(oracle: Oracle, answer: Answer, name: str) -> Profiler:
    """Give a profiler that runs a solution as it ran for this answer, on its slowest part."""
    solution = next(own for own in answer.plan.selection.solutions if own.name == name)
    results = (result for result in answer.results if result.solution == name)
    part = max(results, key=lambda result: result.cpu_ms).part
    return Profiler.of_job(oracle.session, answer.plan.job(solution, answer.case, part))
