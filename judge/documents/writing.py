"""Writing text as YAML that reads back exactly, and is as easy on the eye as it can be."""

from __future__ import annotations

import re

import yaml

_BARE = re.compile(r"-?[A-Za-z0-9](?:[\w ./+-]*\w)?", re.ASCII)


def word(text: str) -> str:
    """A value on one line."""
    return text if _BARE.fullmatch(text) else quoted(text)


def quoted(text: str) -> str:
    dumped: str = yaml.dump(text, default_style='"', allow_unicode=True, width=1 << 30)
    return dumped.removesuffix("\n").replace("\ufeff", "\\uFEFF")


def entry(key: str, text: str, indent: int) -> str:
    """`key: text`, in a block where a block can hold it."""
    margin, rows = " " * indent, text.split("\n")[:-1]
    ends_once = text.endswith("\n") and rows[-1] != ""
    if not ends_once or not all(row.isprintable() and (row.strip() or not row) for row in rows):
        return f"{margin}{key}: {quoted(text)}\n"
    depth = "2" if text[0] in " \n" else ""
    body = "".join(f"{margin}  {row}\n" if row else "\n" for row in rows)
    return f"{margin}{key}: |{depth}\n{body}"
