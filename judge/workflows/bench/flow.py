"""The steps of a benchmark, in order."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from judge.errors import JudgeError
from judge.judging.examiner import Examiner
from judge.judging.session import Session
from judge.languages.table import Languages
from judge.model.measurement import BenchReport, LeftOut
from judge.model.problem import Problem
from judge.workflows.bench.candidates import check_candidates
from judge.workflows.bench.comparing import compare_speeds
from judge.workflows.bench.revision import past_solutions
from judge.workflows.bench.scaling import Scaling
from judge.workflows.time_limit import with_time_limit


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
    session: Session, languages: Languages, problem: Problem, options: BenchOptions
) -> BenchReport:
    if not problem.solutions:
        raise JudgeError(f"{problem.name} has no solutions", hint="Name one with -s.")
    if not problem.cases and not (options.sizes or options.predict):
        raise JudgeError(f"{problem.name} has no cases", hint="Give --input, or --sizes.")
    try:
        problem = with_time_limit(session, problem)
        if options.against:
            report = _against(session, languages, problem, options, options.against)
        else:
            report = _among(session, problem, options)
    except KeyboardInterrupt:
        report = BenchReport(problem.name, interrupted=True)
    return replace(report, warnings=tuple(session.warnings))


def _among(session: Session, problem: Problem, options: BenchOptions) -> BenchReport:
    growing = bool(options.sizes or options.predict)
    candidates = check_candidates(session, problem, options.named, slow_is_fine=growing)
    if not candidates.solutions:
        return BenchReport(problem.name, left_out=tuple(candidates.left_out))
    examiner = Examiner(session, problem)
    if growing:
        scaling = Scaling(examiner, candidates, options.seed)
        return scaling.measure(options.sizes, options.predict, options.seconds)
    return compare_speeds(examiner, candidates, options.seconds, None)


def _against(
    session: Session, languages: Languages, problem: Problem, options: BenchOptions, revision: str
) -> BenchReport:
    with tempfile.TemporaryDirectory(prefix="judge-past-") as copy:
        past = past_solutions(problem, revision, Path(copy).resolve(), languages)
        both = replace(problem, solutions=(*problem.solutions, *past.values()))
        named = options.named | {old.name for old in past.values()}
        candidates = check_candidates(session, both, named, slow_is_fine=False)
        right = {solution.name for solution in candidates.solutions}
        pairs = [(name, old.name) for name, old in past.items() if {name, old.name} <= right]
        paired = [one for one in candidates.solutions if any(one.name in pair for pair in pairs)]
        new = (one.name for one in problem.solutions if one.name in right and one.name not in past)
        left_out = [
            *candidates.left_out,
            *(LeftOut(n, f"it is not in {revision}", False) for n in new),
        ]
        if not pairs:
            return BenchReport(problem.name, left_out=tuple(left_out))
        candidates = replace(candidates, solutions=paired, left_out=left_out)
        report = compare_speeds(Examiner(session, both), candidates, options.seconds, pairs)
    return replace(report, threshold=options.threshold)
