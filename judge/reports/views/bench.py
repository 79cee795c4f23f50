"""The report of a benchmark, for one problem or for several."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence

from judge.model.gaps import Status
from judge.model.measurement import (
    BenchReport,
    Comparison,
    Growth,
    Prediction,
    Timing,
    exit_status_of,
    gaps_of_all,
)
from judge.reports.blocks import Block, Heading, Line, Prose, Span, Style, Table, plain
from judge.reports.renderers.json_report import document, encode
from judge.reports.views.gaps import gap_counts, gap_fields, gap_lines, open_kinds, status_span
from judge.stats.comparison import compare_all
from judge.units import count, show_bytes, show_limit, show_seconds

_EVERY_PAIR_UP_TO = 10
_STYLES: dict[str, Style] = {
    "faster": "good",
    "slower": "note",
    "fits": "good",
    "close": "note",
    "too slow": "bad",
}


def bench_json(report: BenchReport) -> Iterator[str]:
    fields = encode(report)
    del fields["gaps"]
    return document("bench", report.exit_status is Status.OK, fields | gap_fields(report.gaps))


def bench_blocks(report: BenchReport, everything: bool) -> list[Block]:
    blocks: list[Block] = [Heading(": ".join(filter(None, (report.problem, report.workload))))]
    if report.timings:
        blocks.append(_timings(report))
    if report.comparisons:
        blocks += _comparisons(report, everything)
    if report.growth:
        blocks += _growth(report)
    if report.left_out:
        lines = [
            [
                Span("not ranked", "bad" if left_out.failed else "faint"),
                Span(f"  {left_out.solution}: {left_out.reason}"),
            ]
            for left_out in report.left_out
        ]
        blocks.append(Prose(lines))
    return [*blocks, Prose([*gap_lines(report.gaps), _conclusion(report)])]


def _timings(report: BenchReport) -> Table:
    rows = [
        (
            timing.solution,
            show_seconds(timing.median_ms / 1000),
            f"±{timing.spread:.1%}",
            show_bytes(timing.memory_kib * 1024),
            f"{timing.skipped_rows:,}",
        )
        for timing in report.timings
    ]
    headers = ["solution", "median CPU", "spread", "memory"]
    headers += ["rows skipped"] if any(timing.skipped_rows for timing in report.timings) else []
    cells = [list(map(plain, row[: len(headers)])) for row in rows]
    return Table(headers, cells, frozenset(range(1, len(headers))))


def _comparisons(report: BenchReport, everything: bool) -> list[Block]:
    ranks = {timing.solution: rank for rank, timing in enumerate(report.timings)}
    pairs = list(report.comparisons)
    if report.threshold is None:
        pairs = [
            comparison if ranks[comparison.a] > ranks[comparison.b] else _reversed(comparison)
            for comparison in pairs
        ]
        pairs.sort(key=lambda comparison: (ranks[comparison.b], ranks[comparison.a]))
        if len(pairs) > _EVERY_PAIR_UP_TO and not everything:
            pairs = [
                comparison
                for comparison in pairs
                if ranks[comparison.b] in (0, ranks[comparison.a] - 1)
            ]
    rows = [
        [
            plain(comparison.a),
            plain(comparison.b),
            plain(_times(comparison.ratio) + "×"),
            plain(f"{_times(comparison.low)} to {_times(comparison.high)}"),
            plain(
                f"tie, within {_hidden(comparison)}"
                if comparison.verdict == "tie"
                else comparison.verdict,
                _STYLES.get(comparison.verdict, ""),
            ),
        ]
        for comparison in pairs
    ]
    blocks: list[Block] = [
        Table(
            ["solution", "against", "time", "99% interval", "verdict"], rows, frozenset((2, 3)), 2
        )
    ]
    notes = []
    if any(comparison.verdict == "tie" for comparison in pairs):
        notes.append(plain("A tie does not rule out a difference within its interval.", "faint"))
    if any(timing.skipped_rows for timing in report.timings):
        notes.append(plain("Two solutions are compared on the rows that both run.", "faint"))
    if len(pairs) < len(report.comparisons):
        notes.append(plain("--verbose shows every pair.", "faint"))
    return [*blocks, Prose(notes)] if notes else blocks


def _reversed(comparison: Comparison) -> Comparison:
    verdict = {"faster": "slower", "slower": "faster"}.get(comparison.verdict, comparison.verdict)
    return Comparison(
        comparison.b,
        comparison.a,
        1 / comparison.ratio,
        1 / comparison.high,
        1 / comparison.low,
        verdict,
    )


def _times(ratio: float) -> str:
    return f"{ratio:.2f}" if 0.1 <= ratio < 10 else f"{ratio:.3g}"


def _hidden(comparison: Comparison) -> str:
    most = max(comparison.high, 1 / comparison.low)
    return f"{most - 1:.1%}" if most < 2 else f"{_times(most)}×"


def _growth(report: BenchReport) -> list[Block]:
    sizes = {point.size for growth in report.growth for point in growth.points}
    sizes |= {growth.timed_out_at for growth in report.growth if growth.timed_out_at}
    times = [
        [plain("start-up"), *(plain(show_seconds(g.startup_ms / 1000)) for g in report.growth)]
    ]
    times += [
        [plain(f"{n:,}"), *(_time_at(growth, n) for growth in report.growth)] for n in sorted(sizes)
    ]
    names = [growth.solution for growth in report.growth]
    fits = [[plain(growth.solution), *_fit(growth)] for growth in report.growth]
    blocks: list[Block] = [
        Table(["size", *names], times, frozenset(range(len(names) + 1))),
        Table(["solution", "exponent", "interval", "nearest class"], fits, frozenset((1, 2))),
    ]
    if report.crossovers:
        sentences = (
            f"{c.faster} overtakes {c.slower} at about size {c.size:,}." for c in report.crossovers
        )
        blocks.append(Prose(list(map(plain, sentences))))
    if predictions := {
        growth.solution: growth.prediction for growth in report.growth if growth.prediction
    }:
        first = next(iter(predictions.values()))
        headers = ["solution", f"at size {first.size:,}", "range", f"in {show_limit(first.limit)}"]
        headers.append("worst input found")
        rows = [[plain(name), *_predicted(prediction)] for name, prediction in predictions.items()]
        blocks.append(Table(headers, rows, frozenset((1, 2))))
    return blocks


def _time_at(growth: Growth, size: int) -> Line:
    for point in growth.points:
        if point.size == size:
            return plain(show_seconds(statistics.median(point.cpu_ms) / 1000))
    return plain("TLE", "note") if size == growth.timed_out_at else plain("-", "faint")


def _fit(growth: Growth) -> list[Line]:
    nearest = (
        plain(growth.nearest_class, "strong") if growth.nearest_class else plain("cannot tell")
    )
    if growth.exponent is None:
        return [plain("-"), plain("-"), nearest]
    return [
        plain(f"{growth.exponent:.2f}"),
        plain(f"{growth.low:.2f} to {growth.high:.2f}"),
        nearest,
    ]


def _predicted(prediction: Prediction) -> list[Line]:
    middle, low, high = (
        show_seconds(s) if s < 1e6 else f"{s:.0e}s"
        for s in (prediction.seconds, prediction.low, prediction.high)
    )
    times = [middle, f"{low} to {high}"]
    if prediction.timed_out and prediction.seconds <= prediction.limit:
        times = [f"over {show_limit(prediction.limit)}", "-"]
    outlook = plain(prediction.outlook, _STYLES[prediction.outlook])
    return [*map(plain, times), outlook, plain(prediction.shape)]


def _conclusion(report: BenchReport) -> Line:
    status = report.exit_status
    lead = status_span(status)
    if status is Status.INTERRUPTED:
        return [lead, Span("  these are the rounds that had finished")]
    if status is Status.NOT_JUDGED:
        return [lead, Span("  there was nothing to time")]
    if status is Status.FAILED:
        faults = [
            f"{left_out.solution} is not right" for left_out in report.left_out if left_out.failed
        ]
        faults += [f"{c.a} is {c.ratio - 1:.0%} slower than it was" for c in report.slowdowns]
        return [lead, Span("  " + "; ".join(faults))]
    if status is Status.UNSURE:
        text = f"not all was measured: {open_kinds(report.gaps)}"
    elif report.threshold is not None:
        text = f"no slowdown of more than {report.threshold * 100:g}% was shown"
    else:
        text = winner_of(report)
    return [lead, Span(f"  {text}"), _left_out(report)]


def _left_out(report: BenchReport) -> Span:
    counts = [f"{len(report.left_out):,} not ranked"] if report.left_out else []
    counts += gap_counts(report.gaps, report.warnings)
    return Span(f" ({', '.join(counts)})" if counts else "", "faint")


def winner_of(report: BenchReport) -> str:
    if report.comparisons:
        return "; ".join(_winner_among(group, report.comparisons) for group in _groups(report))
    if len(report.growth) > 1 and any(growth.points for growth in report.growth):
        return _winner_at_largest_size(report.growth, report.largest_size)
    return "no output failed its check"


def _groups(report: BenchReport) -> Iterator[list[Timing]]:
    """Group the solutions that were compared, as the files for different parts were not."""
    groups: list[set[str]] = []
    for pair in report.comparisons:
        joined = {pair.a, pair.b}.union(*(group for group in groups if group & {pair.a, pair.b}))
        groups = [*(group for group in groups if not group & joined), joined]
    return ([t for t in report.timings if t.solution in group] for group in groups)


def _winner_among(timings: Sequence[Timing], comparisons: Sequence[Comparison]) -> str:
    """A solution that skips a row cannot win, as that row may be the one that costs most."""
    whole = [timing.solution for timing in timings if not timing.skipped_rows]
    if not whole:
        return f"none of {', '.join(timing.solution for timing in timings)} runs every row"
    level = _level_with(whole[0], comparisons)
    if not level or any(name in whole for name in level):
        return _winner(whole[0], [name for name in level if name in whole])
    if len(whole) == 1:
        fastest = _winner(timings[1].solution, _level_with(timings[1].solution, comparisons))
        return f"only {whole[0]} runs every row; on fewer rows, {fastest}"
    return f"{whole[0]} is the fastest of those that run every row"


def _winner_at_largest_size(growth: Sequence[Growth], largest: int) -> str:
    """One that did not get to that size has timed out, or was already slow at a smaller one."""
    sizes = {point.size for curve in growth for point in curve.points}
    size = max((size for size in sizes if size <= largest), default=max(sizes))
    samples = {curve.solution: p.cpu_ms for curve in growth for p in curve.points if p.size == size}
    best = min(samples, key=lambda name: statistics.median(samples[name]))
    if len(samples) == 1:
        return f"only {best} got as far as size {size:,}"
    rounds = min(map(len, samples.values()))
    pairs = {
        (best, name): (samples[best][:rounds], times[:rounds])
        for name, times in samples.items()
        if name != best
    }
    return f"at size {size:,}, {_winner(best, _level_with(best, compare_all(pairs)))}"


def _level_with(best: str, comparisons: Sequence[Comparison]) -> list[str]:
    pairs = (c if c.a == best else _reversed(c) for c in comparisons if best in (c.a, c.b))
    return [pair.b for pair in pairs if pair.verdict != "faster"]


def _winner(best: str, level: Sequence[str]) -> str:
    return (
        f"no clear winner among {', '.join([best, *level])}" if level else f"{best} is the fastest"
    )


_LISTS = ("timings", "comparisons", "growth", "left_out")


def benches_json(reports: Sequence[BenchReport]) -> Iterator[str]:
    """Join the problems' lists. Each item names its problem."""
    encoded = list(map(encode, reports))
    fields: dict[str, object] = {
        name: [
            {"problem": fields["problem"], **item} for fields in encoded for item in fields[name]
        ]
        for name in _LISTS
    }
    fields["warnings"] = [warning for report in reports for warning in report.warnings]
    fields["errors"] = [f"{report.problem}: {report.error}" for report in reports if report.error]
    fields |= gap_fields(gaps_of_all(reports))
    return document("bench", exit_status_of(reports) is Status.OK, fields)


