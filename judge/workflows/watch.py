"""Watch mode: which files to watch, and what a change to them affects."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.languages.table import FILE_NAME
from judge.loaders.project import Project
from judge.model.problem import Problem

_QUIET_MS = 100


def changes(folders: Collection[Path], ignored: Collection[Path]) -> Iterator[set[Path]]:
    """First an empty set, once watching has begun, so that an edit during a run is not missed."""
    from watchfiles import DefaultFilter, watch

    usual = DefaultFilter()

    def matters(change: object, name: str) -> bool:
        path = Path(name)
        hidden = path.name.startswith(".") or ".judge" in path.parts
        return not hidden and path not in ignored and not path.is_dir() and usual(change, name)  # type: ignore[arg-type]

    batches = watch(
        *folders,
        watch_filter=matters,
        step=_QUIET_MS,
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(batches)
    yield set()
    yield from ({Path(name) for _, name in batch} for batch in batches if batch)


def watched_folders(project: Project, named: Sequence[str | Path]) -> set[Path]:
    """`named` are the command line's words, some of which are paths."""
    paths = [Path(name).resolve() for name in named if os.path.exists(name)]
    folders = {path if path.is_dir() else path.parent for path in paths}
    return folders | {project.root} if project.root else folders


def affected(project: Project, problems: Sequence[Problem], changed: set[Path]) -> list[Problem]:
    if not changed or any(path.name == FILE_NAME for path in changed):
        return list(problems)
    narrowed = (_affected(project, problem, changed) for problem in problems)
    return [problem for problem in narrowed if problem]


def _affected(project: Project, problem: Problem, changed: set[Path]) -> Problem | None:
    touched: set[str] = set()
    for path in changed:
        users = [
            solution
            for solution in problem.solutions
            if path.is_relative_to(solution.path.resolve()) or path in solution.habits.companions
        ]
        owner = project.owner_of(path)
        if users and not any(solution.source.command for solution in users):
            touched.update(solution.name for solution in users)
        elif owner == problem.name or (owner is None and _lies_near(problem, path)):
            return problem
    if not touched:
        return None
    if not all(case.expected for case in problem.cases):  # The others are needed for comparing.
        return problem
    return replace(
        problem, solutions=tuple(one for one in problem.solutions if one.name in touched)
    )


def _lies_near(problem: Problem, path: Path) -> bool:
    """A header or a module beside a solution, or a file that the problem names."""
    tools = (*problem.checker.sources, *(validator.source for validator in problem.validators))
    named = [*problem.answer_files, *(tool.path for tool in tools)]
    named += [case.place.path.resolve() for case in problem.cases if case.place]
    folders = [
        *problem.answer_folders,
        *(one.path.resolve().parent for one in problem.solutions),
    ]
    return path in named or any(map(path.is_relative_to, folders))
