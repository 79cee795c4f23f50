"""The report of a run: who is right, who is fast, and where a wrong answer differs."""

from __future__ import annotations

from judge.model.report import Report
from judge.model.result import NOT_COMPARED, Basis
from judge.model.summary import ProblemSummary
from judge.model.verdict import Verdict
from judge.reports.blocks import (
    Block,
    Heading,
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
from judge.reports.ranking_view import ranking_blocks
from judge.reports.summary_view import conclusion
from judge.units import count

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
            *ranking_blocks(overview, width),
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
        if others := [result.solution for result in agreeing if result.digest != first.digest]:
            support = f"from {names[0]}; the checker also accepts what {', '.join(others)} printed"
        if first.doubt or first.input_unread:
            support += "; but it is in doubt" if first.doubt else "; but it never read the input"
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
