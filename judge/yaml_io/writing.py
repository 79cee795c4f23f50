"""Writing text as YAML that is easy to read, and that loads back exactly."""

from __future__ import annotations

import re

# A row of a block that looks like a key, and perhaps like the start of a case.
KEY_IN_TEXT = re.compile(r"^ *(- )?([A-Za-z_]+[0-9]*):", re.MULTILINE)
_CASE_WORD = re.compile("name|input|expected|output|answer|part|limit|checker", re.IGNORECASE)
_BARE = re.compile(r"-?[A-Za-z0-9](?:[\w ./+-]*\w)?", re.ASCII)


def word(text: str) -> str:
    """Write a value on one line, with quotes if it needs them."""
    return text if _BARE.fullmatch(text) else quoted(text)


def quoted(text: str) -> str:
    import yaml

    dumped: str = yaml.dump(text, default_style='"', allow_unicode=True, width=1 << 30)
    # Reading warns of `\_`, which in a picture is a slip, so spell a no-break space another way.
    dumped = re.sub(r"\\.", lambda found: r"\xA0" if found[0] == r"\_" else found[0], dumped)
    return dumped.removesuffix("\n").replace("\ufeff", "\\uFEFF")


def entry(key: str, text: str, indent: int) -> str:
    """Write `key: text`, as a block if a block can hold the text."""
    margin, rows = " " * indent, text.split("\n")[:-1]
    ends_once = text.endswith("\n") and rows[-1] != ""
    is_plain = all(row.isprintable() and (row.strip() or not row) for row in rows)
    has_key = any(_CASE_WORD.search(name) for _, name in KEY_IN_TEXT.findall(text))
    if not ends_once or not is_plain or has_key:
        return f"{margin}{key}: {quoted(text)}\n"
    depth = "2" if text[0] in " \n" else ""
    body = "".join(f"{margin}  {row}\n" if row else "\n" for row in rows)
    return f"{margin}{key}: |{depth}\n{body}"
