"""From what happened, and what a checker said, to a result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from judge.content import Content
from judge.judging.outputs import SHOWN, clip
from judge.languages.program import Program
from judge.model.result import Difference, Reason, Result
from judge.model.verdict import Verdict
from judge.sandbox.execution import Exceeded, Execution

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
    next_input: Content | None = None  # It asks for another pass,
    kept: Mapping[str, Content] = field(default_factory=dict)  # and will want these files then.
    answer: Content | None = None  # For RAN: what is still to be compared.
    answer_fault: str | None = None  # For JE: its message, if it may be about the answer file.


def measured(blank: Result, run: Execution) -> Result:
    figures = round(run.cpu * 1000, 3), round(run.wall * 1000, 3), run.memory // 1024
    return Result(
        *blank.key, blank.verdict, *figures, clip(run.stdout), "", blank.basis, run.stderr[-SHOWN:]
    )


def with_failure(result: Result, run: Execution, program: Program) -> Result:
    verdict = _VERDICTS.get(run.exceeded, Verdict.RE) if run.exceeded else Verdict.RE
    if not run.exceeded and program.ran_out_of_memory(run.stderr):
        return replace(result, verdict=Verdict.MLE, message="it ran out of memory")
    # A sanitizer's report starts with what matters.
    if (start := run.stderr.find("==ERROR: ")) >= 0:
        result = replace(result, stderr=run.stderr[start + 2 :].partition("\n\n")[0][:SHOWN])
    reason = Reason.WALL_CLOCK if run.exceeded is Exceeded.WALL else None
    return replace(result, verdict=verdict, message=f"it {run.ending()}", reason=reason)


def with_uncaught_exception(result: Result, run: Execution, program: Program) -> Result:
    """Name an exception that ended a thread. The exit status is 0, so the verdict stands."""
    if not run.succeeded or not (exception := program.uncaught_exception(run.stderr)):
        return result
    doubt = f"one of its threads ended with an exception: {exception}"
    return replace(doubted(result, doubt), stderr=run.stderr[-SHOWN:])


def doubted(result: Result, doubt: str) -> Result:
    """The result with a reason not to trust it, which its message gives first."""
    message = "\n".join(filter(None, (doubt, result.message)))
    return replace(result, message=message, doubt=result.doubt or doubt)


def ruled(result: Result, ruling: CheckResult) -> Result:
    message = "\n".join(filter(None, (result.message, ruling.message)))
    stderr = "" if ruling.verdict is Verdict.AC and not result.doubt else result.stderr
    return replace(
        result,
        verdict=ruling.verdict,
        message=message,
        difference=ruling.difference,
        score=ruling.score,
        stderr=stderr,
    )
