"""Finding the solutions whose input is written in their source."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from judge.content import Bytes
from judge.discovery.adopt.draft import Draft, Placement
from judge.discovery.adopt.survey import Survey
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.execution.threads import with_progress
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.programs.named_files import without_comments
from judge.workflows.adopt.trying import real_case, try_briefly

# A run alone proves little: a script may catch the error of a missing file, and print 0.
_MAY_READ = re.compile(
    r"(?:\b|_)(?:f?open|f?read|f?scan|load|fetch|f?gets\b|cin\b|argv|args\b|aocd|embed)"
    r"|(?-i:[a-z](?:Read|Open|Load|File))|stdin|System\.in|include_|input\w*\(|\.txt|\bARGF\b",
    re.IGNORECASE,
)


def drop_unread_inputs(
    runner: Runner, survey: Survey, draft: Draft, load: Callable[[str], Problem]
) -> None:
    """Take `input` away from a day in which no solution reads one.

    If only some solutions of a day read it, the others may answer another input, and are left out.
    """
    by_problem = defaultdict(list)
    for one in draft.placements:
        by_problem[one.problem].append(one)

    def may_read(one: Placement) -> bool:
        code = without_comments(survey.repository.text(one.path))
        return bool(one.rule.source or _MAY_READ.search(code))

    def settle(name: str) -> None:
        own = by_problem[name]
        try:
            if not any(map(may_read, own)) and _reads_nothing(runner, load(name)):
                for one in own:
                    one.change(input="", examples=())
            elif len(own) > 1:
                inputless.update(_only_some_read(runner, load(name)))
        except JudgeError:  # A run will say what is wrong with it.
            return

    inputless: set[Path] = set()
    with_progress(runner.session, "trying the solutions", settle, list(by_problem))
    why = "it does not read the day's input, as the day's other solutions do"
    draft.unplaced |= {one.path: why for one in draft.placements if one.path in inputless}
    draft.placements = [one for one in draft.placements if one.path not in inputless]


def _only_some_read(runner: Runner, problem: Problem) -> list[Path]:
    """Find the solutions that finish without reading the real input, if another one reads it."""
    case, inputless, is_read = real_case(problem), [], False
    for solution in () if case.obstacle else problem.solutions:
        outcomes = [attempt.outcome for attempt in try_briefly(runner, problem, solution, case)]
        is_read |= any(outcome.ran and not outcome.input_unread for outcome in outcomes)
        if all(outcome.input_unread and not outcome.verdict.failed for outcome in outcomes):
            inputless.append(solution.path)
    return inputless if is_read else []


def _reads_nothing(runner: Runner, problem: Problem) -> bool:
    case = real_case(problem)
    if case.expected:  # Its answers are found only through its input.
        return False
    case = replace(case, input=Bytes(b"1\n"), obstacle=None)
    outcomes = [
        attempt.outcome
        for solution in problem.solutions
        for attempt in try_briefly(runner, problem, solution, case)
    ]
    return all(
        one.input_unread and not one.other_file and one.verdict is not Verdict.RE
        for one in outcomes
    )
