"""The report of a run: who is right, who is fast, and where a wrong answer differs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from judge.model.report import Report
from judge.model.result import Basis, Result
from judge.model.standing import Standing
from judge.model.summary import ProblemSummary
from judge.model.verdict import Verdict
from judge.reports.blocks import (
    Block,
    Heading,
    Line,
    Listing,
    Prose,
    Span,
    Style,
    Table,
    plain,
    say,
)
from judge.reports.changes_view import changes_blocks
from judge.reports.failure_view import failure_blocks, quoted
from judge.reports.overview import Failure, Overview, Row
from judge.reports.text import cut, escape
from judge.units import count, show_bytes, show_seconds

_MOST_ROWS = 40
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
            *_matrix(overview, everything),
            *standing_blocks(overview, width),
        ]
        blocks += _failures(overview, width, everything)
        blocks += answer_blocks(overview, width, everything)
    if report.changes:
        blocks += changes_blocks(report.changes, everything)
    return [*blocks, Prose(conclusion(report))]


def heading(problem: ProblemSummary) -> Heading:
    return Heading(problem.name + (f": {problem.title}" if problem.title else ""))


def standing_blocks(overview: Overview, width: int) -> list[Block]:
    notes = list(_notes(overview, width))
    return [*_ranking(overview), *_scores(overview), *[Prose(notes)] * bool(notes)]


def verdict_style(result: Result, surprise: bool) -> Style:
    if result.verdict is Verdict.SKIP:
        return "faint"
    if result.verdict.passed:
        return "good" if result.verdict is Verdict.AC else ""
    return "bad" if surprise else "note"


def _cell(overview: Overview, result: Result | None) -> Line:
    if result is None:
        return plain("-", "faint")
    verdict = Span(result.verdict, verdict_style(result, overview.is_surprise(result)))
    if not result.ran:
        return [verdict]
    time = show_seconds(result.cpu_ms / 1000)
    return [verdict, Span(" " + time.rjust(7 - len(result.verdict)), "faint")]


def _matrix(overview: Overview, everything: bool) -> list[Block]:
    # A solution that ran nothing has its line among the notes.
    active = [
        one for one in overview.standings if any(r.verdict is not Verdict.SKIP for r in one.results)
    ]
    names = [standing.solution for standing in active or overview.standings]
    rows, folded = overview.rows, []
    if len(rows) > _MOST_ROWS and not everything:
        failing = [row for row in rows if any(map(overview.is_surprise, row.cells.values()))]
        declared = [row for row in rows if any(r.verdict.failed for r in row.cells.values())]
        chosen = set(map(id, failing[: _MOST_ROWS // 2] or declared[:5]))
        folded = [row for row in rows if id(row) not in chosen]
        rows = [row for row in rows if id(row) in chosen]
    has_parts = any(row.part for row in overview.rows)
    table = []
    for above, row in zip([None, *rows], rows, strict=False):
        label = plain("" if above and above.case is row.case else row.case.name)
        cells = [_cell(overview, row.cells.get(name)) for name in names]
        table.append([label, *[plain(str(row.part))] * has_parts, *cells])
    for verdict in Verdict:
        tallies = [_tally(overview, folded, name, verdict) for name in names]
        if any(tallies):
            label = plain(f"{len(folded):,} {'more' if rows else 'rows'}", "faint")
            first = len(table) == len(rows)
            table.append([label if first else [], *[plain("")] * has_parts, *tallies])
    headers = ["case", *["part"] * has_parts, *names]
    return [Table(headers, table, frozenset([1] * has_parts), labels=1 + has_parts)]


def _tally(overview: Overview, rows: list[Row], name: str, verdict: Verdict) -> Line:
    found = [r for row in rows if (r := row.cells.get(name)) and r.verdict is verdict]
    if not found:
        return []
    style = verdict_style(found[0], any(map(overview.is_surprise, found)))
    return [Span(verdict, style), Span(f" ×{len(found):,}", "faint")]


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


def _status(standing: Standing) -> Line:
    verdicts = {result.verdict for result in standing.results} - {Verdict.SKIP}
    if not standing.ok:
        judge_failed = all(r.verdict is Verdict.JE for r in standing.surprises)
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
        declared = [r for r in standing.results if r.verdict.failed and not overview.is_surprise(r)]
        if declared:
            tally = ", ".join(f"{v} ×{n}" for v, n in Counter(r.verdict for r in declared).items())
            first = declared[0]
            where = first.case + (f" part {first.part}" if first.part else "")
            detail = cut(" ".join(first.message[:400].split()), 90)
            yield [Span(tally, "note"), Span(f"  {name}, as declared; on {where}: {detail}")]
        yield from ([Span("FAILED", "bad"), Span(f"  {name} {unmet}")] for unmet in standing.unmet)
        picked = [r for r in standing.results if r.answer_line not in (None, r.answer)]
        for part in dict.fromkeys(result.part for result in picked):
            line = next(result.answer_line for result in picked if result.part == part) or ""
            lead = f"{name}: {f'part {part}' if part else 'the answer'} is taken from "
            yield plain(lead + f"'{cut(escape(line), max(width - len(lead) - 2, 30))}'", "faint")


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
        if any(result.message.startswith("the run stopped") for result in agreeing):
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


def conclusion(report: Report) -> list[Line]:
    lines = [[Span("ERROR", "bad"), Span(f"  {error}")] for error in report.errors]
    tally = Counter(result.verdict for result in report.results)
    figures = ", ".join(f"{tally[verdict]:,} {verdict}" for verdict in Verdict if tally[verdict])
    failed = report.failing
    total = count(len(report.solutions), "solution")
    if report.exit_status == 130:
        lead, text = "INTERRUPTED", "these are the runs that had finished"
    elif report.exit_status == 2:
        lead, text = "NOT JUDGED", "nothing ran" if report.nothing_ran else "see the errors above"
    elif failed:
        many = len(report.problems) > 1
        names = [f"{one.problem}/" * many + one.solution for one in failed]
        lead, text = "FAILED", f"{len(failed)} of {total}: {', '.join(names)}"
        text += f"; {report.stopped}" if report.stopped else ""
    else:
        lead, text = (
            "OK",
            "nothing got worse" if report.changes else f"{total} did what is expected",
        )
    text += f" in shard {report.shard.index}/{report.shard.total}" if report.shard else ""
    summary = f" ({figures}, in {show_seconds(report.seconds)})" if figures else ""
    closing = [
        Span(lead, "good" if report.ok else "bad"),
        Span(f"  {text}"),
        Span(summary, "faint"),
    ]
    return [*lines, closing]
