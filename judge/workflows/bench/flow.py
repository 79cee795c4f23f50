"""The steps of a benchmark, in order."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.execution.time_limit import with_time_limit
from judge.judging.session import Session
from judge.languages.table import Languages
from judge.model.measurement import BenchReport, LeftOut
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.workflows.bench.candidates import check_candidates
from judge.workflows.bench.comparing import compare_speeds
from judge.workflows.bench.revision import past_solutions
from judge.workflows.bench.scaling import Scaling


@dataclass(frozen=True)
class BenchOptions:
    seconds: float
    named: frozenset[str] = frozenset()
    sizes: tuple[int, ...] = ()
    predict: int | None = None
    seed: int = 1
    against: str | None = None
    threshold: float = 0.05


def bench(
    session: Session, languages: Languages, selection: Selection, options: BenchOptions
) -> BenchReport:
    if not selection.solutions:
        raise JudgeError(f"{selection.name} has no solutions", hint="Name one with -s.")
    if not selection.cases and not (options.sizes or options.predict):
        raise JudgeError(f"{selection.name} has no cases", hint="Give --input, or --sizes.")
    try:
        runner = Runner(Executor(session))
        selection = with_time_limit(runner, selection)
        if options.against:
            report = _against(runner, languages, selection, options, options.against)
        else:
            report = _among(runner, selection, options)
    except KeyboardInterrupt:
        report = BenchReport(selection.name, interrupted=True)
    return replace(report, warnings=tuple(session.warnings))


def bench_all(
    session: Session, languages: Languages, selections: Sequence[Selection], options: BenchOptions
) -> list[BenchReport]:
    """Measure problems one after another. One that cannot be measured does not stop the others."""
    reports = []
    for selection in selections:
        earlier = set(session.warnings)
        try:
            report = bench(session, languages, selection, options)
        except JudgeError as error:
            report = BenchReport(selection.name, error=error.cause)
        own = tuple(warning for warning in session.warnings if warning not in earlier)
        reports.append(replace(report, warnings=own))
        if report.interrupted:
            break
    return reports


def _among(runner: Runner, selection: Selection, options: BenchOptions) -> BenchReport:
    growing = bool(options.sizes or options.predict)
    plan = Plan(selection, runner.session.state)
    candidates = check_candidates(runner, plan, options.named, slow_is_fine=growing)
    if not candidates.solutions:
        return BenchReport(selection.name, left_out=tuple(candidates.left_out))
    if growing:
        scaling = Scaling(runner, plan, candidates, options.seed)
        return scaling.measure(options.sizes, options.predict, options.seconds)
    return compare_speeds(runner, plan, candidates, options.seconds, None)


def _against(
    runner: Runner, languages: Languages, selection: Selection, options: BenchOptions, revision: str
) -> BenchReport:
    with tempfile.TemporaryDirectory(prefix="judge-past-") as copy:
        past = past_solutions(selection, revision, Path(copy).resolve(), languages)
        both = replace(selection, solutions=(*selection.solutions, *past.values()))
        plan = Plan(both, runner.session.state)
        named = options.named | {old.name for old in past.values()}
        candidates = check_candidates(runner, plan, named, slow_is_fine=False)
        right = {solution.name for solution in candidates.solutions}
        pairs = [(name, old.name) for name, old in past.items() if {name, old.name} <= right]
        paired = [one for one in candidates.solutions if any(one.name in pair for pair in pairs)]
        new = (
            one.name for one in selection.solutions if one.name in right and one.name not in past
        )
        left_out = [
            *candidates.left_out,
            *(LeftOut(n, f"it is not in {revision}", False) for n in new),
        ]
        if not pairs:
            return BenchReport(selection.name, left_out=tuple(left_out))
        candidates = replace(candidates, solutions=paired, left_out=left_out)
        report = compare_speeds(runner, plan, candidates, options.seconds, pairs)
    return replace(report, threshold=options.threshold)
