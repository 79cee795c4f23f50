"""Undoing what a browser does to formulas when text is copied from it.

KaTeX puts each subscript and superscript on a line of its own. MathJax ends a line after each
formula, or after each symbol. Both may also give a formula twice.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.statement.blocks import Block, Kind, Line, Span
from judge.statement.symbols import plain_characters

_SCRIPT = r"\n([\w,+\u2212{}-]{1,14})"
# A subscript is followed by a zero-width space, if no editor has taken that away.
_SUBSCRIPT = re.compile(rf"(?<=[^\s.:]) ?{_SCRIPT}\n(?:\u200b(?:\n ?|\Z)|\n (?=[ ,\n<>=≤≥≠]))")
_SUPERSCRIPT = re.compile(
    rf"(?:(?<=\d) |(?<=[^\d\n]10)(?=\n[\d\u2212])){_SCRIPT}(?:\n (?!\u200b)|\n?\Z)"
)
_TRIMMED_SUBSCRIPT = re.compile(rf"(?<=[A-Za-z]){_SCRIPT}\n\u200b?\n(?: |(?=\n)|\Z)")
_TRIMMED_SUPERSCRIPT = re.compile(
    r"(?:(?<=[^\d\n]10)|(?<=[≤<\xd7]2))\n(\u2212?\d{1,4})\n(?: |(?=\n)|\Z)"
)
_TRIMMED_SIGN = re.compile(
    rf"(?<![A-Za-z])[A-Za-z]{_SCRIPT}\n\u200b?\n [ ,)<=≤≠]|[≤\xd7]10\n\d{{1,2}}\n[\n ]"
)
_SYMBOL = re.compile(r"\d[\d.]*+|\S|min|max|mod|gcd|log")
_SCRIPT_MARKS = re.compile(r"[\s_^{}]")
_LONGEST_FORMULA = 300
_RELATION = re.compile("[<>=≤≥≦≧≠]")
_PROSE_WORD = r"[^\W\d_A-Z]{2}"
_BULLET = re.compile(r"\s*+(?:[-*•・●◦]|\d{1,2}[.)]) +(?=\S)")


def has_katex_breaks(text: str) -> bool:
    """Whether formulas start new lines, so that a space at a line's end shows a false break."""
    return "\n\u200b\n" in text or len(re.findall(r"[a-z]{2} \n[A-Z\d]\b", text)) > 1


def has_trimmed_scripts(text: str) -> bool:
    """Whether it is from KaTeX, and an editor took the spaces off the ends of its lines."""
    return " \n" not in text and _TRIMMED_SIGN.search(text) is not None


def with_script_marks(lines: Sequence[str]) -> list[str]:
    """Write the subscripts and superscripts of such a text as TeX."""
    text = _TRIMMED_SUPERSCRIPT.sub(r"^{\1}", "\n".join([*lines, ""]))
    text = _TRIMMED_SUBSCRIPT.sub(r"_{\1}", text)
    # These dots stand within a row, and others between rows.
    return re.sub(r"(?<=\})\n([…⋯])\n", r" \1 ", text).split("\n")


def whole_lines(lines: Sequence[str], is_katex: bool) -> Iterator[tuple[str, bool]]:
    """Join the lines that are broken inside a sentence. Each comes with whether it is an item."""
    text = re.sub("\\s?[\ue020\u0338]\\s?=|=\u0338", "≠", "\n".join(lines))
    # Firefox adds an empty line after the last formula of a paragraph.
    text = re.sub(r"\n\n(?=[),]|\.(?: +[A-Z]|\n\n|\Z))", "\n", text)
    text = _SUPERSCRIPT.sub(r"^{\1}", text)
    for _ in range(2):  # A subscript may have its own.
        text = _SUBSCRIPT.sub(r"_{\1}", text)
    pieces: list[str] = []
    is_item = False
    for line in map(plain_characters, _with_symbols_joined(text.split("\n"))):
        bullet = _BULLET.match(line)
        joint = _joint(pieces[-1], line, is_katex) if pieces and not bullet else None
        if joint is None:
            yield "".join(pieces), is_item
            pieces, is_item = [], bullet is not None
        if line.strip():
            pieces.append((joint or "") + line[bullet.end() if bullet else 0 :])
    yield "".join(pieces), is_item


