"""Comparing solutions' speeds, on cases that rank them as all of the problem's cases would."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from judge.benchmarking import timing_gaps
from judge.benchmarking.candidates import Candidates
from judge.benchmarking.stopwatch import FEWEST_ROUNDS, Samples, Startups, Stopwatch, Workload
from judge.execution.runner import Runner
from judge.model.measurement import BenchReport, Timing
from judge.model.problem import Part, Role, Solution
from judge.model.result import row_title
from judge.planning.plan import Plan
from judge.stats.comparison import LOOKS, MOST_ROUNDS, PairedSamples, Pairs, compare_all, settled
from judge.stats.intervals import spread
from judge.units import count

_ROUNDS_WANTED = 12
_SAME_RATIO = math.log(1.05)
_LEAST_MS = 0.001


class Cost(NamedTuple):
    """What one solution needed for one workload, when its output was checked."""

    cpu_ms: float
    wall_ms: float


Costs = Sequence[Mapping[str, Cost]]  # For each workload, by the solutions that run it.


def all_workloads(plan: Plan, candidates: Candidates) -> tuple[list[Workload], Costs]:
    """List all that some solution has passed. A workload's label is its position."""
    solutions = candidates.solutions
    passed = {(r.solution, r.case, r.part): r for r in candidates.passed}
    is_by_case = any(plan.answers_at_once(s) or s.is_one_of_a_set for s in solutions)
    workloads: list[Workload] = []
    costs = []
    for case in plan.selection.cases:
        all_parts = case.parts_among(plan.selection.parts)
        runners: dict[tuple[Part, ...], list[Solution]] = {}
        for solution in solutions:
            own = tuple(part for part in all_parts if (solution.name, case.name, part) in passed)
            for parts in filter(None, [own] if is_by_case else [(part,) for part in own]):
                runners.setdefault(parts, []).append(solution)
        for parts, able in runners.items():
            workloads.append(Workload(len(workloads), case, parts[0], able, parts[1:]))
            runs = {s.name: [passed[s.name, case.name, part] for part in parts] for s in able}
            costs.append(
                {
                    name: Cost(sum(r.cpu_ms for r in results), sum(r.wall_ms for r in results))
                    for name, results in runs.items()
                }
            )
    return workloads, costs


def choose(costs: Costs, pairs: Pairs, seconds: float) -> list[int]:
    """Give the positions of the workloads to time. What matters is taken, whatever it costs."""
    chosen = _costliest(costs, pairs)
    wall_ms = [sum(cost.wall_ms for cost in own.values()) for own in costs]
    left_ms = 1000 * seconds / _ROUNDS_WANTED - sum(wall_ms[at] for at in chosen)
    for at in sorted(set(range(len(costs))) - chosen, key=lambda at: -wall_ms[at]):
        if (left_ms := left_ms - wall_ms[at]) < 0:
            break
        chosen.add(at)
    shared = [
        {
            at: (max(own[a].cpu_ms, _LEAST_MS), max(own[b].cpu_ms, _LEAST_MS))
            for at, own in enumerate(costs)
            if a in own and b in own
        }
        for a, b in pairs
    ]
    size = 0
    while size < len(chosen):  # What one pair adds may change the ratio of another.
        size = len(chosen)
        for times in filter(None, shared):
            _add_until_representative(chosen, times)
    return sorted(chosen)


def _costliest(costs: Costs, pairs: Pairs) -> set[int]:
    """Find each solution's costliest workload, also among those shared with each rival."""
    alone = {(name, name) for own in costs for name in own}
    chosen = set()
    for name, other in (*alone, *pairs, *((b, a) for a, b in pairs)):
        own = {at: cost[name] for at, cost in enumerate(costs) if name in cost and other in cost}
        if own:
            chosen.add(max(own, key=lambda at: own[at].cpu_ms))
            chosen.add(max(own, key=lambda at: own[at].wall_ms))
    return chosen


def _add_until_representative(chosen: set[int], times: Mapping[int, tuple[float, float]]) -> None:
    """Add workloads until two solutions' ratio is that of all, or shows their difference better."""
    whole = math.log(sum(a for a, _ in times.values()) / sum(b for _, b in times.values()))
    while rest := times.keys() - chosen:
        first, second = (sum(times[at][side] for at in chosen & times.keys()) for side in (0, 1))
        part = math.log(first / second)
        if abs(part - whole) <= _SAME_RATIO or (abs(whole) > _SAME_RATIO and part / whole >= 1):
            return
        errors = {
            at: abs(math.log((first + times[at][0]) / (second + times[at][1])) - whole)
            for at in rest
        }
        chosen.add(min(errors, key=errors.__getitem__))


# A slowdown that is not yet shown gets this many rounds, even if the time is up.
_ROUNDS_OF_A_SUSPECT = (8, 16)


