"""Problems as data for the page: their solutions, their tables, and the runs that those link to."""

from __future__ import annotations

import statistics
from collections.abc import Sequence

from judge.assessment.report import Report
from judge.model.attachments import Attachments
from judge.model.result import Result, row_title
from judge.reports.blocks import Block, Prose, Span, Table, plain
from judge.reports.grades import Grade, grades_of
from judge.reports.html.document import Item, item_of, items_of
from judge.reports.html.runs import Runs
from judge.reports.html.store import Store
from judge.reports.overview import Overview, failure_groups, hardest_rows
from judge.reports.text import escape, names_within
from judge.reports.views.many_solutions import (
    attention_blocks,
    first_failure_line,
    group_title,
    hard_rows_table,
    has_many_solutions,
    ranked,
    standings_table,
    suspect_answer_blocks,
)
from judge.reports.views.matrix import time_of
from judge.reports.views.problems import problems_table
from judge.reports.views.ranking import (
    comparisons,
    notes_on_solution,
    ranking_details,
    ranking_table,
    score_blocks,
    status_line,
)
from judge.reports.views.run import answer_blocks, heading
from judge.units import show_seconds

WIDTH = 120
_FEW_PROBLEMS = 10
_FIRST_FAILURE = "first failure"


def problems_item(report: Report, store: Store, attachments: Attachments) -> Item:
    shown = [problem for problem in report.problems if problem.rows]
    if len(shown) > _FEW_PROBLEMS:
        shown.sort(key=lambda problem: all(map(report.is_sure_of, problem.solutions)))
    overviews = [Overview(report, problem) for problem in shown]
    rows = Runs(store, attachments).rows_of(overviews)
    return {
        "type": "problems",
        # Then no page could show more than this one does.
        "isFullest": bool(attachments.inputs) and sum(problem.rows for problem in shown) == 1,
        "table": item_of(problems_table(report, shown)) if len(shown) > 1 else None,
        "problems": list(map(_problem, overviews, rows)),
    }


def _problem(overview: Overview, rows: list[Item]) -> Item:
    is_crowded, rerun = has_many_solutions(overview.problem), overview.rerun
    grades = {grade.name: grade for grade in grades_of(overview)}
    times: dict[str, list[float]] = {name: [] for name in overview.summaries}
    for result in (
        result for row in overview.rows() for result in row.cells.values() if result.wall_ms
    ):
        times[result.solution].append(result.cpu_ms)
    notes = _crowd_notes(overview) if is_crowded else ranking_details(overview, WIDTH)
    return {
        "name": escape(overview.problem.name),
        "heading": escape(heading(overview.problem).text),
        "ok": all(solution.as_declared for solution in overview.solutions),
        "objective": overview.problem.objective,
        "hasVisualizer": overview.problem.has_visualizer,
        "command": rerun.start if rerun.exists else None,
        "everyone": rerun.for_solutions(list(overview.summaries)),
        "solutions": [_solution(overview, grades[name], own) for name, own in times.items()],
        "rows": rows,
        "ranking": _ranking(overview, grades, is_crowded),
        "notes": items_of([*notes, *answer_blocks(overview, WIDTH, everything=False)]),
        "patterns": _patterns(overview) if is_crowded else [],
    }


def _crowd_notes(overview: Overview) -> list[Block]:
    notes = [plain(note, "faint") for note in overview.result.notes]
    return [
        *comparisons(overview),
        *attention_blocks(overview, WIDTH, everything=True),
        *suspect_answer_blocks(hardest_rows(overview), WIDTH),
        *([Prose(notes)] if notes else []),
    ]


def _solution(overview: Overview, grade: Grade, times: Sequence[float]) -> Item:
    profile, median = grade.profile, statistics.median(times) if times else None
    standing = [*status_line(grade.status), Span(f"  {profile.passed:,} of {grade.rows:,} passed")]
    lines = [standing, *(plain(doubt, "note") for doubt in grade.doubts)]
    lines += notes_on_solution(overview, profile, WIDTH)
    return {
        "name": escape(grade.name),
        "ok": profile.result.as_declared,
        "words": overview.rerun.for_solutions([grade.name]),
        "firstFailure": _run(profile.first_failure or profile.first_declared_failure),
        "slowest": _run(profile.slowest),
        "median": median and (median, show_seconds(median / 1000)),
        "notes": items_of([Prose(lines), *score_blocks(overview, [profile])]),
    }


def _run(result: Result | None) -> Item | None:
    """Name a run as the page's address does."""
    if result is None:
        return None
    return {"run": escape(result.solution), "runCase": escape(result.case), "runPart": result.part}


def _ranking(overview: Overview, grades: dict[str, Grade], is_crowded: bool) -> Item:
    """Make the terminal's table of solutions, with links to first failures and slowest runs."""
    if is_crowded:
        table = standings_table(overview, order := ranked(overview))
    else:
        table = ranking_table(overview)
        order = [grades[profile.result.solution] for profile in overview.ranking]
    headers, rows = list(table.headers), [list(row) for row in table.rows]
    if _FIRST_FAILURE not in headers:
        headers.append(_FIRST_FAILURE)
        rows = [[*row, first_failure_line(grade)] for row, grade in zip(rows, order, strict=True)]
    links = []
    for row, grade in zip(rows, order, strict=True):
        profile, slowest = grade.profile, grade.profile.slowest
        text = slowest and f"{time_of(slowest)} on {row_title(slowest.case, slowest.part)}"
        row.append(plain(text or "-"))
        first = _run(profile.first_failure or profile.first_declared_failure)
        own = {0: {"solution": escape(grade.name)}, headers.index(_FIRST_FAILURE): first}
        links.append(own | {len(headers): _run(slowest)})
    return item_of(Table([*headers, "slowest"], rows, table.right)) | {"links": links}


def _patterns(overview: Overview) -> list[Item]:
    """Make the tables of the ways to fail, and of the hardest cases."""
    if not (hard := hardest_rows(overview)):
        return []
    groups = failure_groups(overview)
    ways = [
        [group_title(group), plain(names_within([result.solution for result in group], WIDTH // 2))]
        for group in groups
    ]
    return [
        item_of(Table(["the same first failure", "solutions"], ways))
        | {"links": [{0: _run(group[0])} for group in groups]},
        item_of(hard_rows_table(hard))
        | {"links": [{0: {"case": escape(row.case), "part": row.part}} for row in hard]},
    ]
