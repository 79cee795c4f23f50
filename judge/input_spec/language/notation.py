"""The lines of a description, and the signs that statements use in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from judge.errors import JudgeError, Place

NAME = r"[^\W\d]\w*'?"
QUOTED = r'"[^"]*"'
FUNCTIONS = ("sum", "min", "max", "len", "abs", "gcd", "count")
# A guessed or translated name must not be one of these, which a description uses itself.
RESERVED = frozenset({"i", "or", "and", "in", "mod", "line", "lines", "test", "tests", *FUNCTIONS})
_SIGNS = {
    r"\\[lc]?dots|\u2026|\u22ef": " ... ",
    r"\\leq?(?:slant)?(?![a-z])|=<|≤|⩽|≦": "<=",
    r"\\geq?(?:slant)?(?![a-z])|≥|⩾|≧": ">=",
    r"\\neq?(?![a-z])|\\not *=|≠|<>": "!=",
    r"\\(?:text|math)[a-z]*\{([^{}]*)\}": r"\1",
    r"\\ell(?![a-z])|\u2113": "l",
    r"\\left|\\right": "",
    r"\\lt(?![a-z])": "<",
    r"\\gt(?![a-z])": ">",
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
_COMMENT = re.compile(r"^\s*# .*|\s# from: .*|\s# +[^\W\d]{2}[^\"\]}]*$")
_COMPARISON = re.compile("[<>!=]=|[<>=]")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙₘ", "0123456789ijnm")


class Clause(NamedTuple):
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
    places: tuple[Place | None, ...] = ()  # Of each line, if the text was rewritten.

    def place_of(self, offset: int) -> Place | None:
        if self.places:
            return self.places[min(offset, len(self.places) - 1)]
        place = self.place
        return Place(place.path, place.line + offset) if place and place.line else place

    def clauses(self) -> Iterator[Clause]:
        """Yield each line that is not empty or a comment."""
        for offset, line in enumerate(self.text.expandtabs(4).split("\n")):
            if text := _COMMENT.sub("", line).strip():
                yield Clause(text, len(line) - len(line.lstrip()), self.place_of(offset))


def constraints_in(text: str) -> list[str]:
    """Take the constraints out of a line such as `(1 <= n <= 9, 1 <= a_i <= n for all i).`"""
    text = re.sub(r"^[-*•] +(?=.)|\bfor (?:all|each|every) .*", "", text).rstrip(".,; ")
    text = re.sub(r"(?<=.)\( *[01] *<= *[ijk] *(?:<=?|,)[^()]*\)$", "", text).strip()
    depths = list(accumulate((letter in "({[") - (letter in ")}]") for letter in text))
    if text[:1] == "(" and text[-1] == ")" and all(depths[:-1]):
        text, depths = text[1:-1], [depth - 1 for depth in depths[1:-1]]
    found, start = [], 0
    for at in (at for at, letter in enumerate(text) if letter in ",;" and not depths[at]):
        before, after = text[start:at], text[at + 1 :]
        # In `1 <= u, v <= n`, the comma only lists two variables.
        signs, is_new = len(_COMPARISON.findall(before)), re.match(r" *-?[0-9][^,]*[<>=]", after)
        is_ended = is_new or (signs > 1 and re.search(r"[0-9)] *$", before))
        if '"' not in text and (
            text[at] == ";" or (signs and _COMPARISON.search(after) and is_ended)
        ):
            found.append(before.strip())
            start = at + 1
    return [*found, text[start:].strip()]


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
