"""Judging rows: deciding which jobs must run, and joining their outcomes into results."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.data_class import DataClass, field
from judge.execution.consensus import Consensus, Settled
from judge.execution.executor import Executor
from judge.execution.known_cases import KnownCases
from judge.execution.last_failures import LastFailures
from judge.execution.prebuild import build_all, warn_if_skipped, warn_of_all
from judge.execution.reuse import snapshot
from judge.execution.threads import with_progress
from judge.formats.recorded import changed_input
from judge.judging.job import Attempt, Job, basis_of
from judge.judging.stated_examples import unless_misread
from judge.model.cutoff import Series, TimeoutCutoff, given_up
from judge.model.problem import Case, Problem, Solution
from judge.model.result import OPEN_MISMATCHES, Outcome, Reason, Result
from judge.model.summary import Stop
from judge.model.verdict import Verdict
from judge.planning.plan import JudgedRow, Row

if TYPE_CHECKING:
    from judge.execution.generated import GeneratedInputs

_CaseId = tuple[str, str, int]
_MANY_RUNS = 200
_NOT_COMPARED = "the run stopped before it was compared"


class _OpenRow(DataClass, eq=False):
    row: Row
    case: Case
    attempts: dict[str, Attempt] = field(default_factory=dict)


_Run = tuple[Sequence[_OpenRow], Solution]  # The rows that one run of a solution answers.


class Runner:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.session = executor.session
        self.known_cases = KnownCases(executor)
        self.consensus = Consensus(executor.session, self.known_cases)
        self.stopped: Stop | None = None
        self._lock = threading.Lock()
        self._cutoff = TimeoutCutoff()
        self._invalid: dict[_CaseId, str | None] = {}  # For each case that has been validated.
        self._known: dict[tuple[_CaseId, str], Outcome] = {}

    @cached_property
    def generated(self) -> GeneratedInputs:
        from judge.execution.generated import GeneratedInputs  # Most problems have none.

        return GeneratedInputs(self.executor)

    def fault_of(self, problem: Problem, case: Case) -> str | None:
        """Say why a case cannot be judged. A generated one must have been made."""
        if not case.recipe:
            return self.executor.validate(problem, snapshot(case))
        return self.generated.fault(problem, case) or changed_input(problem, case)

    def remember(self, row: Row, result: Result) -> None:
        """Take this result for the same run later in the command, without running it again."""
        self._known[_case_id(row), result.solution] = result

    def compare(self, row: Row, attempts: Mapping[str, Attempt]) -> JudgedRow:
        """Judge a row whose runs the caller has made. Its input must be known to be valid.

        A reference that fails a known case raises UnreliableReference.
        """
        opened = _OpenRow(row, row.case, dict(attempts))
        settled = self._settled(opened)
        if settled.refusal:
            raise settled.refusal
        return _judged(opened, settled)

    def attempts(self, rows: Sequence[Row], solution: Solution) -> list[Attempt]:
        """Run one solution on some parts of one case, in as few runs as it needs."""
        first = rows[0]
        if not first.plan.answers_at_once(solution) or any(_skipped(r, solution) for r in rows):
            return [self.attempt(row, solution) for row in rows]
        job = first.plan.job(solution, first.case, first.part, [row.part for row in rows[1:]])
        return list(filter(None, self.executor.run(job).all))

    def attempt(self, row: Row, solution: Solution) -> Attempt:
        """Run one solution on a row in the calling thread, unless it is to be skipped."""
        return _skipped(row, solution) or self.executor.run(
            row.plan.job(solution, row.case, row.part)
        )

    def judge_all(
        self,
        rows: Sequence[Row],
        deliver: Callable[[JudgedRow], None],
        stops_at: Callable[[Row, Result], bool] | None = None,
        also_build: Sequence[Solution] = (),
        failures: LastFailures | None = None,
    ) -> None:
        """Build, validate and judge in parallel, and deliver each row when it is done.

        After Ctrl-C, or a result for which `stops_at` is true, the unfinished rows are delivered
        with the results that they have. `failures` is kept up to date as rows are delivered.
        """
        unfinished: dict[Row, _OpenRow] = {}
        not_started, done = _by_case(rows), count(1)
        total = sum(len(row.solutions) for row in rows)

        def hand_over(judged: JudgedRow) -> None:
            deliver(judged)
            if failures and (failures.has_any or any(not r.verdict.passed for r in judged.results)):
                failures.record(judged)

        def receive_all(run: _Run, attempt: Attempt) -> None:
            for opened, own in zip(run[0], attempt.all, strict=True):
                assert own is not None
                receive(opened, run[1], own)

        def receive(opened: _OpenRow, solution: Solution, attempt: Attempt) -> None:
            attempt = _reconsidered(opened.row, attempt)
            is_last = self._add(opened, solution, attempt)
            self.session.observer.progress("running", next(done), total)
            self.session.observer.judged(attempt.outcome.verdict)
            if stops_at and stops_at(opened.row, attempt.outcome.named(*opened.row.key(solution))):
                self._stop_early()
            if is_last:
                judged = _judged(opened, self._settled(opened))
                self._warn_if_reference_failed(judged)
                with self._lock:
                    if unfinished.pop(opened.row, None):
                        hand_over(judged)
                if stops_at and any(stops_at(opened.row, result) for result in judged.results):
                    self._stop_early()

        def jobs() -> Iterator[tuple[_Run, Job]]:
            for own in not_started:
                case = snapshot(own[0].case)
                opened_rows = [_OpenRow(row, case) for row in own]
                unfinished.update(zip(own, opened_rows, strict=True))
                yield from self._jobs_of_case(opened_rows, receive)

        try:
            if not self.stopped:
                self._prepare(rows, total, also_build)
                with_progress(self.session, "validating", self._validate, self._not_validated(rows))
                self.session.observer.progress("running", 0, total)
                self.executor.run_all(jobs(), receive_all, stops_at is None, self._decided_by_now)
        except KeyboardInterrupt:
            self.stopped = Stop.INTERRUPTED
            self.session.pool.abort()
        with self._lock:  # A thread that was left behind must deliver nothing after this.
            cut_short = list(unfinished.values())
            unfinished.clear()
        if self._known:
            cut_short += [_OpenRow(row, row.case) for own in not_started for row in own]
        for opened in cut_short:
            hand_over(self._cut_short(opened))

    def _prepare(self, rows: Sequence[Row], runs: int, also_build: Sequence[Solution]) -> None:
        for plan, own in groupby((row for row in rows if row.case.recipe), attrgetter("plan")):
            self.generated.make_inputs(plan.problem, (row.case for row in own))
        if not self.executor.builds_here:
            warn_of_all(self.session, rows)
            return
        if runs >= _MANY_RUNS:
            self.session.expect_many_runs()
        build_all(self.session, rows, also_build)

    def _decided_by_now(self, run: _Run) -> Attempt | None:
        """Give up on a run that was taken before its solution's timeouts were known."""
        if not self._cutoff.has_timeouts:
            return None
        first, *later = (self._decided(opened.row, run[1]) for opened in run[0])
        return first._replace(later=tuple(later)) if first and all(later) else None

    def _jobs_of_case(
        self, rows: list[_OpenRow], receive: Callable[[_OpenRow, Solution, Attempt], None]
    ) -> Iterator[tuple[_Run, Job]]:
        """Yield the jobs that the rows of one case need. Other outcomes go to `receive`."""
        plan = rows[0].row.plan
        covered: set[tuple[_OpenRow, str]] = set()
        for at, opened in enumerate(rows):
            for solution in opened.row.solutions:
                if self.session.pool.aborted:
                    return
                if (opened, solution.name) in covered:
                    continue
                if decided := self._decided(opened.row, solution):
                    receive(opened, solution, decided)
                    continue
                later = [
                    row
                    for row in rows[at + 1 :]
                    if plan.answers_at_once(solution)
                    and any(other is solution for other in row.row.solutions)
                    and not self._decided(row.row, solution)
                ]
                covered.update((open_row, solution.name) for open_row in later)
                parts = [open_row.row.part for open_row in later]
                job = plan.job(
                    solution, opened.case, opened.row.part, parts, opened.row.kept_as(solution)
                )
                yield ([opened, *later], solution), job

    def _stop_early(self) -> None:
        self.stopped = self.stopped or Stop.FAIL_FAST
        self.session.pool.abort()

    def _not_validated(self, rows: Sequence[Row]) -> list[Row]:
        by_case = {_case_id(row): row for row in rows if _needs_validation(row)}
        return [row for case, row in by_case.items() if case not in self._invalid]

    def _validate(self, row: Row) -> None:
        self._invalid[_case_id(row)] = self.fault_of(row.plan.problem, row.case)

    def _decided(self, row: Row, solution: Solution) -> Attempt | None:
        """Give the outcome of a run that needs no job."""
        case = row.case
        if self._invalid and (fault := self._invalid.get(_case_id(row))):
            return Attempt(Outcome(Verdict.JE, message=fault, basis=basis_of(case)))
        if self._known and (known := self._known.get((_case_id(row), solution.name))):
            return Attempt(known)
        if skipped := _skipped(row, solution):
            return skipped
        if solution.exhaustive or not self._cutoff.has_timeouts:
            return None
        with self._lock:
            is_given_up = self._cutoff.is_reached(_series(row, solution), row.index)
        return Attempt(given_up(basis_of(case))) if is_given_up else None

    def _add(self, opened: _OpenRow, solution: Solution, attempt: Attempt) -> bool:
        """Add an attempt to its row. It returns whether the row is now whole."""
        row, outcome = opened.row, attempt.outcome
        if outcome.reason is Reason.NO_TOOLCHAIN:
            warn_if_skipped(self.session, row.plan, solution, outcome)
        with self._lock:
            if outcome.verdict is Verdict.TLE:
                self._cutoff.add_timeout(_series(row, solution), row.index, row.case.limits.time)
            opened.attempts[solution.name] = attempt
            return len(opened.attempts) == len(row.solutions)

    def _warn_if_reference_failed(self, judged: JudgedRow) -> None:
        problem, own = judged.row.plan.problem, judged.reference
        if own and problem.reference and not own.verdict.passed:
            self.session.warn(
                f"{problem.name}: the reference, {problem.reference.name}, gets {own.verdict} on"
                f" {judged.case.name}, so the others are only compared with each other"
            )

    def _settled(self, opened: _OpenRow) -> Settled:
        row, attempts = opened.row, opened.attempts
        if row.case.is_checked or self._invalid.get(_case_id(row)):
            return Settled({name: attempt.outcome for name, attempt in attempts.items()})
        in_order = {solution.name: attempts[solution.name] for solution in row.solutions}
        reference = row.plan.problem.reference
        if reference and reference.name not in in_order:
            job = row.plan.job(reference, opened.case, row.part, kept_as=row.kept_as(reference))
            in_order[reference.name] = _skipped(row, reference) or self.executor.run(job)
        return self.consensus.settle(row, opened.case, in_order)

    def _cut_short(self, opened: _OpenRow) -> JudgedRow:
        row, results = opened.row, []
        for solution in row.solutions:
            attempt = opened.attempts.get(solution.name)
            known = self._known.get((_case_id(row), solution.name))
            if outcome := attempt.outcome if attempt else known:
                if outcome.verdict is Verdict.RAN and outcome.reason not in OPEN_MISMATCHES:
                    outcome = replace(outcome, message=_NOT_COMPARED, reason=Reason.NOT_COMPARED)
                results.append(outcome.named(*row.key(solution)))
        return JudgedRow(row, opened.case, results)


