"""Judging rows: deciding which jobs must run, and joining their outcomes into results."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from judge.content import Content
from judge.errors import short_path
from judge.execution.consensus import Consensus
from judge.execution.executor import Executor
from judge.execution.reuse import snapshot
from judge.execution.threads import in_parallel
from judge.judging.case_runner import build
from judge.judging.job import Attempt, Job, basis_of
from judge.judging.real_inputs import source_for
from judge.languages.prebuilt import outdated_program
from judge.model.cutoff import TimeoutCutoff, given_up
from judge.model.problem import Case, Solution, Source
from judge.model.result import Outcome, Reason, Result
from judge.model.summary import Stop
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row
from judge.sandbox.sandbox import NO_INPUT

Item = TypeVar("Item")
_CaseId = tuple[str, str, int]
_MANY_RUNS = 200
_NOT_COMPARED = "the run stopped before it was compared"


class JudgedRow(NamedTuple):
    row: Row
    case: Case  # With the texts that were judged.
    results: list[Result]  # In the order of the solutions. If the run stopped, some are missing.
    trusted: Content | None = None  # The reference's answer, or that of a majority of several.
    reference: Outcome | None = None


@dataclass(eq=False, slots=True)
class _OpenRow:
    row: Row
    case: Case
    attempts: dict[str, Attempt] = field(default_factory=dict)


class Runner:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.session = executor.session
        self.consensus = Consensus(executor.session)
        self.stopped: Stop | None = None
        self._lock = threading.Lock()
        self._cutoff = TimeoutCutoff()
        self._invalid: dict[_CaseId, str | None] = {}  # For each case that has been validated.
        self._known: dict[tuple[_CaseId, str], Outcome] = {}

    def prepare(self, plan: Plan, solution: Solution) -> Outcome | None:
        """Build a solution, and warn of what may make its verdicts false.

        If it cannot run, the outcome that all of its jobs will get is returned.
        """
        name, usage = solution.name, solution.file_usage
        for path in usage.absolute_inputs:
            self.session.warn(
                f"{name} names {path}. The judge cannot put a case's input there on every system,"
                " so make it relative"
            )
        if usage.folders and not usage.script and (outdated := outdated_program(solution.source)):
            program, newer = map(short_path, outdated)
            self.session.warn(f"{name}: {program} is older than {newer}. Build it again")
        if solution.embeds_input:  # There is nothing to build until there is an input.
            return None
        policy = plan.rules.policy
        built = build(self.session, source_for(solution, Case("", NO_INPUT), policy), policy)
        if isinstance(built, Outcome):
            self._warn_if_skipped(plan, solution, built)
            return built
        return None

    def build(self, rows: Sequence[Row], also: Sequence[Solution] = ()) -> None:
        """Build all the programs that these rows need, in parallel."""
        self._stage("building", self._builds(rows, also), lambda build: build())

    def remember(self, row: Row, result: Result) -> None:
        """Take this result for the same run later in the command, without running it again."""
        self._known[_case_id(row), result.solution] = result

    def judge(self, row: Row) -> JudgedRow:
        """Judge one row in the calling thread. Its input must be known to be valid."""
        opened = _OpenRow(row, row.case)
        for solution in row.solutions:
            self._add(opened, solution, self.attempt(row, solution))
        return self._finished(opened)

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
    ) -> None:
        """Build, validate and judge in parallel, and deliver each row when it is done.

        After Ctrl-C, or a result for which `stops_at` is true, the unfinished rows are delivered
        with the results that they have.
        """
        unfinished: dict[Row, _OpenRow] = {}
        not_started, done = iter(rows), count(1)
        total = sum(len(row.solutions) for row in rows)

        def receive(run: tuple[_OpenRow, Solution], attempt: Attempt) -> None:
            opened, solution = run
            is_last = self._add(opened, solution, attempt)
            self.session.observer.progress("running", next(done), total)
            if stops_at and stops_at(opened.row, attempt.outcome.named(*opened.row.key(solution))):
                self._stop_early()
            if is_last:
                judged = self._finished(opened)
                self._warn_if_reference_failed(judged)
                with self._lock:
                    del unfinished[opened.row]
                    deliver(judged)
                if stops_at and any(stops_at(opened.row, one) for one in judged.results):
                    self._stop_early()

        def jobs() -> Iterator[tuple[tuple[_OpenRow, Solution], Job]]:
            for row in not_started:
                unfinished[row] = opened = _OpenRow(row, snapshot(row.case))
                for solution in row.solutions:
                    if self.session.pool.aborted:
                        return
                    if decided := self._decided(row, solution):
                        receive((opened, solution), decided)
                    else:
                        yield (opened, solution), row.plan.job(solution, opened.case, row.part)

        try:
            if not self.stopped:
                if total >= _MANY_RUNS:
                    self.session.expect_many_runs()
                self.build(rows, also_build)
                self._stage("validating", self._not_validated(rows), self._validate)
                self.session.observer.progress("running", 0, total)
                self.executor.run_all(jobs(), receive, look_ahead=stops_at is None)
        except KeyboardInterrupt:
            self.stopped = Stop.INTERRUPTED
            self.session.pool.abort()
        if self._known:
            unfinished |= {row: _OpenRow(row, row.case) for row in not_started}
        for opened in list(unfinished.values()):
            deliver(self._cut_short(opened))

    def _stop_early(self) -> None:
        self.stopped = self.stopped or Stop.FAIL_FAST
        self.session.pool.abort()

    def _stage(self, activity: str, items: list[Item], work: Callable[[Item], object]) -> None:
        done = count(1)

        def step(item: Item) -> None:
            work(item)
            self.session.observer.progress(activity, next(done), len(items))

        if items:
            self.session.observer.progress(activity, 0, len(items))
            in_parallel(self.session, step, items)

    def _builds(self, rows: Sequence[Row], extra: Sequence[Solution]) -> list[Callable[[], object]]:
        builds: dict[Source, Callable[[], object]] = {}
        # Most rows need the same programs, so one row of each kind is enough.
        kinds = {
            (r.plan, id(r.case.checker), id(r.solutions), not r.case.expected): r for r in rows
        }
        for row in kinds.values():
            problem = row.plan.problem
            reference = None if row.case.expected else problem.reference
            tools = (*row.case.checker.sources, *(problem.interactor or row.case.checker).sources)
            for tool in (*tools, *(validator.source for validator in problem.validators)):
                builds.setdefault(tool, partial(self.session.prebuild, tool))
            for solution in (*row.solutions, *extra, *filter(None, [reference])):
                builds.setdefault(solution.source, partial(self.prepare, row.plan, solution))
        return list(builds.values())

    def _not_validated(self, rows: Sequence[Row]) -> list[Row]:
        by_case = {_case_id(row): row for row in rows if row.plan.problem.validators}
        return [row for case, row in by_case.items() if case not in self._invalid]

    def _validate(self, row: Row) -> None:
        validators = row.plan.problem.validators
        self._invalid[_case_id(row)] = self.executor.validate(validators, snapshot(row.case))

    def _decided(self, row: Row, solution: Solution) -> Attempt | None:
        """Give the outcome of a run that needs no job."""
        case = row.case
        if self._invalid and (fault := self._invalid.get(_case_id(row))):
            return Attempt(Outcome(Verdict.JE, message=fault, basis=basis_of(case)))
        if self._known and (known := self._known.get((_case_id(row), solution.name))):
            return Attempt(known)
        if skipped := _skipped(row, solution):
            return skipped
        if solution.exhaustive:
            return None
        series = row.plan.problem.name, solution.name, row.part, case.group
        with self._lock:
            is_given_up = self._cutoff.is_reached(series, row.index)
        return Attempt(given_up(basis_of(case))) if is_given_up else None

    def _add(self, opened: _OpenRow, solution: Solution, attempt: Attempt) -> bool:
        """Add an attempt to its row. It returns whether the row is now whole."""
        row, outcome = opened.row, attempt.outcome
        self._warn_if_skipped(row.plan, solution, outcome)
        with self._lock:
            if outcome.verdict is Verdict.TLE:
                result = outcome.named(*row.key(solution))
                self._cutoff.note(result, row.case.group, row.index, row.case.limits.time)
            opened.attempts[solution.name] = attempt
            return len(opened.attempts) == len(row.solutions)

    def _warn_if_skipped(self, plan: Plan, solution: Solution, outcome: Outcome) -> None:
        if outcome.reason is Reason.NO_TOOLCHAIN and outcome.verdict is Verdict.SKIP:
            self.session.warn(f"{plan.problem.name}: {solution.name} is skipped: {outcome.message}")

    def _warn_if_reference_failed(self, judged: JudgedRow) -> None:
        problem, own = judged.row.plan.problem, judged.reference
        if own and problem.reference and not own.verdict.passed:
            self.session.warn(
                f"{problem.name}: the reference, {problem.reference.name}, gets {own.verdict} on"
                f" {judged.case.name}, so the others are only compared with each other"
            )

    def _finished(self, opened: _OpenRow) -> JudgedRow:
        row, attempts = opened.row, opened.attempts
        if row.case.expected or self._invalid.get(_case_id(row)):
            results = [attempts[one.name].outcome.named(*row.key(one)) for one in row.solutions]
            return JudgedRow(row, opened.case, results)
        in_order = {one.name: attempts[one.name] for one in row.solutions}
        reference = row.plan.problem.reference
        if reference and reference.name not in in_order:
            with_texts = Row(row.plan, row.index, opened.case, row.part, [reference])
            in_order[reference.name] = self.attempt(with_texts, reference)
        settled = self.consensus.settle(row, opened.case, in_order)
        results = [settled.outcomes[one.name].named(*row.key(one)) for one in row.solutions]
        return JudgedRow(row, opened.case, results, settled.trusted, settled.reference)

    def _cut_short(self, opened: _OpenRow) -> JudgedRow:
        row, results = opened.row, []
        for solution in row.solutions:
            attempt = opened.attempts.get(solution.name)
            known = self._known.get((_case_id(row), solution.name))
            if outcome := attempt.outcome if attempt else known:
                if outcome.verdict is Verdict.RAN:
                    outcome = replace(outcome, message=_NOT_COMPARED, reason=Reason.NOT_COMPARED)
                results.append(outcome.named(*row.key(solution)))
        return JudgedRow(row, opened.case, results)


def _skipped(row: Row, solution: Solution) -> Attempt | None:
    if (skipped := solution.reason_to_skip(row.case, row.part)) is None:
        return None
    reason, message = skipped
    return Attempt(Outcome(Verdict.SKIP, message=message, basis=basis_of(row.case), reason=reason))


def _case_id(row: Row) -> _CaseId:
    """Identify a case. One from `--cases` may have the name of one of the problem's own."""
    return row.plan.problem.name, row.case.name, id(row.case.input)