def _with_symbols_joined(lines: list[str]) -> Iterator[str]:
    """Make one line of a formula that has a symbol on each line, or drop it if it is repeated."""
    index = 0
    while index < len(lines):
        end = index
        while end < len(lines) and _SYMBOL.fullmatch(lines[end]):
            end += 1
        symbols = lines[index:end]
        following = plain_characters(lines[end]) if end < len(lines) else ""
        whole = plain_characters("".join(symbols))
        # A format block may well repeat a single letter, but never one in italics.
        may_repeat = len(symbols) > 1 or whole not in symbols or _goes_on(following[len(whole) :])
        if not symbols:
            yield lines[index]
        elif len(symbols) > 1 and symbols[-1] * 2 == whole and symbols[0] != symbols[-1]:
            yield symbols[-1]
        elif may_repeat and _SCRIPT_MARKS.sub("", following).startswith(whole):
            pass
        elif re.search(r"[<>=≤≥≠,⋅×]", whole) or (index and lines[index - 1].endswith((" ", "("))):
            yield _formula_of(symbols)
        else:
            yield from symbols
        index = max(end, index + 1)


def _goes_on(rest: str) -> bool:
    """Whether what follows a symbol is the rest of a sentence."""
    return re.match(r"[.,:)]|-th| +(?:\(|[a-z]{2,}\b)", rest) is not None


def _formula_of(symbols: list[str]) -> str:
    pieces = []
    for before, symbol in zip(["", *symbols], symbols, strict=False):
        is_exponent = before in ("10", "2") and symbol.isdigit() and symbol[0] != "0"
        pieces.append(f"^{{{symbol}}}" if is_exponent and len(symbol) < 3 else symbol)
    return "".join(pieces)


def _joint(before: str, line: str, is_katex: bool) -> str | None:
    """What joins a line to the one before it, or None if it starts a new paragraph."""
    start, end = line.strip(), before.rstrip()[-80:]
    if not start:
        return None
    if re.match(r"[,;)]|[.:](?![.:])(?: +\w|$)|-(?:th|st|nd|rd|[a-z]{3})", start):
        is_dots = start in (".", ":") and not re.search(r"[a-z]{3}|[≤<]", end)
        return None if is_dots else ""
    if end.endswith("("):
        return ""
    if end.endswith((".", ":", "!", "?", "\u3002")) and not end.endswith(".."):
        return None
    is_complete = re.search(r"\b(?:is an|are) integers?$", end) is not None
    if before.endswith(" ") and (is_katex or (re.search("[a-z]{3}$", end) and not is_complete)):
        return " "
    has_prose = re.search(rf"(?:^[A-Z]?| ){_PROSE_WORD}[a-z]*+(?: |,|$)", end) is not None
    if re.match(rf"{_PROSE_WORD}[a-z]*+(?:[ ,.:]|$)|[—–(]", start):
        is_symbols = not has_prose and not re.match(
            r"\(?[a-z]{3,}\b[ ,.]|(?:is|of|to|in|or) ", start
        )
        return None if is_symbols and not re.match(r" \S", line) else " "
    goes_on = re.search(
        r"(?:,|\b(?:and|or|the|of|an?|is|in|to|that|than|most|least|between|length|contains?"
        r"|integers?|next|following|exceed))$",
        end,
    )
    is_wrapped = len(end) > 60 and not _RELATION.search(start[:12])
    return " " if has_prose and not is_complete and (goes_on or is_wrapped) else None


def without_repeats(blocks: list[Block]) -> list[Block]:
    """Halve each formula, if the text has them twice, as in `nn (1≤n≤91≤n≤9)`."""
    words = [word for block in blocks if isinstance(block, Line) for word in block.text.split()]
    relations = [
        plain_characters(word) for word in words if len(word) > 2 and _RELATION.search(word)
    ]
    letters = [word for word in words if re.fullmatch(r"([a-zA-Z])\1", word)]
    is_repeated = any(_halved(word) != word for word in relations if word.strip("<>="))
    if not (is_repeated or (not relations and len(letters) > 2)):
        return blocks
    return [
        block._replace(spans=tuple(map(_halved_span, block.spans)))
        if isinstance(block, Line)
        else block
        for block in blocks
    ]


def _halved_span(span: Span) -> Span:
    if span.kind is not Kind.TEXT:
        return span
    return Span(Kind.TEXT, re.sub(r"\S+", lambda word: _halved(word[0]), span.text))


def _halved(word: str) -> str:
    word = plain_characters(word)
    if len(word) > _LONGEST_FORMULA:
        return word
    found = re.fullmatch(r"([(\[\"']{0,2}?)(.+)\2([)\]\"',.:;?]{0,4}|-[a-z]+[,.]?|th)", word)
    if not found or (re.fullmatch(r"[a-z]{3,}|\W+", found[2]) and found[2] not in "≤≥<>=…⋯⋮"):
        return word
    return "".join(found.groups())
