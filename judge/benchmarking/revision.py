"""Solutions as they were at a git revision, with the working tree and the index left alone."""

from __future__ import annotations

import filecmp
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.building.table import Languages
from judge.errors import JudgeError
from judge.execution.fingerprints import Fingerprints
from judge.formats.solutions import with_source
from judge.judging.session import Session
from judge.model.problem import Solution
from judge.model.verdict import Expectation
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.sandbox.host import ask


class Past(NamedTuple):
    top: Path  # Of the repository.
    tree: Path  # Its copy at the revision.
    solutions: dict[str, Solution]  # By today's names.


def past_solutions(selection: Selection, revision: str, copy: Path, languages: Languages) -> Past:
    """Give the old solutions. All of the tree goes into `copy`, with the helpers."""
    sources = [
        solution.source.path.resolve()
        for solution in selection.solutions
        if not solution.source.command
    ]
    if not sources:
        raise JudgeError(f"{selection.name} has no source files to look up in git")
    top = Path(_git(sources[0].parent, "rev-parse", "--show-toplevel"))
    commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    tree, index = copy / "tree", {"GIT_INDEX_FILE": str(copy / "index")}
    _git(top, "read-tree", commit, **index)
    _git(top, "checkout-index", "--all", f"--prefix={tree}/", **index)

    def in_the_past(path: Path) -> Path:
        return tree / path.relative_to(top) if path.is_relative_to(top) else path

    past = {}
    for solution in selection.solutions:
        path = solution.source.path.resolve()
        if solution.source.command or not path.is_relative_to(top):
            continue
        if (old := tree / path.relative_to(top)).exists():
            # What an old version gets wrong is no fault of today's, and it has no vote.
            renamed = replace(
                solution, name=f"{solution.name}@{revision}", expectations=(Expectation(),)
            )
            renamed = replace(renamed, input_places=tuple(map(in_the_past, solution.input_places)))
            source = solution.source
            source = replace(
                source,
                path=old,
                repository=source.repository and in_the_past(source.repository),
                also_loads=tuple(map(in_the_past, source.also_loads)),
            )
            past[solution.name] = with_source(renamed, source, languages)
    for folder in selection.problem.answer_folders:
        if folder.is_relative_to(top) and not any(path.is_relative_to(folder) for path in sources):
            shutil.rmtree(tree / folder.relative_to(top), ignore_errors=True)
    return Past(top, tree, past)


def todays_files_in_use(session: Session, plan: Plan, past: Past, name: str) -> list[Path]:
    """Find changed files that an old solution loads from the working tree, as by a full path."""
    case = next(case for case in plan.selection.cases if not case.obstacle)
    fingerprint = Fingerprints(session).of_solution(past.solutions[name], case, plan.rules.policy)
    found = fingerprint.manifest
    return sorted(
        path
        for path in found.files
        if path.is_relative_to(past.top)
        and path.is_file()
        and (old := past.tree / path.relative_to(past.top)).is_file()
        and not filecmp.cmp(path, old, shallow=False)
    )


def _git(folder: Path, *arguments: str, **env: str) -> str:
    reply = ask(["git", *arguments], folder, env=env)
    if not reply.ok:
        raise JudgeError(f"--against: git {' '.join(arguments)} failed", hint=reply.stderr)
    return os.fsdecode(reply.stdout).removesuffix("\n")
