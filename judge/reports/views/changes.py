"""What changed since a baseline."""

from __future__ import annotations

from judge.model.changes import Change, ChangeKind, Changes
from judge.model.result import row_title
from judge.reports.blocks import Block, Heading, Listing, Prose, Span, Style, plain, say
from judge.reports.views.scores import lead_line

MOST_CHANGES = 12
_STYLES: dict[ChangeKind, Style] = {ChangeKind.NEWLY_FAILING: "bad", ChangeKind.FIXED: "good"}


def changes_blocks(changes: Changes, most: int | None = MOST_CHANGES) -> list[Block]:
    """List up to `most` changes of each kind."""
    blocks: list[Block] = [Heading(f"since {changes.baseline}")]
    for kind in ChangeKind:
        if items := [item for item in changes.items if item.kind is kind]:
            shown = items[:most]
            lines = [plain(_describe(item)) for item in shown]
            if left_out := len(items) - len(shown):
                lines.append(plain(f"… {left_out:,} more", "faint"))
            title = [Span(kind, _STYLES.get(kind, "strong")), Span(f": {len(items):,}")]
            blocks += [Prose([title]), Listing(lines)]
    if not changes.items:
        blocks.append(say("No verdict or unchecked output changed."))
    if changes.scores:
        worst_first = sorted(changes.scores, key=lambda score_change: score_change.lead.high)
        leads = [
            lead_line(f"{c.problem}/{c.solution}", "its baseline", c.lead) for c in worst_first
        ]
        if left_out := len(leads) - len(leads[:most]):
            leads[-left_out:] = [plain(f"… {left_out:,} more", "faint")]
        blocks.append(Prose(leads))
    return blocks


def _describe(change: Change) -> str:
    where = row_title(change.case, change.part)
    verdicts = " -> ".join(dict.fromkeys(filter(None, (change.before, change.after))))
    return f"{change.problem}/{change.solution} on {where}: {verdicts}"
