"""Running text in the form of the model: each whole formula between dollar signs.

Authors leave parts of a formula outside its markup, and copied text has no markup at all. So the
text is cut into tokens, and each run of tokens that makes an expression becomes one formula.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from judge.statement.blocks import Kind, Span
from judge.statement.symbols import as_tex, plain_characters


class _Type(Enum):
    FORMULA = auto()
    NUMBER = auto()
    NAME = auto()
    DOTS = auto()
    RELATION = auto()
    OPERATOR = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    COMMA = auto()
    WORD = auto()
    LITERAL = auto()
    OTHER = auto()


@dataclass
class _Token:
    type: _Type
    text: str
    is_spaced: bool  # A space comes before it.


_SCRIPTS = r"(?:[_^](?:\{[^{}]{1,40}\}|-?[a-zA-Z0-9]++))*+"
_LETTER = "a-zA-Z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0400-\u04ff"
# TeX sets a space after each comma, so a copy of it has `3, 000`.
_THOUSANDS = r"(?:[, ]|, (?=(?:\d{3}, )?000))\d{3}(?!\d)"
_TOKEN = re.compile(
    r"(?P<SPACE>\s++)|(?P<DOTS>\.{3,}+|\. \. \.|[…⋯⋮]|・{3})"
    rf"|(?P<NUMBER>(?:\d{{1,3}}(?:{_THOUSANDS})++|\d++)(?:\.\d++)?(?:[eE]-?\d++)?{_SCRIPTS})"
    rf"|(?P<WORD>[{_LETTER}\u0391-\u03c9][{_LETTER}\d]*+(?:['\u2019][{_LETTER}]++|(?:\.[a-z]\b)++)?"
    rf"{_SCRIPTS})"
    r"|(?P<RELATION><=|>=|!=|==|[<>=≤≥≦≧⩽⩾≠∈]|\\(?:[lg]eq?|neq?|[lg]t)\b)"
    r"|(?P<OPERATOR>[-+*/×⋅·^]|\\(?:times|cdot)\b)|(?P<OPEN>[(\[{⌊⌈])|(?P<CLOSE>[)\]}⌋⌉])"
    r"|(?P<BAR>\|)|(?P<COMMA>,)|(?P<OTHER>.)",
    re.ASCII | re.DOTALL,
)
_TEX_RELATION = r"[<>=]|\\(?:[lg]eq?(?:q|slant)?|neq?|[lg]t|in)(?![a-zA-Z])"
_TEX_BINARY = rf"(?:{_TEX_RELATION}|\\times|\\cdot(?!s))"
_STARTS_OPEN = re.compile(rf"{_TEX_BINARY}|[_^]")
_ENDS_OPEN = re.compile(rf"{_TEX_BINARY}\Z")
_COMMON_WORDS = frozenset(
    re.findall(
        r"\w+",
        "am an as at be by do go he if in is it me my no of on or so th to up us we st nd rd the "
        "and are for all any has its let not one two sum but was you ok en de du et la le un av är",
    )
)
_FUNCTIONS = ("min", "max", "gcd", "lcm", "abs", "log", "sqrt", "len")
_OPERANDS = (_Type.FORMULA, _Type.NUMBER, _Type.NAME, _Type.DOTS)
_BINARY = (_Type.RELATION, _Type.OPERATOR)
_MOST_BRACKETS = 8
_MOST_PHRASE_TOKENS = 10


def running_text(spans: Sequence[Span], variables: Collection[str] = ()) -> str:
    """The text of a paragraph. Each of the variables is a formula, also where it stands alone."""
    tokens = _tokens(spans, variables)
    pieces: list[str] = []
    done = 0
    for start, end in _Finder(tokens).formulas():
        if _is_formula(tokens, start, end, variables):
            pieces += map(_as_text, tokens[done:start])
            pieces.append(" " * tokens[start].is_spaced + f"${_as_formula(tokens[start:end])}$")
            done = end
    pieces += map(_as_text, tokens[done:])
    return "".join(_kept_apart(pieces)).strip()


def compared_names(spans: Sequence[Span]) -> set[str]:
    """The names that are compared with something outside any markup for formulas."""
    tokens = _tokens(spans, ())
    return {
        token.text
        for start, end in _Finder(tokens).formulas()
        if any(token.type is _Type.RELATION for token in tokens[start:end])
        for token in tokens[start:end]
        if token.type is _Type.NAME and (_is_name(token.text) or token.text.isupper())
    }


def _kept_apart(pieces: list[str]) -> Iterator[str]:
    previous = ""
    for piece in pieces:
        yield " " + piece if previous.endswith(("$", "\\")) and piece[0] in "$`\\" else piece
        previous = piece


def _as_text(token: _Token) -> str:
    space = " " * token.is_spaced
    if token.type is _Type.FORMULA:
        return f"{space}${token.text}$"
    if token.type is _Type.LITERAL:
        return space + "`" + re.sub(r"[`$]|\\(?=[`$\\]|\Z)", r"\\\g<0>", token.text) + "`"
    return space + re.sub("[$`]", r"\\\g<0>", token.text)


def _as_formula(tokens: Sequence[_Token]) -> str:
    if len(tokens) == 1 and tokens[0].type is _Type.FORMULA:
        return tokens[0].text
    pieces = []
    for token in tokens:
        text = token.text
        if token.type is _Type.NUMBER:
            text = text.replace(", ", ",").replace(" ", r"\,")
        elif token.type is _Type.DOTS:
            text = r"\vdots " if text == "⋮" else r"\dots "
        elif token.type is _Type.WORD:
            text = rf"\text{{{text}}}"
        elif token.type is _Type.RELATION:
            text = f" {text} "
        elif text in ("{", "}"):
            text = "\\" + text
        elif re.search(r"\\[a-zA-Z]+\Z", text[-20:]):
            text += " "
        pieces.append(" " * token.is_spaced + text)
    return as_tex("".join(pieces).replace(r"} \text{", " "))


def _tokens(spans: Sequence[Span], variables: Collection[str]) -> list[_Token]:
    tokens: list[_Token] = []
    is_spaced = False
    for span in spans:
        if span.kind is not Kind.TEXT:
            is_formula = span.kind is Kind.FORMULA
            if (
                text := as_tex(_without_styling(span.text))
                if is_formula
                else " ".join(span.text.split())
            ):
                kind = _Type.FORMULA if is_formula else _Type.LITERAL
                tokens.append(_Token(kind, text, is_spaced))
            is_spaced = span.text[-1:].isspace() or (is_spaced and not text)
            continue
        for found in _TOKEN.finditer(plain_characters(span.text)):
            if found.lastgroup != "SPACE":
                tokens.append(_Token(_Type[found.lastgroup or "OTHER"], found[0], is_spaced))
            is_spaced = found.lastgroup == "SPACE"
    for index, token in enumerate(tokens):
        if token.type is _Type.WORD and _is_operand(tokens, index, variables):
            token.type = _Type.NAME
    return tokens


def _without_styling(tex: str) -> str:
    r"""Drop the size of type, and write a name such as `c\_road` as a symbol with a subscript."""
    tex = re.sub(r"\\(?:[lL]arge|LARGE|small|normalsize)(?![a-zA-Z]) *", "", tex)
    return re.sub(r"(?<![\w{\\])([a-zA-Z]++)\\_([a-zA-Z0-9]++)(?!\\?_)", r"\1_{\2}", tex)


def _is_name(word: str) -> bool:
    if len(word) == 1:
        return word.isascii() or "\u0391" <= word <= "\u03c9"
    if not word.isascii() or word.lower() in _COMMON_WORDS or re.search("['.]", word):
        return False
    return bool(re.fullmatch(r"[a-zA-Z]{2}|[a-zA-Z]{1,2}(?:\d+|[ijk]{1,2})|\w+[_^].*", word))


def _at(tokens: Sequence[_Token], index: int) -> _Token:
    return tokens[index] if 0 <= index < len(tokens) else _Token(_Type.OTHER, "", True)


def _is_operand(tokens: Sequence[_Token], index: int, variables: Collection[str]) -> bool:
    word, before, after = tokens[index].text, _at(tokens, index - 1), _at(tokens, index + 1)
    if word in ("a", "A", "I") and after.is_spaced and before.type not in _BINARY:
        return not _is_article(after)
    touches = (before.type is _Type.RELATION and not tokens[index].is_spaced) or (
        after.type is _Type.RELATION and not after.is_spaced
    )
    ends_list = _Type.DOTS in (before.type, _at(tokens, index - 2).type) and len(word) == 2
    if word.isascii() and (touches or (ends_list and word[1] in "nmk" and word != "in")):
        return True
    return (
        _is_name(word)
        or (word in variables and word not in _COMMON_WORDS)
        or (word in _FUNCTIONS and after.text == "(")
        or (after.type is _Type.FORMULA and after.text[0] == "_")
        or (_wants_right(before) and _wants_left(after))
        or (word.isascii() and word.isupper() and _Type.RELATION in (before.type, after.type))
    )


def _is_article(after: _Token) -> bool:
    if after.type is not _Type.WORD:
        return after.type in (_Type.NUMBER, _Type.FORMULA, _Type.LITERAL) or after.text in (
            "'",
            '"',
        )
    return not re.fullmatch(
        "[bB]|and|or|is|are|of|to|in|with|has|that|which|such|must|can", after.text
    )


def _wants_left(token: _Token) -> bool:
    if token.type is _Type.FORMULA:
        return _STARTS_OPEN.match(token.text) is not None
    return token.type is _Type.RELATION


def _wants_right(token: _Token) -> bool:
    if token.type is _Type.FORMULA:
        return _ENDS_OPEN.search(token.text[-12:]) is not None
    return token.type is _Type.RELATION


def _relation_count(tokens: Sequence[_Token]) -> int:
    return sum(
        len(re.findall(_TEX_RELATION, token.text))
        if token.type is _Type.FORMULA
        else token.type is _Type.RELATION
        for token in tokens
    )


def _is_formula(tokens: list[_Token], start: int, end: int, variables: Collection[str]) -> bool:
    run = tokens[start:end]
    if any(token.type in (_Type.FORMULA, _Type.RELATION) for token in run):
        return True
    if any(re.search("[_^×⋅·]", token.text) for token in run):
        return True
    names = [token.text for token in run if token.type is _Type.NAME]
    if _at(tokens, start - 1).text in ("'", '"', "“", "\u2018") and not run[0].is_spaced:
        return False
    if len(run) == 2 and not run[1].is_spaced and run[0].type is _Type.NAME:
        return False
    is_list = any(token.type is _Type.DOTS for token in run) and len(names) > 1
    return is_list or any(name in variables for name in names)


class _Finder:
    """Finds the runs of tokens that are expressions. Each method gives the end of what it read."""

    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens
        self._group_ends: dict[int, int] = {}

    def formulas(self) -> Iterator[tuple[int, int]]:
        start = 0
        while start < len(self._tokens):
            parts = self._parts(start)
            yield from self._joined(parts)
            start = parts[-1][1] if parts else start + 1

    def _at(self, index: int) -> _Token:
        return _at(self._tokens, index)

    def _parts(self, start: int) -> list[tuple[int, int]]:
        """Expressions with commas between them."""
        parts = []
        while (end := self._expression(start, 0)) > start:
            parts.append((start, end))
            if self._at(end).type is not _Type.COMMA:
                break
            start = end + 1
        return parts

    def _joined(self, parts: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Join the parts that make one formula, as in `1 < a, b < 9` and `a_1, ..., a_n`."""
        counts = [_relation_count(self._tokens[start:end]) for start, end in parts]
        first = 0
        while first < len(parts):
            last = first
            while last + 1 < len(parts) and counts[last + 1] == 0:
                last += 1
            plain = parts[first : last + 1]
            follower = parts[last + 1] if last + 1 < len(parts) else None
            if follower and self._shares_bounds(plain, counts[first], follower, counts[last + 1]):
                last += 1
            elif not self._is_one_list(plain):
                yield from plain
                first = last + 1
                continue
            yield parts[first][0], parts[last][1]
            first = last + 1

    def _shares_bounds(
        self, plain: list[tuple[int, int]], relations: int, follower: tuple[int, int], theirs: int
    ) -> bool:
        def is_number(index: int) -> bool:
            return re.match(r"[-\d]", self._at(index).text) is not None

        if is_number(follower[0]) or theirs == 0:
            return False
        is_tight = not any(self._at(start).is_spaced for start, _ in [*plain[1:], follower])
        first = _as_formula(self._tokens[slice(*plain[0])])
        opens_clause = plain[0][0] == 0 or self._at(plain[0][0] - 1).type is _Type.OPEN
        if relations == 0 and theirs == 1 and opens_clause:
            return not any(is_number(start) for start, _ in plain)
        return is_tight or (relations == 1 and is_number(plain[0][0]) and "=" not in first)

    def _is_one_list(self, parts: list[tuple[int, int]]) -> bool:
        starts = [self._at(start) for start, _ in parts]
        return not any(token.is_spaced for token in starts[1:]) or any(
            token.type is _Type.DOTS or re.fullmatch(r"\\[lc]?dots|\.\.\.", token.text)
            for token in starts
        )

    def _expression(self, start: int, depth: int) -> int:
        end = self._term(start, depth)
        while end > start:
            token = self._at(end)
            if _wants_right(self._at(end - 1)):
                following = end
            elif token.type in _BINARY:
                following = end + 1
            elif _wants_left(token):
                following = end
            else:
                break
            after = self._term(following, depth)
            if after == following and _wants_right(self._at(following - 1)):
                after = self._phrase(following)
            if after == following or self._is_dash(end, following):
                break
            end = after
        return end

    def _is_dash(self, index: int, following: int) -> bool:
        """Whether a minus sign is a dash of the sentence, or a hyphen as in `1-indexed`."""
        if self._at(index).text not in ("-", "/") or following == index:
            return False
        sides = self._at(index - 1), self._at(following)
        is_range = "".join(side.text for side in sides) in ("az", "AZ") or all(
            side.type is _Type.FORMULA and side.text.isdigit() for side in sides
        )
        if is_range or self._at(index).is_spaced != sides[1].is_spaced:
            return True
        return sides[0].type is _Type.CLOSE and sides[1].is_spaced and sides[1].text in ("a", "A")

    def _phrase(self, start: int) -> int:
        """Words between two relations, as in `1 < the length of s < 9`."""
        for index in range(start, start + _MOST_PHRASE_TOKENS):
            token = self._at(index)
            if index > start and _wants_left(token):
                return index
            if token.type not in (_Type.WORD, _Type.NAME, _Type.FORMULA, _Type.OPEN, _Type.CLOSE):
                break
            if _relation_count([token]) or token.text in ("and", "or"):
                break
        return start

    def _term(self, start: int, depth: int) -> int:
        """Factors that touch each other, with a sign before them."""
        token = self._at(start)
        is_sign = token.text in ("-", "+") and not self._at(start + 1).is_spaced
        before = self._at(start - 1)
        follows_word = before.type in (_Type.WORD, *_OPERANDS) and not _wants_right(before)
        is_hyphen = follows_word and not token.is_spaced
        first = start + (is_sign and not is_hyphen)
        end = self._factor(first, depth)
        if end == first:
            return start
        while not self._at(end).is_spaced and (after := self._factor(end, depth)) > end:
            if self._starts_aside(end):
                break
            end = after
        return end

    def _starts_aside(self, index: int) -> bool:
        token = self._at(index)
        return token.type is _Type.FORMULA and token.text[0] == "(" and _relation_count([token]) > 0

    def _factor(self, start: int, depth: int) -> int:
        token = self._at(start)
        if token.type in _OPERANDS:
            return start + 1
        if token.type not in (_Type.OPEN, _Type.BAR) or depth >= _MOST_BRACKETS:
            return start
        if start not in self._group_ends:
            self._group_ends[start] = self._group(start, depth + 1)
        return self._group_ends[start]

    def _group(self, start: int, depth: int) -> int:
        """Brackets around expressions. Those around a relation belong to the sentence."""
        closer = _Type.BAR if self._at(start).type is _Type.BAR else _Type.CLOSE
        end = start
        while (after := self._expression(end + 1, depth)) > end + 1:
            end = after
            if self._at(end).type is not _Type.COMMA:
                break
        if end == start or self._at(end).type is not closer:
            return start
        return start if _relation_count(self._tokens[start:end]) else end + 1
