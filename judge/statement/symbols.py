"""Unicode's mathematical characters, as ASCII and as TeX."""

from __future__ import annotations

import re
import unicodedata

from judge.statement.source_text import plain_spaces

# Letters in mathematical italics, and the full-width forms of ASCII.
_STYLED = re.compile("[\U0001d400-\U0001d7ff\u210e\u2113\uff01-\uff5e\u3000]+")
_SUPERSCRIPTS = re.compile("[\u2070\u2071\xb9\xb2\xb3\u2074-\u207b\u207f]+")
_SUBSCRIPTS = re.compile("[\u2080-\u208b\u2090-\u209c\u1d62-\u1d65\u2c7c]+")
_LOOKALIKES = str.maketrans(
    {"\u2212": "-", "\u2223": "|", "\u2217": "*", "\u2219": "⋅"}
    | dict.fromkeys("\u200b\u2060\u2061\u2062\u2063")
)
_TEX = {
    **dict.fromkeys(("≤", "≦", "⩽", "<="), r"\le"),
    **dict.fromkeys(("≥", "≧", "⩾", ">="), r"\ge"),
    "≠": r"\ne",
    "×": r"\times",
    **dict.fromkeys("⋅·", r"\cdot"),
    **dict.fromkeys("…⋯", r"\dots"),
    "⋮": r"\vdots",
    "∈": r"\in",
    "∑": r"\sum",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
}
_SYMBOL = re.compile("|".join(_TEX))


def plain_characters(text: str) -> str:
    if text.isascii():
        return text
    text = _STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _SUPERSCRIPTS.sub(lambda found: _script("^", found[0]), text)
    text = _SUBSCRIPTS.sub(lambda found: _script("_", found[0]), text)
    return plain_spaces(unicodedata.normalize("NFC", text)).translate(_LOOKALIKES)


def _script(mark: str, characters: str) -> str:
    return f"{mark}{{{unicodedata.normalize('NFKC', characters)}}}"


def as_tex(formula: str) -> str:
    """A formula on one line, which is safe between dollar signs."""
    tex = _SYMBOL.sub(lambda found: f" {_TEX[found[0]]} ", plain_characters(formula))
    tex = re.sub(r"\\.|\$|\\\Z", lambda found: found[0] * (len(found[0]) > 1), tex, flags=re.DOTALL)
    tex = " ".join(tex.split())
    return tex[:-1].rstrip() if (len(tex) - len(tex.rstrip("\\"))) % 2 else tex
