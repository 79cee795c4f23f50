"""Asking a case's checker about an output."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from judge.checkers.excerpts import excerpt
from judge.checkers.registry import compare
from judge.content import Content
from judge.errors import JudgeError
from judge.judging.protocols import OUTPUT, ExternalChecker
from judge.judging.ruling import CheckResult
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
    """`kept` is given only where a checker may ask for another pass: its files from the last."""
    if not case.checker.sources and (mismatch := compare(case.checker, expected, output)):
        return CheckResult(Verdict.WA, mismatch.message, mismatch.difference)
    ruling = CheckResult(Verdict.AC)
    for source in case.checker.sources:
        external = ExternalChecker(session, case.checker, source, "checker", case, part)
        ruling = _ask(external, expected, output, kept or {})
        if ruling.next_input and kept is None:
            return CheckResult(
                Verdict.JE, "the checker asks for another pass, in a problem with one"
            )
        if ruling.verdict is Verdict.WA:  # There may be many right answers, so nothing is marked.
            return replace(
                ruling, difference=Difference(excerpt(expected, None), excerpt(output, None))
            )
        if ruling.verdict is Verdict.JE:
            break
    return ruling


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
            return external.ruling(sandbox, run)
    except JudgeError as error:
        return CheckResult(Verdict.JE, str(error))
