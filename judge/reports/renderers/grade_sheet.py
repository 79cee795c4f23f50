"""The grade sheet: a CSV file with one row for each solution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from judge.model.report import Report
from judge.model.result import Caveat, row_title
from judge.model.verdict import Verdict
from judge.reports.grades import Grade, grades_of
from judge.reports.overview import Overview
from judge.reports.renderers.spreadsheet import csv_text, number

_COLUMNS = (
    *("problem", "solution", "id", "status", "score", "max_score", "percent", "passed", "cases"),
    *("verdict", "first_failure", "cpu_ms", "memory_kib", "language", "note"),
)
_CAVEATS = {
    Caveat.DOUBTFUL: "some runs passed with a doubt",
    Caveat.INPUT_UNREAD: "it passed some cases without reading the input",
}


def grade_sheet(report: Report) -> Iterator[str]:
    overviews = (Overview(report, problem) for problem in report.problems)
    rows = [_row(overview, grade) for overview in overviews for grade in grades_of(overview)]
    return csv_text(lambda: [_COLUMNS, *rows])


def _row(overview: Overview, grade: Grade) -> Sequence[object]:
    profile, summary = grade.profile, overview.summaries[grade.name]
    first = profile.first_failure or profile.first_declared_failure
    submission, is_sure = summary.submission, not grade.doubts
    remarks = [*submission.remark.split("; "), submission.doubt] if submission else []
    notes = list(dict.fromkeys([*grade.doubts, *remarks]))
    notes += [text for caveat, text in _CAVEATS.items() if profile.result.unchecked[caveat]]
    if first and first.verdict is Verdict.JE:
        notes.append(first.message.partition("\n")[0])
    return (
        overview.problem.name,
        grade.name,
        submission.identifier if submission else "",
        grade.status.lower() if is_sure or not profile.correct else "not finished",
        number(grade.points if is_sure else None),
        number(grade.most_points),
        number(grade.percent if is_sure else None),
        profile.passed,
        grade.rows,
        first.verdict.value if first else "",
        row_title(first.case, first.part) if first and first.ran else "",
        round(profile.own_total_ms) if profile.result.ran else "",
        profile.memory_kib or "",
        summary.language,
        "; ".join(filter(None, notes)),
    )
