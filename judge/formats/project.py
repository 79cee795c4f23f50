"""A project: a folder with `cases/` and usually `solutions/`, or with `judge.yaml`, or both."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judge.building.table import Languages
from judge.content import TextFile
from judge.errors import JudgeError, Place, short_path, suggest
from judge.formats.listing import is_yaml, misnamed_yaml, visible_entries
from judge.formats.loaded import RECORDED_FILE, Home, IgnoredFile, IntendedAs, LoadedProblem
from judge.formats.registry import Location, format_of
from judge.model.gaps import Gap, counted_gap
from judge.names.cases import ANSWER_ENDINGS
from judge.names.folders import natural_key
from judge.names.statements import statement_owner

if TYPE_CHECKING:
    from judge.formats.judge_yaml.matching import JudgeYaml
    from judge.formats.recorded import Recordings

JUDGE_YAML = "judge.yaml"
_STRAY = "it is not a problem's YAML or folder"
NO_PROJECT_HINT = (
    "Start a project with `judge init`, or name one with -C."
    " For a repository that is full of solutions, use `judge init --adopt`."
    " Or put a source beside its cases, such as a.cpp with a1.in and a1.out."
)


def is_project(folder: Path) -> bool:
    return (folder / "cases").is_dir() or has_judge_yaml(folder)


def has_judge_yaml(folder: Path) -> bool:
    """Whether it has a `judge.yaml`. The case file of a source named `judge.py` is not one."""
    if not os.path.isfile(path := folder / JUDGE_YAML):
        return False
    return b"problems" in TextFile(path).read() or len(list(folder.glob("judge.*"))) == 1


def reporter_among(problems: Sequence[LoadedProblem]) -> int:
    """Choose the problem that reports unused files. One from judge.yaml has its `allow`."""
    return next((at for at, loaded in enumerate(problems) if loaded.problem.in_layout), 0)


class ProjectFiles:
    """A project's problems, found by their files.

    `root` is None outside any project, where problems come from the command line alone.
    """

    def __init__(self, root: Path | None) -> None:
        self.root = root
        self.ignored: list[IgnoredFile] = []
        self._statements: dict[str, list[Path]] = {}  # As `cases/NAME.md`. `paths` finds them.

    @classmethod
    def find(cls, named: Path | None = None) -> ProjectFiles:
        start = (named or Path.cwd()).resolve()
        if named and not start.is_dir():
            raise JudgeError("there is no such folder", Place(named))
        root = next((up for up in (start, *start.parents) if is_project(up)), None)
        if named and root is None:
            raise JudgeError(
                "it has no cases/ folder, and no judge.yaml", Place(named), NO_PROJECT_HINT
            )
        return cls(root)

    @cached_property
    def languages(self) -> Languages:
        return Languages(self.root or Path.cwd())

    @cached_property
    def judge_yaml(self) -> JudgeYaml | None:
        if self.root is None or not has_judge_yaml(self.root):
            return None
        from judge.formats.judge_yaml.definition import read_definition
        from judge.formats.judge_yaml.matching import JudgeYaml

        return JudgeYaml(self.root, read_definition(self.root / JUDGE_YAML), self.languages)

    @cached_property
    def recordings(self) -> Recordings:
        if self.root is None or not (self.root / RECORDED_FILE).exists():
            return {}
        from judge.formats.recorded import read_recordings

        return read_recordings(self.root)

    @cached_property
    def paths(self) -> dict[str, list[Path]]:
        """Each problem's files and folder."""
        if self.root is None:
            return {}
        paths: dict[str, list[Path]] = {}
        if self.judge_yaml:
            paths |= {name: [] for name in self.judge_yaml.problems}
            self.ignored += self.judge_yaml.ignored
        left_out = self.judge_yaml.ignored_problems - paths.keys() if self.judge_yaml else ()
        has_cases = (self.root / "cases").is_dir()
        for entry in visible_entries(self.root / "cases", self.ignored) if has_cases else ():
            path = Path(entry)
            if path.stem in left_out or (self._is_the_users("cases") and not is_yaml(path.name)):
                continue
            if path.is_dir():
                paths.setdefault(path.name, []).append(path)
            elif is_yaml(path.name):
                paths.setdefault(path.stem, []).insert(0, path)
            elif path.suffix == ".in" and any(
                path.with_suffix(f".{ending}").exists() for ending in ANSWER_ENDINGS
            ):
                self.ignored.append(
                    IgnoredFile(path, "it belongs in cases/PROBLEM/", IntendedAs.CASE)
                )
            elif statement_owner(path.name):
                self._statements.setdefault(path.stem, []).append(path)
            else:
                self.ignored.append(misnamed_yaml(path) or IgnoredFile(path, _STRAY))
        for name, files in self._statements.items():
            self.ignored += [IgnoredFile(file, _STRAY) for file in files if name not in paths]
        if (self.root / "solutions").is_dir() and not self._is_the_users("solutions"):
            for entry in visible_entries(self.root / "solutions", self.ignored):
                if entry.name not in paths:
                    reason = "it is not in a problem's folder"
                    if entry.is_dir():
                        reason = f"there is no cases/{entry.name}.yaml or cases/{entry.name}/"
                    missed = IntendedAs.SOLUTION if entry.is_dir() else None
                    self.ignored.append(IgnoredFile(Path(entry), reason, missed))
        return {name: paths[name] for name in sorted(paths, key=natural_key)}

    def _is_the_users(self, folder: str) -> bool:
        """Whether `cases/` or `solutions/` is one of the folders that `judge.yaml` describes."""
        return bool(self.judge_yaml and self.judge_yaml.uses_folder(folder))

    def load_all(self, other_cases: Path | None = None) -> list[LoadedProblem]:
        """Load every problem. One of them also reports the files that belong to none."""
        problems = [self.load(name, other_cases) for name in self.paths]
        if not problems:
            return []
        at = reporter_among(problems)
        first, judge_yaml = problems[at], self.judge_yaml
        strays = tuple(self._unused_recordings())
        if judge_yaml and (
            left_out := [short_path(match.path) for match in judge_yaml.ignored_matches]
        ):
            fate = f"left out, as `ignore` in {JUDGE_YAML} says"
            strays = (*strays, counted_gap(None, len(left_out), "solution", fate, left_out))
        problems[at] = replace(
            first,
            ignored=(*self.ignored, *first.ignored),
            gaps=(*(judge_yaml.definition.gaps if judge_yaml else ()), *first.gaps),
            warnings=(*(judge_yaml.warnings if judge_yaml else ()), *first.warnings),
            strays=(*(judge_yaml.gaps if judge_yaml else ()), *strays, *first.strays),
        )
        return problems

    def _unused_recordings(self) -> Iterator[Gap]:
        ignored = self.judge_yaml.ignored_problems if self.judge_yaml else ()
        for name, own in self.recordings.items():
            if own and name not in self.paths and name not in ignored:
                from judge.formats.recorded import unused_record

                yield unused_record(next(iter(own.values())), f"there is no problem {name}")

    def knows(self, name: str) -> bool:
        """Whether this is a problem. A folder of solutions is enough, if inputs come elsewhere."""
        plain = bool(name) and "/" not in name and name[0] not in "._"
        solutions = self.root and plain and (self.root / "solutions" / name).is_dir()
        return name in self.paths or bool(solutions and not self._is_the_users("solutions"))

    def owner_of(self, path: Path) -> str | None:
        """The problem under whose cases or solutions this path lies."""
        if self.judge_yaml and (
            name := self.judge_yaml.owner_of(path.parent.resolve() / path.name)
        ):
            return name
        for top in (self.root / "cases", self.root / "solutions") if self.root else ():
            for candidate in (path.parent.resolve() / path.name, path.resolve()):
                if candidate.is_relative_to(top) and candidate != top:
                    first = candidate.relative_to(top).parts[0]
                    name = Path(first).stem if is_yaml(first) else first
                    return name if self.knows(name) else None
        return None

    def load(self, name: str, other_cases: Path | None = None) -> LoadedProblem:
        if self.root is None:
            raise JudgeError("there is no cases/ folder here or above", hint=NO_PROJECT_HINT)
        if not self.knows(name):
            raise JudgeError(f"there is no problem '{name}'", hint=suggest(name, self.paths))
        paths = self.paths.get(name, [])
        solutions = None if self._is_the_users("solutions") else self.root / "solutions" / name
        statements = self._statements.get(name, ())
        at = Location(name, paths, solutions, other_cases, self.root, self.judge_yaml, statements)
        problem_format = format_of(at)
        loaded = replace(problem_format.load(at, self.languages), rerun_arguments=(name,))
        if problem_format.self_contained:
            return loaded
        # The git history holds the answers too.
        cases = [] if self._is_the_users("cases") else [(self.root / "cases").resolve()]
        secret = (*cases, self.root / ".git", *loaded.problem.answer_folders)
        files = (*loaded.problem.answer_files, self.root / RECORDED_FILE)
        problem = replace(loaded.problem, answer_folders=secret, answer_files=files)
        if (recordings := self.recordings.get(name)) and not other_cases:
            from judge.formats.recorded import with_recordings

            problem, unused = with_recordings(problem, recordings, self.root)
            loaded = replace(loaded, strays=(*loaded.strays, *unused))
        folder = self.root / "cases" / name
        inside = (folder / "problem.yml", folder / "problem.yaml")
        settings = next((path for path in (*paths, *inside) if path.is_file()), inside[-1])
        home = Home(
            folder, lambda: ProjectFiles(self.root).load(name).problem, settings_file=settings
        )
        return replace(loaded, problem=problem, home=home)