def benches_blocks(
    reports: Sequence[BenchReport], everything: bool, with_causes: bool = True
) -> list[Block]:
    """The causes of failures may quote answers, so a table for a README goes without them."""
    if everything or any(report.growth for report in reports):
        blocks = [block for report in reports for block in bench_blocks(report, everything)]
    else:
        blocks = [_table(reports)]
    causes = [line for report in reports for line in _causes(report)] if with_causes else []
    return [
        *blocks,
        Prose([*causes, *gap_lines(gaps_of_all(reports)), _conclusion_of_all(reports)]),
    ]


def _table(reports: Sequence[BenchReport]) -> Table:
    rows = []
    for report in reports:
        for at, timing in enumerate(report.timings):
            figures = show_seconds(timing.median_ms / 1000), f"±{timing.spread:.1%}"
            result = _result(report) if not at else ""
            if timing.skipped_rows and not result:
                result = f"skips {count(timing.skipped_rows, 'row')}"
            name = "" if at else report.problem
            rows.append(
                [name, timing.solution, *figures, show_bytes(timing.memory_kib * 1024), result]
            )
        rows += [] if report.timings else [[report.problem, "-", "-", "-", "-", "not timed"]]
    total = sum(timing.median_ms for report in reports for timing in report.timings)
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
    for left_out in report.left_out:
        lead = Span("not ranked", "bad" if left_out.failed else "faint")
        yield [lead, Span(f"  {report.problem}/{left_out.solution}: {left_out.reason}")]
    for slow in report.slowdowns:
        text = f"  {report.problem}/{slow.a} is {slow.ratio - 1:.0%} slower than it was"
        yield [Span("SLOWER", "bad"), Span(text)]


def _conclusion_of_all(reports: Sequence[BenchReport]) -> Line:
    status = exit_status_of(reports)
    timed = sum(report.is_timed for report in reports)
    failed = [report.problem for report in reports if report.has_failed]
    text = f"  timed {timed:,} of {count(len(reports), 'problem')}"
    text += f"; {', '.join(failed)} failed" if failed else ""
    if status is Status.UNSURE:
        text += f"; not all was measured: {open_kinds(gaps_of_all(reports))}"
    return [status_span(status), Span(text)]
