"""A statement as sentences, and the formulas and symbols in those."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from judge.model.statement import Section, Statement, Verbatim

FORMULA = r"(?<!\\)\$(?:[^$\\]|\\.)+\$"
LITERAL = r"(?<!\\)`(?:[^`\\]|\\.)*`"
_END = re.compile(
    rf"{FORMULA}|{LITERAL}|\b(?:i\.e|e\.g|etc|resp|cf|t\.ex|d\.v\.s)\.|\.\.+"
    r"|(?P<end>[.!?][)\"']? +(?=[^a-z])|\u3002)"
)
SectionName = Literal["story", "input", "constraints", "output"]


class Sentence(NamedTuple):
    text: str
    section: SectionName
    number: int  # Its position in the statement, so that equal sentences differ.
    is_item: bool = False
    is_verbatim: bool = False  # Then it is a whole block, with its line breaks.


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
    return found


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    for mark in _END.finditer(paragraph):
        if mark["end"]:
            yield paragraph[start : mark.end()].strip()
            start = mark.end()
    if rest := paragraph[start:].strip():
        yield rest
