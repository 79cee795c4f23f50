"""Watch mode: which files to watch, and what a change to them affects."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.building.prebuilt import named_files
from judge.building.table import FILE_NAME, Languages
from judge.content import RawFile
from judge.discovery.flat import cph
from judge.errors import JudgeError
from judge.files import BEST_SCORES
from judge.formats.listing import is_yaml
from judge.formats.project import JUDGE_YAML, ProjectFiles
from judge.model.problem import Solution, Source
from judge.names.cases import sides_of
from judge.names.statements import may_be_statement
from judge.planning.selection import Selection
from judge.programs.extensions import HEADERS
from judge.programs.manifest import Manifest, real_path

_QUIET_MS = 30  # An editor's save may be several changes, which come within this time.


@dataclass(frozen=True)
class Manifests:
    """What is known of each program's files. One that did not build has only its sources."""

    languages: Languages
    completed: Mapping[Source, Manifest]

    def of(self, source: Source, more: Iterable[Path] = ()) -> Manifest:
        try:
            now = self.languages.manifest(source)
        except JudgeError:
            now = Manifest.unknown(source.path)
        known = self.completed.get(source, now)
        own = set(map(real_path, (*named_files(source), *more)))
        folders = known.folders.union(filter(os.path.isdir, own))
        return replace(known, data=known.data | now.files | own, folders=folders)

    def of_solution(self, solution: Solution) -> Manifest:
        return self.of(solution.source, [solution.path, *solution.file_usage.companions])


class Watcher:
    """Reports changed files. It watches some whole folders, and single files elsewhere."""

    def __init__(self, folders: Collection[Path], ignored: Collection[Path]) -> None:
        self._folders = folders
        self._ignored = ignored
        self._stamps: dict[Path, int | None] = {}  # The files elsewhere, and when each changed.
        self._changed: set[Path] = set()
        self._batches = self._watch_folders()
        next(self._batches)  # Watching has begun, so an edit during the first run is not missed.

    def also_watch(self, files: Iterable[Path], since_ns: int) -> None:
        """Add files that a run has turned out to use. A change after `since_ns` counts."""
        for path in files:
            if path not in self._stamps and not any(map(path.is_relative_to, self._folders)):
                stamp = _stamp(path)
                self._stamps[path] = stamp if stamp and stamp < since_ns else None

    def has_change(self) -> bool:
        """Whether `next_change` has anything to report. It waits a moment to find out."""
        self._changed |= {Path(name) for _, name in next(self._batches)}
        for path, old in self._stamps.items():
            if (new := _stamp(path)) != old and (new or 0) < time.time_ns() - _QUIET_MS * 10**6:
                self._stamps[path] = new
                self._changed.add(path)
        return bool(self._changed)

    def next_change(self) -> set[Path]:
        while not self.has_change():
            pass
        changed, self._changed = self._changed, set()
        return changed

    def _watch_folders(self) -> Generator[Collection[tuple[object, str]], None, None]:
        from watchfiles import Change, DefaultFilter, watch

        usual = DefaultFilter()

        def matters(change: Change, name: str) -> bool:
            path = Path(name)
            is_dotted = path.name.startswith(".") and path.suffix != cph.SUFFIX
            hidden = is_dotted or ".judge" in path.parts or path.name == BEST_SCORES
            wanted = not hidden and path not in self._ignored and not path.is_dir()
            wanted = wanted and not _is_own_output(path)
            return wanted and usual(change, name)

        return watch(
            *self._folders,
            watch_filter=matters,
            step=_QUIET_MS,
            rust_timeout=200,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )


def _is_own_output(path: Path) -> bool:
    """Whether the judge's output goes to this file. Each round would then start another."""
    try:
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    except OSError:
        return False


def _stamp(path: Path) -> int | None:
    try:
        return path.stat().st_ctime_ns
    except OSError:
        return None


def watched_folders(project: ProjectFiles, named: Sequence[str | Path]) -> set[Path]:
    """Choose the folders to watch. `named` are the command line's words; some are paths."""
    paths = [Path(name).resolve() for name in named if os.path.exists(name)]
    folders = {path if path.is_dir() else path.parent for path in paths}
    return folders | {project.root} if project.root else folders or {Path.cwd()}


