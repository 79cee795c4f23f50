"""`judge run`: judge the chosen problems."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from judge.content import RawFile, digest_of
from judge.engine.schedule import Row, Schedule, rows_of
from judge.engine.session import Session
from judge.model.problem import Problem
from judge.model.report import INTERRUPTED, Report, Shard
from judge.model.result import Key, Result
from judge.workflows.baseline import with_baseline
from judge.workflows.summaries import summarise
from judge.workflows.time_limit import calibrate, review


@dataclass(frozen=True)
class RunOptions:
    fail_fast: bool = False
    exhaustive: bool = False
    strict: bool = False
    shard: Shard | None = None
    baseline: tuple[str, Report] | None = None  # With its name.
    last_failures: frozenset[Key] = frozenset()  # These run first,
    only_failures: bool = False  # or alone.
    early: Callable[[Result], None] | None = None  # Hears how each of them does now.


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
            runnable.append(problem)
    calibrations, interrupted = {}, False
    for problem in runnable:
        calibrations[problem.name] = calibrate(session, problem)
        if interrupted := calibrations[problem.name].interrupted:
            break
    runnable = [calibration.problem for calibration in calibrations.values()]
    known = {key: result for one in calibrations.values() for key, result in one.known.items()}
    rows = [row for problem in runnable for row in rows_of(session, problem)]
    shard, elsewhere = options.shard, set[Key]()
    if shard:
        shard = replace(shard, plan=_plan(runnable, rows))
        rows, elsewhere = _split(rows, shard)
    failed = [row for row in rows if not options.last_failures.isdisjoint(row.run_keys())]
    if options.only_failures and failed:
        rows = failed
        runnable = _narrowed(runnable, rows, options.last_failures)

    def announce(row: Row) -> None:
        for attempt in row.attempts.values():
            if options.early and attempt.result.key in options.last_failures:
                options.early(attempt.result)

    schedule = Schedule(session, rows, options.fail_fast, options.exhaustive, known)
    if interrupted:
        results = [known[key] for row in rows for key in row.run_keys() if key in known]
    else:
        results = schedule.run(failed, announce)
    summaries = []
    for problem in runnable:
        notes, faults = review(replace(calibrations[problem.name], problem=problem), results)
        for fault in faults if not shard else ():
            (errors.append if problem.timing and problem.timing.strict else session.warn)(fault)
        summaries.append(summarise(problem, results, options.exhaustive, notes))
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
    )
    if options.baseline:
        name, baseline = options.baseline
        return with_baseline(report, baseline, name, elsewhere)
    return report


def _narrowed(problems: list[Problem], rows: list[Row], failures: frozenset[Key]) -> list[Problem]:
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


def _plan(problems: list[Problem], rows: list[Row]) -> str:
    """Shards belong together only if they ran the same sources on the same list of cases."""
    paths = (one.path for problem in problems for one in problem.solutions)
    files = (file for path in paths for file in sorted([path, *path.rglob("*")]) if file.is_file())
    sources = [RawFile(file).digest() for file in files if "__pycache__" not in file.parts]
    return digest_of([ascii(sources).encode(), *(ascii(row.run_keys()).encode() for row in rows)])


def _split(rows: list[Row], shard: Shard) -> tuple[list[Row], set[Key]]:
    """Deal the cases out in turn. A case stays whole, so that its solutions can be compared."""
    cases = dict.fromkeys((row.examiner, row.index) for row in rows)
    own = set(list(cases)[shard.index - 1 :: shard.total])
    others = (row for row in rows if (row.examiner, row.index) not in own)
    elsewhere = {key for row in others for key in row.run_keys()}
    return [row for row in rows if (row.examiner, row.index) in own], elsewhere
