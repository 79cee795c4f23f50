"""Judging sources and cases that are in memory, as a stream."""

from __future__ import annotations

import shutil
import tempfile
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import Full, Queue
from time import monotonic

from msgspec import structs

from judge.assessment.assess import assess
from judge.assessment.collector import summarise, summarise_case
from judge.assessment.report import Report
from judge.building.program import exception_in
from judge.building.table import Languages
from judge.content import Bytes
from judge.errors import JudgeError, suggest
from judge.execution.executor import Executor
from judge.execution.threads import in_parallel
from judge.judging.job import Attempt, Job, Rules
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind, allowing
from judge.model.limits import Limits
from judge.model.problem import Case, Checker, Problem, Solution, Source
from judge.model.result import Outcome, Result
from judge.model.summary import NotRun, RunSummary, Stop
from judge.model.verdict import Verdict
from judge.planning.selection import Selection
from judge.programs.language import Language
from judge.sandbox.execution import Aborted

Text = str | bytes
Submitted = tuple[Text, str, Iterable[tuple[Text, Text]]]  # A source, its language, and its cases.
_PROBLEM, _SOLUTION = "problem", "main"
_MOST_UNREAD = 100  # Reports that wait for the caller. Judging then pauses.
_MANY_RUNS = 200
_POLL_SECONDS = 0.1
_NOT_RUN = Attempt(Outcome(Verdict.SKIP))


@dataclass(frozen=True)
class TextOptions:
    limits: Limits
    checker: Checker
    fail_fast: bool
    untrusted: bool
    allow: frozenset[GapKind]
    gaps: tuple[Gap, ...]  # Those that every report has.


@dataclass(eq=False)
class _Entry:
    number: int
    solution: Solution
    language: Language
    cases: Sequence[Case]
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    last_wanted: float = float("inf")  # With `fail_fast`, the first case that is known to fail.
    started: float = field(default_factory=monotonic)


_Run = tuple[_Entry, int]


class TextJudge:
    def __init__(self, executor: Executor, options: TextOptions, folder: Path) -> None:
        """The sources are written in `folder`, each until it has been judged."""
        self._executor, self._session = executor, executor.session
        self._options, self._folder = options, folder
        self._rules = Rules()
        self._lock = threading.Lock()
        self._runs = 0
        self._is_closed = False
        self._reports: Queue[tuple[int, Report] | BaseException | None] = Queue(_MOST_UNREAD)

    def reports(
        self, submissions: Iterable[Submitted], are_many: bool
    ) -> Generator[tuple[int, Report], None, None]:
        """Yield each report when it is ready. Closing this ends every run.

        The work is done in other threads, so a slow source of submissions holds up no report.
        """
        thread = threading.Thread(target=self._judge_all, args=[submissions, are_many], daemon=True)
        thread.start()
        try:
            while (finished := self._reports.get()) is not None:
                if isinstance(finished, BaseException):
                    raise finished
                yield finished
        finally:
            self._is_closed = True
            self._session.pool.abort()
            thread.join(2)  # It may be waiting for the caller's next submission.

    def _judge_all(self, submissions: Iterable[Submitted], are_many: bool) -> None:
        errors: list[BaseException] = []

        def entries() -> Iterator[_Entry]:
            try:
                for number, submitted in enumerate(submissions):
                    if self._is_closed:
                        return
                    yield self._entry(number, submitted, f"submission {number}: " * are_many)
            except Exception as error:  # The earlier ones are still judged, and come first.
                errors.append(error)

        try:
            if are_many and self._executor.builds_here:  # Two threads never wait for one build.
                in_parallel(self._session, self._judge_in_order, entries())
            else:
                jobs = (run for entry in entries() for run in self._jobs(entry))
                look_ahead = not self._options.fail_fast
                self._executor.run_all(jobs, self._receive, look_ahead, self._decided)
        except BaseException as error:
            errors.append(error)
        self._hand_over(errors[0] if errors else None)

    def _judge_in_order(self, entry: _Entry) -> None:
        for run, job in self._jobs(entry):
            self._receive(run, self._executor.run(job))

    def _entry(self, number: int, submitted: Submitted, place: str) -> _Entry:
        options, languages = self._options, self._session.languages
        try:
            text, language, pairs = _checked(submitted, languages)
        except JudgeError as error:
            raise JudgeError(place + error.cause, hint=error.hint) from None
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        (path := folder / f"{_SOLUTION}{''.join(language.extensions[:1])}").write_bytes(text)
        source = Source(path, language.name, disposable=True, untrusted=options.untrusted)
        # It is run as a plain program. The guesses that suit a person's script could pass code
        # that fails anywhere else.
        solution = Solution(_SOLUTION, source, language_title=language.title, exhaustive=True)
        cases = [
            Case(str(at), Bytes(given), {None: Bytes(wanted)}, options.limits, options.checker)
            for at, (given, wanted) in enumerate(pairs, start=1)
        ]
        self._runs += len(cases)
        if self._runs >= _MANY_RUNS and self._executor.builds_here and not language.python:
            self._session.expect_many_runs()
        return _Entry(number, solution, language, cases)

    def _jobs(self, entry: _Entry) -> Iterator[tuple[_Run, Job]]:
        for at, case in enumerate(entry.cases):
            if decided := self._decided((entry, at)):
                self._receive((entry, at), decided)
            else:
                yield (entry, at), Job(entry.solution, case, rules=self._rules)

    def _decided(self, run: _Run) -> Attempt | None:
        return _NOT_RUN if run[1] > run[0].last_wanted else None

    def _receive(self, run: _Run, attempt: Attempt) -> None:
        entry, at = run
        with self._lock:
            entry.outcomes[at] = attempt.outcome
            if self._options.fail_fast and not attempt.outcome.verdict.passed:
                entry.last_wanted = min(entry.last_wanted, at)
            is_last = len(entry.outcomes) == len(entry.cases)
        if is_last:
            report = _report(entry, self._session, self._options)
            self._executor.forget(entry.solution)
            shutil.rmtree(entry.solution.path.parent, ignore_errors=True)
            if not self._hand_over((entry.number, report)):
                raise Aborted

    def _hand_over(self, finished: tuple[int, Report] | BaseException | None) -> bool:
        while not self._is_closed:
            try:
                self._reports.put(finished, timeout=_POLL_SECONDS)
                return True
            except Full:
                continue
        return False


