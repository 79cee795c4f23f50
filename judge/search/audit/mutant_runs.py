"""A solution's mutants: building them, alone or many in one program, and running them."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from msgspec import structs

from judge.building.build_errors import BuildFailure
from judge.building.toolchain import SUPPORT
from judge.content import decode
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.execution.fingerprints import Fingerprints
from judge.files import user_cache
from judge.formats.solutions import with_source
from judge.judging.outputs import clip
from judge.judging.real_inputs import source_for
from judge.model.problem import Solution
from judge.model.result import Outcome
from judge.model.verdict import Expectation, Verdict
from judge.names.folders import is_installed
from judge.programs.extensions import HEADERS
from judge.programs.manifest import Manifest
from judge.programs.scan.wide_encodings import narrowed
from judge.programs.staging import mirrored, relocated, stage
from judge.search.audit.subject import Subject
from judge.search.inputs import ExpectedRun
from judge.search.mutants.change import Change, edited
from judge.search.mutants.operators import TooLarge, changes_in
from judge.search.mutants.schemata import VARIABLE, batch_of
from judge.search.mutants.syntax import GRAMMARS, Syntax
from judge.units import MB

# A mutant that is this much slower than the original is taken for an endless loop.
_SPARE_SECONDS, _SLOWDOWN = 0.1, 5
_LONGEST_HINT = 2000
_REPEATS = 2
_LEAST_SECONDS = 10  # To find the changes, however short the audit is.
_C_FAMILY = {"c", "cpp"}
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
        self._policy, self._quickest = subject.plan.rules.policy, subject.quickest
        self._manifest = self._manifest_of(subject.solution)
        self.main = self._manifest.entry.resolve()
        grammars = self._code_files()
        # A copy may still load a file by its full path, and then a change to it has no effect.
        shared = self._manifest_of(self._checked_copy()).files - {self.main}
        own_grammars = _C_FAMILY if subject.grammar in _C_FAMILY else {subject.grammar}
        changeable = (file for file in grammars if grammars[file] in own_grammars)
        self.texts = {f: narrowed(f.read_bytes()) for f in changeable if f not in shared}
        changes = _changes_by_file(subject, self.texts, seconds)
        if self.main not in changes:
            cause = "it is too large to audit"
            raise JudgeError(cause, Place(self.main), "Name another solution with -s.")
        if not any(changes.values()):
            raise JudgeError("the judge finds nothing in it to change", Place(self.main))
        self.unchanged_files = [file for file in grammars if file not in changes]
        placed = ((file, change) for file, own in changes.items() for change in own)
        self.all = [Mutant(number, *pair) for number, pair in enumerate(placed, start=1)]

    def _manifest_of(self, solution: Solution) -> Manifest:
        fingerprints = Fingerprints(self._session)
        return fingerprints.of_solution(solution, self._quickest.case, self._policy).manifest

    def _code_files(self) -> dict[Path, str | None]:
        """Give the grammar of each of the solution's own sources. The main file is first."""
        session, grammar = self._session, self._subject.grammar
        code = {file.resolve() for file in self._manifest.code}
        grammars: dict[Path, str | None] = {self.main: grammar}
        for file in sorted(filter(Path.is_file, self._manifest.files - {self.main})):
            is_the_judges = any(map(file.is_relative_to, (session.state, user_cache(), SUPPORT)))
            folders = set(file.parts) - set(self.main.parts)
            if is_installed(folders) or "vendor" in folders or (is_the_judges and file not in code):
                continue
            if language := session.languages.of_file(file):
                grammars[file] = GRAMMARS.get(language.family)
            elif grammar in _C_FAMILY and (file in code or file.suffix in HEADERS):
                grammars[file] = grammar
        return grammars

    def _checked_copy(self) -> Solution:
        """Make sure that a copy with no change passes, or else every change would seem killed."""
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
        changes = {mutant.number: mutant.change for mutant in mutants}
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
        rest = [mutant for mutant in mutants if mutant.number not in blamed]
        return [rest, *([mutant] for mutant in mutants if mutant.number in blamed)]

    def failure(
        self, mutant: Mutant, run: ExpectedRun, seconds: float | None = None
    ) -> Outcome | None:
        """Run a mutant. It is None if that passes. `seconds` replaces its short limit."""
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
        stage(self._manifest.tree({file: text}, self._policy.shows), top)
        old = self._subject.solution
        source = replace(
            relocated(old.source, top),
            disposable=True,
            newest_standard_only=self._newest_standard_only,
        )
        places = tuple(top / mirrored(place.resolve()) for place in old.input_places)
        # Any verdict is permitted, so a timeout is not tried again alone.
        copy = replace(old, expectations=(Expectation(),), overrun=1, input_places=places)
        try:
            copy = with_source(copy, source, self._session.languages)
            self._session.program(source_for(copy, self._quickest.case, self._policy), self._policy)
        except JudgeError as error:
            log = error.log if isinstance(error, BuildFailure) else ""
            return Outcome(Verdict.CE, message=log or error.cause)
        return copy


def _changes_by_file(
    subject: Subject, texts: Mapping[Path, bytes], seconds: float
) -> dict[Path, list[Change]]:
    """Find each file's changes. A file that is too large for that is left out."""
    words = {path: set(re.findall(r"\w+", decode(text))) for path, text in texts.items()}
    changes, deadline = {}, time.monotonic() + max(seconds, _LEAST_SECONDS)
    for path, text in texts.items():
        others = (words[path] & words[other] for other in texts if other != path)
        entries = set(subject.solution.functions).union(*others)
        try:
            changes[path] = changes_in(Syntax(subject.grammar, text), entries, deadline)
        except TooLarge:
            continue
    return changes


def _limited(run: ExpectedRun, seconds: float) -> ExpectedRun:
    limits, answer = run.case.limits, run.case.expected.get(run.part)
    is_short = answer is not None and 0 < len(answer.head(MB)) < MB
    output = min(limits.output, 8 * MB) if is_short else limits.output
    limits = replace(limits, time=min(limits.time, round(seconds, 2)), output=output)
    return run._replace(case=replace(run.case, limits=limits))
