"""What changed since a saved run. Times are left out, since two runs' times are not comparable."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from judge.assessment.report import ProblemResult, Report
from judge.model.changes import Change, ChangeKind, Changes, ScoreChange
from judge.model.result import Basis, Reason, Result, ResultKey
from judge.model.verdict import Verdict
from judge.stats.score_leads import mean_lead


def with_baseline(
    report: Report, baseline: Report, name: str, elsewhere: Collection[ResultKey] = ()
) -> Report:
    """Add the changes to a report. `elsewhere` are the runs that other shards make."""
    before, now = (
        {result.key: result for result in run.results if result.verdict is not Verdict.SKIP}
        for run in (baseline, report)
    )
    failed_before, failing = baseline.failed_runs, report.failed_runs
    changes = []
    # A run that passed, and is now skipped through the solution's own fault, has got worse.
    for result in report.results:
        if (
            result.reason in (Reason.NO_FUNCTION, Reason.GAVE_UP)
            and (old := before.get(result.key))
            and old.verdict.passed
        ):
            changes.append(
                Change(
                    ChangeKind.NEWLY_FAILING,
                    *before.pop(result.key).key,
                    old.verdict,
                    result.verdict,
                )
            )
    old_inputs, inputs = _inputs(baseline), _inputs(report)
    for key, result in now.items():
        # An unnamed case's number goes to another when cases are added or moved.
        case = result.problem, result.case
        old = before.get(key) if old_inputs.get(case) == inputs[case] else None
        was_failing = key in failed_before and old is not None and old.verdict is not Verdict.JE
        if kind := _kind(old, was_failing, result, key in failing):
            changes.append(Change(kind, *key, old.verdict if old else None, result.verdict))
    if not report.run.stopped and (report.run.shard is None or report.run.shard.index == 1):
        gone = (old for key, old in before.items() if key not in now and key not in elsewhere)
        changes += [Change(ChangeKind.GONE, *old.key, old.verdict, None) for old in gone]
    unmet = tuple(
        f"{solution.problem}/{solution.solution}"
        for solution in baseline.solutions
        if solution.unmet
    )
    scores = score_changes(dict(_leads(report, baseline)))
    scorers = {
        problem.name: problem.scorer for problem in baseline.run.problems if problem.objective
    }
    changed = tuple(
        p.name for p in report.run.problems if scorers.get(p.name, p.scorer) != p.scorer
    )
    return replace(report, changes=Changes(name, tuple(changes), unmet, scores, changed))


def score_changes(leads: Mapping[tuple[str, str], dict[str, float]]) -> tuple[ScoreChange, ...]:
    """Judge each solution's leads over its baseline. They are by problem and solution."""
    return tuple(
        ScoreChange(*names, mean_lead(list(own.values()), len(leads)), own)
        for names, own in leads.items()
    )


def _leads(report: Report, baseline: Report) -> Iterator[tuple[tuple[str, str], dict[str, float]]]:
    """Compare the inputs that have a score in both. A failure is a change of its own."""
    earlier = {
        (problem.summary.name, problem.summary.objective): problem for problem in baseline.problems
    }
    for problem in report.problems:
        if objective := problem.summary.objective:
            then = earlier.get((problem.summary.name, objective))
            before = _scores(baseline, then) if then else {}
            for name, now in _scores(report, problem).items():
                old = before.get(name, {})
                leads = {key: objective.lead(now[key], old[key]) for key in now if key in old}
                yield (problem.summary.name, name), leads


def _scores(report: Report, problem: ProblemResult) -> dict[str, dict[str, float]]:
    keys = {case.name: case.score_key for case in problem.summary.cases}
    scores: dict[str, dict[str, float]] = {solution.solution: {} for solution in problem.solutions}
    for result in report.results_of(problem):
        if result.score is not None:
            scores[result.solution].setdefault(keys[result.case], result.score)
    return scores


def _inputs(report: Report) -> dict[tuple[str, str], str]:
    return {
        (problem.name, case.name): case.digest
        for problem in report.run.problems
        for case in problem.cases
    }


def _kind(
    old: Result | None, was_failing: bool, new: Result, is_failing: bool
) -> ChangeKind | None:
    if is_failing:
        return ChangeKind.STILL_FAILING if was_failing else ChangeKind.NEWLY_FAILING
    if old is None:
        return ChangeKind.NEW
    if old.verdict.failed and new.verdict.passed:
        return ChangeKind.FIXED
    unchecked = Basis.EXPECTED not in (old.basis, new.basis)
    return ChangeKind.OUTPUT_CHANGED if unchecked and old.digest != new.digest else None
