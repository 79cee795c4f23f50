"""What the words on a command line name: problems, paths, packages or whole projects."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeError, Place, suggest
from judge.formats.listing import is_yaml
from judge.formats.loaded import LoadedProblem
from judge.formats.project import JUDGE_YAML, NO_PROJECT_HINT, ProjectFiles, is_project
from judge.formats.registry import Location, is_self_contained, load, with_side_files
from judge.model.problem import Checker, matches


class Targets(NamedTuple):
    problems: tuple[str, ...]  # Names or paths.
    solutions: tuple[str, ...]
    other_cases: Path | None
    has_input: bool
    has_generator: bool
    as_one: bool  # The command works on one problem.
    checker: Checker | None = None  # From the command line.
    interactor: Checker | None = None
    untrusted: bool = False
    has_authors: bool = False  # `--authors` says that each folder is a class.
    has_statement: bool = False  # `--statement` may give a problem its only cases.
    is_grading: bool = False


def solution_paths(project: ProjectFiles, targets: tuple[str, ...]) -> tuple[str, ...]:
    """Find the targets that are solutions, since `judge run a.py` means `judge run -s a.py`."""

    def is_solution(target: str) -> bool:
        path = Path(target)
        if project.knows(target) or not os.path.exists(path):
            return False
        if path.is_dir():
            is_described = project.judge_yaml and project.judge_yaml.problems_under(path.resolve())
            return path.resolve().parent.parent.name == "solutions" and not is_described
        return project.languages.of_file(path) is not None

    return tuple(filter(is_solution, targets))


def load_targets(project: ProjectFiles, targets: Targets) -> list[LoadedProblem]:
    """Load the named problems, or those that the named solutions solve, or else all."""
    problems = _load_targets(project, targets)
    return [with_side_files(loaded, targets.checker, targets.interactor) for loaded in problems]


def load_project(project: ProjectFiles, other_cases: Path | None = None) -> list[LoadedProblem]:
    """Load every problem, and report the files that `judge.yaml` seems to miss."""
    problems = project.load_all(other_cases)
    if project.judge_yaml is None or other_cases or not problems:
        return problems
    from judge.discovery.unplaced import with_leftovers

    return with_leftovers(project.judge_yaml, problems)


def _load_targets(project: ProjectFiles, targets: Targets) -> list[LoadedProblem]:
    named, other = targets.problems, targets.other_cases
    if not named and project.root is None and is_self_contained(Path()):
        named = (".",)
    if named:
        return _named_apart(
            [loaded for name in named for loaded in _load_all(project, name, targets)]
        )
    paths = [Path(pattern) for pattern in targets.solutions if is_path(pattern)]
    if other and project.root is None:
        paths = paths or [Path(name) for name in targets.solutions if os.path.isdir(name)]
    only_paths = paths and len(paths) == len(targets.solutions)
    # Beside a folder or a zip of submissions, a name chooses among its authors.
    takes_names = paths and other and project.root is None
    if (only_paths or takes_names) and (problems := _solved_by(project, paths, targets)):
        return _named_apart(problems)
    if project.root is None:
        from judge.discovery.flat.targets import folder_with_sources, load_folder

        if not other and (
            problems := load_folder(Path(), project.languages, not targets.has_statement)
        ):
            return problems
        if not other and (folder := folder_with_sources(project.languages)):
            hint = (
                f"To judge the sources in a folder, name it, as in: judge run {shlex.quote(folder)}"
            )
            raise JudgeError("there is no solution here, and no cases/ folder", hint=hint)
        raise JudgeError("there is no cases/ folder here or above", hint=NO_PROJECT_HINT)
    if not project.paths and project.judge_yaml:
        causes = [*project.judge_yaml.warnings, *(gap.text for gap in project.judge_yaml.gaps)]
        hint = "\n".join([*causes, *(file.warning for file in project.ignored[:3])])
        raise JudgeError("it finds no problem", Place(project.root / JUDGE_YAML), hint)
    if not project.paths:
        hint = "Add cases/NAME.yaml and solutions/NAME/, or try `judge init --examples`."
        raise JudgeError("there are no problems yet", Place(project.root / "cases"), hint)
    return load_project(project, other)


def _solved_by(project: ProjectFiles, paths: list[Path], targets: Targets) -> list[LoadedProblem]:
    """Find the problems of some source files. It is empty if only the project can tell."""
    other = targets.other_cases
    if owners := dict.fromkeys(filter(None, map(project.owner_of, paths))):
        return [project.load(name, other) for name in owners]
    if other or targets.has_input or (targets.has_generator and project.root):
        from judge.discovery.flat.targets import load_settings

        name = other.resolve().stem if other else paths[0].resolve().stem
        # Somebody else's source must not choose its own limits and checker.
        if not targets.untrusted and (
            loaded := load_settings(name, paths, other, project.languages, targets.is_grading)
        ):
            return [loaded]
        return [load(Location(name, [], None, other), project.languages)]
    if any(_is_collection(project, path, targets) for path in paths):
        if project.root:
            return []
        hint = f"Name them, as in: judge run --cases tests/ -s {shlex.quote(str(paths[0]))}"
        raise JudgeError("say which cases these submissions are to run on", hint=hint)
    from judge.discovery.flat.targets import has_own_cases, load_for_sources

    # A project with one problem takes any file as a solution of that.
    if project.root and (len(project.paths) == 1 or not has_own_cases(paths[0], project.languages)):
        return []
    problems = load_for_sources(paths, project.languages, targets.as_one or targets.has_statement)
    # Sources from elsewhere that have no cases there get theirs saved in the current folder.
    first = problems[0]
    is_elsewhere = first.home and first.home.folder != Path.cwd()
    if targets.has_generator and is_elsewhere and not first.problem.cases:
        return [replace(first, home=None)]
    return problems


def may_be_collection(pattern: str | Path) -> bool:
    """Rule out most words quickly, since the code for submissions is slow to load."""
    is_archive = str(pattern).lower().endswith((".zip", ".tar", ".tgz", ".tar.gz"))
    return os.path.isdir(pattern) or (is_archive and os.path.isfile(pattern))


def _is_collection(project: ProjectFiles, path: Path, targets: Targets) -> bool:
    if not may_be_collection(path):
        return False
    if targets.has_authors or not path.is_dir():
        return True
    from judge.discovery.submissions.authors import possible_authors

    return possible_authors(path.resolve(), project.languages) is None


def _named_apart(problems: list[LoadedProblem]) -> list[LoadedProblem]:
    """Drop a problem that was named twice. Two that share a name go by their paths."""
    distinct = {
        loaded.rerun_arguments or (*loaded.solution_paths.values(),): loaded for loaded in problems
    }
    uses = Counter(loaded.problem.name for loaded in distinct.values())
    return [
        replace(loaded, problem=replace(loaded.problem, name=words[0]))
        if uses[loaded.problem.name] > 1
        else loaded
        for words, loaded in distinct.items()
    ]


def _load_all(project: ProjectFiles, target: str, targets: Targets) -> list[LoadedProblem]:
    """Load one target, which is one problem unless it is a whole project."""
    path, other = Path(target), targets.other_cases
    if project.root and not project.knows(target) and (names := _several(project, target)):
        return [project.load(name, other) for name in names]
    if not project.knows(target) and is_self_contained(path):
        loaded = load(Location(path.name, [path], None, other), project.languages)
        return [replace(loaded, rerun_arguments=(target,))]
    if not project.knows(target) and is_project(path) and not project.owner_of(path):
        problems = load_project(ProjectFiles(path.resolve()), other)
        return [
            replace(loaded, rerun_arguments=(loaded.problem.name, "-C", target))
            for loaded in problems
        ]
    has_class = any(map(may_be_collection, targets.solutions))
    is_name = not path.exists() and {*"./"}.isdisjoint(target)
    if project.root is None and other and has_class and is_name:
        # The word only names the problem, so that each author's file for it can be found.
        loaded = load(Location(target, [], None, other), project.languages)
        return [replace(loaded, rerun_arguments=(target,))]
    is_case_folder = path.is_dir() and targets.solutions
    if project.root is None and not other and not is_case_folder:
        from judge.discovery.flat.targets import load_by_name, load_folder

        if flat := load_by_name(target, project.languages):
            return [flat]
        if _may_be_flat(path) and (
            flats := load_folder(path, project.languages, not targets.has_statement)
        ):
            return flats
    return [_load_target(project, target, other)]


def _several(project: ProjectFiles, target: str) -> list[str]:
    """Find the problems that a glob stands for, or those of `judge.yaml` in a folder."""
    if os.path.exists(target):
        return (
            project.judge_yaml.problems_under(Path(target).resolve()) if project.judge_yaml else []
        )
    if {*"*?["}.isdisjoint(target):
        return []
    if names := [name for name in project.paths if matches(name, target)]:
        return names
    raise JudgeError(f"no problem matches '{target}'", hint=suggest(target, project.paths))


def _may_be_flat(path: Path) -> bool:
    """Whether the sources in a folder may be solutions. In a problem's folder they are tools."""
    is_problem = (path / "problem.yaml").exists() or _project_around(path).owner_of(path)
    return path.is_dir() and not is_problem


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
