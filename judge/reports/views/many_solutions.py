"""A problem with many solutions: a row for each, and then what their failures have in common."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from judge.model.problem import Submission
from judge.model.result import Result, row_title
from judge.model.summary import ProblemSummary
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Line, Listing, Prose, Span, Table, plain, say
from judge.reports.grades import Grade, SolutionStatus, grades_of
from judge.reports.overview import HardRow, Overview, failure_groups, hardest_rows
from judge.reports.text import cut, escape, names_within
from judge.reports.views.failure import brief_evidence, quoted
from judge.reports.views.ranking import comparisons, status_line
from judge.reports.views.scores import show_share
from judge.units import count, show_bytes, show_seconds

_MOST_SIDE_BY_SIDE = 12
_MOST_AUTHORS = 5
_MOST_HARD_ROWS = 5
_MOST_LISTED = 5
_INPUT_LINES = 3
_COMPILER_ERROR = re.compile(r"^.*\b\w*error\b.*", re.IGNORECASE | re.MULTILINE)


def has_many_solutions(problem: ProblemSummary) -> bool:
    """Whether they are too many for a column each. People's names need more room."""
    is_class = any(solution.submission for solution in problem.solutions)
    return len(problem.solutions) > (_MOST_AUTHORS if is_class else _MOST_SIDE_BY_SIDE)


def ranked(overview: Overview) -> list[Grade]:
    """Sort the solutions by their points, and then from the fastest."""

    def rank(grade: Grade) -> tuple[float, int, bool, float]:
        profile = grade.profile
        return -grade.points, -profile.passed, not profile.result.ran, profile.own_total_ms

    return sorted(grades_of(overview), key=rank)


def standings_table(overview: Overview, grades: Sequence[Grade]) -> Table:
    rows = []
    for grade in grades:
        profile = grade.profile
        rows.append(
            [
                plain(grade.name),
                plain(grade.passed),
                plain(_score(overview, grade)),
                first_failure_line(grade),
                plain(show_seconds(profile.own_total_ms / 1000) if profile.result.ran else "-"),
                plain(show_bytes(profile.memory_kib * 1024) if profile.memory_kib else "-"),
            ]
        )
    headers = [
        "solution",
        "passed",
        "relative" if overview.result.standings else "score",
        "first failure",
        "time",
        "memory",
    ]
    return Table(headers, rows, frozenset((1, 2, 4, 5)), flexible=frozenset((0, 3)))


def _score(overview: Overview, grade: Grade) -> str:
    if grade.doubts:
        return "?"
    if standings := overview.result.standings:
        return show_share(standings.of(grade.name).relative)
    if not overview.problem.groups:
        return "-" if grade.percent is None else f"{int(grade.percent)}%"
    return f"{grade.points:g}" + (f"/{grade.most_points:g}" if grade.most_points else "")


def first_failure_line(grade: Grade) -> Line:
    profile = grade.profile
    if first := profile.first_failure or profile.first_declared_failure:
        where = f" on {row_title(first.case, first.part)}" if first.ran else ""
        if first is profile.first_failure:
            return [Span(first.verdict, "bad"), Span(where)]
        if profile.result.as_declared:
            return [Span(first.verdict, "note"), Span(f"{where}, as declared")]
    if grade.status is SolutionStatus.FAILED:
        return plain("not as declared", "bad")
    is_fine = grade.status in (SolutionStatus.CORRECT, SolutionStatus.RAN)
    return plain("-", "faint") if is_fine else status_line(grade.status)


def hard_rows_table(rows: Sequence[HardRow]) -> Table:
    cells = [
        [
            plain(row_title(row.case, row.part)),
            plain(f"{row.verdicts.total():,} of {row.ran:,}"),
            plain(
                ", ".join(f"{times:,} {verdict}" for verdict, times in row.verdicts.most_common())
            ),
        ]
        for row in rows
    ]
    headers = ["hardest cases", "failed by", "verdicts"]
    return Table(headers, cells, frozenset([1]), flexible=frozenset((0, 2)))


