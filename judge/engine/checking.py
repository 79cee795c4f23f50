"""Asking a case's checker about an output."""

from __future__ import annotations

from dataclasses import dataclass

from judge.checkers.registry import compare
from judge.content import Content
from judge.engine.session import Session
from judge.model.problem import Case, Part
from judge.model.result import Difference
from judge.model.verdict import Verdict


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict  # AC, WA or JE.
    message: str = ""
    difference: Difference | None = None


def check(session: Session, case: Case, part: Part, expected: Content, output: Content) -> Ruling:
    if mismatch := compare(case.checker, expected, output):
        return Ruling(Verdict.WA, mismatch.message, mismatch.difference)
    return Ruling(Verdict.AC)
