"""The report of a run: who is right, who is fast, and where a wrong answer differs."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from judge.assessment.report import ProblemResult, Report
from judge.model.result import OPEN_MISMATCHES, Basis, Reason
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
from judge.reports.next_steps import NOTHING_WRITTEN, Written, next_step_blocks
from judge.reports.overview import Failure, Overview
from judge.reports.renderers.terminal import height
from judge.reports.views.changes import MOST_CHANGES, changes_blocks
from judge.reports.views.failure import failure_blocks, quoted, remark_blocks
from judge.reports.views.many_solutions import (
    attention_blocks,
    detail_sections,
    has_many_solutions,
    ranked,
    standings_table,
)
from judge.reports.views.matrix import matrix_blocks
from judge.reports.views.problems import has_a_row_each, problems_table, problems_worth_a_row
from judge.reports.views.ranking import ranking_blocks
from judge.reports.views.summary import conclusion
from judge.units import count

_MOST_FAILURES = 8
_MOST_ANSWERS = 6
_MOST_OTHER_OUTPUTS = 3
_FEW_CHANGES = 3
# A large report has a row for each solution, and about a hundred more lines with its warnings.
_LINES_FOR_DETAILS = 85
_TABLE_FRAME = 8  # A heading, a table's header and total, and the count of what is left out.


def run_blocks(
    report: Report, width: int, everything: bool = False, written: Written = NOTHING_WRITTEN
) -> list[Block]:
    """Lay out a report. With `everything`, no rows are folded and no failures are left out."""
    is_brief = has_a_row_each(report) and not everything
    is_crowded = not everything and any(map(_is_crowded, report.problems))
    is_cut = not everything and is_large(report)
    ending: list[Block] = []
    if report.changes:
        most = None if everything else _FEW_CHANGES if is_cut else MOST_CHANGES
        ending += changes_blocks(report.changes, most)
    ending += [*(next_step_blocks(report, written) if is_cut else ()), Prose(conclusion(report))]
    room = _LINES_FOR_DETAILS - height(ending, width) if is_brief or is_crowded else 0
    if is_brief:
        return [*_brief(report, width, room), *ending]
    share = room // max(sum(map(_is_crowded, report.problems)), 1)
    blocks: list[Block] = []
    for overview in (Overview(report, problem) for problem in report.problems if problem.rows):
        if is_crowded and _is_crowded(overview.result):
            blocks += _standings(overview, width, share)
        else:
            blocks += _in_full(report, overview, width, everything)
    return [*blocks, *ending]


def readme_blocks(report: Report) -> list[Block]:
    """Lay out the table of problems and the last line. They quote no input and no answer."""
    return [problems_table(report, report.problems), Prose(conclusion(report)[-1:])]


def is_large(report: Report) -> bool:
    """Whether a report has too many solutions or failures to show each of them."""
    has_many_failures = has_a_row_each(report) and len(report.failing) > _MOST_FAILURES
    return has_many_failures or any(map(_is_crowded, report.problems))


def _is_crowded(problem: ProblemResult) -> bool:
    return has_many_solutions(problem.summary)


def _standings(overview: Overview, width: int, room: int) -> list[Block]:
    """Lay out a problem with many solutions, in `room` lines besides one for each of them."""
    attention = attention_blocks(overview, width)
    room -= _TABLE_FRAME + height(attention, width)
    general, groups = detail_sections(overview, width)
    details, shown = _as_many_as_fit([*general, *groups], width, room)
    if (left_out := min(len(general) + len(groups) - shown, len(groups))) > 0:
        details.append(
            _more(left_out, "way" if left_out == len(groups) else "other way", " to fail")
        )
    table = standings_table(overview, ranked(overview))
    return [heading(overview.problem), table, *details, *(attention if room > 0 else ())]


def _as_many_as_fit(
    sections: Iterable[list[Block]], width: int, room: int, at_least: int = 0
) -> tuple[list[Block], int]:
    """Take the first sections that fit in some lines, and count them."""
    blocks: list[Block] = []
    shown = 0
    for section in sections:
        if (room := room - height(section, width)) < 0 and shown >= at_least:
            break
        blocks += section
        shown += 1
    return blocks, shown


def _more(number: int, noun: str, tail: str = "") -> Prose:
    return say(f"… {count(number, noun)}{tail}; --verbose shows all.", "faint")


def _brief(report: Report, width: int, room: int) -> list[Block]:
    failing = [
        p
        for p in report.problems
        if p.rows and not all(solution.as_declared for solution in p.solutions)
    ]
    table = problems_table(report, problems_worth_a_row(report), with_failures=is_large(report))
    sections = (_problem_failures(Overview(report, problem), width, room) for problem in failing)
    details, shown = _as_many_as_fit(sections, width, room - _TABLE_FRAME, at_least=1)
    if shown < len(failing):
        details.append(_more(len(failing) - shown, "more problem", " with failures"))
    if report.verdicts[Verdict.RAN] and any(problem.in_layout for problem in report.run.problems):
        details.append(say(_meaning_of_ran(report)))
    return [table, *details]


def _problem_failures(overview: Overview, width: int, room: int) -> list[Block]:
    title = heading(overview.problem)
    if _is_crowded(overview.result):
        groups, _ = _as_many_as_fit(
            detail_sections(overview, width)[1], width, room // 4, at_least=1
        )
        return [title, *groups, *attention_blocks(overview, width)]
    is_unmet = any(solution.unmet for solution in overview.solutions)
    ranking = ranking_blocks(overview, width) if is_unmet else []
    return [title, *ranking, *_failures(overview, width, everything=False)]


def _meaning_of_ran(report: Report) -> str:
    results = (result for problem in report.problems for result in report.results_of(problem))
    reasons = {result.reason for result in results if result.verdict is Verdict.RAN}
    text = "RAN means that no answer is saved."
    if Reason.SAME_OUTPUT in reasons:
        text += ' With the note "same output", the whole output is as it was recorded.'
    return text if reasons == {Reason.SAME_OUTPUT} else f"{text} `judge record` saves answers."


def _in_full(report: Report, overview: Overview, width: int, everything: bool) -> list[Block]:
    blocks = [
        heading(overview.problem),
        *matrix_blocks(overview, everything),
        *ranking_blocks(overview, width),
        *_failures(overview, width, everything),
        *_other_outputs(overview, width, everything),
    ]
    if everything or "--input" in overview.problem.rerun_arguments:
        passed = (result for result in report.results_of(overview.result) if result.verdict.passed)
        blocks += [block for result in passed for block in remark_blocks(result, width)]
    return blocks + answer_blocks(overview, width, everything)


def heading(problem: ProblemSummary) -> Heading:
    return Heading(problem.name + (f": {problem.title}" if problem.title else ""))


def _failures(overview: Overview, width: int, everything: bool) -> list[Block]:
    shown, left_out = (
        (list(overview.failures()), 0) if everything else _sample(overview.typical_failures())
    )
    blocks = [block for failure in shown for block in failure_blocks(overview, failure, width)]
    if left_out:
        blocks.append(_more(left_out, "more failure"))
    return blocks


def _other_outputs(overview: Overview, width: int, everything: bool) -> list[Block]:
    """Show the outputs that differ and may still be right, for the user to check."""
    if not any(s.unchecked[reason] for s in overview.solutions for reason in OPEN_MISMATCHES):
        return []
    found = [
        Failure(row, [result])
        for row in overview.rows()
        for result in row.cells.values()
        if result.reason in OPEN_MISMATCHES
    ]
    shown = found if everything else found[:_MOST_OTHER_OUTPUTS]
    blocks = [block for other in shown for block in failure_blocks(overview, other, width)]
    if left_out := len(found) - len(shown):
        blocks.append(_more(left_out, "more such output"))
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
    wrong = {solution.solution for solution in overview.solutions if solution.declared_wrong}
    total = overview.result.rows_without_answer
    shown = total if everything else min(total, _MOST_ANSWERS)
    blocks: list[Block] = []
    for row in islice((row for row in overview.rows() if row.unchecked), shown):
        agreeing = [result for result in row.cells.values() if result.verdict.passed]
        agreeing = [result for result in agreeing if result.reason not in OPEN_MISMATCHES]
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
        blocks.append(_more(total - shown, "more answer"))
    return blocks
