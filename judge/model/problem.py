"""What every loader gives, whatever it read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from judge.content import Content
from judge.errors import Place
from judge.model.limits import Limits
from judge.model.verdict import ALL_ACCEPTED, Expectation, declared_wrong

Part = int | None  # None in a problem without parts.


@dataclass(frozen=True)
class Source:
    """A program before it is built: a file, a folder, or a command that needs no building."""

    path: Path
    language: str | None = None  # None goes by the extension.
    entry: str | None = None  # In a folder: the file or class to start.
    command: tuple[str, ...] = ()


@dataclass(frozen=True)
class Checker:
    kind: str = "lines"
    arguments: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()  # Programs that must all accept.


@dataclass(frozen=True)
class Validator:
    source: Source
    valid_status: int = 0


@dataclass(slots=True)  # Never changed, but not frozen, which would slow down loading.
class Case:
    name: str
    input: Content
    expected: Mapping[Part, Content] = field(default_factory=dict)
    limits: Limits = Limits()  # noqa: RUF009 (frozen)
    checker: Checker = Checker()
    place: Place | None = None
    group: str | None = None
    arguments: tuple[str, ...] = ()  # For the solution.
    files: Mapping[str, Content] = field(default_factory=dict)  # For its working folder.
    validator_arguments: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class FileHabits:
    """What a source says about the files that it uses."""

    inputs: tuple[str, ...] = ()  # Relative to its folder.
    absolute_inputs: tuple[str, ...] = ()  # Nothing can be put there.
    companions: tuple[Path, ...] = ()  # Itself, its helpers and its data.
    hunts_for_input: bool = False  # It reads something near itself, and not standard input.


@dataclass(frozen=True)
class Solution:
    name: str
    source: Source
    expectations: tuple[Expectation, ...] = ALL_ACCEPTED
    skip: tuple[str, ...] = ()  # Globs of cases.
    parts: tuple[int, ...] | None = None  # None is all of them.
    functions: tuple[str, ...] = ()  # What to call in a Python file that is not a program.
    mentions_part: bool = False  # Its source reads JUDGE_PART.
    habits: FileHabits = FileHabits()
    input_file: str | None = None
    output_file: str | None = None
    arguments: tuple[str, ...] = ()
    answer_pattern: str | None = None
    address: str = ""  # The path that selects it, where its name would not.
    exhaustive: bool = False  # Its declaration can be verified only by running every case.

    @property
    def declared_wrong(self) -> bool:
        return declared_wrong(self.expectations)

    @property
    def knows_part(self) -> bool:
        """It answers just the part that it is asked for."""
        is_told = self.mentions_part or any("{part}" in word for word in self.arguments)
        return is_told or bool(self.functions) or len(self.parts or ()) == 1

    @property
    def takes_input_path(self) -> bool:
        return any("{input}" in word for word in self.arguments)

    @property
    def input_files(self) -> tuple[str, ...]:
        """Where it finds its input, besides on standard input. A setting beats what was found."""
        return (self.input_file,) if self.input_file else self.habits.inputs

    def reason_to_skip(self, case: Case, part: Part) -> str | None:
        for pattern in self.skip:
            if matches(case.name, pattern):
                return f"its settings skip {pattern}"
        defined = not self.functions or not {"solve", f"part{part}"}.isdisjoint(self.functions)
        if part is not None and not (defined and part in (self.parts or (part,))):
            return f"it does not answer part {part}"
        return None


class PassedOver(NamedTuple):
    path: Path
    reason: str


@dataclass(frozen=True)
class Problem:
    name: str
    title: str = ""
    parts: tuple[Part, ...] = (None,)
    cases: tuple[Case, ...] = ()
    solutions: tuple[Solution, ...] = ()
    limits: Limits = Limits()  # noqa: RUF009 (for inputs that are not among its cases)
    checker: Checker = Checker()
    reference: Solution | None = None
    generator: Source | None = None
    validators: tuple[Validator, ...] = ()
    visualizer: Source | None = None
    input_file: str | None = None  # For solutions that do not have their own.
    output_file: str | None = None
    interactor: Checker | None = None
    folder: Path | None = None  # Where new cases are saved; None where they cannot be.
    # Where its answers are, with links resolved. The files matter when a folder cannot be hidden.
    answer_folders: tuple[Path, ...] = ()
    answer_files: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    # What a selection left of it:
    complete: bool = True  # These are all of its own cases and parts.
    chosen_parts: tuple[Part, ...] | None = None
    address: tuple[str, ...] = ()  # The arguments that select it again.

    def parts_of(self, case: Case) -> list[Part]:
        """A case that gives only some parts' answers runs only those."""
        parts = self.chosen_parts or self.parts
        return [part for part in parts if not case.expected or part in case.expected]

    def new_case(self, name: str, text: Content, place: Place | None = None) -> Case:
        return Case(name, text, {}, self.limits, self.checker, place)


def matches(name: str, pattern: str) -> bool:
    """A name matches itself even when it holds brackets."""
    return name == pattern or fnmatchcase(name, pattern)
