"""Watch mode: which files to watch, and what a change to them affects."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judge.content import RawFile
from judge.formats.project import ProjectFiles
from judge.languages.cache import is_system_file
from judge.languages.prebuilt import named_files
from judge.languages.table import FILE_NAME
from judge.model.problem import Problem, Solution, Source

_QUIET_MS = 100
_HEADERS = (".h", ".hpp", ".hh", ".inc")
BuiltFrom = Mapping[Path, Collection[Path]]  # For a source, the files that its compiler read.


class Watcher:
    """Reports changed files. It watches some whole folders, and single files elsewhere."""

    def __init__(self, folders: Collection[Path], ignored: Collection[Path]) -> None:
        self._folders = folders
        self._ignored = ignored
        self._stamps: dict[Path, int | None] = {}  # The files elsewhere, and when each changed.
        self._batches = self._watch_folders()
        next(self._batches)  # Watching has begun, so an edit during the first run is not missed.

    def also_watch(self, files: Iterable[Path], since_ns: int) -> None:
        """Add files that a run has turned out to use. A change after `since_ns` counts."""
        for path in files:
            if path not in self._stamps and not any(map(path.is_relative_to, self._folders)):
                stamp = _stamp(path)
                self._stamps[path] = stamp if stamp and stamp < since_ns else None

    def next_change(self) -> set[Path]:
        while True:
            changed = {Path(name) for _, name in next(self._batches)}
            for path, old in self._stamps.items():
                if (new := _stamp(path)) != old and (new or 0) < time.time_ns() - _QUIET_MS * 10**6:
                    self._stamps[path] = new
                    changed.add(path)
            if changed:
                return changed

    def _watch_folders(self) -> Generator[Collection[tuple[object, str]], None, None]:
        from watchfiles import Change, DefaultFilter, watch

        usual = DefaultFilter()

        def matters(change: Change, name: str) -> bool:
            path = Path(name)
            hidden = path.name.startswith(".") or ".judge" in path.parts
            wanted = not hidden and path not in self._ignored and not path.is_dir()
            return wanted and usual(change, name)

        return watch(
            *self._folders,
            watch_filter=matters,
            step=_QUIET_MS,
            rust_timeout=200,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )


def _stamp(path: Path) -> int | None:
    try:
        return path.stat().st_ctime_ns
    except OSError:
        return None


def watched_folders(project: ProjectFiles, named: Sequence[str | Path]) -> set[Path]:
    """`named` are the command line's words, some of which are paths."""
    paths = [Path(name).resolve() for name in named if os.path.exists(name)]
    folders = {path if path.is_dir() else path.parent for path in paths}
    return folders | {project.root} if project.root else folders


def files_used(problem: Problem, built_from: BuiltFrom) -> set[Path]:
    """Every file that is known to bear on the problem's verdicts."""
    solutions = (_solution_files(one, built_from) for one in problem.solutions)
    return _problem_files(problem, built_from).union(*solutions)


def affected(
    project: ProjectFiles, problems: Sequence[Problem], changed: set[Path], built_from: BuiltFrom
) -> list[Problem]:
    """The problems to run again, each with the solutions that the change may affect."""
    known = set[Path]().union(*(files_used(problem, built_from) for problem in problems))
    # A source that belongs to no problem may be a helper that is loaded in a way nobody saw.
    strangers = (path for path in changed - known if project.owner_of(path) is None)
    if not changed or any(_may_affect_anything(project, path) for path in strangers):
        return list(problems)
    narrowed = (_affected(project, problem, changed, built_from) for problem in problems)
    return [problem for problem in narrowed if problem]


def _may_affect_anything(project: ProjectFiles, path: Path) -> bool:
    is_source = path.suffix in _HEADERS or project.languages.of_file(path) is not None
    return is_source or path.name == FILE_NAME


def _affected(
    project: ProjectFiles, problem: Problem, changed: set[Path], built_from: BuiltFrom
) -> Problem | None:
    if not changed.isdisjoint(_problem_files(problem, built_from)):
        return problem
    files = {one.name: _solution_files(one, built_from) for one in problem.solutions}
    touched: set[str] = set()
    for path in changed:
        users = {
            solution.name
            for solution in problem.solutions
            if path in files[solution.name] or path.is_relative_to(solution.path.resolve())
        }
        owner = project.owner_of(path)
        if not users and (owner == problem.name or (owner is None and _lies_near(problem, path))):
            return problem
        touched |= users
    if not touched:
        return None
    if not all(case.expected for case in problem.cases):  # The others are needed for comparing.
        return problem
    return replace(
        problem, solutions=tuple(one for one in problem.solutions if one.name in touched)
    )


def _problem_files(problem: Problem, built_from: BuiltFrom) -> set[Path]:
    texts = (text for case in problem.cases for text in (case.input, *case.expected.values()))
    files = {text.path.resolve() for text in texts if isinstance(text, RawFile)}
    files.update(problem.answer_files, *(_source_files(t, built_from) for t in problem.tools()))
    if problem.reference and not all(case.expected for case in problem.cases):
        files |= _solution_files(problem.reference, built_from)
    return files


def _solution_files(solution: Solution, built_from: BuiltFrom) -> set[Path]:
    own = {path.resolve() for path in (solution.path, *solution.file_usage.companions)}
    return own | _source_files(solution.source, built_from)


def _source_files(source: Source, built_from: BuiltFrom) -> set[Path]:
    files = (*named_files(source), *built_from.get(source.path, ()))
    return {path.resolve() for path in files if not is_system_file(path)}


def _lies_near(problem: Problem, path: Path) -> bool:
    """A new file among the cases, or beside a solution or a tool."""
    programs = [*(one.path for one in problem.solutions), *(one.path for one in problem.tools())]
    folders = [*problem.answer_folders, *(program.resolve().parent for program in programs)]
    return any(map(path.is_relative_to, folders))
