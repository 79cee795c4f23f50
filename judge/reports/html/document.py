"""The page itself: its data, style and script in one file that may load nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import zlib
from pathlib import Path

from judge.reports.html.items import Item
from judge.reports.html.store import Store, as_json
from judge.reports.text import escape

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
