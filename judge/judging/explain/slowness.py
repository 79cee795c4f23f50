"""How slow a solution is that ran out of time, and for Python, where the time goes."""

from __future__ import annotations

from judge.content import decode
from judge.judging.explain.failed_run import Clue, FailedRun, Rerun
from judge.judging.profiling.samples import SAMPLES_FILE, python_hot_lines, sampled_python
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.units import show_limit, show_seconds

_TIMES_THE_LIMIT = 10
_MOST_EXTRA_SECONDS = 10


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
        again = failed.rerun(sampled_python(program), case, SAMPLES_FILE)
        hot = python_hot_lines(decode(again.left_file), program)
        lines = [Clue(f"{line.share:.0%} of the time goes here", line.place) for line in hot]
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
