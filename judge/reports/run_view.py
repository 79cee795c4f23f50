"""The report of a run: who is right, who is fast, and where a wrong answer differs."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from judge.model.report import Report
from judge.model.result import Basis, Reason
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
from judge.reports.failure_view import failure_blocks, quoted, remark_blocks
from judge.reports.matrix_view import matrix_blocks
from judge.reports.overview import Failure, Overview
from judge.reports.problems_view import has_a_row_each, problems_table
from judge.reports.ranking_view import ranking_blocks
from judge.reports.summary_view import conclusion
from judge.units import count

_MOST_FAILURES = 8
_MOST_ANSWERS = 6


def run_blocks(report: Report, width: int, everything: bool = False) -> list[Block]:
    """Lay out a report. With `everything`, no rows are folded and no failures are left out."""
    is_brief = has_a_row_each(report) and not everything
    blocks = _brief(report, width) if is_brief else _in_full(report, width, everything)
    if report.changes:
        blocks += changes_blocks(report.changes, everything)
    return [*blocks, Prose(conclusion(report))]


def readme_blocks(report: Report) -> list[Block]:
    """Lay out the table of problems and the last line. They quote no input and no answer."""
    return [problems_table(report), Prose(conclusion(report)[-1:])]


def _brief(report: Report, width: int) -> list[Block]:
    blocks: list[Block] = [problems_table(report)]
    for problem in report.problems:
        if problem.rows and not all(one.ok for one in problem.solutions):
            overview = Overview(report, problem)
            blocks.append(heading(problem.summary))
            is_unmet = any(one.unmet for one in problem.solutions)
            blocks += ranking_blocks(overview, width) if is_unmet else []
            blocks += _failures(overview, width, everything=False)
    if report.verdicts[Verdict.RAN] and any(one.in_layout for one in report.run.problems):
        blocks.append(say(_meaning_of_ran(report)))
    return blocks


def _meaning_of_ran(report: Report) -> str:
    results = (result for one in report.problems for result in report.results_of(one))
    reasons = {result.reason for result in results if result.verdict is Verdict.RAN}
    text = "RAN means that no answer is saved."
    if Reason.SAME_OUTPUT in reasons:
        text += ' With the note "same output", the whole output is as it was recorded.'
    return text if reasons == {Reason.SAME_OUTPUT} else f"{text} `judge record` saves answers."


def _in_full(report: Report, width: int, everything: bool) -> list[Block]:
    blocks: list[Block] = []
    for problem in report.problems:
        if not problem.rows:
            continue
        overview = Overview(report, problem)
        blocks += [
            heading(problem.summary),
            *matrix_blocks(overview, everything),
            *ranking_blocks(overview, width),
        ]
        blocks += _failures(overview, width, everything)
        if everything or "--input" in problem.summary.rerun_arguments:
            passed = (one for one in report.results_of(problem) if one.verdict.passed)
            blocks += [block for result in passed for block in remark_blocks(result, width)]
        blocks += answer_blocks(overview, width, everything)
    return blocks


def heading(problem: ProblemSummary) -> Heading:
    return Heading(problem.name + (f": {problem.title}" if problem.title else ""))


def _failures(overview: Overview, width: int, everything: bool) -> list[Block]:
    shown, left_out = (
        (list(overview.failures()), 0) if everything else _sample(overview.typical_failures())
    )
    blocks = [block for failure in shown for block in failure_blocks(overview, failure, width)]
    if left_out:
        blocks.append(say(f"… {count(left_out, 'more failure')}; --verbose shows all.", "faint"))
    return blocks


def _sample(failures: Iterable[Failure]) -> tuple[list[Failure], int]:
    """Choose the failures to show, and count the rest.

    The first of each solution and verdict is shown, and then the earliest others if there is room.
    """
    seen: set[tuple[str, Verdict]] = set()
    firsts: dict[int, Failure] = {}
    others: dict[int, Failure] = {}
    total = 0
    for total, failure in enumerate(failures, start=1):
        if kinds := {(result.solution, result.verdict) for result in failure.results} - seen:
            seen |= kinds
            firsts[total] = failure
        elif len(others) < _MOST_FAILURES:
            others[total] = failure
    chosen = firsts | dict(islice(others.items(), max(_MOST_FAILURES - len(firsts), 0)))
    return [chosen[number] for number in sorted(chosen)], total - len(chosen)


def answer_blocks(overview: Overview, width: int, everything: bool) -> list[Block]:
    """Show the answers to the cases that have no expected output."""
    wrong = {one.solution for one in overview.solutions if one.declared_wrong}
    total = overview.result.rows_without_answer
    shown = total if everything else min(total, _MOST_ANSWERS)
    blocks: list[Block] = []
    for row in islice((row for row in overview.rows() if row.unchecked), shown):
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
        if any(result.reason is Reason.NOT_COMPARED for result in agreeing):
            support = f"from {names[0]}, not compared"
        title = [Span(f"Answer for {row.title}: ")]
        if "\n" not in answer and 0 < len(answer) < width - 4:
            blocks.append(Prose([[*title, Span(answer, "strong")], plain(f"  {support}", "faint")]))
        else:
            listing = Listing(quoted(support, answer, width - 2, 40))
            blocks += [Prose([title]), listing]
    if total > shown:
        more = count(total - shown, "more answer")
        blocks.append(say(f"… {more}; --verbose shows all.", "faint"))
    return blocks
