"""A project: a folder with `cases/`, and usually `solutions/`."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from judge.errors import JudgeError, Place, suggest
from judge.formats.listing import is_yaml, misnamed_yaml, natural_key, visible_entries
from judge.formats.loaded import Home, IgnoredFile, IntendedAs, LoadedProblem
from judge.formats.registry import Location, format_of
from judge.languages.table import Languages

NO_PROJECT_HINT = (
    "Start a project with `judge init`, or name one with -C."
    " Or put a source beside its cases, such as a.cpp with a1.in and a1.out."
)


class ProjectFiles:
    """A project's problems, found by their files.

    `root` is None outside any project, where problems come from the command line alone.
    """

    def __init__(self, root: Path | None) -> None:
        self.root = root
        self.ignored: list[IgnoredFile] = []

    @classmethod
    def find(cls, named: Path | None = None) -> ProjectFiles:
        start = (named or Path.cwd()).resolve()
        if named and not start.is_dir():
            raise JudgeError("there is no such folder", Place(named))
        root = next((up for up in (start, *start.parents) if (up / "cases").is_dir()), None)
        if named and root is None:
            raise JudgeError("it has no cases/ folder", Place(named), NO_PROJECT_HINT)
        return cls(root)

    @cached_property
    def languages(self) -> Languages:
        return Languages(self.root or Path.cwd())

    @cached_property
    def paths(self) -> dict[str, list[Path]]:
        """Each problem's files and folder."""
        if self.root is None:
            return {}
        paths: dict[str, list[Path]] = {}
        for entry in visible_entries(self.root / "cases", self.ignored):
            path = Path(entry)
            if path.is_dir():
                paths.setdefault(path.name, []).append(path)
            elif is_yaml(path.name):
                paths.setdefault(path.stem, []).insert(0, path)
            elif path.suffix == ".in" and any(
                path.with_suffix(e).exists() for e in (".out", ".ans")
            ):
                self.ignored.append(
                    IgnoredFile(path, "it belongs in cases/PROBLEM/", IntendedAs.CASE)
                )
            else:
                stray = IgnoredFile(path, "it is not a problem's YAML or folder")
                self.ignored.append(misnamed_yaml(path) or stray)
        if (self.root / "solutions").is_dir():
            for entry in visible_entries(self.root / "solutions", self.ignored):
                if entry.name not in paths:
                    reason = "it is not in a problem's folder"
                    if entry.is_dir():
                        reason = f"there is no cases/{entry.name}.yaml or cases/{entry.name}/"
                    missed = IntendedAs.SOLUTION if entry.is_dir() else None
                    self.ignored.append(IgnoredFile(Path(entry), reason, missed))
        return {name: paths[name] for name in sorted(paths, key=natural_key)}

    def load_all(self, other_cases: Path | None = None) -> list[LoadedProblem]:
        """Load every problem. The first one also reports the files that belong to none."""
        problems = [self.load(name, other_cases) for name in self.paths]
        strays = tuple(self.ignored)
        first = [replace(one, ignored=strays + one.ignored) for one in problems[:1]]
        return first + problems[1:]

    def knows(self, name: str) -> bool:
        """Whether this is a problem. A folder of solutions is enough, if inputs come elsewhere."""
        plain = bool(name) and "/" not in name and name[0] not in "._"
        solutions = self.root and plain and (self.root / "solutions" / name).is_dir()
        return name in self.paths or bool(solutions)

    def owner_of(self, path: Path) -> str | None:
        """The problem under whose cases or solutions this path lies."""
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
        paths, solutions = self.paths.get(name, []), self.root / "solutions" / name
        problem_format = format_of(*paths)
        loaded = problem_format.load(Location(name, paths, solutions, other_cases), self.languages)
        loaded = replace(loaded, rerun_arguments=(name,))
        if problem_format.self_contained:
            return loaded
        # The git history holds the answers too.
        secret = (self.root / "cases").resolve(), self.root / ".git", *loaded.problem.answer_folders
        problem = replace(loaded.problem, answer_folders=secret)
        folder = self.root / "cases" / name
        inside = (folder / "problem.yml", folder / "problem.yaml")
        settings = next((path for path in (*paths, *inside) if path.is_file()), inside[-1])
        home = Home(
            folder, lambda: ProjectFiles(self.root).load(name).problem, settings_file=settings
        )
        return replace(loaded, problem=problem, home=home)
