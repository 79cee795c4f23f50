"""What the words on a command line name: problems, paths, packages or whole projects."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError, Place
from judge.formats.icpc.folder import is_package
from judge.formats.listing import is_yaml
from judge.formats.native.loader import load_problem
from judge.formats.project import NO_PROJECT_HINT, ProjectFiles
from judge.model.problem import Problem


def solution_paths(project: ProjectFiles, targets: tuple[str, ...]) -> tuple[str, ...]:
    """`judge run a.py` means `judge run -s a.py`."""

    def is_solution(target: str) -> bool:
        path = Path(target)
        if project.knows(target) or not os.path.exists(path):
            return False
        if path.is_dir():
            return path.resolve().parent.parent.name == "solutions"
        return project.languages.of_file(path) is not None

    return tuple(filter(is_solution, targets))


def load_targets(
    project: ProjectFiles,
    named: tuple[str, ...],
    solutions: tuple[str, ...],
    other: Path | None,
    has_inputs: bool,
) -> list[Problem]:
    """`has_inputs` says that inputs come from elsewhere, so that solutions alone make a problem."""
    if targets := named or ["."] * (project.root is None and is_package(Path())):
        problems = [one for target in targets for one in _load_all(project, target, other)]
        by_address = {problem.address: problem for problem in problems}
        names = [problem.name for problem in by_address.values()]
        return [
            replace(problem, name=problem.address[0]) if names.count(problem.name) > 1 else problem
            for problem in by_address.values()
        ]
    paths = [Path(pattern) for pattern in solutions if is_path(pattern)]
    if paths and len(paths) == len(solutions):
        if owners := dict.fromkeys(filter(None, map(project.owner_of, paths))):
            return [project.load(name, other) for name in owners]
        if other or has_inputs:
            name = other.resolve().stem if other else paths[0].resolve().stem
            return [load_problem(name, [], None, project.languages, other)]
    if project.root is None:
        raise JudgeError("there is no cases/ folder here or above", hint=NO_PROJECT_HINT)
    if not project.paths:
        hint = "Add cases/NAME.yaml and solutions/NAME/, or try `judge init --examples`."
        raise JudgeError("there are no problems yet", Place(project.root / "cases"), hint)
    return project.load_all(other)


def _load_all(project: ProjectFiles, target: str, other: Path | None) -> list[Problem]:
    """A target is one problem, unless it is a whole project."""
    path = Path(target)
    if not project.knows(target) and is_package(path):
        return [replace(project.load_package(path, other), address=(target,))]
    if not project.knows(target) and (path / "cases").is_dir() and not project.owner_of(path):
        problems = ProjectFiles(path.resolve()).load_all(other)
        return [replace(problem, address=(problem.name, "-C", target)) for problem in problems]
    return [_load_target(project, target, other)]


def _load_target(project: ProjectFiles, target: str, other: Path | None) -> Problem:
    path = Path(target)
    if project.knows(target) or not os.path.exists(path):
        if "/" in target or is_yaml(target):
            raise JudgeError("there is no such file or folder", Place(path))
        return project.load(target, other)
    home = project if project.owner_of(path) else _project_around(path)
    if (name := home.owner_of(path)) is None:
        problem = load_problem(path.resolve().stem, [path], None, project.languages, other)
        return replace(problem, address=(target,))
    assert home.root is not None
    is_whole = path.resolve().parent.parent == home.root or path.stem == "problem"
    problem = home.load(name, other if other or is_whole else path)
    return problem if home is project and is_whole else replace(problem, address=(target,))


def _project_around(path: Path) -> ProjectFiles:
    above = (up.parent for up in path.resolve().parents if up.name in ("cases", "solutions"))
    return ProjectFiles(next((root for root in above if (root / "cases").is_dir()), None))


def is_path(pattern: str) -> bool:
    """A bare word is a name first, even where a file has it too."""
    return os.path.exists(pattern) and ("/" in pattern or "." in pattern)
