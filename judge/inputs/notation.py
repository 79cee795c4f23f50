"""The lines of a description, and the signs that statements use in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.errors import JudgeError, Place

NAME = r"[^\W\d]\w*'?"
QUOTED = r'"[^"]*"'
_SIGNS = {
    r"\\leq?(?:slant)?(?![a-z])|≤|⩽|≦": "<=",
    r"\\geq?(?:slant)?(?![a-z])|≥|⩾|≧": ">=",
    r"\\neq?(?![a-z])|≠|<>": "!=",
    r"\\lt(?![a-z])": "<",
    r"\\gt(?![a-z])": ">",
    r"\\[lc]?dots|\u2026|\u22ef": " ... ",
    r"\\vdots|\u22ee": ":",
    r"\*\*": "^",
    r"\\cdot|\\times|[\u00b7\u22c5\u00d7]": "*",
    r"\\in(?![a-z])|∈": " in ",
    r"\\b?mod(?![a-z])": " % ",
    r"[\u2212\u2013]": "-",
    r"(?<=\d)(?:\\,|\{,\}|[ ,\u2009\u202f\u00a0])(?=000(?!\d))": "",  # As in 200,000.
    r"(?<=\d)(?:\\,|\{,\}|[\u2009\u202f])(?=\d{3}(?!\d))": "",
    r"\\[,;! ]|\\quad|[\u2009\u202f\u00a0\t]": " ",
    r"\$|\u200b|\\(?=[{}])": "",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙₘ", "0123456789ijnm")


class Statement(NamedTuple):
    """One line of a format, or one constraint."""

    text: str
    indent: int = 0
    place: Place | None = None

    def error(self, cause: str, hint: str = "") -> JudgeError:
        return JudgeError(f"in `{self.text[:80]}`: {cause}", self.place, hint)


class Passage(NamedTuple):
    """The text of a setting, with the place of its first line."""

    text: str
    place: Place | None = None

    def statements(self) -> Iterator[Statement]:
        """Yield each line that is not empty or a comment."""
        for offset, line in enumerate(self.text.expandtabs(4).split("\n")):
            text, place = line.strip(), self.place
            if place and place.line:
                place = Place(place.path, place.line + offset)
            if text and not text.startswith("# "):
                yield Statement(text, len(line) - len(line.lstrip()), place)


def plain_signs(text: str) -> str:
    """Replace the signs of TeX and of typeset statements with ASCII, except inside quotes."""
    pieces = re.split(f"({QUOTED})", text)
    pieces[::2] = map(_plain, pieces[::2])
    return "".join(pieces).strip()


def _plain(text: str) -> str:
    for signs, plain in _SIGNS.items():
        text = re.sub(signs, plain, text)
    text = re.sub(
        f"[{_RAISED}]+", lambda run: "^" + "".join(str(_RAISED.index(c)) for c in run[0]), text
    )
    return re.sub("[₀-₉ᵢⱼₙₘ]+", lambda run: "_" + run[0].translate(_LOWERED), text)
