"""Checking the outputs first, so that a wrong solution is never ranked."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from judge.assessment.assess import assess
from judge.assessment.collector import ResultCollector, summarise
from judge.benchmarking.stopwatch import describe
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.model.gaps import Gap, GapKind
from judge.model.measurement import LeftOut
from judge.model.problem import Solution
from judge.model.result import Reason, Result
from judge.model.summary import RunSummary
from judge.model.verdict import Verdict
from judge.planning.plan import Plan


@dataclass(frozen=True)
class Candidates:
    solutions: list[Solution]
    left_out: list[LeftOut]
    results: list[Result]
    gaps: list[Gap]

    @property
    def passed(self) -> list[Result]:
        """The runs that may be timed. One on a misread example would fail again."""
        names = {solution.name for solution in self.solutions}
        own = (result for result in self.results if result.solution in names)
        return [r for r in own if r.verdict.passed and r.reason is not Reason.MISREAD_EXAMPLE]


def check_candidates(
    runner: Runner, plan: Plan, named: Collection[str], may_time_out: Collection[str] = ()
) -> Candidates:
    """Judge the solutions. One that is declared wrong is timed only if it is named, and right."""
    selection, rows, collector = plan.selection, plan.rows(), ResultCollector()
    runner.judge_all(rows, collector.add)
    if runner.stopped:
        raise KeyboardInterrupt
    summary = summarise(selection, collector.cases(selection.name))
    report = assess(
        RunSummary((summary,), selection.warnings, gaps=selection.gaps), collector.results(rows)
    )
    results = list(report.results)
    if broken := next((result for result in results if result.verdict is Verdict.JE), None):
        raise JudgeError(f"the outputs could not be checked: {describe(broken)}")
    for warning in report.warnings:
        runner.session.warn(warning)
    solutions, left_out = [], []
    for solution in selection.solutions:
        own = [result for result in results if result.solution == solution.name]
        excused = Verdict.TLE if solution.name in may_time_out else None
        failures = [r for r in own if r.verdict.failed and r.verdict is not excused]
        unexpected = list(filter(report.is_unexpected, failures))
        if failures:
            reason = describe((unexpected or failures)[0])
            left_out.append(LeftOut(solution.name, reason, bool(unexpected)))
        elif solution.declared_wrong and solution.name not in named:
            left_out.append(LeftOut(solution.name, "it is declared wrong", False))
        elif own and not any(result.ran for result in own):
            left_out.append(LeftOut(solution.name, describe(own[0]), False))
        else:
            solutions.append(solution)
    # An output that nothing checks is one that only one solution gives, so no ranking rests on it.
    gaps = [gap for gap in report.gaps if gap.kind is not GapKind.MISSING_ANSWER]
    return Candidates(solutions, left_out, results, gaps)
