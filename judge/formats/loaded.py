"""What a format gives for a problem: its definition, and what was learned while loading it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from judge.data_class import DataClass, field
from judge.errors import Place, short_path
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Case, Problem, Solution

SAVED_CASES = "regressions.yaml"
RECORDED_FILE = "judge-answers.yaml"


class IntendedAs(StrEnum):
    """What a file that is not used was probably meant to be."""

    SOLUTION = "solution"
    CASE = "case"
    VALIDATOR = "validator"


class IgnoredFile(NamedTuple):
    path: Path
    reason: str
    intended_as: IntendedAs | None = None  # If set, the file is a gap.
    step: str = "Correct the file, or move it away."

    @property
    def warning(self) -> str:
        return f"{short_path(self.path)} is ignored: {self.reason}"

    @property
    def gap(self) -> Gap:
        return Gap(GapKind.IGNORED_FILE, self.warning, self.step, label="ignored")


class Home(DataClass, frozen=True):
    """Where a problem's new cases are saved."""

    folder: Path
    reload: Callable[[], Problem]  # Reads the problem as it is now on the disk.
    prefix: str = ""  # Starts each case's name, where several problems share the folder.
    # Names the input and the answer file of one more case, where cases are pairs of files.
    next_pair: Callable[[], tuple[Path, Path]] | None = None
    settings_file: Path | None = None  # It need not exist yet.

    @property
    def settings_place(self) -> Place | None:
        path = self.settings_file
        return Place(path) if path and path.exists() else None


class OutsideSolution(Protocol):
    def __call__(
        self, name: str, path: Path, entry: str | None = None, language: str | None = None
    ) -> Solution:
        """Make a solution that is not the problem's own. `entry` starts one that is a folder."""


class LoadedProblem(DataClass, frozen=True):
    problem: Problem
    outside_solution: OutsideSolution
    spare_settings: Mapping[str, Place] = field(default_factory=dict)  # For outside solutions.
    other_cases: tuple[Case, ...] | None = None  # To be judged in place of its own.
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()  # What its files promise, and no run will check.
    # Answers that belong to no case or solution. They count only if the user chose everything.
    strays: tuple[Gap, ...] = ()
    ignored: tuple[IgnoredFile, ...] = ()
    rerun_arguments: tuple[str, ...] = ()  # The words of a command that select it again.
    # The paths that `-s` takes, for solutions that their names do not select.
    solution_paths: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # What was guessed.
    brute_force: Path | None = None  # A source nearby that is named like a slow, simple solution.
    home: Home | None = None
    read_only_folder: Path | None = None  # A folder in which nothing may be written.
    # Files that are named like its statement, the likeliest first. They may be only notes.
    possible_statements: tuple[Path, ...] = ()
    statement_note: str = ""  # What was taken from its statement.
    settings: frozenset[str] = frozenset()  # The keys that its files set.
    case_settings: Mapping[Place, frozenset[str]] = field(default_factory=dict)  # Of judging.
