"""The report of a run: who is right, who is fast, and where a wrong answer differs."""

from __future__ import annotations

from collections import Counter

from judge.model.report import Report
from judge.model.result import NOT_COMPARED, Basis
from judge.model.summary import ProblemSummary
from judge.model.verdict import Verdict
from judge.reports.blocks import (
    Block,
    Heading,
    Line,
    Listing,
    Prose,
    Span,
    plain,
    say,
)
from judge.reports.changes_view import changes_blocks
from judge.reports.failure_view import failure_blocks, quoted
from judge.reports.matrix_view import matrix_blocks
from judge.reports.overview import Failure, Overview
from judge.reports.standing_view import standing_blocks
from judge.units import count, show_seconds

_MOST_FAILURES = 8
_MOST_ANSWERS = 6


def run_blocks(report: Report, width: int, everything: bool = False) -> list[Block]:
    """`everything` folds no rows and leaves out no failures."""
    blocks: list[Block] = []
    for problem in report.problems:
        overview = Overview(report, problem)
        if not overview.rows:
            continue
        blocks += [
            heading(problem),
            *matrix_blocks(overview, everything),
            *standing_blocks(overview, width),
        ]
        blocks += _failures(overview, width, everything)
        blocks += answer_blocks(overview, width, everything)
    if report.changes:
        blocks += changes_blocks(report.changes, everything)
    return [*blocks, Prose(conclusion(report))]


def heading(problem: ProblemSummary) -> Heading:
    return Heading(problem.name + (f": {problem.title}" if problem.title else ""))


def _failures(overview: Overview, width: int, everything: bool) -> list[Block]:
    shown = overview.failures if everything else _sample(overview.failures)
    blocks = [block for failure in shown for block in failure_blocks(overview, failure, width)]
    if left_out := len(overview.failures) - len(shown):
        blocks.append(say(f"… {count(left_out, 'more failure')}; --verbose shows all.", "faint"))
    return blocks


def _sample(failures: list[Failure]) -> list[Failure]:
    """The first of each solution and verdict, and then the earliest others while there is room."""
    seen: set[tuple[str, Verdict]] = set()
    chosen = set()
    for at, failure in enumerate(failures):
        if kinds := {(result.solution, result.verdict) for result in failure.results} - seen:
            seen |= kinds
            chosen.add(at)
    others = [at for at in range(len(failures)) if at not in chosen]
    chosen.update(others[: max(_MOST_FAILURES - len(chosen), 0)])
    return [failures[at] for at in sorted(chosen)]


def answer_blocks(overview: Overview, width: int, everything: bool) -> list[Block]:
    """Where nothing was expected, the output is what the user came for."""
    wrong = {standing.solution for standing in overview.standings if standing.declared_wrong}
    rows = [row for row in overview.rows if row.unchecked]
    blocks: list[Block] = []
    for row in rows if everything else rows[:_MOST_ANSWERS]:
        agreeing = [result for result in row.cells.values() if result.verdict.passed]
        agreeing = [result for result in agreeing if result.solution not in wrong] or agreeing
        if not agreeing:
            continue
        first = agreeing[0]
        answer = (first.output if first.answer is None else first.answer).rstrip("\n")
        names = [result.solution for result in agreeing]
        support = f"{', '.join(names)} agree" if len(names) > 1 else f"from {names[0]} alone"
        if first.basis is Basis.REFERENCE and overview.problem.reference not in names:
            support = f"{', '.join(names)} and the reference agree"
        if any(result.message == NOT_COMPARED for result in agreeing):
            support = f"from {names[0]}, not compared"
        title = [Span(f"Answer for {row.title}: ")]
        if "\n" not in answer and 0 < len(answer) < width - 4:
            blocks.append(Prose([[*title, Span(answer, "strong")], plain(f"  {support}", "faint")]))
        else:
            listing = Listing(quoted(support, answer, width - 2, 40))
            blocks += [Prose([title]), listing]
    if len(rows) > _MOST_ANSWERS and not everything:
        more = count(len(rows) - _MOST_ANSWERS, "more answer")
        blocks.append(say(f"… {more}; --verbose shows all.", "faint"))
    return blocks


def conclusion(report: Report) -> list[Line]:
    lines = [[Span("ERROR", "bad"), Span(f"  {error}")] for error in report.errors]
    tally = Counter(result.verdict for result in report.results)
    figures = ", ".join(f"{tally[verdict]:,} {verdict}" for verdict in Verdict if tally[verdict])
    failed = report.failing
    total = count(len(report.solutions), "solution")
    if report.exit_status == 130:
        lead, text = "INTERRUPTED", "these are the runs that had finished"
    elif report.exit_status == 2:
        lead, text = "NOT JUDGED", "nothing ran" if report.nothing_ran else "see the errors above"
    elif failed:
        many = len(report.problems) > 1
        names = [f"{one.problem}/" * many + one.solution for one in failed]
        lead, text = "FAILED", f"{len(failed)} of {total}: {', '.join(names)}"
        text += f"; {report.stopped}" if report.stopped else ""
    else:
        lead, text = (
            "OK",
            "nothing got worse" if report.changes else f"{total} did what is expected",
        )
    text += f" in shard {report.shard.index}/{report.shard.total}" if report.shard else ""
    summary = f" ({figures}, in {show_seconds(report.seconds)})" if figures else ""
    closing = [
        Span(lead, "good" if report.ok else "bad"),
        Span(f"  {text}"),
        Span(summary, "faint"),
    ]
    return [*lines, closing]
