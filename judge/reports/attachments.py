"""Gathering what a page needs besides the report. A visualizer's failure is only a warning."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from judge.assessment.report import Report
from judge.content import Content
from judge.errors import JudgeError
from judge.execution.threads import in_parallel
from judge.judging.animation import Animation
from judge.judging.session import Session
from judge.model.attachments import MOST_FRAMES, Attachments, Frame
from judge.model.problem import Case, Problem, Role
from judge.planning.plan import JudgedRow
from judge.planning.selection import Selection
from judge.units import MB

_MOST_ANIMATED_CASES = 50  # Of each problem.
_LARGEST_TEXT = 4 * MB
_MEMORY_FOR_FAILURES = 48 * MB
_MEMORY_FOR_PASSES = 16 * MB


class TextCollector:
    """Keeps the texts of rows as they are judged. Rows that pass cannot crowd out the failures."""

    def __init__(self) -> None:
        self.attachments = Attachments()
        self._room = {True: _MEMORY_FOR_FAILURES, False: _MEMORY_FOR_PASSES}
        self._distinct: dict[bytes, bytes] = {}

    def add(self, judged: JudgedRow) -> None:
        kept, case, part = self.attachments, judged.case, judged.row.part
        problem = judged.row.plan.problem.name
        failed = any(not result.verdict.passed for result in judged.results)
        if case.role is not Role.PERSONAL and (text := self._kept(case.input, failed)) is not None:
            kept.inputs[problem, case.name] = text
        if (text := self._kept(case.expected.get(part, judged.trusted), failed)) is not None:
            kept.expected[problem, case.name, part] = text
        for result in judged.results:
            output = judged.outputs.get(result.solution)
            if (text := self._kept(output, not result.verdict.passed)) is not None:
                kept.outputs[result.key] = text

    def _kept(self, content: Content | None, failed: bool) -> bytes | None:
        try:
            text = None if content is None else content.head(_LARGEST_TEXT + 1)
        except JudgeError:
            return None
        if text is None or text in self._distinct:
            return text and self._distinct[text]
        if len(text) > min(_LARGEST_TEXT, self._room[failed]):
            return None
        self._room[failed] -= len(text)
        return self._distinct.setdefault(text, text)


def frames_for(
    session: Session, selections: Sequence[Selection], report: Report
) -> dict[tuple[str, str], Sequence[Frame]]:
    """Fetch the first frames of some cases. The cases that failed are chosen first."""
    judged = {(result.problem, result.case) for result in report.results if result.ran}
    failed = {(result.problem, result.case) for result in report.results if result.verdict.failed}
    wanted = []
    for selection in selections if not report.run.stopped else ():
        problem = selection.problem
        cases = [case for case in selection.cases if (problem.name, case.name) in judged]
        cases = [case for case in cases if case.role is not Role.PERSONAL and problem.visualizer]
        cases.sort(key=lambda case: (problem.name, case.name) not in failed)
        wanted += [(problem, case) for case in cases[:_MOST_ANIMATED_CASES]]
    animations: dict[tuple[str, str], Sequence[Frame]] = {}
    broken = set()

    def fetch(job: tuple[Problem, Case]) -> None:
        problem, case = job
        if problem.name in broken:
            return
        try:
            animation = Animation(session, problem, case.input, MOST_FRAMES)
            frames = takewhile(bool, map(animation.frame, range(MOST_FRAMES)))
            animations[problem.name, case.name] = list(filter(None, frames))
        except JudgeError as error:
            broken.add(problem.name)
            session.warn(f"the page lacks frames for {problem.name}: {error.cause}")

    in_parallel(session, fetch, wanted)
    return animations
