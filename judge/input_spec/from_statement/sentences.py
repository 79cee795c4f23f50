"""A statement as sentences, and the formulas and symbols in those."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from judge.input_spec.from_statement.glossary import Glossary, glossary_for
from judge.model.statement import Section, Statement, Verbatim

FORMULA = r"(?<!\\)\$(?:[^$\\]|\\.)+\$"
LITERAL = r"(?<!\\)`(?:[^`\\]|\\.)*`"
_END = re.compile(
    rf"{FORMULA}|{LITERAL}|\b(?:i\.e|e\.g|etc|resp|cf|Mrs?|Dr|t\.ex|d\.v\.s)\.|\.\.+"
    r"|(?P<end>[.!?][)\"']? +(?=[^a-z])|\u3002)"
)
_NOT_WORDS = re.compile(rf"({FORMULA}|{LITERAL}|\"[^\s\"]{{1,20}}\")")
_RAISED_ORDINAL = re.compile(r"\^\{?(?:\\[a-z]{2,8} ?\{?)?(?:th|st|nd|rd)\}{0,2}\$")
_SPREAD_NUMBER = re.compile(r"(?<![\w.,^])[1-9]\d{0,2}(?:(?:\$?, \$?|['\u2019])\d{3}){1,6}(?!\d)")
_COMPARISON = r"[<>\u2264\u2265\u2266\u2a7d]=?|\\[lg](?:t|eq?|eqslant)\b"
_BEFORE_BOUND = re.compile(rf"(?:{_COMPARISON}|\b(?:most|least|than|exceeds?|up to))[ $-]*$")
_AFTER_BOUND = re.compile(r" ?(?:$|[$);]|\.(?!\d)|, (?!\d))")
_LONGEST_TRANSLATED = 1500
_MOST_TRANSLATED = 400
SectionName = Literal["story", "input", "constraints", "output"]


class Sentence(NamedTuple):
    text: str
    section: SectionName
    number: int  # Its position in the statement, so that equal sentences differ.
    is_item: bool = False
    is_verbatim: bool = False  # Then it is a whole block, with its line breaks.
    translation: str = ""  # With the words that a glossary knows in English.

    @property
    def wording(self) -> str:
        """The text to read. `text` is the one to show."""
        text = _RAISED_ORDINAL.sub("$-th", self.translation or self.text)
        return _SPREAD_NUMBER.sub(_joined_thousands, text)


def _joined_thousands(found: re.Match[str]) -> str:
    """Text from a PDF has `3, 000`. Only in a bound is that surely one number."""
    before = found.string[max(found.start() - 20, 0) : found.start()]
    after = found.string[found.end() : found.end() + 20]
    is_padded = re.search(r"\D0", found[0])
    is_upper = _BEFORE_BOUND.search(before) and (is_padded or _AFTER_BOUND.match(after))
    is_lower = is_padded and re.match(rf"\$? ?(?:{_COMPARISON})", after)
    is_upper = is_upper or (is_padded and re.search(r"\d\$? (?:to|and) \$?$", before))
    if not is_upper and not is_lower:
        return found[0]
    digits = re.sub(r"\D", "", found[0])
    if found[0].count("$") % 2 == 0:
        return digits
    return f"{digits}$" if "$," in found[0] else f"${digits}"


def sentences_of(statement: Statement) -> list[Sentence]:
    sections: dict[SectionName, Section] = {
        "story": statement.story,
        "input": statement.input,
        "constraints": statement.constraints,
        "output": statement.output,
    }
    found: list[Sentence] = []
    for name, section in sections.items():
        for block in section:
            if isinstance(block, Verbatim):
                found.append(Sentence(block.text, name, len(found), is_verbatim=True))
                continue
            for text in _split(block.text):
                found.append(Sentence(text, name, len(found), block.is_item))
    return found if statement.is_english else _translated(found)


def _translated(sentences: list[Sentence]) -> list[Sentence]:
    prose = [own for own in sentences if not own.is_verbatim]
    prose = [own for own in prose if len(own.text) <= _LONGEST_TRANSLATED]
    prose = sorted(prose, key=lambda own: own.section != "input")[:_MOST_TRANSLATED]
    if glossary := glossary_for(" ".join(_NOT_WORDS.sub("", own.text) for own in prose)):
        for own in prose:
            sentences[own.number] = own._replace(translation=_in_english(own.text, glossary))
    return sentences


def _in_english(text: str, glossary: Glossary) -> str:
    pieces = enumerate(_NOT_WORDS.split(text))
    return "".join(piece if at % 2 else glossary.in_english(piece) for at, piece in pieces)


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    for mark in _END.finditer(paragraph):
        if mark["end"]:
            yield paragraph[start : mark.end()].strip()
            start = mark.end()
    if rest := paragraph[start:].strip():
        yield rest
