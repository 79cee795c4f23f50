"""The blocks of a part, as the paragraphs and format blocks of the model."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from judge.model.statement import Paragraph, Verbatim
from judge.statement.blocks import Kind, Line, Preformatted
from judge.statement.formulas import running_text
from judge.statement.symbols import plain_characters


def paragraphs_of(
    blocks: Sequence[Line | Preformatted], variables: Collection[str], has_format: bool = False
) -> Iterator[Paragraph | Verbatim]:
    for is_format, group in groupby(blocks, lambda block: has_format and _is_format_line(block)):
        if is_format:
            yield _verbatim("\n".join(block.text for block in group if isinstance(block, Line)))
            continue
        for block in group:
            if isinstance(block, Preformatted):
                if block.tex.strip():
                    yield _verbatim(block.tex)
            elif text := running_text(block.spans, variables):
                yield Paragraph(text, block.is_item)


def _verbatim(text: str) -> Verbatim:
    lines = plain_characters(text).split("\n")
    return Verbatim("\n".join(line.rstrip() for line in lines).strip("\n"))


def _is_format_line(block: Line | Preformatted) -> bool:
    """Whether a line has only symbols and dots, as the lines of a format block have."""
    if isinstance(block, Preformatted) or block.is_item:
        return False
    outside = " ".join(span.text for span in block.spans if span.kind is Kind.TEXT)
    if re.search(r"[<>=≤≥≦≧≠]|\\(?:[lg]eq?|neq?|[lg]t)\b", plain_characters(block.text)):
        return False
    return (
        re.fullmatch(r"(?:[\s\d.:,…⋯⋮・]|\b[a-zA-Z]\d*+\b)*+", plain_characters(outside))
        is not None
    )