def files_used(selection: Selection, known: Manifests) -> set[Path]:
    """List every file that is known to bear on the problem's verdicts."""
    programs = [*_shared_programs(selection, known), *_solutions(selection, known).values()]
    return _case_files(selection).union(*(manifest.files for manifest in programs))


def affected(
    project: ProjectFiles,
    selections: Sequence[Selection],
    changed: set[Path],
    known: Manifests,
) -> list[Selection]:
    """Give the problems to run again, each with the solutions that the change may affect."""
    used = set[Path]().union(*(files_used(selection, known) for selection in selections))
    # A source that belongs to no problem may be a helper that is new, or that a command loads.
    strangers = (path for path in changed - used if project.owner_of(path) is None)
    if not changed or any(_may_affect_anything(project, path) for path in strangers):
        return list(selections)
    return list(
        filter(None, (_affected(project, selection, changed, known) for selection in selections))
    )


def worth_naming(
    project: ProjectFiles,
    selections: Sequence[Selection],
    changed: set[Path],
    known: Manifests,
) -> set[Path]:
    """Keep the changed files that are sources or cases. Editors also write files of their own."""
    used = set[Path]().union(*(files_used(selection, known) for selection in selections))
    like_cases = sides_of(path.name for path in changed)  # A deleted case is no longer used.
    return {
        path
        for path in changed
        if path in used
        or path.name in like_cases
        or is_yaml(path.name)
        or may_be_statement(path.name)
        or _may_affect_anything(project, path)
    }


def _may_affect_anything(project: ProjectFiles, path: Path) -> bool:
    is_source = path.suffix in HEADERS or project.languages.of_file(path) is not None
    return is_source or path.name in (FILE_NAME, JUDGE_YAML)


def _affected(
    project: ProjectFiles, selection: Selection, changed: set[Path], known: Manifests
) -> Selection | None:
    shared = _shared_programs(selection, known)
    if changed & _case_files(selection) or any(
        manifest.covers(p) for manifest in shared for p in changed
    ):
        return selection
    solutions = _solutions(selection, known)
    touched: set[str] = set()
    for path in changed:
        touched |= {name for name, manifest in solutions.items() if manifest.covers(path)}
        owner = project.owner_of(path)
        is_near = owner == selection.name or (owner is None and _lies_near(selection, path))
        if is_near and not any(path in manifest.files for manifest in solutions.values()):
            return selection
    if not touched:
        return None
    if not all(case.is_checked for case in selection.cases):  # The others are needed for comparing.
        return selection
    return replace(selection, solutions=tuple(s for s in selection.solutions if s.name in touched))


def _case_files(selection: Selection) -> set[Path]:
    texts = (text for case in selection.cases for text in (case.input, *case.expected.values()))
    files = {text.path.resolve() for text in texts if isinstance(text, RawFile)}
    given = (path for call in selection.problem.generators() for _, path in call.files)
    if statement := selection.problem.statement:
        files.add(statement.resolve())
    return files.union(selection.problem.answer_files, given)


def _shared_programs(selection: Selection, known: Manifests) -> list[Manifest]:
    """Give the manifests of the programs that bear on every solution's verdicts."""
    problem = selection.problem
    generators = {case.recipe.generator for case in selection.cases if case.recipe}
    tools = [*problem.tools(), *(call.source for call in generators if call)]
    programs = [known.of(tool) for tool in tools]
    if problem.reference and not all(case.is_checked for case in selection.cases):
        programs.append(known.of_solution(problem.reference))
    return programs


def _solutions(selection: Selection, known: Manifests) -> dict[str, Manifest]:
    return {solution.name: known.of_solution(solution) for solution in selection.solutions}


def _lies_near(selection: Selection, path: Path) -> bool:
    """Whether a new file is among the cases, or beside a solution or a tool."""
    problem = selection.problem
    programs = [
        *(solution.path for solution in selection.solutions),
        *(source.path for source in problem.tools()),
    ]
    folders = [*problem.answer_folders, *(program.resolve().parent for program in programs)]
    return any(map(path.is_relative_to, folders))
