"""A statement's words as a person reads them, without the commonest TeX."""

from __future__ import annotations

import re

_SIGNS = {
    **dict.fromkeys(("le", "leq", "leqq", "leqslant"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqq", "geqslant"), "≥"),
    **dict.fromkeys(("ne", "neq", "not="), "≠"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "…"),
    **dict.fromkeys(("left", "right"), ""),
    **dict.fromkeys((",", ";", " ", "quad"), " "),
    **{"lt": "<", "gt": ">", "cdot": "·", "times": "×", "vdots": "⋮", "in": "∈", "sum": "∑"},
    **{sign: sign for sign in "$`{}%#&_"},
}
_MARKUP = re.compile(
    r"\\(?:text|math)[a-z]*\{(?P<text>[^{}\\]*)\}|\\(?P<command>not=|[a-zA-Z]+|.)"
    r"|(?<=[_^])\{(?P<script>\w+)\}|\$"
)


def readable(words: str) -> str:
    def plain(found: re.Match[str]) -> str:
        if command := found["command"]:
            return _SIGNS.get(command, found[0])
        return found["text"] or found["script"] or ""

    return _MARKUP.sub(plain, words)