def _reconsidered(row: Row, attempt: Attempt) -> Attempt:
    if (outcome := unless_misread(row.plan.problem, row.case, attempt.outcome)) is attempt.outcome:
        return attempt
    return attempt._replace(outcome=outcome)


def _judged(opened: _OpenRow, settled: Settled) -> JudgedRow:
    row, attempts = opened.row, opened.attempts
    outputs = {
        name: attempt.output for name, attempt in attempts.items() if attempt.output is not None
    }
    results = [
        settled.outcomes[solution.name].named(*row.key(solution)) for solution in row.solutions
    ]
    return JudgedRow(row, opened.case, results, settled.trusted, settled.reference, outputs)


def _by_case(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Group the neighbouring rows of each case, as one run may answer all of them."""
    return (list(own) for _, own in groupby(rows, attrgetter("plan", "index")))


def _skipped(row: Row, solution: Solution) -> Attempt | None:
    if (skipped := solution.reason_to_skip(row.case, row.part)) is None:
        return None
    reason, message = skipped
    verdict = Verdict.JE if reason is Reason.CHANGED_INPUT else Verdict.SKIP
    return Attempt(Outcome(verdict, message=message, basis=basis_of(row.case), reason=reason))


def _needs_validation(row: Row) -> bool:
    return (row.plan.problem.is_validated or bool(row.case.recipe)) and not row.case.obstacle


def _series(row: Row, solution: Solution) -> Series:
    return row.plan.problem.name, solution.name, row.part, row.case.group


def _case_id(row: Row) -> _CaseId:
    """Identify a case. One from `--cases` may have the name of one of the problem's own."""
    return row.plan.problem.name, row.case.name, id(row.case.input)
