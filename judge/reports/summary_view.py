"""The end of a run's report: what was not checked, and one last line that counts everything."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from judge.model.changes import Kind
from judge.model.gaps import Gap, gaps_of
from judge.model.report import Report
from judge.model.result import uncompared
from judge.model.verdict import Verdict
from judge.reports.blocks import Line, Span
from judge.units import count, show_seconds


def gap_lines(gaps: Sequence[Gap]) -> list[Line]:
    return [[Span("NOT CHECKED", "note"), Span(f"  {gap}")] for gap in gaps]


def gap_counts(gaps: Sequence[Gap], warnings: Sequence[str]) -> list[str]:
    counts = [f"{gap.number:,} {gap.label}" for gap in gaps if gap.label]
    return [*counts, count(len(warnings), "warning")] if warnings else counts


def conclusion(report: Report) -> list[Line]:
    gaps = gaps_of(report)
    errors = [[Span("ERROR", "bad"), Span(f"  {error}")] for error in report.errors]
    lead, text = _outcome(report)
    if report.shard:
        text += f" in shard {report.shard.index}/{report.shard.total}"
    tally = Counter(result.verdict for result in report.results)
    figures = [f"{tally[verdict]:,} {verdict}" for verdict in Verdict if tally[verdict]]
    changes = report.changes.items if report.changes else ()
    if changed := sum(change.kind is Kind.OUTPUT_CHANGED for change in changes):
        figures.append(f"{count(changed, 'output')} changed")
    figures += gap_counts(gaps, report.warnings)
    summary = f" ({', '.join(figures)}, in {show_seconds(report.seconds)})" if figures else ""
    closing = [
        Span(lead, "good" if report.ok else "bad"),
        Span(f"  {text}"),
        Span(summary, "faint"),
    ]
    return [*gap_lines(gaps), *errors, closing]


def _outcome(report: Report) -> tuple[str, str]:
    if report.exit_status == 130:
        return "INTERRUPTED", "these are the runs that had finished"
    if report.exit_status == 2:
        return "NOT JUDGED", "nothing ran" if report.nothing_ran else "see the errors above"
    verdicts = [{result.verdict for result in one.results} for one in report.solutions]
    judged = sum(bool(own - {Verdict.SKIP}) for own in verdicts)
    total = count(judged, "solution")
    skipped = verdicts.count({Verdict.SKIP})
    rest = f"; {skipped:,} {'was' if skipped == 1 else 'were'} skipped" if skipped else ""
    rest += f"; {report.stopped}" if report.stopped else ""
    if failed := report.failing:
        several = len(report.problems) > 1
        names = [f"{one.problem}/{one.solution}" if several else one.solution for one in failed]
        return "FAILED", f"{len(failed)} of {total}: {', '.join(names)}{rest}"
    if report.changes:
        return "OK", f"nothing got worse{rest}"
    ran = sum(result.verdict is not Verdict.SKIP for result in report.results)
    if ran and len(uncompared(report.results)) == ran:
        return "OK", f"{total} ran, with no answer to compare with{rest}"
    return "OK", f"{total} did what is expected{rest}"
