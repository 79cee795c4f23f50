"""The steps of adopting a repository, in order."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from judge.discovery.adopt.guess import guess, ignore_the_rest, load_problem
from judge.discovery.targets import load_project
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.files import write_atomically
from judge.formats.project import JUDGE_YAML, ProjectFiles
from judge.judging.session import Observer, Session, Settings
from judge.model.adoption import Adoption
from judge.model.gaps import Gap
from judge.workflows.adopt.trials import drop_unread_inputs, find_arguments, find_versions


def adopt(folder: Path, observer: Observer) -> Adoption:
    root = folder.resolve()
    if not root.is_dir():
        raise JudgeError("there is no such folder", Place(folder))
    if os.path.lexists(file := root / JUDGE_YAML):
        raise JudgeError("it is already there", Place(file), "To guess again, delete it first.")
    proposal = guess(root)
    if proposal.is_of_days and proposal.placements:
        with Session(root, proposal.survey.languages, Settings(), observer) as session:
            runner, load = Runner(Executor(session)), partial(load_problem, proposal.read_back())
            find_arguments(runner, proposal, load)
            drop_unread_inputs(runner, proposal, load)
            find_versions(runner, proposal, partial(load_problem, proposal.read_back()))
    if not proposal.placements:
        return Adoption(file, "", (), proposal.unplaced)
    problems = tuple(ignore_the_rest(proposal))
    write_atomically(file, (text := proposal.text()).encode())
    return Adoption(file, text, problems, proposal.unplaced, _open_gaps(root))


def _open_gaps(root: Path) -> tuple[Gap, ...]:
    """Read the written file as a run does, and give what that leaves open."""
    gaps: list[Gap] = []
    for loaded in load_project(ProjectFiles(root)):
        gaps += (*loaded.gaps, *loaded.strays)
        gaps += (file.gap for file in loaded.ignored if file.intended_as)
    return tuple(gap for gap in gaps if gap.is_open)
