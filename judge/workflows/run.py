"""`judge run`: judge the chosen problems."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass

from judge.engine.schedule import Schedule, rows_of
from judge.engine.session import Session
from judge.model.problem import Problem
from judge.model.report import Report
from judge.workflows.summaries import summarise


@dataclass(frozen=True)
class RunOptions:
    fail_fast: bool = False
    exhaustive: bool = False
    strict: bool = False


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
    rows = [row for problem in runnable for row in rows_of(session, problem)]
    schedule = Schedule(session, rows, options.fail_fast, options.exhaustive)
    results = schedule.run()
    if options.strict and session.warnings:
        errors.append(f"--strict, and there was a warning: {next(iter(session.warnings))}")
    return Report(
        problems=tuple(summarise(problem, results, options.exhaustive) for problem in runnable),
        results=tuple(results),
        warnings=tuple(session.warnings),
        errors=tuple(errors),
        stopped=schedule.stopped,
        seconds=round(time.monotonic() - started, 3),
    )
