"""Working out a problem's time limit from its own solutions, and the margin around it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from judge.errors import JudgeError
from judge.judging.examiner import Examiner
from judge.judging.schedule import Row, Schedule
from judge.judging.session import Session
from judge.model.problem import Bound, Problem
from judge.model.result import Reason, Result, ResultKey
from judge.model.verdict import Verdict
from judge.units import show_limit, show_seconds

_GENEROUS = 60.0  # The limit while there is none yet.


@dataclass(frozen=True)
class Calibration:
    problem: Problem
    known: dict[ResultKey, Result] = field(
        default_factory=dict
    )  # Runs that need not be made again.
    interrupted: bool = False


def with_time_limit(session: Session, problem: Problem) -> Problem:
    if (calibration := calibrate(session, problem)).interrupted:
        raise KeyboardInterrupt
    return calibration.problem


def calibrate(session: Session, problem: Problem) -> Calibration:
    if (timing := problem.timing) is None or timing.explicit:
        return Calibration(problem)
    solutions = {bound.solution.name: bound.solution for bound in timing.lower}
    cases = tuple(
        replace(case, limits=replace(case.limits, time=_GENEROUS)) for case in timing.cases
    )
    examiner = Examiner(session, replace(problem, solutions=tuple(solutions.values())))
    rows = []
    for index, case in enumerate(cases):
        names = dict.fromkeys(
            bound.solution.name for bound in timing.lower if bound.covers(case.name)
        )
        rows += [Row(examiner, index, case, None, [solutions[name] for name in names])] * bool(
            names
        )
    schedule = Schedule(session, rows, also_build=problem.solutions)
    results = schedule.run()
    if schedule.stopped:
        return Calibration(replace(problem, timing=None), {r.key: r for r in results}, True)
    timed = [result for result in results if result.ran and result.verdict is not Verdict.TLE]
    if not timed:
        why = next((f": {r.solution} gets {r.verdict}, {r.message}" for r in results), "")
        raise JudgeError(
            f"{problem.name} has no solution that runs to set its time limit{why}",
            hint="Give --time-limit.",
        )
    needed = max(result.cpu_ms for result in timed) / 1000 * timing.accepted_factor
    limit = round(max(math.ceil(needed / timing.resolution - 1e-9), 1) * timing.resolution, 9)
    limited = tuple(
        replace(case, limits=replace(case.limits, time=limit)) for case in problem.cases
    )
    problem = replace(problem, cases=limited, limits=replace(problem.limits, time=limit))
    return Calibration(problem, {result.key: result for result in timed})


def review(calibration: Calibration, results: Sequence[Result]) -> tuple[list[str], list[str]]:
    """What to say of the limit, and what is wrong with it."""
    problem, limit = calibration.problem, calibration.problem.limits.time
    if (timing := problem.timing) is None:
        return [], []
    own = [*calibration.known.values(), *(r for r in results if r.problem == problem.name)]
    source = f"inferred at {timing.accepted_factor:g}× the slowest that must be in time"
    notes = [f"Time limit {show_limit(limit)}, {'as it is set' if timing.explicit else source}."]
    faults = []
    fine, name = max((_slowest(bound, own) for bound in timing.lower), default=(0, ""))
    if 0 < fine <= limit:
        notes.append(f"Slowest that must be in time: {name}, {show_seconds(fine)}.")
        if fine * timing.accepted_factor > limit:
            share = f"1/{timing.accepted_factor:g}"
            faults.append(f"{name} takes {show_seconds(fine)}, over {share} of the time limit")
    too_slow = [one for bound in timing.upper if (one := _slowest(bound, own))[0]]
    if too_slow and problem.complete:
        (slow, name), stopped_at = min(too_slow), limit * timing.too_slow_factor
        over, slow = "over " * (slow >= stopped_at), min(slow, stopped_at)
        notes.append(f"Fastest that must be too slow: {name}, {over}{show_seconds(slow)}.")
        if 0 < fine <= limit:
            notes.append(f"The margin between them is {over}{slow / fine:,.1f}×.")
        if limit < slow < stopped_at:
            factor = f"{timing.too_slow_factor:g}×"
            faults.append(f"{name} takes {show_seconds(slow)}, under {factor} the time limit")
    return notes, [f"{problem.name}: {fault}" for fault in faults]


def _slowest(bound: Bound, results: Sequence[Result]) -> tuple[float, str]:
    def seconds(result: Result) -> float:
        return math.inf if result.reason is Reason.WALL_CLOCK else result.cpu_ms / 1000

    runs = (r for r in results if r.solution == bound.solution.name and bound.covers(r.case))
    return max(map(seconds, runs), default=0), bound.solution.name
