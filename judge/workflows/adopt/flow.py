"""The steps of adopting a repository, in order."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

from judge.building.table import Languages
from judge.discovery.adopt.contests import place_contests
from judge.discovery.adopt.day_files import place_day_files
from judge.discovery.adopt.day_patterns import date_of
from judge.discovery.adopt.days import place_days
from judge.discovery.adopt.draft import Draft
from judge.discovery.adopt.survey import Survey
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.files import write_atomically
from judge.formats.judge_yaml.definition import definition_of
from judge.formats.judge_yaml.loader import load_from_layout
from judge.formats.judge_yaml.matching import Layout
from judge.formats.judge_yaml.unplaced import unplaced_files
from judge.formats.judge_yaml.unused_answers import unused_answers
from judge.formats.project import LAYOUT_FILE, ProjectFiles
from judge.formats.registry import Location
from judge.judging.session import Observer, Session, Settings
from judge.model.adoption import Adoption
from judge.model.gaps import Gap
from judge.model.problem import Problem
from judge.names.folders import natural_key
from judge.names.sources import is_test
from judge.programs.extensions import LANGUAGE_CODES
from judge.workflows.adopt.arguments import find_arguments
from judge.workflows.adopt.inputless import drop_unread_inputs
from judge.workflows.adopt.versions import find_versions
from judge.yaml_io.tree import parse_tree

_ADVENT = re.compile(r"advent|aoc|day[-_ ]?\d|^20\d\d/\d\d?[/.]", re.IGNORECASE)
# The site sets no limits, and a slow solution is still a solution.
_LIMITS_OF_A_DAY = {"time_limit": "60s", "memory_limit": "4096MB"}


def adopt(folder: Path, observer: Observer) -> Adoption:
    root = folder.resolve()
    if not root.is_dir():
        raise JudgeError("there is no such folder", Place(folder))
    if os.path.lexists(file := root / LAYOUT_FILE):
        raise JudgeError("it is already there", Place(file), "To guess again, delete it first.")
    survey = Survey(root, Languages(root))
    draft = Draft(survey)
    names = [survey.name_of(source) for source in survey.sources]
    if not _ADVENT.search(root.name) and 2 * sum(bool(_ADVENT.search(n)) for n in names) <= len(
        names
    ):
        place_contests(survey, draft)
    if not draft.placements:
        draft = _days(survey, observer, draft)
    if not draft.placements:
        return Adoption(file, "", (), draft.unplaced)
    problems = tuple(_ignore_the_rest(survey, draft))
    placed = {solution.path for problem in problems for solution in problem.solutions}
    write_atomically(file, draft.text().encode())
    for solution in (one for problem in problems for one in problem.solutions):
        found = survey.languages.layout(solution.source)
        placed.update(found.files, found.helpers)
    unplaced = {path: why for path, why in draft.unplaced.items() if path not in placed}
    return Adoption(file, draft.text(), problems, unplaced, _open_gaps(root))


def _ignore_the_rest(survey: Survey, draft: Draft) -> list[Problem]:
    """Put under `ignore` the files that a run would miss. It returns the layout's problems."""
    layout = _layout(survey, draft)
    problems = [_load(layout, name) for name in sorted(layout.problems, key=natural_key)]
    used = {path for problem in problems for path in problem.answer_files}
    unused = list(unused_answers(layout, used))
    draft.spare_answers = [answer.path for answer in unused if not answer.has_solution]
    why = "it holds answers, but no solution was placed for them"
    draft.unplaced |= dict.fromkeys(draft.spare_answers, why)
    why = "it holds answers, but no case uses it"
    missed = {answer.path: why for answer in unused if answer.has_solution}
    for file in unplaced_files(layout, problems, {answer.path for answer in unused}):
        missed[file.path] = f"it looks like a {file.intended_as}, but no pattern was found for it"
    draft.missed = set(missed)
    draft.unplaced |= {path: why for path, why in missed.items() if path not in draft.unplaced}
    return problems


def _open_gaps(root: Path) -> tuple[Gap, ...]:
    """Read the written layout as a run does, and give what that leaves open."""
    gaps: list[Gap] = []
    for loaded in ProjectFiles(root).load_all():
        gaps += (*loaded.gaps, *loaded.strays)
        gaps += (file.gap for file in loaded.ignored if file.intended_as)
    return tuple(gap for gap in gaps if gap.is_open)


def _days(survey: Survey, observer: Observer, as_contest: Draft) -> Draft:
    draft = Draft(survey, settings=_LIMITS_OF_A_DAY)
    place_days(survey, draft)
    place_day_files(survey, draft)
    if draft.placements:
        with Session(survey.root, survey.languages, Settings(), observer) as session:
            runner, load = Runner(Executor(session)), partial(_load, _layout(survey, draft))
            find_arguments(runner, survey, draft, load)
            drop_unread_inputs(runner, survey, draft, load)
            find_versions(runner, draft, partial(_load, _layout(survey, draft)))
    for file in survey.files:
        is_foreign = file.suffix in LANGUAGE_CODES and not survey.languages.of_file(file)
        if is_foreign and file.name != "go.mod" and date_of(survey.name_of(file)):
            draft.unplaced[file] = f"the judge has no language for {file.suffix} files"
    dateless = (
        f
        for f in survey.sources
        if not date_of(survey.name_of(f)) and survey.is_program(f) and not is_test(f)
    )
    runners = {survey.root / one.rule.source for one in draft.placements}
    draft.unplaced |= {
        f: "it is a program, but its path has no day" for f in dateless if f not in runners
    }
    draft.unplaced |= {} if draft.placements else as_contest.unplaced
    return draft


def _layout(survey: Survey, draft: Draft) -> Layout:
    definition = definition_of(parse_tree(draft.text(), survey.root / LAYOUT_FILE))
    return Layout(survey.root, definition, survey.languages)


def _load(layout: Layout, name: str) -> Problem:
    return load_from_layout(layout, Location(name, [])).problem
