"""Comparing solutions' speeds on the problem's cases."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence
from itertools import combinations

from judge.execution.runner import Runner
from judge.model.measurement import BenchReport, Timing
from judge.model.problem import Part, Role
from judge.model.result import row_title
from judge.planning.plan import Plan
from judge.stats.comparison import LOOKS, MOST_ROUNDS, PairedSamples, Pairs, compare_all, settled
from judge.stats.intervals import spread
from judge.units import count
from judge.workflows.bench import doubts
from judge.workflows.bench.candidates import Candidates
from judge.workflows.bench.startup import Startups
from judge.workflows.bench.stopwatch import FEWEST_ROUNDS, Samples, Stopwatch, Workload
from judge.workflows.bench.workloads import all_workloads, choose

# A slowdown that is not yet shown gets this many rounds, even if the time is up.
_ROUNDS_OF_A_SUSPECT = (8, 16)


class Race:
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
        for warning in doubts.warnings_about(timings, comparisons, total_startup_ms):
            session.warn(warning)
        gaps = [
            *doubts.of_waiting(comparisons, cpu_ms, wall_ms, self._threshold),
            *doubts.of_noise(comparisons, self._threshold),
        ]
        if not self._has_real_work(timings, startup_ms):
            gaps += doubts.of_startup(comparisons, startup_ms, self._threshold)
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
        if not any(doubts.is_suspect(pair, self._threshold) for pair in comparisons):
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
            doubts.is_clearly_longer(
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
