"""Preparing a problem with an objective, once the command line has had its say."""

from __future__ import annotations

from dataclasses import replace

from judge.errors import JudgeError
from judge.model.problem import SCORING_TOOL
from judge.planning.selection import Selection

_CHECKER_HINT = (
    "Set `checker` to a Python file whose check() returns a number, or to `score FILE` for a tool"
    " that prints a line like `Score = 1234`."
)


def with_scored_cases(selection: Selection) -> Selection:
    """Make each case ask its checker for a score, if the problem has an objective."""
    problem, name = selection.problem, selection.name
    place = selection.home.settings_place if selection.home else None
    checkers = {id(case.checker): case.checker for case in selection.cases} or {0: problem.checker}
    scorers = [problem.interactor] if problem.interactor else checkers.values()
    if problem.objective is None:
        if problem.lowest_score is not None or any(one.kind == SCORING_TOOL for one in scorers):
            hint = "Set `objective: minimize` or `objective: maximize`, or give --objective."
            raise JudgeError(f"{name} has scores, but does not say which is better", place, hint)
        return selection
    if problem.groups or problem.parts != (None,):
        raise JudgeError(f"{name} has an objective, so it cannot have parts or subtasks", place)
    if not all(one.sources for one in scorers):
        cause = f"{name} has an objective, so it needs a checker that gives scores"
        raise JudgeError(cause, place, _CHECKER_HINT)
    own = tuple(map(problem.completed, problem.cases))
    cases = own if selection.cases is problem.cases else map(problem.completed, selection.cases)
    return replace(selection, problem=replace(problem, cases=own), cases=tuple(cases))
