"""How every command shows what it left unchecked: as lines, as counts and in JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from judge.model.gaps import Gap, GapKind, Status
from judge.reports.blocks import Line, Span
from judge.units import count

_MOST_OF_A_KIND = 4


def status_span(status: Status) -> Span:
    """Give the first word of a report's last line."""
    if status is Status.UNSURE:
        return Span(status.title, "note")
    return Span(status.title, "good" if status is Status.OK else "bad")


def gap_lines(gaps: Sequence[Gap]) -> list[Line]:
    """List the gaps. Open ones come last, with the step that would settle them."""
    kinds: dict[tuple[bool, GapKind | None], list[Gap]] = {}
    for gap in sorted(gaps, key=lambda gap: gap.is_open):
        kinds.setdefault((gap.is_open, gap.kind), []).append(gap)
    return [line for alike in kinds.values() for line in _lines_of_kind(alike)]


def _lines_of_kind(gaps: Sequence[Gap]) -> Iterator[Line]:
    first = gaps[0]
    lead = Span("NOT CHECKED", "note" if first.is_open else "faint")
    shown = gaps if first.kind is None else gaps[:_MOST_OF_A_KIND]
    for gap, following in zip(shown, [*shown[1:], None], strict=True):
        yield [lead, Span(f"  {gap.text}"), Span(" (allowed)" * gap.allowed, "faint")]
        if gap.is_open and gap.step and not (following and following.step == gap.step):
            yield [Span(f"  {gap.step}")]
    if more := len(gaps) - len(shown):
        yield [lead, Span(f"  {more:,} more of that kind; --format json lists them")]
    if first.is_open:
        yield [Span(f"  To accept that, add --allow {first.kind}.", "faint")]


def gap_counts(gaps: Sequence[Gap], warnings: Sequence[str]) -> list[str]:
    numbers: Counter[str] = Counter()
    for gap in gaps:
        numbers[gap.label] += gap.number
    counts = [f"{number:,} {label}" for label, number in numbers.items() if label]
    return [*counts, count(len(warnings), "warning")] if warnings else counts


def open_kinds(gaps: Sequence[Gap]) -> str:
    """Name the kinds of the open gaps, for the last line of an UNSURE report."""
    return ", ".join(dict.fromkeys(str(gap.kind) for gap in gaps if gap.is_open))


def gap_fields(gaps: Sequence[Gap]) -> dict[str, Any]:
    """Give the fields that every JSON report has."""
    unsure = [{"kind": gap.kind, "text": gap.text, "step": gap.step} for gap in gaps if gap.is_open]
    return {"unsure": unsure, "not_checked": [gap.text for gap in gaps]}
