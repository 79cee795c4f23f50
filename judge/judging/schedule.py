"""Running every solution on every case, in parallel, with results in a fixed order."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from judge.judging.consensus import settle
from judge.judging.examiner import Examiner
from judge.judging.session import Item, Session
from judge.judging.single_run import Attempt
from judge.model.cutoff import TimeoutCutoff, given_up
from judge.model.problem import Case, Part, Problem, Solution, Source
from judge.model.report import FAIL_FAST, INTERRUPTED
from judge.model.result import NOT_COMPARED, Result, ResultKey
from judge.model.standing import is_unexpected
from judge.model.verdict import Verdict


@dataclass(eq=False)
class Row:
    """One part of one case, with the solutions that are to run on it."""

    examiner: Examiner
    index: int
    case: Case
    part: Part
    solutions: Sequence[Solution]
    attempts: dict[str, Attempt] = field(default_factory=dict)
    settled: bool = False

    def run_keys(self) -> list[ResultKey]:
        return [
            (self.examiner.problem.name, one.name, self.case.name, self.part)
            for one in self.solutions
        ]


def rows_of(session: Session, problem: Problem) -> list[Row]:
    examiner = Examiner(session, problem)
    return [
        Row(examiner, index, case, part, problem.solutions)
        for index, case in enumerate(problem.cases)
        for part in problem.parts_of(case)
    ]


class Schedule:
    def __init__(
        self,
        session: Session,
        rows: list[Row],
        fail_fast: bool = False,
        exhaustive: bool = False,
        known: Mapping[ResultKey, Result] | None = None,
        also_build: Sequence[Solution] = (),
        old_failures: Collection[ResultKey] = (),
    ) -> None:
        """`known` results are not run again. `also_build` keeps the cores busy meanwhile.

        `old_failures` are runs that fail in the baseline too, and so do not stop the rest.
        """
        self._old_failures = old_failures
        self.stopped: str | None = None
        self._session = session
        self._rows = rows
        self._fail_fast = fail_fast
        self._exhaustive = exhaustive
        self._known = known or {}
        self._also_build = also_build
        self._lock = threading.Lock()
        self._timeout = TimeoutCutoff()
        self._announce: dict[Row, Callable[[Row], None] | None] = {}
        self._invalid: dict[tuple[Examiner, str], str] = {}

    def run(
        self, first: Collection[Row] = (), early: Callable[[Row], None] | None = None
    ) -> list[Result]:
        """The `first` rows run ahead of the rest, and `early` hears of each once it is done."""
        self._announce = dict.fromkeys(first, early)
        rows = sorted(self._rows, key=lambda row: row not in self._announce)
        cases = {
            (row.examiner, row.case.name): row
            for row in rows
            if row.examiner.problem.validators
            and not all(key in self._known for key in row.run_keys())
        }
        runs = [(row, solution) for row in rows for solution in row.solutions]
        try:
            self._stage("building", self._builds(), lambda build: build())
            self._stage("validating", list(cases.values()), self._validate)
            self._stage("running", runs, lambda run: self._attempt(*run))
        except KeyboardInterrupt:
            self.stopped = INTERRUPTED
        return [result for row in self._rows for result in self._results(row)]

    def _builds(self) -> list[Callable[[], object]]:
        builds: dict[Source, Callable[[], object]] = {}
        for row in self._rows:
            problem = row.examiner.problem
            reference = None if row.case.expected else problem.reference
            tools = (*row.case.checker.sources, *(problem.interactor or row.case.checker).sources)
            for tool in (*tools, *(validator.source for validator in problem.validators)):
                builds.setdefault(tool, partial(self._session.prebuild, tool))
            for solution in (*row.solutions, *self._also_build, *filter(None, [reference])):
                builds.setdefault(solution.source, partial(row.examiner.prepare, solution))
        return list(builds.values())

    def _stage(self, activity: str, items: list[Item], work: Callable[[Item], object]) -> None:
        done = count(1)

        def step(item: Item) -> None:
            if not self.stopped:
                work(item)
                self._session.observer.progress(activity, next(done), len(items))

        if items:
            self._session.observer.progress(activity, 0, len(items))
            self._session.each(step, items)

    def _validate(self, row: Row) -> None:
        if fault := row.examiner.invalidity(row.case):
            self._invalid[row.examiner, row.case.name] = fault

    def _attempt(self, row: Row, solution: Solution) -> None:
        blank = row.examiner.blank(solution, row.case, row.part)
        if fault := self._invalid.get((row.examiner, row.case.name)):
            attempt = Attempt(replace(blank, verdict=Verdict.JE, message=fault))
        elif blank.key in self._known:
            attempt = Attempt(self._known[blank.key])
        elif self._gives_up(row, solution, blank):
            attempt = Attempt(given_up(blank))
        else:
            attempt = row.examiner.attempt(solution, row.case, row.part)
        with self._lock:
            self._timeout.note(attempt.result, row.case.group, row.index, row.case.limits.time)
            row.attempts[solution.name] = attempt
            is_last = len(row.attempts) == len(row.solutions)
        if is_last and not row.case.expected and not fault:
            self._settle(row)
        if is_last and (announce := self._announce.get(row)):
            announce(row)
        if self._fail_fast and self._has_failed(row):
            self.stopped = FAIL_FAST
            self._session.pool.abort()

    def _gives_up(self, row: Row, solution: Solution, result: Result) -> bool:
        patient = self._exhaustive or solution.exhaustive
        return not patient and self._timeout.is_spent(result, row.case.group, row.index)

    def _settle(self, row: Row) -> None:
        attempts = [row.attempts[solution.name] for solution in row.solutions]
        consensus = settle(row.examiner, row.case, row.part, attempts)
        row.attempts = {result.solution: Attempt(result) for result in consensus.results}
        row.settled = True
        if (own := consensus.reference) and not own.verdict.passed:
            self._session.warn(
                f"{own.problem}: the reference, {own.solution}, gets {own.verdict} on {own.case},"
                " so the others are only compared with each other"
            )

    def _has_failed(self, row: Row) -> bool:
        attempts = row.attempts
        done = (solution for solution in row.solutions if solution.name in attempts)
        done = (one for one in done if attempts[one.name].result.key not in self._old_failures)
        return any(is_unexpected(attempts[one.name].result, one.expectations) for one in done)

    def _results(self, row: Row) -> list[Result]:
        results = []
        for solution in row.solutions:
            if attempt := row.attempts.get(solution.name):
                result = attempt.result
                # It may have started before an earlier case's timeout was known.
                if result.ran and self._gives_up(row, solution, result):
                    result = given_up(result)
                elif result.verdict is Verdict.RAN and not row.settled:
                    result = replace(result, message=NOT_COMPARED)
                results.append(result)
        return results
