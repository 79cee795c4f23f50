"""The page itself: its data, style and script in one file that may load nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Table
from judge.reports.html.store import Store, as_json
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


_SCRIPTS = (
    *("dom.js", "store.js", "address.js", "grid.js", "texts.js", "diff.js", "player.js"),
    *("plots.js", "blocks.js", "run.js", "problem.js", "problems.js", "main.js"),
)


def page(title: str, items: list[Item], store: Store | None = None) -> str:
    folder, store = Path(__file__).parent, store or Store()
    style = (folder / "page.css").read_text("utf-8")
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}"
    )
    store.close()
    index = zlib.compress(as_json({"items": items, "places": store.places}))
    data = "\n".join(
        f'<script type="text/plain" id="chunk-{name}">{base64.b64encode(chunk).decode()}</script>'
        for name, chunk in [("index", index), *enumerate(store.chunks)]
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
{data}
<script>{script}</script>
</body>
</html>
"""


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
