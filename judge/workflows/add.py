"""`judge add`: save one input as a case, and start its problem if that is new."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from judge.assessment.suspect_runs import doubt_warnings
from judge.content import Content
from judge.discovery.flat.folder import FlatFolder
from judge.discovery.flat.targets import load_by_name
from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.prebuild import prepare
from judge.execution.runner import Runner
from judge.formats.importers.draft import check_chosen_name
from judge.formats.listing import is_yaml
from judge.formats.project import ProjectFiles
from judge.formats.saving import Saved, save_case, save_pair
from judge.formats.templates import start_solutions
from judge.judging.session import Session
from judge.model.problem import Case, Part, Solution
from judge.planning.plan import Plan, Row
from judge.planning.selection import Selection
from judge.workflows.init import init


def checked_case(
    session: Session, selection: Selection, case: Case, answerer: Solution | None
) -> Case:
    """Validate the case's input, and give it the answers of `answerer` if there is one."""
    executor = Executor(session)
    if fault := executor.validate(selection.problem, case):
        raise JudgeError(fault, case.place)
    if answerer is None:
        return case
    if answerer.declared_wrong:
        session.warn(f"{answerer.name} is declared wrong, so check its answer")
    plan = Plan(replace(selection.with_reference(answerer), solutions=(answerer,)), session.state)
    runner = Runner(executor)
    prepare(session, plan, answerer)
    expected: dict[Part, Content] = {}
    for part in case.parts_among(selection.parts):
        outcome, answer, *_ = runner.attempt(Row(plan, 0, case, part, [answerer]), answerer)
        if answer is None:
            cause = f"{answerer.name} gave no answer: {outcome.verdict}, {outcome.message}"
            raise JudgeError(cause, hint=outcome.stderr.strip())
        if outcome.doubt:
            raise JudgeError(f"nothing was added, because for {answerer.name} {outcome.doubt}")
        if outcome.input_unread and answerer.file_usage.may_open_files:
            cause = f"nothing was added, because {answerer.name} never read this input"
            raise JudgeError(cause, hint='Set `input_file`, or `args: "{input}"`, in its settings.')
        runner.known_cases.require(plan, part, case.input, is_thorough=True)
        result = outcome.named(selection.name, answerer.name, case.name, part)
        for warning in doubt_warnings([answerer], [result], several_cases=True):
            session.warn(warning)
        expected[part] = answer
    return replace(case, expected=expected)


def is_new_problem(project: ProjectFiles, target: str) -> bool:
    """Whether `judge add` must first start the problem. A path to cases must already exist."""
    if project.knows(target) or os.path.lexists(target):
        return False
    if project.languages.of_file(Path(target)):
        return project.root is None
    is_known = not project.root and load_by_name(target, project.languages)
    return not is_known and "/" not in target and not is_yaml(target)


def check_new_problem(project: ProjectFiles, target: str) -> None:
    if project.languages.of_file(Path(target)):
        return
    check_chosen_name(target, lead="")
    # A cases/ folder would turn a flat folder into a project, and so hide its problems.
    sources = [] if project.root else list(FlatFolder(Path.cwd(), project.languages).sources)
    if sources:
        hint = f"To start it, name its source: judge add {target}{sources[0].suffix}"
        raise JudgeError(f"there is no problem '{target}' in this folder", hint=hint)


def start_problem(project: ProjectFiles, target: str) -> Path | None:
    """Start a problem with no cases. Give its first solution, if it gets one."""
    root = project.root or Path.cwd()
    init(root, examples=False)
    (root / "cases" / target).mkdir(exist_ok=True)
    return start_solutions(root, target)


def save_added(project: ProjectFiles, selection: Selection, case: Case, named: bool) -> Saved:
    """Save a case as two more files in a flat folder, and else in `regressions.yaml`."""
    home = selection.home
    if home and home.next_pair and not named and selection.problem.parts == (None,):
        return save_pair(home, case, home.next_pair())
    return save_case(selection.home_for_saving(project), case, named)
