"""The end of a run's report: what was not checked, and one last line that counts everything."""

from __future__ import annotations

from judge.assessment.report import Report, SolutionResult
from judge.model.changes import ChangeKind
from judge.model.gaps import Status
from judge.model.result import Caveat, Reason
from judge.model.verdict import Verdict
from judge.reports.blocks import Line, Span
from judge.reports.text import names_within
from judge.reports.views.gaps import gap_counts, gap_lines, open_kinds, status_span
from judge.units import count, show_seconds

_ROOM_FOR_NAMES = 120


def conclusion(report: Report) -> list[Line]:
    gaps = report.gaps
    errors = [[Span("ERROR", "bad"), Span(f"  {error}")] for error in report.errors]
    text = _outcome(report)
    if shard := report.run.shard:
        text += f" in shard {shard.index}/{shard.total}"
    tally = report.verdicts
    figures = [f"{tally[verdict]:,} {verdict}" for verdict in Verdict if tally[verdict]]
    if report.run.reuse:
        figures.append(f"{sum(solution.reused for solution in report.solutions):,} reused")
    changes = report.changes.items if report.changes else ()
    if changed := sum(change.kind is ChangeKind.OUTPUT_CHANGED for change in changes):
        figures.append(f"{count(changed, 'output')} changed")
    figures += gap_counts(gaps, report.warnings)
    summary = f" ({', '.join(figures)}, in {show_seconds(report.run.seconds)})" if figures else ""
    closing = [
        status_span(report.exit_status),
        Span(f"  {text}"),
        Span(summary, "faint"),
    ]
    return [*gap_lines(gaps), *_stale_lines(report), *errors, closing]


def _stale_lines(report: Report) -> list[Line]:
    if not (stale := sum(not_run.stale for not_run in report.run.not_run)):
        return []
    text = (
        f"For {stale:,} of the runs not made, something has changed since the last result, or"
        " there is none. `judge run --reuse` makes those runs."
    )
    return [[Span(text, "note")]]


def _has_no_score(solution: SolutionResult) -> bool:
    return bool(solution.doubt or solution.unchecked[Reason.NOTHING_TO_JUDGE])


def _names(report: Report, solutions: list[SolutionResult]) -> str:
    several = len(report.problems) > 1
    names = [
        f"{solution.problem}/{solution.solution}"
        if several and solution.problem != solution.solution
        else solution.solution
        for solution in solutions
    ]
    return names_within(names, _ROOM_FOR_NAMES)


def _outcome(report: Report) -> str:
    if report.exit_status is Status.INTERRUPTED:
        return "these are the runs that had finished"
    if report.exit_status is Status.NOT_JUDGED:
        return "nothing ran" if report.nothing_ran else "see the errors above"
    total = count(
        sum(solution.judged > 0 or not solution.as_declared for solution in report.solutions),
        "solution",
    )
    skipped = sum(
        solution.as_declared and solution.verdicts.keys() == {Verdict.SKIP}
        for solution in report.solutions
    )
    rest = f"; {skipped:,} {'was' if skipped == 1 else 'were'} skipped" if skipped else ""
    rest += f"; {report.run.stopped}" if report.run.stopped else ""
    unscored = list(filter(_has_no_score, report.solutions))
    if failed := [solution for solution in report.failing if not _has_no_score(solution)]:
        if unscored:
            rest = f"; no score for {len(unscored):,}: {_names(report, unscored)}{rest}"
        return f"{len(failed):,} of {total}: {_names(report, failed)}{rest}"
    if unscored and report.exit_status is not Status.OK:
        return f"no score for {len(unscored):,} of {total}: {_names(report, unscored)}{rest}"
    if report.unsure:
        return f"nothing failed, but not all was checked: {open_kinds(report.gaps)}{rest}"
    if report.changes:
        return f"nothing got worse{rest}"
    judged = sum(solution.judged for solution in report.solutions)
    if judged and judged == sum(
        solution.unchecked[Caveat.UNCOMPARED] for solution in report.solutions
    ):
        return f"{total} ran, with no answer to compare with{rest}"
    return f"{total} did what is expected{rest}"
