"""The first frames of some cases, for a page. A visualizer's failure is only a warning."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from judge.errors import JudgeError
from judge.execution.threads import in_parallel
from judge.judging.animation import Animation
from judge.judging.session import Session
from judge.model.frame import Animations, Frame
from judge.model.problem import Case, Problem
from judge.model.report import Report
from judge.planning.selection import Selection

_MOST_CASES = 20  # Of each problem.
_MOST_FRAMES = 105


def animations_for(session: Session, selections: Sequence[Selection], report: Report) -> Animations:
    """Fetch the frames for a page. The cases that failed come first."""
    judged = {(result.problem, result.case) for result in report.results if result.ran}
    failed = {(result.problem, result.case) for result in report.results if result.verdict.failed}
    wanted = []
    for selection in selections if not report.run.stopped else ():
        problem = selection.problem
        cases = [case for case in selection.cases if (problem.name, case.name) in judged]
        cases.sort(key=lambda case: (problem.name, case.name) not in failed)
        wanted += [(problem, case) for case in cases[:_MOST_CASES] if problem.visualizer]
    animations: dict[tuple[str, str], list[Frame]] = {}
    broken = set()

    def fetch(job: tuple[Problem, Case]) -> None:
        problem, case = job
        if problem.name in broken:
            return
        try:
            animation = Animation(session, problem, case.input, _MOST_FRAMES)
            frames = takewhile(bool, map(animation.frame, range(_MOST_FRAMES)))
            animations[problem.name, case.name] = list(filter(None, frames))
        except JudgeError as error:
            broken.add(problem.name)
            session.warn(f"the page lacks frames for {problem.name}: {error.cause}")

    in_parallel(session, fetch, wanted)
    keys = [(problem.name, case.name) for problem, case in wanted]
    return {
        key: animations[key]
        for key in sorted(keys, key=lambda key: key not in failed)
        if key in animations
    }
