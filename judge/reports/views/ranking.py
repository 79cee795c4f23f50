"""How each solution did over a whole problem: the ranking, the scores and the notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from judge.model.objective import Standings
from judge.model.result import row_title
from judge.reports.blocks import (
    Block,
    Line,
    Prose,
    Span,
    Style,
    Table,
    plain,
)
from judge.reports.grades import SolutionStatus, solution_status
from judge.reports.overview import Overview, Profile
from judge.reports.text import cut, escape
from judge.reports.views.matrix import time_of
from judge.reports.views.scores import comparison_blocks, show_score, show_share
from judge.units import count, show_bytes, show_seconds

_STYLES: dict[SolutionStatus, Style] = {
    SolutionStatus.CORRECT: "good",
    SolutionStatus.UNSURE: "note",
    SolutionStatus.FAILED: "bad",
    SolutionStatus.AS_DECLARED: "note",
    SolutionStatus.UNREFUTED: "note",
    SolutionStatus.NOT_JUDGED: "bad",
    SolutionStatus.NOTHING_TO_JUDGE: "bad",
    SolutionStatus.SKIPPED: "faint",
    SolutionStatus.NOT_RUN: "faint",
}


def ranking_blocks(overview: Overview, width: int) -> list[Block]:
    return [ranking_table(overview), *ranking_details(overview, width)]


def ranking_details(overview: Overview, width: int) -> list[Block]:
    notes = list(_notes(overview, width))
    scores = [*score_blocks(overview, overview.ranking), *comparisons(overview)]
    return [*scores, Prose(notes)] if notes else scores


def comparisons(overview: Overview) -> list[Block]:
    objective, standings = overview.problem.objective, overview.result.standings
    return comparison_blocks(objective, standings) if objective and standings else []


def ranking_table(overview: Overview) -> Table:
    standings = overview.result.standings
    return _by_score(overview, standings) if standings else _by_speed(overview)


def _by_score(overview: Overview, standings: Standings) -> Table:
    rows = []
    for rank, standing in zip(overview.ranking, standings.ranking, strict=True):
        judged = rank.result.judged
        figures = [
            f"{rank.passed:,}/{judged:,}" if judged else "-",
            show_share(standing.relative) if judged else "-",
            show_score(standing.total),
            f"{standing.wins:,}",
            time_of(rank.slowest) if rank.slowest else "-",
            show_bytes(rank.memory_kib * 1024) if rank.memory_kib else "-",
        ]
        status = solution_status(rank.result)
        result = plain("valid", "good") if status is SolutionStatus.CORRECT else status_line(status)
        rows.append([plain(standing.solution), result, *map(plain, figures)])
    headers = ["solution", "result", "passed", "relative", "total", "wins", "worst", "memory"]
    return Table(headers, rows, frozenset(range(2, len(headers))))


def _by_speed(overview: Overview) -> Table:
    fastest = next((rank.total_ms for rank in overview.ranking if rank.correct), 0)
    rows = []
    for rank in overview.ranking:
        timed = rank.total_ms > 0
        figures = [
            f"{rank.passed:,}/{rank.result.judged:,}" if rank.result.judged else "-",
            show_seconds(rank.total_ms / 1000) if timed else "-",
            show_seconds(rank.worst_ms / 1000) if timed else "-",
            show_bytes(rank.memory_kib * 1024) if rank.memory_kib else "-",
            f"{rank.total_ms / fastest:.2f}×" if fastest and timed and rank.correct else "-",
        ]
        rows.append(
            [
                plain(rank.result.solution),
                status_line(solution_status(rank.result)),
                *map(plain, figures),
            ]
        )
    headers = ["solution", "result", "passed", "total", "worst", "memory", "relative"]
    return Table(headers, rows, frozenset(range(2, len(headers))))


def score_blocks(overview: Overview, profiles: Sequence[Profile]) -> list[Block]:
    scored = [profile.result for profile in profiles if profile.result.scores]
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
        [plain(solution.solution)]
        + [
            plain(f"{solution.scores[g.name].points:g}" + (f"/{g.best:g}" if g.best else ""))
            for g in groups
        ]
        for solution in scored
    ]
    return [
        Table(
            ["score", *(group.name for group in groups)], rows, frozenset(range(1, len(groups) + 1))
        )
    ]


def status_line(status: SolutionStatus) -> Line:
    return plain(status, _STYLES.get(status, ""))


def _notes(overview: Overview, width: int) -> Iterator[Line]:
    if 0 < overview.common_rows < overview.result.rows and not overview.result.standings:
        shared = f"{overview.common_rows:,} of {overview.result.rows:,} rows"
        yield plain(f"Times are CPU time over the {shared} that every solution ran.", "faint")
    yield from (plain(note, "faint") for note in overview.result.notes)
    skips: dict[tuple[str, int], list[str]] = {}
    for name, profile in overview.profiles.items():
        for reason in profile.skips.items() if not _has_obstacle(overview, name) else ():
            skips.setdefault(reason, []).append(name)
    for (reason_text, times), names in skips.items():
        text = f"  {', '.join(names)} on {count(times, 'row')}: {reason_text}"
        yield [Span("SKIP", "faint"), Span(text)]
    for profile in overview.profiles.values():
        yield from notes_on_solution(overview, profile, width)


def _has_obstacle(overview: Overview, name: str) -> bool:
    return solution_status(overview.profiles[name].result) is SolutionStatus.NOTHING_TO_JUDGE


def notes_on_solution(overview: Overview, profile: Profile, width: int) -> Iterator[Line]:
    solution, name = profile.result, profile.result.solution
    if (submission := overview.summaries[name].submission) and submission.remark:
        yield plain(f"{name}: {submission.remark}", "faint")
    if first := profile.first_declared_failure:
        declared = (solution.verdicts - solution.unexpected).items()
        tally = ", ".join(f"{verdict} ×{times}" for verdict, times in declared if verdict.failed)
        where = row_title(first.case, first.part)
        detail = cut(" ".join(first.message[:400].split()), 90)
        yield [Span(tally, "note"), Span(f"  {name}, as declared; on {where}: {detail}")]
    label = Span("UNSURE", "note") if solution.is_in_doubt else Span("FAILED", "bad")
    yield from ([label, Span(f"  {name} {unmet}")] for unmet in solution.unmet)
    for part, line in profile.answer_lines.items():
        lead = f"{name}: {f'part {part}' if part else 'the answer'} is taken from "
        yield plain(lead + f"'{cut(escape(line), max(width - len(lead) - 2, 30))}'", "faint")
    for file in profile.output_files:
        yield plain(f"{name}: the output is taken from {file}", "faint")
    for file in profile.other_files:
        yield plain(f"{name} also reads {file}, which is the same for every case", "note")
