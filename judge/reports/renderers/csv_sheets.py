"""Results and grade sheets as CSV.

An apostrophe goes before any of users' text that a spreadsheet would run or reformat.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from judge.assessment.assess import rows_of
from judge.assessment.report import Report
from judge.assessment.scoreboard import best_known
from judge.model.result import Caveat, row_title
from judge.model.verdict import Verdict
from judge.reports.grades import Grade, grades_of
from judge.reports.overview import Overview
from judge.reports.text import escape

_COLUMNS = "problem,solution,case,part,verdict,cpu_ms,wall_ms,memory_kib,output,message"
_SURVIVES = re.compile(r"0|[1-9][0-9]{0,10}|[^\W\d_].*|", re.DOTALL)
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(name[:end] for name in _MONTHS.split() for end in range(3, len(name) + 1))
_CONVERTED = re.compile(rf"(true|false)\s*$|({_MONTH})[-/. ]*\d", re.IGNORECASE)


def results_csv(report: Report) -> Iterator[str]:
    columns = _COLUMNS.split(",") + ["worker"] * any(result.worker for result in report.results)
    has_scores = bool(report.problems_with_objective)

    def rows() -> Iterator[Sequence[object]]:
        yield [*columns, "score", "best_score"] if has_scores else columns
        for problem in report.problems:
            objective, cases = problem.summary.objective, {c.name: c for c in problem.summary.cases}
            for row in rows_of(report.results_of(problem)):
                best = best_known(objective, cases[row[0].case], row) if objective else None
                for result in row:
                    scores = [number(result.score), number(best)] if has_scores else []
                    yield [*(getattr(result, name) for name in columns), *scores]

    return csv_text(rows)


def number(value: float | None) -> object:
    """Write a whole number without a point, which a spreadsheet in some countries would misread."""
    if value is None:
        return ""
    return int(value) if value == int(value) else value


def csv_text(raw_rows: Callable[[], Iterable[Sequence[object]]]) -> Iterator[str]:
    """Write a table. It is read twice, and need not fit in memory."""

    def rows() -> Iterator[Sequence[object]]:
        for row in raw_rows():
            yield [_as_text(cell) if isinstance(cell, str) else cell for cell in row]

    if not all(str(cell).isascii() for row in rows() for cell in row):
        yield "\ufeff"  # Without a BOM, Excel reads the file in a legacy code page.
    line = io.StringIO()
    # Quoting every cell keeps a semicolon from starting a new one where that is the separator.
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows():
        writer.writerow(row)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _as_text(cell: str) -> str:
    cell = escape(cell.removesuffix("\n"))
    return cell if _SURVIVES.fullmatch(cell) and not _CONVERTED.match(cell) else f"'{cell}"


_GRADE_COLUMNS = (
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
    return csv_text(lambda: [_GRADE_COLUMNS, *rows])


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
