"""`judge run`: judge the chosen problems."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from judge.errors import short_path
from judge.judging.schedule import Row, Schedule, rows_of
from judge.judging.session import Session
from judge.model.problem import Problem
from judge.model.report import INTERRUPTED, NotRun, Report, Shard
from judge.model.result import Result, ResultKey
from judge.workflows.baseline import with_baseline
from judge.workflows.shards import plan_digest, split
from judge.workflows.summaries import summarise
from judge.workflows.suspicions import doubt_warnings, one_answer_notes
from judge.workflows.time_limit import calibrate, review
from judge.workflows.toolchain_notes import python_notes


@dataclass(frozen=True)
class RunOptions:
    fail_fast: bool = False
    exhaustive: bool = False
    strict: bool = False
    shard: Shard | None = None
    baseline: tuple[str, Report] | None = None  # With its name.
    last_failures: frozenset[ResultKey] = frozenset()  # These run first,
    only_failures: bool = False  # or alone.
    early: Callable[[Result], None] | None = None  # Hears how each of them does now.
    chosen: Sequence[Problem] = ()  # All that the user chose, where only some of it is to run now.


def run(session: Session, problems: Sequence[Problem], options: RunOptions) -> Report:
    started = time.monotonic()
    errors = []
    runnable = []
    for problem in problems:
        for warning in problem.warnings:
            session.warn(warning)
        if not problem.solutions:
            session.warn(f"{problem.name} has no solutions; add one, or name one with -s")
        elif not problem.cases:
            errors.append(f"{problem.name} has no cases")
        else:
            runnable.append(
                _like_baseline(problem, options.baseline[1]) if options.baseline else problem
            )
    calibrations, interrupted = {}, False
    for problem in runnable:
        calibrations[problem.name] = calibrate(session, problem)
        if interrupted := calibrations[problem.name].interrupted:
            break
    runnable = [calibration.problem for calibration in calibrations.values()]
    known = {key: result for one in calibrations.values() for key, result in one.known.items()}
    rows = [row for problem in runnable for row in rows_of(session, problem)]
    shard, elsewhere = options.shard, set[ResultKey]()
    if shard:
        shard = replace(shard, plan=plan_digest(runnable, rows))
        rows, elsewhere = split(rows, shard)
    failed = [row for row in rows if not options.last_failures.isdisjoint(row.run_keys())]
    if options.only_failures and failed:
        rows = failed
        runnable = _narrowed(runnable, rows, options.last_failures)

    def announce(row: Row) -> None:
        for attempt in row.attempts.values():
            if options.early and attempt.result.key in options.last_failures:
                options.early(attempt.result)

    old_failures = options.baseline[1].failed_runs if options.baseline else frozenset()
    schedule = Schedule(
        session, rows, options.fail_fast, options.exhaustive, known, old_failures=old_failures
    )
    if interrupted:
        results = [known[key] for row in rows for key in row.run_keys() if key in known]
    else:
        results = schedule.run(failed, announce)
    summaries = []
    for problem in runnable:
        notes, faults = review(replace(calibrations[problem.name], problem=problem), results)
        for fault in faults if not shard else ():
            (errors.append if problem.timing and problem.timing.strict else session.warn)(fault)
        for warning in doubt_warnings(problem, results):
            session.warn(warning)
        notes += [*python_notes(session, problem), *one_answer_notes(problem, results)]
        summaries.append(summarise(problem, results, options.exhaustive, notes))
    not_run = _not_run(options.chosen or problems, results, elsewhere)
    failed_before = {key[:2] for key in options.last_failures - {r.key for r in results}}
    for one in not_run:
        if (one.problem, one.solution) in failed_before:
            session.warn(f"{one.problem}: {one.solution} failed last time, and was not run again")
    if options.strict and session.warnings:
        errors.append(f"--strict, and there was a warning: {next(iter(session.warnings))}")
    report = Report(
        problems=tuple(summaries),
        results=tuple(results),
        warnings=tuple(session.warnings),
        errors=tuple(errors),
        stopped=INTERRUPTED if interrupted else schedule.stopped,
        seconds=round(time.monotonic() - started, 3),
        shard=shard,
        not_run=not_run,
        ignored=_ignored(session, problems),
    )
    if options.baseline:
        name, baseline = options.baseline
        return with_baseline(report, baseline, name, elsewhere)
    return report


def _like_baseline(problem: Problem, baseline: Report) -> Problem:
    """A solution that the baseline never gave up on is not given up on now, so they compare."""
    old = (own for one in baseline.problems if one.name == problem.name for own in one.solutions)
    names = {solution.name for solution in old if solution.exhaustive}
    solutions = (replace(s, exhaustive=True) if s.name in names else s for s in problem.solutions)
    return replace(problem, solutions=tuple(solutions))


def _not_run(
    chosen: Sequence[Problem], results: Sequence[Result], elsewhere: Collection[ResultKey]
) -> tuple[NotRun, ...]:
    """Count from what was chosen, so that no way of stopping or narrowing can hide a run."""
    made = Counter(key[:2] for key in chain(elsewhere, (result.key for result in results)))
    not_run = []
    for problem in chosen:
        rows = sum(len(problem.parts_of(case)) for case in problem.cases)
        for solution in problem.solutions:
            if missing := rows - made[problem.name, solution.name]:
                not_run.append(NotRun(problem.name, solution.name, missing))
    return tuple(not_run)


def _ignored(session: Session, problems: Sequence[Problem]) -> tuple[str, ...]:
    paths = [one.path for problem in problems for one in problem.ignored if one.intended_as]
    empty = [f"the problem {problem.name}" for problem in problems if not problem.solutions]
    return (*map(short_path, [*paths, *sorted(session.validators_not_run)]), *empty)


def _narrowed(
    problems: list[Problem], rows: list[Row], failures: frozenset[ResultKey]
) -> list[Problem]:
    """Leave each row its failing solutions, or all of them where they must be compared."""
    for row in rows:
        if row.case.expected:
            row.solutions = [
                s for s, key in zip(row.solutions, row.run_keys(), strict=True) if key in failures
            ]
    kept = {key[:2] for row in rows for key in row.run_keys()}
    narrowed = (
        replace(
            one,
            solutions=tuple(s for s in one.solutions if (one.name, s.name) in kept),
            complete=False,
        )
        for one in problems
    )
    return [problem for problem in narrowed if problem.solutions]
