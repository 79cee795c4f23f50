"""What a checker or an interactor has said of an output, whatever its protocol."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from judge.content import Content
from judge.model.problem import Case, Source
from judge.model.result import Difference
from judge.model.verdict import Verdict

LONGEST_MESSAGE = 2000
# An uncaught exception also exits with 1.
CRASH = re.compile(
    r"^Traceback \(most recent|^Exception in thread|^Node\.js v|\(\w+Error\)$", re.MULTILINE
)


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


def failure_of(role: str, source: Source, what: str, said: str) -> CheckResult:
    """Give the result for a program that did not do its work."""
    last_lines = said.strip().splitlines()[-8:]
    return CheckResult(
        Verdict.JE, "\n".join([f"the {role} {source.path.name} {what}", *last_lines])
    )


def with_required_score(case: Case, checked: CheckResult, role: str) -> CheckResult:
    """Hold the last word on an output against the problem's objective, if it has one."""
    policy = case.score_policy
    if policy.rule != "required" or checked.verdict is not Verdict.AC or checked.next_input:
        return checked
    if checked.score is None:
        fault = f"the {role} accepts the output, but gives no score, which `objective` needs"
        return CheckResult(Verdict.JE, f"{fault}\n{checked.message}".strip())
    if policy.least is not None and checked.score < policy.least:
        fault = f"its score is {checked.score:g}, which is less than `lowest_score`"
        return CheckResult(Verdict.WA, f"{checked.message}\n{fault}".strip())
    return checked
