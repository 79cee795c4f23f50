"""Choosing how to read a repository, and accounting for the files that this leaves over."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from judge.building.table import Languages
from judge.discovery.adopt.contests import place_contests
from judge.discovery.adopt.day_patterns import is_plainly_a_day
from judge.discovery.adopt.days import place_days
from judge.discovery.adopt.proposal import Placement, Proposal
from judge.discovery.adopt.survey import Survey
from judge.discovery.unplaced import leftovers
from judge.formats.judge_yaml.loader import load_from_judge_yaml
from judge.formats.judge_yaml.matching import JudgeYaml
from judge.formats.registry import Location
from judge.model.problem import Problem
from judge.names.folders import natural_key

_ADVENT = re.compile(r"advent|aoc|day[-_ ]?\d|^20\d\d/\d\d?[/.]", re.IGNORECASE)


def guess(root: Path) -> Proposal:
    """Read a repository as days of Advent of Code or as contests, whichever explains more."""
    survey = Survey(root, Languages(root))
    names = list(map(survey.name_of, survey.sources))
    if _ADVENT.search(root.name) or 2 * len(list(filter(_ADVENT.search, names))) > len(names):
        return place_days(survey)
    contests = place_contests(survey)
    dated = {file for file in survey.sources if is_plainly_a_day(survey.name_of(file))}
    # In `01/a.py` with `01/a1.in`, the number is a contest's, since a day has only one input.
    has_samples = any(
        own.path in dated and "{case}" in own.rule.input for own in contests.placements
    )
    if has_samples or len(dated) < len(contests.placements):
        return contests
    days = place_days(survey)
    if not contests.placements:
        days.unplaced |= {} if days.placements else contests.unplaced
        return days
    with_input = [own for own in days.placements if own.input and own.path in dated]
    is_better = len(with_input) > len(contests.placements) or (
        len(with_input) == len(contests.placements) and _is_like_a_calendar(with_input)
    )
    return days if is_better and len({own.problem for own in with_input}) > 1 else contests


def _is_like_a_calendar(days: Sequence[Placement]) -> bool:
    """Whether the problems are numbered like `01`, and their answers read as those of days."""
    is_padded = any(day.fields["day"].startswith("0") for day in days)
    return is_padded and all(day.rule.expected for day in days)


def ignore_the_rest(proposal: Proposal) -> list[Problem]:
    """Put under `ignore` the files that a run would miss. It returns the problems."""
    judge_yaml = proposal.read_back()
    problems = [
        load_problem(judge_yaml, name) for name in sorted(judge_yaml.problems, key=natural_key)
    ]
    unused, unplaced = leftovers(judge_yaml, problems)
    proposal.spare_answers = [answer.path for answer in unused if not answer.has_solution]
    why = "it holds answers, but no solution was placed for them"
    proposal.unplaced |= dict.fromkeys(proposal.spare_answers, why)
    why = "it holds answers, but no case uses it"
    missed = {answer.path: why for answer in unused if answer.has_solution}
    for file in unplaced:
        missed[file.path] = f"it looks like a {file.intended_as}, but no pattern was found for it"
    proposal.missed = set(missed)
    proposal.unplaced |= {
        path: why for path, why in missed.items() if path not in proposal.unplaced
    }
    for solution in (solution for problem in problems for solution in problem.solutions):
        found = proposal.survey.languages.manifest(solution.source)
        for path in (solution.path, *found.code):
            proposal.unplaced.pop(path, None)
    return problems


def load_problem(judge_yaml: JudgeYaml, name: str) -> Problem:
    return load_from_judge_yaml(judge_yaml, Location(name, [])).problem
