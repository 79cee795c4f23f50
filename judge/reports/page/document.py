"""The page itself: its data, style and script in one file that may load nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Table
from judge.reports.text import escape

Item = dict[str, Any]
_SCRIPTS = ("dom.js", "diff.js", "player.js", "matrix.js", "plots.js", "main.js")


def compact(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def page(title: str, items: list[Item]) -> str:
    folder = Path(__file__).parent
    style = (folder / "page.css").read_text("utf-8")
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{html.escape(escape(title))}</title>
<style>{style}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">{compact(items)}</script>
<script>{script}</script>
</body>
</html>
"""


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def items_of(blocks: Iterable[Block]) -> list[Item]:
    return list(map(_item, blocks))


def _item(block: Block) -> Item:
    match block:
        case Heading(text):
            return {"type": "heading", "text": escape(text)}
        case Prose(lines):
            return {"type": "prose", "lines": list(map(_spans, lines))}
        case Listing(lines):
            return {"type": "listing", "lines": list(map(_spans, lines))}
        case Table(headers, rows, right):
            cells = [list(map(_spans, row)) for row in rows]
            titles = list(map(escape, headers))
            return {"type": "table", "headers": titles, "rows": cells, "right": sorted(right)}


def _spans(line: Line) -> list[tuple[str, str]]:
    return [(escape(text), style) for text, style in line]
