"""Asking a case's checker about an output."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from judge.checkers.excerpts import excerpt
from judge.checkers.registry import compare
from judge.content import Content
from judge.engine.dialects import OUTPUT, Referee
from judge.engine.ruling import Ruling
from judge.engine.session import TOOL_VIEW, Session
from judge.errors import JudgeError
from judge.model.problem import Case, Part
from judge.model.result import Difference
from judge.model.verdict import Verdict
from judge.process.cell import NO_INPUT


def check(
    session: Session,
    case: Case,
    part: Part,
    expected: Content,
    output: Content,
    kept: Mapping[str, Content] | None = None,
) -> Ruling:
    """`kept` is given only where a checker may ask for another pass: its files from the last."""
    if not case.checker.sources and (mismatch := compare(case.checker, expected, output)):
        return Ruling(Verdict.WA, mismatch.message, mismatch.difference)
    ruling = Ruling(Verdict.AC)
    for source in case.checker.sources:
        referee = Referee(session, case.checker, source, "checker", case, part)
        ruling = _ask(referee, expected, output, kept or {})
        if ruling.next_input and kept is None:
            return Ruling(Verdict.JE, "the checker asks for another pass, in a problem with one")
        if ruling.verdict is Verdict.WA:  # There may be many right answers, so nothing is marked.
            return replace(
                ruling, difference=Difference(excerpt(expected, None), excerpt(output, None))
            )
        if ruling.verdict is Verdict.JE:
            break
    return ruling


def _ask(
    referee: Referee, expected: Content, output: Content, kept: Mapping[str, Content]
) -> Ruling:
    in_a_file = referee.checker.kind == "testlib"
    try:
        with referee.session.cell(TOOL_VIEW, {OUTPUT: output} if in_a_file else {}) as cell:
            command = referee.prepare(cell, expected, kept)
            run = cell.run(command, referee.limits, NO_INPUT if in_a_file else output)
            return referee.ruling(cell, run)
    except JudgeError as error:
        return Ruling(Verdict.JE, str(error))
