"""The steps of a benchmark, in order."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from judge.benchmarking.candidates import Candidates, check_candidates
from judge.benchmarking.comparing import SpeedComparison
from judge.benchmarking.revision import past_solutions, todays_files_in_use
from judge.benchmarking.scaling import Scaling
from judge.benchmarking.worst_case import WorstCases
from judge.building.table import Languages
from judge.errors import JudgeError, short_path
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.execution.time_limit import with_time_limit
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind, allowing
from judge.model.measurement import BenchReport, LeftOut
from judge.planning.plan import Plan
from judge.planning.selection import Selection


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
    gaps = allowing((*report.gaps, *session.gaps), selection.problem.allow)
    return replace(report, warnings=tuple(session.warnings), gaps=gaps)


def bench_all(
    session: Session, languages: Languages, selections: Sequence[Selection], options: BenchOptions
) -> list[BenchReport]:
    """Measure problems one after another. One that cannot be measured does not stop the others."""
    reports = []
    for selection in selections:
        earlier = set(session.warnings)
        session.gaps.clear()
        try:
            report = bench(session, languages, selection, options)
        except JudgeError as error:
            report = BenchReport(selection.name, error=error.cause)
        own = tuple(warning for warning in session.warnings if warning not in earlier)
        gaps = tuple(_naming(selection.name, gap) for gap in report.gaps)
        reports.append(replace(report, warnings=own, gaps=gaps))
        if report.interrupted:
            break
    return reports


def _naming(problem: str, gap: Gap) -> Gap:
    return structs.replace(gap, text=f"{problem}: {gap.text}")


def _among(runner: Runner, selection: Selection, options: BenchOptions) -> BenchReport:
    growing = bool(options.sizes or options.predict)
    plan = Plan(selection, runner.session.state)
    everyone = [solution.name for solution in selection.solutions]
    candidates = check_candidates(runner, plan, options.named, everyone if growing else ())
    if not candidates.solutions or not (growing or candidates.passed):
        report = BenchReport(selection.name)
    elif growing:
        scaling = Scaling(runner, plan, candidates.solutions, options.seed)
        report = scaling.measure(options.sizes, options.predict, options.seconds)
        if options.predict:
            worst = WorstCases(runner, plan, scaling.inputs, options.seed)
            report = worst.applied(report, candidates, options.predict, options.seconds)
    else:
        report = SpeedComparison(runner, plan, candidates, options.seconds).measure()
    return _with_checks(report, candidates)


def _against(
    runner: Runner, languages: Languages, selection: Selection, options: BenchOptions, revision: str
) -> BenchReport:
    session = runner.session
    with tempfile.TemporaryDirectory(prefix="judge-past-") as folder:
        past = past_solutions(selection, revision, Path(folder).resolve(), languages)
        both = replace(selection, solutions=(*selection.solutions, *past.solutions.values()))
        plan = Plan(both, session.state)
        old_names = {name: old.name for name, old in past.solutions.items()}
        named = {*options.named, *old_names.values()}
        candidates = check_candidates(runner, plan, named, old_names.values())
        right = {result.solution for result in candidates.passed}
        pairs = [pair for pair in old_names.items() if right.issuperset(pair)]
        todays = [solution.name for solution in selection.solutions if solution.name in right]
        new = [LeftOut(n, f"it is not in {revision}", False) for n in todays if n not in old_names]
        paired = [s for s in candidates.solutions if any(s.name in pair for pair in pairs)]
        candidates = replace(candidates, solutions=paired, left_out=[*candidates.left_out, *new])
        for name, old_name in pairs:
            if used := todays_files_in_use(session, plan, past, name):
                text = f"{old_name} loads today's {', '.join(map(short_path, used))}"
                step = "Load the file by a path that is relative to the solution."
                session.add_gap(Gap(GapKind.WEAK_TIMING, text, step))
        report = BenchReport(selection.name)
        if pairs:
            speeds = SpeedComparison(
                runner, plan, candidates, options.seconds, pairs, options.threshold
            )
            report = speeds.measure()
    compared = {comparison.a for comparison in report.comparisons}
    compared |= {entry.solution for entry in report.left_out if entry.failed}
    for name in (name for name in todays if name not in compared):
        text = f"{name} has no version in {revision} that passes, to compare with"
        step = "Name a revision that has one, or choose the other solutions with -s."
        session.add_gap(Gap(GapKind.MISSING_SOLUTION, text, step))
    return _with_checks(report, candidates)


def _with_checks(report: BenchReport, candidates: Candidates) -> BenchReport:
    """Add what the first check of the outputs has found."""
    left_out = (*candidates.left_out, *report.left_out)
    return replace(report, left_out=left_out, gaps=(*candidates.gaps, *report.gaps))
