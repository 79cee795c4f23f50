"""A sentence as tokens: words, literal text, and the numbers, symbols and signs of formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from judge.input_spec.from_statement.sentences import FORMULA, LITERAL
from judge.input_spec.language.notation import plain_signs

Kind = Literal["word", "literal", "number", "symbol", "sign"]
COMPARISONS = ("<=", "<", ">=", ">", "=", "!=")
RELATIONS = (*COMPARISONS, "in")
DOTS = "..."
_QUOTED = (
    r"(?<!\w)(?:['\u2018\u2019]([^\s`$]{1,12}?)['\u2019]"
    r"|[\"\u201c]([^\s`$\"\u201d]{1,20})[\"\u201d])(?!\w)"
)
_SEGMENT = re.compile(rf"{FORMULA}|{LITERAL}|{_QUOTED}|\b(a-z|A-Z|(?<=digits )0-9)\b")
_DASH_IN_RANGE = re.compile(r"\b(a(?=.z\b)|A(?=.Z\b)|0(?=.9\b))[\u2013\u2014]")
_SPELLINGS = {
    r"\uff0c|\u3001": ",",
    r"\uff08": "(",
    r"\uff09": ")",
    r"\uff1c": "<",
    r"\uff1e": ">",
    r"\uff1d|==": "=",
    r"\u2217|\\ast": "*",
    r"\u2223|\\[lr]?vert|\\mid": "|",
    r"\\(?:displaystyle|limits|[bB]igg?[lr]?|rm|it|bf|q?quad)(?![a-z])|~": " ",
    r"\\(?:[lL]arge|small|normalsize|textstyle)(?![a-z])": " ",
    r"\\operatorname *\{([^{}]*)\}": r"\1",
    r"\\[dt]frac": r"\\frac",
    r"\\[dt]binom": r"\\binom",
    r"\\dots[bc]|(?:\. ?|\\cdot ?|\u00b7){2,}\.?(?<=[.t\u00b7 ])(?<!\. )": " ... ",
    r"\\(?:Rightarrow|implies|Longrightarrow)|\u21d2": " \u21d2 ",
    r"\\(?:\{|lbrace)": "\u2983",  # The braces of a set, unlike those that only group.
    r"\\(?:\}|rbrace)": "\u2984",
    r"\\lfloor": "\u230a",
    r"\\rfloor": "\u230b",
    r"\\sum|\\Sigma|[\u2211\u03a3]": " \u2211 ",
    r"\\_": "_",
    r"(?<![\d_.])(?<!\d,)[1-9]\d{0,2}(?:(?:,|\{,\}| |\\,|\\ )\d{3})+(?!\d|,\d)": "",
}
_DECIMAL_COMMA = re.compile(r"(?<=\d)\{,\}(?=\d{1,2}(?!\d))|(?<=(?<![\d,])0),(?=\d+ *(?:<|\\l|≤))")
_INTERVAL = re.compile(r"(?<=\[)(-?\d+),(?=[1-9]\d*\])")  # `[1,100]` is not 1100.
_WORDS_IN_FORMULA = re.compile(
    r"\\(?:text|mathrm|mbox)[a-z]*\{( [^{}]*|[^{}]* [^{}]*|and|or|if|for)\}|\\(for)all|\\l(and"
    r"|or)\b"
)
_TYPED = re.compile(r"\\(?:texttt|mathtt)\{([^{}]*)\}")
_TOKEN = re.compile(
    r"(?P<number>[0-9]{1,400}(?:\.[0-9]{1,40})?(?:[eE][0-9]{1,2}(?![0-9]))?)"
    r"|(?P<letters>\\?[^\W\d_]+(?:['\u2019](?:[st]\b)?)?)(?P<digits>[0-9]{1,3}(?![0-9]))?"
    r"|(?P<sign>\.\.\.|[<>!]=|--+|\S)"
)
_SUBSCRIPT = re.compile(r" *_ *(?:\{((?:[^{}]|\{[^{}]*\})*)\}|\(([^()]*)\)|([a-z]{1,3}\b|\d+|\w))")
_INDEX = re.compile(r"\[([^\[\]]{1,9})\](?:\[([^\[\]]{1,9})\])?")


class Token(NamedTuple):
    kind: Kind
    text: str
    subscript: str = ""
    in_formula: bool = False  # It stood between dollar signs.
    is_apart: bool = False  # It cannot be a factor of what comes before it.


def tokens_of(sentence: str) -> list[Token]:
    """Split a sentence. Outside formulas, letters are words even if they may be symbols."""
    sentence = re.sub(rf"[\"'\u2018\u201c]+({LITERAL})[\"'\u2019\u201d]+", r"\1", sentence)
    sentence = _DASH_IN_RANGE.sub(r"\1-", sentence)
    found: list[Token] = []
    at = 0
    for segment in _SEGMENT.finditer(sentence):
        found += _split(sentence[at : segment.start()], in_formula=False)
        at, inner = segment.end(), segment[1] or segment[2] or segment[3] or segment[0][1:-1]
        if segment[0][0] == "$":
            found += _formula(inner)
        else:
            inner = inner[1] if re.fullmatch("'.'|\".\"", inner) else inner
            found.append(Token("literal", re.sub(r"\\([$`])", r"\1", inner)))
    return [*found, *_split(sentence[at:], in_formula=False)]


def formula_tokens(formula: str) -> list[Token]:
    return list(_split(formula, in_formula=True))


def _formula(formula: str) -> Iterator[Token]:
    for at, part in enumerate(_TYPED.split(formula)):
        if at % 2:
            yield Token("literal", part.replace("\\", ""))
            continue
        for place, text in enumerate(_WORDS_IN_FORMULA.split(part)):
            yield from _split(text or "", in_formula=place % 4 == 0)


def _plain(text: str) -> str:
    text = _DECIMAL_COMMA.sub(".", _INTERVAL.sub(r"\1, ", text))
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain or (lambda number: re.sub(r"\D", "", number[0])), text)
    return plain_signs(text.replace('"', " "))


def _split(text: str, in_formula: bool) -> Iterator[Token]:
    if in_formula:
        text = re.sub("∈", r"\\in ", text)
    text, at = _plain(text.replace("∈", "\u220a").replace("\\in ", "\u220a")), 0
    while found := _TOKEN.search(text, at):
        is_apart = at == 0 or (not in_formula and found.start() > at)
        at, subscript = found.end(), found["digits"] or ""
        kind: Kind = "number" if found["number"] else "sign"
        written = found[0].replace("\u220a", "in")
        if found["letters"] or written == "\u2211":
            if lowered := _SUBSCRIPT.match(text, at) or _INDEX.match(text, at):
                at = lowered.end()
                subscript += ",".join(filter(None, lowered.groups())).replace(" ", "")
            if found["letters"] and not (in_formula and written == "in"):
                written = found["letters"]
                kind = "symbol" if in_formula or lowered else "word"
                if text[at : at + 1] == "'" and lowered:
                    written, at = f"{written}'", at + 1
        yield Token(kind, written, subscript, in_formula, is_apart)
