"""How slow a solution is that ran out of time, and for Python, where the time goes."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import replace
from functools import cache

from judge.building.program import Program
from judge.building.toolchain import SUPPORT
from judge.building.traces import OwnFiles
from judge.content import decode
from judge.errors import Place
from judge.judging.explain.failed_run import Clue, FailedRun, Rerun
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.units import show_limit, show_seconds

_TIMES_THE_LIMIT = 10
_MOST_EXTRA_SECONDS = 10
_SAMPLES_FILE = ".judge-samples"
_MOST_LINES = 3
_LEAST_SHARE = 0.1
_LEAST_SAMPLES = 5


def slowness_clues(failed: FailedRun) -> list[Clue]:
    """Let the solution run on, within a bound."""
    result, limit = failed.result, failed.job.case.limits.time
    was_waiting = result.reason is Reason.WALL_CLOCK and result.cpu_ms < result.wall_ms / 4
    if result.verdict is not Verdict.TLE or was_waiting:
        return []
    bound = min(limit * _TIMES_THE_LIMIT, limit + _MOST_EXTRA_SECONDS)
    program, case = failed.program(), failed.with_limits(bound)
    again: Rerun | None = None
    lines: list[Clue] = []
    if program.language.family == "python":  # PyPy's compiled loops do not keep their line.
        again = failed.rerun(_profiled(program), case, _SAMPLES_FILE)
        lines = _busy_lines(decode(again.left_file), program)
    # A sample that is taken at a bad moment can crash the interpreter.
    if again is None or again.attempt.outcome.verdict is Verdict.RE:
        again = failed.rerun(program, case)
    return [Clue(_how_slow(again.attempt.outcome, limit, bound)), *lines]


def _how_slow(outcome: Outcome, limit: float, bound: float) -> str:
    seconds = outcome.cpu_ms / 1000
    if outcome.verdict is Verdict.TLE:
        return (
            f"It is still running after {show_limit(bound)}, which is {bound / limit:.3g} times"
            " the limit. It is far too slow, or it never ends."
        )
    endings = {
        Verdict.AC: "Its answer is right.",
        Verdict.WA: "Its answer is also wrong.",
        Verdict.RAN: "",
    }
    ending = endings.get(outcome.verdict, f"It then gets {outcome.verdict}.")
    took = f"With more time it ends after {show_seconds(seconds)}"
    if seconds <= limit:
        took = f"Run again, it ends after {show_seconds(seconds)}"
    return f"{took}, which is {seconds / limit:.1f} times the limit. {ending}".strip()


def _profiled(program: Program) -> Program:
    folders = (
        str(SUPPORT / "profiler"),
        program.toolchain.environment(program.values).get("PYTHONPATH"),
    )
    env = {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "JUDGE_SAMPLES": _SAMPLES_FILE}
    return replace(program, warm=False, extra_env=env)


def _busy_lines(samples: str, program: Program) -> list[Clue]:
    """Count each sample for the innermost line that is the user's own."""
    own = OwnFiles(program)

    @cache
    def place_of(frame: str) -> Place | None:
        return next(own.places_in(frame), None)

    stacks = samples.split("Stack (most recent call first):")[1:]
    counts = Counter(next(filter(None, map(place_of, stack.split("\n"))), None) for stack in stacks)
    busiest = [(place, times / len(stacks)) for place, times in counts.most_common() if place]
    return [
        Clue(f"{share:.0%} of the time goes here", place)
        for rank, (place, share) in enumerate(busiest[:_MOST_LINES])
        if len(stacks) >= _LEAST_SAMPLES and (share >= _LEAST_SHARE or rank == 0)
    ]
