"""Asking a case's checker about an output."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from judge.checkers.excerpts import excerpt
from judge.checkers.registry import compare
from judge.content import Content
from judge.errors import JudgeError
from judge.judging.outcomes import CheckResult
from judge.judging.protocols import OUTPUT, ExternalChecker
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Case, Part
from judge.model.result import Difference
from judge.model.verdict import Verdict
from judge.sandbox.sandbox import NO_INPUT


def check(
    session: Session,
    case: Case,
    part: Part,
    expected: Content,
    output: Content,
    kept: Mapping[str, Content] | None = None,
) -> CheckResult:
    """Check an output. Where the checker may ask for another pass, `kept` has its last files."""
    if not case.checker.sources and (mismatch := compare(case.checker, expected, output)):
        return CheckResult(Verdict.WA, mismatch.message, mismatch.difference)
    checked = CheckResult(Verdict.AC)
    for source in case.checker.sources:
        external = ExternalChecker(session, case.checker, source, "checker", case, part)
        checked = _ask(external, expected, output, kept or {})
        if checked.next_input and kept is None:
            return CheckResult(
                Verdict.JE, "the checker asks for another pass, in a problem with one"
            )
        if checked.verdict is Verdict.WA:  # There may be many right answers, so nothing is marked.
            return replace(
                checked, difference=Difference(excerpt(expected, None), excerpt(output, None))
            )
        if checked.verdict is Verdict.JE:
            break
    return checked


def _ask(
    external: ExternalChecker, expected: Content, output: Content, kept: Mapping[str, Content]
) -> CheckResult:
    in_a_file = external.checker.kind == "testlib"
    try:
        with external.session.sandbox(
            TOOL_POLICY, {OUTPUT: output} if in_a_file else {}
        ) as sandbox:
            command = external.prepare(sandbox, expected, kept)
            run = sandbox.run(command, external.limits, NO_INPUT if in_a_file else output)
            return external.result(sandbox, run)
    except JudgeError as error:
        return CheckResult(Verdict.JE, str(error))