def _checked(
    submitted: Submitted, languages: Languages
) -> tuple[bytes, Language, list[tuple[bytes, bytes]]]:
    if not isinstance(submitted, tuple | list) or len(submitted) != 3:
        raise JudgeError("it must be a tuple of a source, a language and cases")
    source, name, cases = submitted
    if not isinstance(cases, Iterable) or not (given := list(cases)):
        raise JudgeError("there are no cases", hint="Give a list of (input, expected) pairs.")
    pairs = []
    for at, pair in enumerate(given, start=1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise JudgeError(f"case {at} must be a pair of an input and its expected output")
        pairs.append((_bytes(pair[0], f"input {at}"), _bytes(pair[1], f"expected output {at}")))
    return _bytes(source, "the source"), _language(str(name), languages), pairs


def _bytes(text: object, what: str) -> bytes:
    if not isinstance(text, str | bytes):
        raise JudgeError(f"{what} must be str or bytes, and not {type(text).__name__}")
    return text if isinstance(text, bytes) else text.encode(errors="surrogatepass")


def _language(name: str, languages: Languages) -> Language:
    """Find a language by its name, its title or an extension."""
    wanted = name.lower()
    for language in (languages.by_name.get(wanted), *languages.by_name.values()):
        titles = (language.name, language.title.lower()) if language else ()
        if language and (wanted in titles or f".{wanted.lstrip('.')}" in language.extensions):
            return language
    raise JudgeError(f"there is no language '{name}'", hint=suggest(name, languages.by_name))


def _report(entry: _Entry, session: Session, options: TextOptions) -> Report:
    made = int(min(entry.last_wanted + 1, len(entry.cases)))
    results = [_result(entry, at) for at in range(made)]
    cases = [summarise_case(entry.cases[at], at, failed=False) for at in range(made)]
    problem = Problem(
        _PROBLEM, cases=tuple(entry.cases), solutions=(entry.solution,), allow=options.allow
    )
    left = len(entry.cases) - made
    run = RunSummary(
        (summarise(Selection.whole(problem), cases),),
        warnings=tuple(session.warnings),
        gaps=allowing((*options.gaps, *session.gaps), options.allow),
        stopped=Stop.FAIL_FAST if left else None,
        seconds=round(monotonic() - entry.started, 3),
        not_run=(NotRun(_PROBLEM, _SOLUTION, left),) if left else (),
    )
    report = assess(run, results)
    return replace(report, results=tuple(report.results))


def _result(entry: _Entry, at: int) -> Result:
    """Name a result. Its texts call the source main.py, or the like, as its folder is gone."""
    outcome, folder = entry.outcomes[at], f"{entry.solution.path.parent}/"
    message, stderr = (text.replace(folder, "") for text in (outcome.message, outcome.stderr))
    if outcome.verdict is Verdict.RE:  # The rest is advice on options that the API does not have.
        cause = exception_in(stderr, entry.language.exception)
        message = ": ".join(filter(None, (message.partition("\n")[0], cause)))
    outcome = structs.replace(outcome, message=message, stderr=stderr)
    return outcome.named(_PROBLEM, _SOLUTION, entry.cases[at].name, None)
