"""Comparing solutions' speeds on the problem's cases."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from operator import truediv

from judge.engine.examiner import Examiner
from judge.errors import JudgeError
from judge.model.measurement import BenchReport, Comparison, Timing
from judge.model.result import row_title
from judge.stats.comparison import MOST_ROUNDS, Pairs, compare_all, settled
from judge.stats.intervals import spread
from judge.units import count
from judge.workflows.bench.entrants import Entrants
from judge.workflows.bench.startup import Startups
from judge.workflows.bench.stopwatch import FEWEST_ROUNDS, Heat, Stopwatch

_ROUNDS_WANTED = 12
_NOISY_SPREAD = 0.1
_NOISY_TIE = 1.1


def race(
    examiner: Examiner, entrants: Entrants, seconds: float, pairs: Pairs | None
) -> BenchReport:
    """`pairs` are the comparisons wanted; None is all of them."""
    problem, solutions = examiner.problem, entrants.solutions
    names = [solution.name for solution in solutions]
    common = _common_heats(examiner, entrants)
    heats = _affordable(common, entrants, seconds)
    startups = Startups(examiner)
    startup_ms = {one.name: statistics.median(startups.of(one)) * len(heats) for one in solutions}
    watch = Stopwatch(examiner, heats)
    wanted = list(combinations(names, 2)) if pairs is None else pairs
    comparisons, rounds, interrupted = None, 0, False

    def standing() -> tuple[dict[str, list[float]], Pairs]:
        samples = {n: watch.cpu_ms[n, None][:rounds] for n in names if n not in watch.left_out()}
        return samples, [pair for pair in wanted if set(pair) <= samples.keys()]

    try:
        for rounds in watch.rounds(seconds, MOST_ROUNDS):
            if (comparisons := settled(*standing(), rounds)) is not None:
                break
    except KeyboardInterrupt:
        if rounds < FEWEST_ROUNDS:
            raise
        interrupted = True
    samples, wanted = standing()
    timings = [
        Timing(
            n, tuple(cpu), tuple(watch.wall_ms[n, None][:rounds]), watch.memory_kib[n], spread(cpu)
        )
        for n, cpu in samples.items()
    ]
    comparisons = comparisons or compare_all(samples, wanted)
    _warn(examiner, timings, comparisons, startup_ms)
    return BenchReport(
        problem.name,
        f"{count(rounds, 'round')} on {_workload(heats, common)}",
        tuple(sorted(timings, key=lambda timing: timing.median_ms)),
        tuple(comparisons),
        left_out=(*entrants.left_out, *watch.left_out().values()),
        interrupted=interrupted,
    )


def _common_heats(examiner: Examiner, entrants: Entrants) -> list[Heat]:
    names = {solution.name for solution in entrants.solutions}
    ran = Counter((r.case, r.part) for r in entrants.results if r.ran and r.solution in names)
    heats = [
        Heat(None, case, part, entrants.solutions)
        for case in examiner.problem.cases
        for part in examiner.problem.parts_of(case)
        if ran[case.name, part] == len(names)
    ]
    if not heats:
        raise JudgeError("there is no case that all of the solutions run", cure="Choose with -s.")
    return heats


def _affordable(heats: list[Heat], entrants: Entrants, seconds: float) -> list[Heat]:
    """Few rounds tell nothing. If all cases would leave few, take each solution's slowest."""
    wall_ms = {(r.solution, r.case, r.part): r.wall_ms for r in entrants.results}

    def costs(heat: Heat) -> list[float]:
        return [wall_ms[one.name, heat.case.name, heat.part] for one in heat.solutions]

    worst = [max(column) for column in zip(*map(costs, heats), strict=True)]
    chosen: list[Heat] = []
    left_ms = 1000 * seconds / _ROUNDS_WANTED
    for heat in sorted(heats, key=lambda heat: -max(map(truediv, costs(heat), worst))):
        left_ms -= sum(costs(heat))
        if chosen and left_ms < 0:
            break
        chosen.append(heat)
    return chosen


def _workload(heats: list[Heat], common: list[Heat]) -> str:
    if len(heats) == 1:
        title = row_title(heats[0].case.name, heats[0].part)
        return title + f", the slowest of {len(common):,} rows" * (len(common) > 1)
    rows = count(len(common), "row")
    return rows if len(heats) == len(common) else f"the slowest {len(heats):,} of {rows}"


def _warn(
    examiner: Examiner,
    timings: Sequence[Timing],
    comparisons: Sequence[Comparison],
    startup_ms: dict[str, float],
) -> None:
    warn = examiner.session.warn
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
