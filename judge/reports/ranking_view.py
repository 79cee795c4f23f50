"""How each solution did over a whole problem: the ranking, the scores and the notes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from judge.model.result import row_title
from judge.model.standing import SolutionResult
from judge.model.verdict import Verdict
from judge.reports.blocks import (
    Block,
    Line,
    Prose,
    Span,
    Table,
    plain,
)
from judge.reports.overview import Overview
from judge.reports.text import cut, escape
from judge.units import count, show_bytes, show_seconds


def ranking_blocks(overview: Overview, width: int) -> list[Block]:
    notes = list(_notes(overview, width))
    return [*_ranking(overview), *_scores(overview), *[Prose(notes)] * bool(notes)]


def _ranking(overview: Overview) -> list[Block]:
    fastest = next((rank.total_ms for rank in overview.ranking if rank.correct), 0)
    rows = []
    for rank in overview.ranking:
        timed = rank.total_ms > 0
        figures = [
            f"{rank.passed:,}/{rank.judged:,}",
            show_seconds(rank.total_ms / 1000) if timed else "-",
            show_seconds(rank.worst_ms / 1000) if timed else "-",
            show_bytes(rank.memory_kib * 1024) if rank.memory_kib else "-",
            f"{rank.total_ms / fastest:.2f}×" if fastest and timed and rank.correct else "-",
        ]
        rows.append([plain(rank.standing.solution), _status(rank.standing), *map(plain, figures)])
    headers = ["solution", "result", "passed", "total", "worst", "memory", "relative"]
    return [Table(headers, rows, frozenset(range(2, len(headers))))]


def _scores(overview: Overview) -> list[Block]:
    scored = [rank.standing for rank in overview.ranking if rank.standing.scores]
    # A group that only wraps another says nothing new, and nor does one that is worth nothing.
    wrapped = {
        g.members[0].name
        for g in overview.problem.groups
        if len(g.members) == 1 and g.members[0].is_group
    }
    groups = [
        g
        for g in overview.problem.groups
        if g.name not in wrapped and (g.best or any(s.scores[g.name].points for s in scored))
    ]
    if not scored or not groups:
        return []
    rows = [
        [plain(one.solution)]
        + [
            plain(f"{one.scores[g.name].points:g}" + (f"/{g.best:g}" if g.best else ""))
            for g in groups
        ]
        for one in scored
    ]
    return [
        Table(
            ["score", *(group.name for group in groups)], rows, frozenset(range(1, len(groups) + 1))
        )
    ]


def _status(standing: SolutionResult) -> Line:
    verdicts = {result.verdict for result in standing.results} - {Verdict.SKIP}
    if not standing.ok:
        judge_failed = all(r.verdict is Verdict.JE for r in standing.unexpected)
        return plain("not judged" if judge_failed and not standing.unmet else "FAILED", "bad")
    if not verdicts:
        return plain("skipped" if standing.results else "not run", "faint")
    if standing.declared_wrong:
        return plain("as declared" if any(v.failed for v in verdicts) else "unrefuted", "note")
    return plain("correct", "good") if Verdict.AC in verdicts else plain("ran")


def _notes(overview: Overview, width: int) -> Iterator[Line]:
    if 0 < len(overview.common_rows) < len(overview.rows):
        shared = f"{len(overview.common_rows):,} of {len(overview.rows):,} rows"
        yield plain(f"Times are CPU time over the {shared} that every solution ran.", "faint")
    yield from (plain(note, "faint") for note in overview.problem.notes)
    skips: dict[tuple[str, int], list[str]] = {}
    for standing in overview.standings:
        reasons = Counter(r.message for r in standing.results if r.verdict is Verdict.SKIP)
        for reason in reasons.items():
            skips.setdefault(reason, []).append(standing.solution)
    for (reason_text, times), names in skips.items():
        text = f"  {', '.join(names)} on {count(times, 'row')}: {reason_text}"
        yield [Span("SKIP", "faint"), Span(text)]
    for standing in overview.standings:
        name = standing.solution
        declared = [
            r for r in standing.results if r.verdict.failed and not overview.is_unexpected(r)
        ]
        if declared:
            tally = ", ".join(f"{v} ×{n}" for v, n in Counter(r.verdict for r in declared).items())
            first = declared[0]
            where = row_title(first.case, first.part)
            detail = cut(" ".join(first.message[:400].split()), 90)
            yield [Span(tally, "note"), Span(f"  {name}, as declared; on {where}: {detail}")]
        yield from ([Span("FAILED", "bad"), Span(f"  {name} {unmet}")] for unmet in standing.unmet)
        picked = [r for r in standing.results if r.answer_line not in (None, r.answer)]
        for part in dict.fromkeys(result.part for result in picked):
            line = next(result.answer_line for result in picked if result.part == part) or ""
            lead = f"{name}: {f'part {part}' if part else 'the answer'} is taken from "
            yield plain(lead + f"'{cut(escape(line), max(width - len(lead) - 2, 30))}'", "faint")
        for file in dict.fromkeys(filter(None, (r.output_file for r in standing.results))):
            yield plain(f"{name}: the output is taken from {file}", "faint")
        for file in dict.fromkeys(filter(None, (r.other_file for r in standing.results))):
            yield plain(f"{name} also reads {file}, which is the same for every case", "note")
