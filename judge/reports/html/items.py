"""Blocks as data for the page's script."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Table
from judge.reports.text import escape

Item = dict[str, Any]


def items_of(blocks: Iterable[Block]) -> list[Item]:
    return list(map(item_of, blocks))


def item_of(block: Block) -> Item:
    match block:
        case Heading(text):
            return {"type": "heading", "text": escape(text)}
        case Prose(lines):
            return {"type": "prose", "lines": list(map(spans_of, lines))}
        case Listing(lines):
            return {"type": "listing", "lines": list(map(spans_of, lines))}
        case Table(headers, rows, right):
            cells = [list(map(spans_of, row)) for row in rows]
            titles = list(map(escape, headers))
            return {"type": "table", "headers": titles, "rows": cells, "right": sorted(right)}


def spans_of(line: Line) -> list[tuple[str, str]]:
    """A quoted text needs no margin here, and one would be copied with it."""
    return [(escape(text), style) for text, style in line if style != "margin"]
