"""The part of a problem that one command judges."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.formats.loaded import IgnoredFile
from judge.model.problem import Case, Part, Problem, Solution


@dataclass(frozen=True)
class Selection:
    problem: Problem  # With the command line's overrides.
    solutions: tuple[Solution, ...]
    cases: tuple[Case, ...]
    parts: tuple[Part, ...]
    complete: bool = True  # These are all of the problem's own cases and parts.
    warnings: tuple[str, ...] = ()
    ignored: tuple[IgnoredFile, ...] = ()
    rerun_arguments: tuple[str, ...] = ()  # The words of a command that select it again.
    # For each solution from outside the problem, the path that `-s` takes.
    outside_paths: Mapping[str, str] = field(default_factory=dict)
    save_folder: Path | None = None
    read_only_folder: Path | None = None

    @classmethod
    def whole(cls, problem: Problem) -> Selection:
        return cls(problem, problem.solutions, problem.cases, problem.parts)

    @property
    def name(self) -> str:
        return self.problem.name

    def with_reference(self, reference: Solution | None) -> Selection:
        return replace(self, problem=replace(self.problem, reference=reference))

    def with_time_limit(self, seconds: float) -> Selection:
        cases = tuple(replace(one, limits=replace(one.limits, time=seconds)) for one in self.cases)
        problem = replace(self.problem, limits=replace(self.problem.limits, time=seconds))
        return replace(self, problem=problem, cases=cases)