def suspect_answer_blocks(rows: Sequence[HardRow], width: int) -> list[Block]:
    if not (titles := [row_title(row.case, row.part) for row in rows if row.agreeing]):
        return []
    text = f"Most solutions give the same wrong answer on {names_within(titles, width // 2)}."
    return [say(f"{text} Check that the expected output is right.", "note")]


def detail_sections(overview: Overview, width: int) -> tuple[list[list[Block]], list[list[Block]]]:
    """Make the sections under the table: those that must be shown, and the groups of failures."""
    first: list[list[Block]] = []
    if compared := comparisons(overview):
        first.append(compared)
    if hard := hardest_rows(overview):
        first.append([hard_rows_table(hard[:_MOST_HARD_ROWS]), *suspect_answer_blocks(hard, width)])
    if notes := overview.result.notes:
        first.append([Prose(_listed([plain(note, "faint") for note in notes], "note"))])
    return first, [_group_blocks(overview, group, width) for group in failure_groups(overview)]


def attention_blocks(overview: Overview, width: int, everything: bool = False) -> list[Block]:
    """List the solutions that have no sure score, or that are not as declared."""
    by_cause: dict[str, list[str]] = {}
    for grade in grades_of(overview):
        causes = _causes_for_attention(grade, overview.summaries[grade.name].submission)
        for cause in islice(causes, 1):
            by_cause.setdefault(cause, []).append(grade.name)
    if not by_cause:
        return []
    lines = []
    for cause, names in by_cause.items():
        who = escape(", ".join(names)) if everything else names_within(names, width // 2)
        lines.append(plain(f"{who}: {cut(escape(cause), 2 * width - 16)}"))
    title = f"{count(sum(map(len, by_cause.values())), 'solution')} to look at yourself"
    return [say(title, "note"), Prose(lines if everything else _listed(lines, "reason"), True)]


def _causes_for_attention(grade: Grade, submission: Submission | None) -> Iterator[str]:
    if grade.status is SolutionStatus.SKIPPED:
        yield from grade.profile.skips
    if (first := grade.profile.first_failure) and first.verdict is Verdict.JE:
        yield first.message.partition("\n")[0]
    if submission and submission.obstacle:
        yield submission.obstacle
    if doubt := grade.profile.result.doubt:
        yield doubt.text
    yield from grade.profile.result.unmet


def _listed(lines: list[Line], noun: str) -> list[Line]:
    if len(lines) <= _MOST_LISTED + 1:
        return lines
    more = count(len(lines) - _MOST_LISTED, f"more {noun}")
    return [*lines[:_MOST_LISTED], plain(f"… {more}; --verbose shows all.", "faint")]


def group_title(group: Sequence[Result]) -> Line:
    first, number = group[0], count(len(group), "solution")
    what = f"on {row_title(first.case, first.part)}" if first.ran else "could not be judged"
    if first.verdict is Verdict.CE:
        what = "did not compile"
    return [Span(first.verdict, "bad"), Span("  "), Span(number, "strong"), Span(f" {what}")]


def _group_blocks(overview: Overview, group: Sequence[Result], width: int) -> list[Block]:
    first, room = group[0], width - 2
    title = group_title(group)
    if first.verdict is Verdict.CE:
        errors = [plain(cut(escape(f"{r.solution}: {_first_error(r)}"), room)) for r in group]
        return [Prose([title]), Listing(_listed(errors, "solution"))]
    lines = [
        plain(names_within([result.solution for result in group], room), "strong"),
        plain(cut(escape(first.message.partition("\n")[0]), room)),
    ]
    case = overview.cases[first.case]
    if first.ran and not case.is_personal:
        lines += quoted("input", case.input, room, _INPUT_LINES, clipped=case.input_clipped)
    return [Prose([title]), Listing(lines + brief_evidence(first, room))]


def _first_error(result: Result) -> str:
    found = _COMPILER_ERROR.search(result.message)
    line = found[0] if found else result.message.strip().partition("\n")[0]
    return re.sub(r"(?<!\S)\S*/", "", line.strip(), count=1)
