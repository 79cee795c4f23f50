"""What changed since a baseline."""

from __future__ import annotations

from judge.model.changes import Change, Changes, Kind
from judge.model.result import row_title
from judge.reports.blocks import Block, Heading, Listing, Prose, Span, Style, plain, say

MOST_CHANGES = 12
_STYLES: dict[Kind, Style] = {Kind.NEWLY_FAILING: "bad", Kind.FIXED: "good"}


def changes_blocks(changes: Changes, most: int | None = MOST_CHANGES) -> list[Block]:
    """List up to `most` changes of each kind."""
    blocks: list[Block] = [Heading(f"since {changes.baseline}")]
    for kind in Kind:
        if items := [item for item in changes.items if item.kind is kind]:
            shown = items[:most]
            lines = [plain(_describe(item)) for item in shown]
            if left_out := len(items) - len(shown):
                lines.append(plain(f"… {left_out:,} more", "faint"))
            title = [Span(kind, _STYLES.get(kind, "strong")), Span(f": {len(items):,}")]
            blocks += [Prose([title]), Listing(lines)]
    return blocks if changes.items else [*blocks, say("No verdict or unchecked output changed.")]


def _describe(change: Change) -> str:
    where = row_title(change.case, change.part)
    verdicts = " -> ".join(dict.fromkeys(filter(None, (change.before, change.after))))
    return f"{change.problem}/{change.solution} on {where}: {verdicts}"
