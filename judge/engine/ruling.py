"""From what happened, and what a checker said, to a result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from judge.content import Content
from judge.engine.outputs import SHOWN, clip
from judge.languages.program import Program
from judge.model.result import Difference, Result
from judge.model.verdict import Verdict
from judge.process.execution import Breach, Execution

_VERDICTS = {
    Breach.CPU: Verdict.TLE,
    Breach.WALL: Verdict.TLE,
    Breach.MEMORY: Verdict.MLE,
    Breach.OUTPUT: Verdict.OLE,
}


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    message: str = ""
    difference: Difference | None = None
    score: float | None = None
    next_input: Content | None = None  # It asks for another pass,
    kept: Mapping[str, Content] = field(default_factory=dict)  # and will want these files then.


def measured(blank: Result, run: Execution) -> Result:
    figures = round(run.cpu * 1000, 3), round(run.wall * 1000, 3), run.memory // 1024
    return Result(
        *blank.key, blank.verdict, *figures, clip(run.stdout), "", blank.basis, run.stderr[-SHOWN:]
    )


def with_failure(result: Result, run: Execution, program: Program) -> Result:
    verdict = _VERDICTS.get(run.breach, Verdict.RE) if run.breach else Verdict.RE
    if not run.breach and program.ran_out_of_memory(run.stderr):
        return replace(result, verdict=Verdict.MLE, message="it ran out of memory")
    # A sanitizer's report starts with what matters.
    if (start := run.stderr.find("==ERROR: ")) >= 0:
        result = replace(result, stderr=run.stderr[start + 2 :].partition("\n\n")[0][:SHOWN])
    return replace(result, verdict=verdict, message=f"it {run.ending()}")


def ruled(result: Result, ruling: Ruling) -> Result:
    message = "; ".join(filter(None, (ruling.message, result.message)))
    stderr = "" if ruling.verdict is Verdict.AC else result.stderr
    return replace(
        result,
        verdict=ruling.verdict,
        message=message,
        difference=ruling.difference,
        score=ruling.score,
        stderr=stderr,
    )
