"""The part of a problem that one command judges."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from judge.data_class import DataClass, field
from judge.errors import JudgeError
from judge.formats.loaded import SAVED_CASES, Home, IgnoredFile
from judge.formats.project import ProjectFiles
from judge.model.gaps import Gap
from judge.model.problem import Case, Part, Problem, Solution


class Selection(DataClass, frozen=True):
    problem: Problem  # With the command line's overrides.
    solutions: tuple[Solution, ...]
    cases: tuple[Case, ...]
    parts: tuple[Part, ...]
    complete: bool = True  # These are all of the problem's own cases and parts.
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()  # What is known, before anything runs, to stay unchecked.
    ignored: tuple[IgnoredFile, ...] = ()
    rerun_arguments: tuple[str, ...] = ()  # The words of a command that select it again.
    # For each solution from outside the problem, the path that `-s` takes.
    outside_paths: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # What the loader guessed.
    statement_note: str = ""  # The one among those that says what the statement gave.
    brute_force: Path | None = None
    home: Home | None = None
    read_only_folder: Path | None = None
    best_scores: Path | None = None  # The file that remembers them.

    @classmethod
    def whole(cls, problem: Problem) -> Selection:
        return cls(problem, problem.solutions, problem.cases, problem.parts)

    @property
    def name(self) -> str:
        return self.problem.name

    @property
    def no_cases_message(self) -> str:
        """Say that it has no cases, with what is known about its statement's examples."""
        return ". ".join(filter(None, (f"{self.name} has no cases", self.statement_note)))

    def solutions_for(self, part: Part) -> tuple[Solution, ...]:
        return tuple(solution for solution in self.solutions if solution.has_result_for(part))

    def home_for_saving(self, project: ProjectFiles) -> Home:
        """Say where new cases go: to the problem's own folder, or else to the current one."""
        if self.home:
            return self.home
        from judge.formats.native.loader import load_problem

        folder, package = Path.cwd(), self.read_only_folder
        if package and folder.resolve().is_relative_to(package):
            hint = "Run it from another folder."
            raise JudgeError("the judge writes nothing in a package", hint=hint)

        def reload() -> Problem:
            paths = [path for path in [folder / SAVED_CASES] if path.exists()]
            return load_problem(self.name, paths, None, project.languages).problem

        return Home(folder, reload, self.name if package else "")  # Several packages may save here.

    def with_reference(self, reference: Solution | None) -> Selection:
        return replace(self, problem=replace(self.problem, reference=reference))

    def with_each_solution(self, change: Callable[[Solution], Solution]) -> Selection:
        """Change the chosen solutions, the problem's own and its reference alike."""
        old = self.problem
        reference = old.reference and change(old.reference)
        problem = replace(old, solutions=tuple(map(change, old.solutions)), reference=reference)
        return replace(self, problem=problem, solutions=tuple(map(change, self.solutions)))

    def with_time_limit(self, seconds: float) -> Selection:
        cases = tuple(
            replace(case, limits=replace(case.limits, time=seconds)) for case in self.cases
        )
        problem = replace(self.problem, limits=replace(self.problem.limits, time=seconds))
        return replace(self, problem=problem, cases=cases)
