"""Turning the shared options into selections and a session."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from judge.assessment.report import Report
from judge.building.flags import anchored_flags
from judge.cli.console import Progress, is_terminal, show_note, wants_page
from judge.content import Content, RawFile, TextFile, as_case_text
from judge.data_class import DataClass
from judge.errors import JudgeError, Place, short_path
from judge.formats.native.case_format import parse_scratch_path
from judge.formats.native.generated_cases import parse_generator
from judge.formats.project import ProjectFiles
from judge.judging.checkers.registry import parse_checker, parse_interactor
from judge.judging.session import Session, Settings
from judge.model.gaps import GapKind
from judge.model.generation import GeneratorCall
from judge.model.objective import Objective
from judge.model.problem import Case, Source
from judge.model.summary import Stop
from judge.planning.choosing import Criteria, choose_from, select, solutions_matching
from judge.planning.isolating import with_submissions_isolated
from judge.planning.overrides import Overrides
from judge.planning.selection import Selection
from judge.reports.views.run import is_large
from judge.units import doubt_about_seconds, parse_bytes, parse_seconds

Value = TypeVar("Value")


def parse_option(name: str, text: str | None, parse: Callable[[str], Value]) -> Value | None:
    try:
        return None if text is None else parse(text)
    except ValueError as error:
        raise JudgeError(f"{name}: {error}") from None


def _parse_flags(text: str) -> tuple[str, ...]:
    return anchored_flags(shlex.split(text), Path.cwd())


def _parse_generator(text: str) -> GeneratorCall:
    return parse_generator(text, Path.cwd(), existing)


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise JudgeError("there is no such file", Place(Path(name)))
    return Path(name)


def source_at(path: Path) -> Source:
    return Source(existing(str(path)).resolve())


def read_input(name: str) -> Content:
    if name == "-":
        return as_case_text(sys.stdin.buffer.read())
    if (path := existing(name)).is_file():
        return TextFile(path.absolute())
    return as_case_text(path.read_bytes())  # A pipe can be read only once.


class Request(DataClass, frozen=True, kw_only=True, dict=True):
    folder: Path | None = None
    targets: list[str] | None = None
    solutions: list[str] | None = None
    authors: list[str] | None = None
    cases: list[str] | None = None
    parts: list[int] | None = None
    other_cases: Path | None = None
    input: str | None = None
    time_limit: str | None = None
    memory_limit: str | None = None
    checker: str | None = None
    interactor: str | None = None
    objective: Objective | None = None
    input_file: str | None = None
    output_file: str | None = None
    reports: list[Path] | None = None
    jobs: int | None = None
    no_sandbox: bool = False
    untrusted: bool = False
    trusted: bool = False
    is_grading: bool = False
    allow: list[GapKind] | None = None
    cluster: str | None = None
    cold: bool = False
    debug: bool = False
    flags: list[str] | None = None
    explain: bool | None = None
    generator: str | None = None
    validator: Path | None = None
    statement: Path | None = None
    reference: str | None = None
    all_examples: bool = False

    def project(self) -> ProjectFiles:
        return ProjectFiles.find(self.folder)

    def selections(self, project: ProjectFiles, as_one: bool = False) -> list[Selection]:
        selections = select(project, replace(self.criteria, as_one=as_one))
        for report in (path for path in self.reports or () if path.exists()):
            cases = (case for selection in selections for case in selection.cases)
            texts = (text for case in cases for text in (case.input, *case.expected.values()))
            if any(isinstance(text, RawFile) and report.samefile(text.path) for text in texts):
                cause = "a case reads this file, so no report may replace it"
                raise JudgeError(cause, Place(report))
        if self.trusted or self.no_sandbox:
            return selections
        return [
            with_submissions_isolated(chosen, project.languages, self.is_grading)
            for chosen in selections
        ]

    def one_selection(self, project: ProjectFiles) -> Selection:
        if len(selections := self.selections(project, as_one=True)) > 1:
            raise JudgeError("name one problem", hint=choose_from(selections))
        return selections[0]

    def with_brute_force(self, project: ProjectFiles, selection: Selection) -> Selection:
        """Take a slow, simple solution beside a lone source as its reference."""
        found = selection.brute_force
        is_alone = len(selection.solutions) == 1 and not selection.problem.reference
        if not is_alone or self.generator or found in (None, selection.solutions[0].path):
            return selection
        show_note(f"The reference is {short_path(str(found))}.")
        return replace(self, reference=str(found)).one_selection(project)

    def note_statement(self, selection: Selection) -> None:
        if selection.statement_note:
            show_note(selection.statement_note)

    def note_generator(self, selection: Selection) -> None:
        """Say which generator was found beside a source."""
        found = selection.problem.generator
        if found and not self.generator and selection.home and selection.home.next_pair:
            show_note(f"The generator is {short_path(found.source.path)}.")

    def named_in(self, selection: Selection) -> frozenset[str]:
        """The solutions that `-s` asked for."""
        found = (solutions_matching(selection.solutions, text) for text in self.solutions or ())
        return frozenset(solution.name for matching in found for solution in matching)

    @cached_property
    def criteria(self) -> Criteria:
        given = None
        if self.input is not None:
            name = "stdin" if self.input == "-" else Path(self.input).name
            place = None if self.input == "-" else Place(Path(self.input))
            given = Case(name, read_input(self.input), place=place)
        if given and self.other_cases:
            raise JudgeError("give --input or --cases, not both")
        if self.untrusted and self.no_sandbox:
            raise JudgeError("--untrusted needs the sandbox, so leave out --no-sandbox")
        if self.untrusted and self.trusted:
            raise JudgeError("give --trusted or --untrusted, not both")
        overrides = Overrides(
            time_limit=parse_option("--time-limit", self.time_limit, parse_seconds),
            memory_limit=parse_option("--memory-limit", self.memory_limit, parse_bytes),
            checker=parse_option("--checker", self.checker, lambda t: parse_checker(t, existing)),
            interactor=parse_option(
                "--interactor", self.interactor, lambda t: parse_interactor(t, existing)
            ),
            objective=self.objective,
            generator=parse_option("--generator", self.generator, _parse_generator),
            validator=source_at(self.validator) if self.validator else None,
            statement=Path(os.path.abspath(self.statement)) if self.statement else None,
            flags=parse_option("--flags", " ".join(self.flags or ()), _parse_flags) or (),
            input_file=parse_option("--input-file", self.input_file, parse_scratch_path),
            output_file=parse_option("--output-file", self.output_file, parse_scratch_path),
            untrusted=self.untrusted,
            allow=frozenset(self.allow or ()),
        )
        return Criteria(
            targets=tuple(self.targets or ()),
            solutions=tuple(self.solutions or ()),
            authors=tuple(self.authors or ()),
            cases=tuple(self.cases or ()),
            parts=tuple(self.parts or ()),
            other_cases=self.other_cases and self.other_cases.absolute(),
            input=given,
            reference=self.reference,
            all_examples=self.all_examples,
            is_grading=self.is_grading,
            overrides=overrides,
            rerun_options=self._rerun_options(),
        )

    @property
    def settings(self) -> Settings:
        settings = Settings(sandbox=not self.no_sandbox, warm=not self.cold, debug=self.debug)
        return replace(
            settings,
            jobs=self.jobs or settings.jobs,
            private=tuple(self.reports or ()),
            keeps_outputs=wants_page(self.reports),
        )

    def explains(self, report: Report) -> bool:
        """Whether to look for the causes of this report's failures."""
        is_wanted = self.explain or (is_terminal(sys.stdout) and self._may_explain_unasked(report))
        return is_wanted and bool(report.failing) and report.run.stopped is not Stop.INTERRUPTED

    def names_tests(self, report: Report, selections: list[Selection]) -> bool:
        """Whether to look for the test that fails. A description with `tests:` asks for that."""
        has_tests = any(
            selection.problem.description and selection.problem.description.tests
            for selection in selections
        )
        is_wanted = bool(self.explain) or self._may_explain_unasked(report)
        return has_tests and replace(self, explain=is_wanted).explains(report)

    def _may_explain_unasked(self, report: Report) -> bool:
        """Explanations run solutions on this machine, and would push a large summary off screen."""
        return self.explain is None and not self.cluster and not is_large(report)

    @contextmanager
    def session(
        self, project: ProjectFiles, quiet: bool = False, verbose: bool = True
    ) -> Iterator[Session]:
        with (
            Progress(quiet, verbose) as progress,
            Session(project.root, project.languages, self.settings, progress) as session,
        ):
            if self.time_limit and (doubt := doubt_about_seconds(self.time_limit)):
                session.warn(doubt)
            yield session

    def _rerun_options(self) -> tuple[str, ...]:
        valued = {
            "-C": self.folder,
            "--cases": self.other_cases,
            "--input": self.input,
            "--time-limit": self.time_limit,
            "--memory-limit": self.memory_limit,
            "--checker": self.checker,
            "--interactor": self.interactor,
            "--objective": self.objective,
            "--input-file": self.input_file,
            "--output-file": self.output_file,
            "--reference": self.reference,
            "--statement": self.statement,
            "--cluster": self.cluster,
        }
        flags = {"--no-sandbox": self.no_sandbox, "--cold": self.cold, "--debug": self.debug}
        flags |= {"--untrusted": self.untrusted, "--trusted": self.trusted}
        words = [word for name, value in valued.items() if value for word in (name, str(value))]
        words += [word for pattern in self.authors or () for word in ("--authors", pattern)]
        words += [f"--flags={text}" for text in self.flags or ()]
        words += [word for kind in self.allow or () for word in ("--allow", kind)]
        return (*words, *(flag for flag, given in flags.items() if given))
