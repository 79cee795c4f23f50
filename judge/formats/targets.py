"""What the words on a command line name: problems, paths, packages or whole projects."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError, Place
from judge.formats.listing import is_yaml
from judge.formats.loaded import LoadedProblem
from judge.formats.project import NO_PROJECT_HINT, ProjectFiles
from judge.formats.registry import Location, format_of, load


def solution_paths(project: ProjectFiles, targets: tuple[str, ...]) -> tuple[str, ...]:
    """Find the targets that are solutions, since `judge run a.py` means `judge run -s a.py`."""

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
) -> list[LoadedProblem]:
    """Load the named problems, or all. With `has_inputs`, solutions alone can make a problem."""
    if not named and project.root is None and format_of(Path()).self_contained:
        named = (".",)
    if named:
        return _named_apart([one for target in named for one in _load_all(project, target, other)])
    paths = [Path(pattern) for pattern in solutions if is_path(pattern)]
    if paths and len(paths) == len(solutions):
        if owners := dict.fromkeys(filter(None, map(project.owner_of, paths))):
            return [project.load(name, other) for name in owners]
        if other or has_inputs:
            name = other.resolve().stem if other else paths[0].resolve().stem
            return [load(Location(name, [], None, other), project.languages)]
    if project.root is None:
        raise JudgeError("there is no cases/ folder here or above", hint=NO_PROJECT_HINT)
    if not project.paths:
        hint = "Add cases/NAME.yaml and solutions/NAME/, or try `judge init --examples`."
        raise JudgeError("there are no problems yet", Place(project.root / "cases"), hint)
    return project.load_all(other)


def _named_apart(problems: list[LoadedProblem]) -> list[LoadedProblem]:
    """Drop a problem that was named twice. Two that share a name go by their paths."""
    distinct = {one.rerun_arguments: one for one in problems}.values()
    names = [one.problem.name for one in distinct]
    return [
        replace(one, problem=replace(one.problem, name=one.rerun_arguments[0]))
        if names.count(one.problem.name) > 1
        else one
        for one in distinct
    ]


def _load_all(project: ProjectFiles, target: str, other: Path | None) -> list[LoadedProblem]:
    """Load one target, which is one problem unless it is a whole project."""
    path = Path(target)
    if not project.knows(target) and format_of(path).self_contained:
        loaded = load(Location(path.name, [path], None, other), project.languages)
        return [replace(loaded, rerun_arguments=(target,))]
    if not project.knows(target) and (path / "cases").is_dir() and not project.owner_of(path):
        problems = ProjectFiles(path.resolve()).load_all(other)
        return [replace(one, rerun_arguments=(one.problem.name, "-C", target)) for one in problems]
    return [_load_target(project, target, other)]


def _load_target(project: ProjectFiles, target: str, other: Path | None) -> LoadedProblem:
    path = Path(target)
    if project.knows(target) or not os.path.exists(path):
        if "/" in target or is_yaml(target):
            raise JudgeError("there is no such file or folder", Place(path))
        return project.load(target, other)
    home = project if project.owner_of(path) else _project_around(path)
    if (name := home.owner_of(path)) is None:
        problem = load(Location(path.resolve().stem, [path], None, other), project.languages)
        return replace(problem, rerun_arguments=(target,))
    assert home.root is not None
    is_whole = path.resolve().parent.parent == home.root or path.stem == "problem"
    problem = home.load(name, other if other or is_whole else path)
    return problem if home is project and is_whole else replace(problem, rerun_arguments=(target,))


def _project_around(path: Path) -> ProjectFiles:
    above = (up.parent for up in path.resolve().parents if up.name in ("cases", "solutions"))
    return ProjectFiles(next((root for root in above if (root / "cases").is_dir()), None))


def is_path(pattern: str) -> bool:
    """Whether a word means a file. A word with no slash or dot is a name, even if a file has it."""
    return os.path.exists(pattern) and ("/" in pattern or "." in pattern)
