"""The scores of a problem with an objective: their ranking, and which differences are real."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from judge.model.objective import Advantage, Lead, Objective, Standings
from judge.reports.blocks import Block, Line, Prose, Span, Style, plain
from judge.stats.score_leads import FEWEST_CASES, SCORE_RISK
from judge.units import count

_MOST_COMPARISONS = 5
_CONFLICT = (
    "The ranking measures each solution against the best known scores. Measured against each"
    " other, some come in another order."
)
_STYLES: dict[Advantage, Style] = {
    Advantage.BETTER: "good",
    Advantage.WORSE: "bad",
    Advantage.TIE: "note",
}


def show_score(score: float | None) -> str:
    if score is None:
        return "-"
    return f"{score:,.0f}" if score == round(score) and abs(score) < 1e18 else f"{score:,.10g}"


def show_share(share: float) -> str:
    """Write a relative score. Only one that equals the best known reads as 100%."""
    return f"{min(share, 0.9999) if share < 1 else share:.2%}"


def lead_line(who: str, whom: str, lead: Lead) -> Line:
    """Say whether `who` is really better than `whom`."""
    title = Span(lead.verdict.upper(), _STYLES[lead.verdict])
    if not lead.cases:
        return [Span("NOT COMPARED", "note"), Span(f"  {who} and {whom} have no scores to compare")]
    if not (lead.mean or lead.low or lead.high):
        return [title, Span(f"  {who} and {whom} have equal scores on {count(lead.cases, 'case')}")]
    text = f"{who} is {_percent(abs(lead.mean))} {'behind' if lead.mean < 0 else 'ahead of'} {whom}"
    if lead.cases < FEWEST_CASES:
        return [title, Span(f"  {text}, but it takes at least {FEWEST_CASES} cases to be sure")]
    low, high = sorted((-lead.low, -lead.high)) if lead.mean < 0 else (lead.low, lead.high)
    text += ", which may be chance" if lead.verdict is Advantage.TIE else ""
    interval = f" ({_percent(low)} to {_percent(high)}, over {count(lead.cases, 'case')})"
    return [title, Span(f"  {text}"), Span(interval, "faint")]


def _percent(share: float) -> str:
    return f"{share:.1%}" if abs(share) >= 0.01 else f"{100 * share:.2g}%"


def comparison_blocks(objective: Objective, standings: Standings) -> list[Block]:
    """Compare each of the best solutions with the next one, and explain the figures."""
    names = (standing.solution for standing in standings.ranking)
    pairs = [pair for pair in pairwise(names) if pair in standings.leads]
    lines = [lead_line(*pair, standings.leads[pair]) for pair in pairs[:_MOST_COMPARISONS]]
    if left_out := len(pairs) - len(lines):
        lines.append(plain(f"… {count(left_out, 'more comparison')}, in a JSON report.", "faint"))
    if any(standings.leads[pair].mean < 0 for pair in pairs[:_MOST_COMPARISONS]):
        lines.append(plain(_CONFLICT, "note"))
    legend = f"{'Lower' if objective is Objective.MINIMIZE else 'Higher'} scores are better."
    legend += " A relative score of 100% is the best known on every case."
    legend += f" The intervals are {1 - SCORE_RISK:.0%} sure." if lines else ""
    return [Prose([*lines, *_records(standings), plain(legend, "faint")])]


def _records(standings: Standings) -> Iterator[Line]:
    holders = [standing for standing in standings.ranking if standing.records][:_MOST_COMPARISONS]
    for holder in holders:
        text = f"  {holder.solution} beats every earlier score on {count(holder.records, 'case')}"
        yield [Span("NEW BEST", "good"), Span(text)]
