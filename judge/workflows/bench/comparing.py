"""Comparing solutions' speeds on the problem's cases."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Sequence
from itertools import combinations
from operator import truediv

from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.model.measurement import BenchReport, Comparison, Timing
from judge.model.result import row_title
from judge.planning.plan import Plan
from judge.stats.comparison import MOST_ROUNDS, Pairs, compare_all, settled
from judge.stats.intervals import spread
from judge.units import count
from judge.workflows.bench.candidates import Candidates
from judge.workflows.bench.startup import Startups
from judge.workflows.bench.stopwatch import FEWEST_ROUNDS, Stopwatch, Workload

_ROUNDS_WANTED = 12
_NOISY_SPREAD = 0.1
_NOISY_TIE = 1.1


def compare_speeds(
    runner: Runner, plan: Plan, candidates: Candidates, seconds: float, pairs: Pairs | None
) -> BenchReport:
    """Time the candidates until the result is clear. `pairs` limits which are compared."""
    problem, solutions = plan.problem, candidates.solutions
    names = [solution.name for solution in solutions]
    common = _common_workloads(plan, candidates)
    workloads = _affordable(common, candidates, seconds)
    startups = Startups(runner.executor)
    startup_ms = {
        one.name: statistics.median(startups.of(one)) * len(workloads) for one in solutions
    }
    watch = Stopwatch(runner, plan, workloads)
    # The files for two different parts do different work, so they are not compared.
    work = {one.name: list(filter(one.has_result_for, problem.parts)) for one in solutions}
    alike = [(a, b) for a, b in combinations(names, 2) if work[a] == work[b]]
    wanted = alike if pairs is None else pairs
    comparisons, rounds, interrupted = None, 0, False

    def samples_so_far() -> tuple[dict[str, list[float]], Pairs]:
        samples = {n: watch.cpu_ms[n, None][:rounds] for n in names if n not in watch.left_out()}
        return samples, [pair for pair in wanted if set(pair) <= samples.keys()]

    try:
        for rounds in watch.rounds(seconds, MOST_ROUNDS):
            if (comparisons := settled(*samples_so_far(), rounds)) is not None:
                break
    except KeyboardInterrupt:
        if rounds < FEWEST_ROUNDS:
            raise
        interrupted = True
    samples, wanted = samples_so_far()
    timings = [
        Timing(
            n, tuple(cpu), tuple(watch.wall_ms[n, None][:rounds]), watch.memory_kib[n], spread(cpu)
        )
        for n, cpu in samples.items()
    ]
    comparisons = comparisons or compare_all(samples, wanted)
    _warn(runner.session.warn, timings, comparisons, startup_ms)
    return BenchReport(
        problem.name,
        f"{count(rounds, 'round')} on {_workload(workloads, common)}",
        tuple(sorted(timings, key=lambda timing: timing.median_ms)),
        tuple(comparisons),
        left_out=(*candidates.left_out, *watch.left_out().values()),
        interrupted=interrupted,
    )


def _common_workloads(plan: Plan, candidates: Candidates) -> list[Workload]:
    solutions = candidates.solutions
    ran = {(one.solution, one.case, one.part) for one in candidates.results if one.ran}
    is_by_case = any(plan.answers_at_once(one) or one.is_one_of_a_set for one in solutions)
    workloads = []
    for case in plan.selection.cases:
        parts = [
            part
            for part in case.parts_among(plan.selection.parts)
            if all(
                (one.name, case.name, part) in ran for one in solutions if one.has_result_for(part)
            )
        ]
        if not is_by_case:
            workloads += [Workload(None, case, part, solutions) for part in parts]
        elif all(any(map(one.has_result_for, parts)) for one in solutions):
            workloads.append(Workload(None, case, parts[0], solutions, tuple(parts[1:])))
    if not workloads:
        raise JudgeError("there is no case that all of the solutions run", hint="Choose with -s.")
    return workloads


def _affordable(
    workloads: list[Workload], candidates: Candidates, seconds: float
) -> list[Workload]:
    """Choose the rows to time. If all would leave too few rounds, the slowest are taken."""
    wall_ms = {(r.solution, r.case, r.part): r.wall_ms for r in candidates.results}

    def costs(workload: Workload) -> list[float]:
        return [
            sum(wall_ms[one.name, workload.case.name, part] for part in workload.parts_of(one))
            for one in workload.solutions
        ]

    worst = [max(column) for column in zip(*map(costs, workloads), strict=True)]
    chosen: list[Workload] = []
    left_ms = 1000 * seconds / _ROUNDS_WANTED
    for workload in sorted(
        workloads, key=lambda workload: -max(map(truediv, costs(workload), worst))
    ):
        left_ms -= sum(costs(workload))
        if chosen and left_ms < 0:
            break
        chosen.append(workload)
    return chosen


def _workload(workloads: list[Workload], common: list[Workload]) -> str:
    rows = count(len(common), "case" if any(one.later_parts for one in common) else "row")
    if len(workloads) == 1:
        title = row_title(
            workloads[0].case.name, None if workloads[0].later_parts else workloads[0].part
        )
        return f"{title}, the slowest of {rows}" if len(common) > 1 else title
    return rows if len(workloads) == len(common) else f"the slowest {len(workloads):,} of {rows}"


def _warn(
    warn: Callable[[str], None],
    timings: Sequence[Timing],
    comparisons: Sequence[Comparison],
    startup_ms: dict[str, float],
) -> None:
    if brief := [one.solution for one in timings if startup_ms[one.solution] > one.median_ms / 2]:
        warn(f"start-up is over half of the time of {', '.join(brief)}; use larger inputs")
    if waiting := [
        t.solution for t in timings if statistics.median(t.wall_ms) > 1.5 * t.median_ms + 2
    ]:
        warn(f"{', '.join(waiting)} spent much time waiting, which CPU time leaves out")
    widest = max((timing.spread for timing in timings), default=0)
    vague = any(one.verdict == "tie" and one.high / one.ratio > _NOISY_TIE for one in comparisons)
    if widest > _NOISY_SPREAD:
        warn(f"the machine was noisy: times spread by ±{widest:.0%}, which widens the intervals")
    elif vague:
        warn("there were too few rounds for this much noise; a longer --time would tell more")