class SpeedComparison:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        candidates: Candidates,
        seconds: float,
        pairs: Pairs | None = None,
        threshold: float | None = None,
    ) -> None:
        """Against a revision, `pairs` has each solution with its old version."""
        self._runner, self._plan, self._candidates = runner, plan, candidates
        self._seconds, self._threshold = seconds, threshold
        # The files for two different parts do different work, so they are not compared.
        work = {
            solution.name: list(filter(solution.has_result_for, plan.problem.parts))
            for solution in candidates.solutions
        }
        if pairs is None:
            pairs = [(a, b) for a, b in combinations(work, 2) if work[a] == work[b]]
        self._all, costs = all_workloads(plan, candidates)
        self._timed = [self._all[at] for at in choose(costs, pairs, seconds)]
        self._names = list(filter(self._run_by, work))
        self._shared = {pair: shared for pair in pairs if (shared := self._run_by(*pair))}
        self._watch = Stopwatch(runner, plan, self._timed)
        self._rounds = 0

    def measure(self) -> BenchReport:
        """Time the candidates until the result is clear."""
        watch, session, startups = (
            self._watch,
            self._runner.session,
            Startups(self._runner.executor),
        )
        startup_ms = {s.name: min(startups.of(s)) for s in self._candidates.solutions}
        comparisons, interrupted = None, False
        try:
            for rounds in watch.rounds(self._seconds, MOST_ROUNDS, self._rounds_needed):
                self._rounds = rounds
                if rounds in LOOKS:
                    comparisons = settled(self._paired(watch.cpu_ms), rounds)
                    if comparisons is not None:
                        break
        except KeyboardInterrupt:
            if self._rounds < FEWEST_ROUNDS:
                raise
            interrupted = True
        left_out = watch.left_out()
        timings = [self._timing(name) for name in self._names if name not in left_out]
        cpu_ms, wall_ms = self._paired(watch.cpu_ms), self._paired(watch.wall_ms)
        comparisons = comparisons or compare_all(cpu_ms)
        total_startup_ms = {name: ms * len(self._run_by(name)) for name, ms in startup_ms.items()}
        for warning in timing_gaps.warnings_about(timings, comparisons, total_startup_ms):
            session.warn(warning)
        gaps = [
            *timing_gaps.of_waiting(comparisons, cpu_ms, wall_ms, self._threshold),
            *timing_gaps.of_noise(comparisons, self._threshold),
        ]
        if not self._has_real_work(timings, startup_ms):
            gaps += timing_gaps.of_startup(comparisons, startup_ms, self._threshold)
        return BenchReport(
            self._plan.problem.name,
            f"{count(self._rounds, 'round')} on {_title(self._timed, self._all)}",
            tuple(sorted(timings, key=lambda timing: (timing.skipped_rows, timing.median_ms))),
            tuple(comparisons),
            left_out=tuple(left_out.values()),
            threshold=self._threshold,
            gaps=tuple(gaps),
            interrupted=interrupted,
        )

    def _rounds_needed(self) -> int:
        """Say how many rounds there must be, now that the time is up."""
        comparisons = compare_all(self._paired(self._watch.cpu_ms))
        if not any(timing_gaps.is_suspect(pair, self._threshold) for pair in comparisons):
            return 0
        return next((rounds for rounds in _ROUNDS_OF_A_SUSPECT if rounds > self._rounds), 0)

    def _run_by(self, *names: str) -> list[Workload]:
        return [load for load in self._timed if set(names) <= {s.name for s in load.solutions}]

    def _totals(self, samples: Samples, name: str, workloads: Sequence[Workload]) -> list[float]:
        columns = (samples[name, load.label][: self._rounds] for load in workloads)
        return [round(sum(times), 3) for times in zip(*columns, strict=True)]

    def _paired(self, samples: Samples) -> PairedSamples:
        """Give each pair's times on the cases that both run."""
        failed = self._watch.left_out().keys()
        return {
            (a, b): (self._totals(samples, a, shared), self._totals(samples, b, shared))
            for (a, b), shared in self._shared.items()
            if failed.isdisjoint((a, b))
        }

    def _timing(self, name: str) -> Timing:
        watch, own = self._watch, self._run_by(name)
        cpu, wall = (tuple(self._totals(ms, name, own)) for ms in (watch.cpu_ms, watch.wall_ms))
        rivals = {other for pair in self._shared if name in pair for other in pair}
        skipped = _rows(self._all, rivals) - _rows(self._all, {name})
        return Timing(name, cpu, wall, watch.memory_kib[name], spread(cpu), len(skipped))

    def _has_real_work(self, timings: Sequence[Timing], startup_ms: dict[str, float]) -> bool:
        """Whether any case takes some solution clearly longer than its start-up."""
        # A person's own input is all that a solution is for, however quickly that is done.
        return any(load.case.role is Role.PERSONAL for load in self._all) or any(
            timing_gaps.is_clearly_longer(
                statistics.median(self._watch.cpu_ms[name, load.label]), startup_ms[name]
            )
            for name in (timing.solution for timing in timings)
            for load in self._run_by(name)
        )


def _rows(workloads: Iterable[Workload], names: set[str]) -> set[tuple[str, Part]]:
    """Give the rows that any of these solutions runs."""
    own = (load for load in workloads if any(s.name in names for s in load.solutions))
    return {(load.case.name, part) for load in own for part in load.parts}


def _title(timed: Sequence[Workload], workloads: Sequence[Workload]) -> str:
    is_by_case = any(load.later_parts for load in workloads)
    chosen, every = (
        {(load.case.name, None if is_by_case else load.part) for load in own}
        for own in (timed, workloads)
    )
    rows = count(len(every), "case" if is_by_case else "row")
    if len(chosen) == 1:
        title = row_title(*next(iter(chosen)))
        return f"{title}, the slowest of {rows}" if len(every) > 1 else title
    return rows if chosen == every else f"{len(chosen):,} of {rows}, with the slowest"
