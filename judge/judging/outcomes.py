"""Making an outcome from what happened in a run, and from what a checker said."""

from __future__ import annotations

import signal
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from judge.content import Content
from judge.judging.outputs import SHOWN, clip
from judge.languages.program import Program
from judge.model.result import Basis, Difference, Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox.execution import Exceeded, Execution

_OUTSIDE_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)
_VERDICTS = {
    Exceeded.CPU: Verdict.TLE,
    Exceeded.WALL: Verdict.TLE,
    Exceeded.MEMORY: Verdict.MLE,
    Exceeded.OUTPUT: Verdict.OLE,
}


@dataclass(frozen=True)
class CheckResult:
    verdict: Verdict
    message: str = ""
    difference: Difference | None = None
    score: float | None = None
    next_input: Content | None = None  # Set if it asks for another pass.
    kept: Mapping[str, Content] = field(default_factory=dict)  # Its files, for that pass.
    answer: Content | None = None  # For RAN: what is still to be compared.
    answer_fault: str | None = None  # For JE: its message, if it may be about the answer file.


def measured(run: Execution, basis: Basis) -> Outcome:
    """Start an outcome, with the run's figures. Its verdict is still to be given."""
    figures = round(run.cpu * 1000, 3), round(run.wall * 1000, 3), run.memory // 1024
    return Outcome(Verdict.RAN, *figures, clip(run.stdout), "", basis, run.stderr[-SHOWN:])


def with_failure(outcome: Outcome, run: Execution, program: Program) -> Outcome:
    verdict = _VERDICTS.get(run.exceeded, Verdict.RE) if run.exceeded else Verdict.RE
    if not run.exceeded and program.ran_out_of_memory(run.stderr):
        return replace(outcome, verdict=Verdict.MLE, message="it ran out of memory")
    # A sanitizer's report starts with what matters.
    if (start := run.stderr.find("==ERROR: ")) >= 0:
        outcome = replace(outcome, stderr=run.stderr[start + 2 :].partition("\n\n")[0][:SHOWN])
    reason = Reason.WALL_CLOCK if run.exceeded is Exceeded.WALL else None
    if not run.exceeded and -run.status in _OUTSIDE_SIGNALS:
        reason = Reason.KILLED
    return replace(outcome, verdict=verdict, message=f"it {run.ending()}", reason=reason)


def with_uncaught_exception(outcome: Outcome, run: Execution, program: Program) -> Outcome:
    """Name an exception that ended a thread. The exit status is 0, so the verdict stands."""
    if not run.succeeded or not (exception := program.uncaught_exception(run.stderr)):
        return outcome
    doubt = f"one of its threads ended with an exception: {exception}"
    return replace(doubted(outcome, doubt), stderr=run.stderr[-SHOWN:])


def doubted(outcome: Outcome, doubt: str) -> Outcome:
    """Add a reason not to trust an outcome. Its message gives that reason first."""
    message = "\n".join(filter(None, (doubt, outcome.message)))
    return replace(outcome, message=message, doubt=outcome.doubt or doubt)


def with_check(outcome: Outcome, checked: CheckResult) -> Outcome:
    message = "\n".join(filter(None, (outcome.message, checked.message)))
    stderr = "" if checked.verdict is Verdict.AC and not outcome.doubt else outcome.stderr
    return replace(
        outcome,
        verdict=checked.verdict,
        message=message,
        difference=checked.difference,
        score=checked.score,
        stderr=stderr,
    )
