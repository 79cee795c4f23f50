"""Telling a second version of a day, such as `day02b.py`, from a file for its part 2."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.discovery.adopt.draft import Draft, Placement
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.execution.threads import with_progress
from judge.judging.answers.plausibility import implausible
from judge.model.problem import Problem
from judge.workflows.adopt.trying import real_case, try_briefly


def find_versions(runner: Runner, draft: Draft, load: Callable[[str], Problem]) -> None:
    """Take `{part}` out of the pattern of a file that answers both parts."""
    by_day = defaultdict(list)
    for placement in draft.placements:
        by_day[placement.problem, placement.path.suffix].append(placement)
    claimed = {placement.path for placement in draft.versions}
    first_answers: dict[Path, str | None] = {}

    def try_day(own: list[Placement]) -> None:
        with suppress(JudgeError):  # A run will say what is wrong with it.
            problem = load(own[0].problem)
            first_answers.update({p.path: _first_of_two_answers(runner, problem, p) for p in own})

    unclear = [
        own
        for own in by_day.values()
        if len({"part" in p.fields for p in own}) > 1 or any(p.path in claimed for p in own)
    ]
    with_progress(runner.session, "trying the solutions", try_day, unclear)
    for own in unclear:
        of_plain = {first_answers.get(p.path) for p in own if "part" not in p.fields} - {None}
        for placement in own:
            if "part" in placement.fields and first_answers.get(placement.path) in of_plain:
                placement.drop_part()
            elif placement.path in claimed and not first_answers.get(placement.path):
                draft.placements.remove(placement)
                why = "it may be another version, but it was not seen to answer both parts"
                draft.unplaced[placement.path] = why


def _first_of_two_answers(runner: Runner, problem: Problem, placement: Placement) -> str | None:
    """Run a file for the whole day. It is None unless both of its answers are sure."""
    if (case := real_case(problem)).obstacle:
        return None
    solution = next(own for own in problem.solutions if own.path == placement.path)
    whole = replace(solution, parts=None, is_one_of_a_set=False)
    outcomes = [attempt.outcome for attempt in try_briefly(runner, problem, whole, case)]
    answers = [outcome.answer or "" for outcome in outcomes if not outcome.doubt]
    sure = [answer for answer in answers if answer and not implausible(answer)]
    return sure[0] if len(set(sure)) > 1 else None
