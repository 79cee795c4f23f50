"""A solution's mutants: building them, alone or many in one program, and running them."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from msgspec import structs

from judge.building.build_errors import BuildFailure
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.files import files_under
from judge.formats.solutions import with_source
from judge.judging.outputs import clip
from judge.judging.real_inputs import source_for
from judge.model.problem import Solution
from judge.model.result import Outcome
from judge.model.verdict import Expectation, Verdict
from judge.programs.scan.text import narrowed
from judge.search.audit.sources import changes_by_file, code_files, used_files
from judge.search.audit.subject import Subject
from judge.search.inputs import ExpectedRun
from judge.search.mutants.change import Change, edited
from judge.search.mutants.schemata import VARIABLE, batch_of
from judge.units import MB

# A changed program that is this much slower than the original is taken for an endless loop.
_SPARE_SECONDS, _SLOWDOWN = 0.1, 5
_LONGEST_HINT = 2000
_REPEATS = 2
_MOST_PROJECT_FILES = 20_000
_ERROR = re.compile(r"^(?![^\n]*\b(?:warning|note)\b)[^\n]*?\.\w+:(\d+)[:,]", re.MULTILINE)
_RUST_WARNING = re.compile(r"^warning\b.*?\n\n", re.MULTILINE | re.DOTALL)


@dataclass(eq=False)
class Mutant:
    number: int
    file: Path
    change: Change
    program: Solution | None = None  # It is None until it is built.
    shares_build: bool = False
    is_broken: bool = False  # It does not compile.
    killed_by: str | None = None
    passed: set[int] = field(default_factory=set)  # Positions in the suite.
    timed_out_at: int | None = None  # The position of its last run, if that was a timeout.
    tries: int = 0  # On new inputs of any size.
    large_tries: int = 0


class Mutants:
    def __init__(self, executor: Executor, subject: Subject, folder: Path, seconds: float) -> None:
        """The changed sources are written in `folder`. Finding the changes may take `seconds`."""
        self._executor, self._session, self._subject = executor, executor.session, subject
        self._folder, self._copies = folder, count()
        self._path_of_a_copy = re.compile(rf"{re.escape(str(folder))}/[^\s\"']*/")
        self._newest_standard_only = True  # A change that does not compile then fails only once.
        solution, self._policy = subject.solution, subject.plan.rules.policy
        layout = self._session.languages.layout(solution.source)
        self.main = layout.main.resolve()
        self._quickest = subject.quickest
        used = used_files(self._session, subject, solution)
        code = code_files(self._session, subject, used)
        used |= set(solution.file_usage.companions)
        if layout.project:  # Cargo reads every member of a workspace, whichever it builds.
            names = (
                n
                for root in layout.project.roots
                for n in files_under(str(root), (), _MOST_PROJECT_FILES) or ()
            )
            used |= {Path(name) for name in names if name.endswith((".rs", "Cargo.toml"))}
            used |= set(layout.project.settings)
        used |= set(solution.source.path.rglob("*") if not layout.project else ())
        self._files = [path for path in used if path.is_file() and self._policy.shows(path)]
        self.texts = self._changeable_texts(code.own_language)
        changes = changes_by_file(subject, self.texts, seconds)
        if self.main not in changes:
            cause = "it is too large to audit"
            raise JudgeError(cause, Place(self.main), "Name another solution with -s.")
        if not any(changes.values()):
            raise JudgeError("the judge finds nothing in it to change", Place(self.main))
        files = *code.own_language, *code.other_language
        self.unchanged_files = [file for file in files if file not in changes]
        placed = ((file, change) for file, own in changes.items() for change in own)
        self.all = [Mutant(number, *pair) for number, pair in enumerate(placed, start=1)]

    def _changeable_texts(self, files: Sequence[Path]) -> dict[Path, bytes]:
        """Read the files whose changes take effect. A copy may still load one by its full path."""
        shared = used_files(self._session, self._subject, self._checked_copy()) - {self.main}
        return {path: narrowed(path.read_bytes()) for path in files if path not in shared}

    def _checked_copy(self) -> Solution:
        """Make sure that a copy with no change passes, or else every change would seem caught."""
        if isinstance(copy := self._built(self.main, self.main.read_bytes()), Outcome):
            self._newest_standard_only = False
            copy = self._built(self.main, self.main.read_bytes())
        failure = copy if isinstance(copy, Outcome) else self._failure(copy, None, self._quickest)
        if failure:
            cause = f"an unchanged copy of it, in another folder, gets {failure.verdict}"
            hint = f"{failure.message[:_LONGEST_HINT]}\n{failure.stderr}".strip()
            raise JudgeError(cause, Place(self.main), hint)
        assert isinstance(copy, Solution)
        return copy

    def build_alone(self, mutant: Mutant) -> None:
        built = self._built(mutant.file, edited(self.texts[mutant.file], mutant.change.edits))
        if isinstance(built, Outcome):
            mutant.is_broken = True
        else:
            mutant.program = built

    def build_together(self, mutants: Sequence[Mutant]) -> list[list[Mutant]]:
        """Build one program with these changes to one file. It returns the groups left to try."""
        file = mutants[0].file
        changes = {one.number: one.change for one in mutants}
        batch = batch_of(self._subject.grammar, self.texts[file], changes)
        built = self._built(file, batch.source)
        if isinstance(built, Solution) and not self._failure(built, 0, self._quickest):
            for mutant in mutants:
                mutant.program, mutant.shares_build = built, True
            return []
        message = _RUST_WARNING.sub("", built.message) if isinstance(built, Outcome) else ""
        blamed = {batch.owners.get(int(line)) for line in _ERROR.findall(message)} - {None}
        if not blamed:
            return [list(mutants[: len(mutants) // 2]), list(mutants[len(mutants) // 2 :])]
        rest = [one for one in mutants if one.number not in blamed]
        return [rest, *([one] for one in mutants if one.number in blamed)]

    def failure(
        self, mutant: Mutant, run: ExpectedRun, seconds: float | None = None
    ) -> Outcome | None:
        """Run a changed program. It is None if that passes. `seconds` replaces its short limit."""
        assert mutant.program
        seconds = seconds or _SPARE_SECONDS + _SLOWDOWN * run.seconds
        number = mutant.number if mutant.shares_build else None
        return self._failure(mutant.program, number, _limited(run, seconds))

    def is_original_right(self, mutant: Mutant, run: ExpectedRun) -> bool:
        """Whether the same build passes with no change chosen, so that only the change can fail."""
        program = mutant.program if mutant.shares_build else None
        return self.is_steady(run) and not (program and self._failure(program, 0, run))

    def is_steady(self, run: ExpectedRun) -> bool:
        """Whether the solution passes again. If its answer varies, a difference is no proof."""
        solution = self._subject.solution
        failures = (self._failure(solution, None, run) for _ in range(_REPEATS))
        failure = next(filter(None, failures), None)
        if failure and failure.verdict is Verdict.WA:
            cause = f"{solution.name} does not always give the same answer to one input"
            shown = clip(run.case.input, 300)
            hint = f"If several answers are right, set a `checker`. The input:\n{shown}"
            raise JudgeError(cause, Place(self.main), hint.rstrip())
        return failure is None

    def _failure(self, program: Solution, number: int | None, run: ExpectedRun) -> Outcome | None:
        """Run a program. `number` chooses a change, in a build that holds many."""
        case = run.case
        if number is not None:
            case = replace(case, environment=(*case.environment, (VARIABLE, str(number))))
        outcome = self._executor.run(self._subject.plan.job(program, case, run.part)).outcome
        if outcome.verdict.passed:
            return None
        return structs.replace(outcome, stderr=self._path_of_a_copy.sub("", outcome.stderr))

    def _built(self, file: Path, text: bytes) -> Solution | Outcome:
        """Build a copy of the solution, with its helpers, in which one file has this text."""
        top = self._folder / str(next(self._copies))

        def mirrored(path: Path) -> Path:
            return top / path.resolve().relative_to("/")

        for path in (*self._files, self.main, file):
            mirrored(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, mirrored(path))
            mirrored(path).chmod(path.stat().st_mode | 0o200)
        mirrored(file).write_bytes(text)
        old = self._subject.solution
        source = replace(
            old.source,
            path=mirrored(old.source.path),
            repository=old.source.repository and mirrored(old.source.repository),
            home=old.source.home and mirrored(old.source.home),
            also_loads=tuple(map(mirrored, old.source.also_loads)),
            disposable=True,
            newest_standard_only=self._newest_standard_only,
        )
        # Any verdict is permitted, so a timeout is not tried again alone.
        places = tuple(map(mirrored, old.input_places))
        copy = replace(old, expectations=(Expectation(),), overrun=1, input_places=places)
        try:
            copy = with_source(copy, source, self._session.languages)
            self._session.program(source_for(copy, self._quickest.case, self._policy), self._policy)
        except JudgeError as error:
            log = error.log if isinstance(error, BuildFailure) else ""
            return Outcome(Verdict.CE, message=log or error.cause)
        return copy


def _limited(run: ExpectedRun, seconds: float) -> ExpectedRun:
    limits, answer = run.case.limits, run.case.expected.get(run.part)
    is_short = answer is not None and 0 < len(answer.head(MB)) < MB
    output = min(limits.output, 8 * MB) if is_short else limits.output
    limits = replace(limits, time=min(limits.time, round(seconds, 2)), output=output)
    return run._replace(case=replace(run.case, limits=limits))
