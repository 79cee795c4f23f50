"""The benchmarks of several problems, in one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from judge.model.gaps import Status
from judge.model.measurement import BenchReport, exit_status_of, gaps_of_all
from judge.reports.blocks import Block, Line, Prose, Span, Table, plain
from judge.reports.renderers.json_report import document, encode
from judge.reports.views.bench import bench_blocks, winner_of
from judge.reports.views.gaps import gap_fields, gap_lines, open_kinds, status_span
from judge.units import count, show_bytes, show_seconds

_LISTS = ("timings", "comparisons", "growth", "left_out")


def benches_json(reports: Sequence[BenchReport]) -> Iterator[str]:
    """Join the problems' lists. Each item names its problem."""
    encoded = list(map(encode, reports))
    fields: dict[str, object] = {
        name: [{"problem": one["problem"], **item} for one in encoded for item in one[name]]
        for name in _LISTS
    }
    fields["warnings"] = [warning for one in reports for warning in one.warnings]
    fields["errors"] = [f"{one.problem}: {one.error}" for one in reports if one.error]
    fields |= gap_fields(gaps_of_all(reports))
    return document("bench", exit_status_of(reports) is Status.OK, fields)


def benches_blocks(
    reports: Sequence[BenchReport], everything: bool, with_causes: bool = True
) -> list[Block]:
    """The causes of failures may quote answers, so a table for a README goes without them."""
    if everything or any(one.growth for one in reports):
        blocks = [block for one in reports for block in bench_blocks(one, everything)]
    else:
        blocks = [_table(reports)]
    causes = [line for one in reports for line in _causes(one)] if with_causes else []
    return [*blocks, Prose([*causes, *gap_lines(gaps_of_all(reports)), _conclusion(reports)])]


def _table(reports: Sequence[BenchReport]) -> Table:
    rows = []
    for report in reports:
        for at, one in enumerate(report.timings):
            figures = show_seconds(one.median_ms / 1000), f"±{one.spread:.1%}"
            result = _result(report) if not at else ""
            if one.skipped_rows and not result:
                result = f"skips {count(one.skipped_rows, 'row')}"
            name = "" if at else report.problem
            rows.append([name, one.solution, *figures, show_bytes(one.memory_kib * 1024), result])
        rows += [] if report.timings else [[report.problem, "-", "-", "-", "-", "not timed"]]
    total = sum(one.median_ms for report in reports for one in report.timings)
    rows.append(["total", "", show_seconds(total / 1000), "", "", ""])
    width = 6 if any(row[-1] for row in rows) else 5
    headers = ["problem", "solution", "median", "spread", "memory", "result"][:width]
    return Table(headers, [list(map(plain, row[:width])) for row in rows], frozenset([2, 3, 4]))


def _result(report: BenchReport) -> str:
    if report.exit_status is Status.UNSURE:
        return f"unsure: {open_kinds(report.gaps)}"
    return winner_of(report) if report.comparisons and report.threshold is None else ""


def _causes(report: BenchReport) -> Iterator[Line]:
    if report.error:
        yield [Span("ERROR", "bad"), Span(f"  {report.problem}: {report.error}")]
    for one in report.left_out:
        lead = Span("not ranked", "bad" if one.failed else "faint")
        yield [lead, Span(f"  {report.problem}/{one.solution}: {one.reason}")]
    for slow in report.slowdowns:
        text = f"  {report.problem}/{slow.a} is {slow.ratio - 1:.0%} slower than it was"
        yield [Span("SLOWER", "bad"), Span(text)]


def _conclusion(reports: Sequence[BenchReport]) -> Line:
    status = exit_status_of(reports)
    timed = sum(report.is_timed for report in reports)
    failed = [report.problem for report in reports if report.has_failed]
    text = f"  timed {timed:,} of {count(len(reports), 'problem')}"
    text += f"; {', '.join(failed)} failed" if failed else ""
    if status is Status.UNSURE:
        text += f"; not all was measured: {open_kinds(gaps_of_all(reports))}"
    return [status_span(status), Span(text)]
