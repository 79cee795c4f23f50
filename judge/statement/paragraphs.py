"""The blocks of a part, as the paragraphs and format blocks of the model."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from judge.model.statement import Paragraph, Verbatim
from judge.statement.blocks import Kind, Line, Preformatted
from judge.statement.formulas import running_text
from judge.statement.symbols import plain_characters

_RELATION = re.compile(r"[<>=≤≥≦≧≠]|\\(?:[lg]eq?|neq?|[lg]t)\b")
# In a copied block, subscripts touch their names: `aN-1`, `query2`, `caseT`, `A1,2`.
_SYMBOL = re.compile(
    r"(?:[a-zA-Z]{1,2}|(?i:query|case|test)|[a-zA-Z]++(?=[\d_])|[a-z]++(?=[A-Z]))?"
    r"(?:[\d_^{}(),+*-]|[A-Z]|(?<![a-z])[a-z](?![a-z]))*+"
)


def paragraphs_of(
    blocks: Sequence[Line | Preformatted], variables: Collection[str], has_format: bool = False
) -> Iterator[Paragraph | Verbatim]:
    for is_format, group in groupby(blocks, lambda block: has_format and is_format_line(block)):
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
    lines = plain_characters(text).replace(". . .", "...").split("\n")
    return Verbatim("\n".join(line.rstrip() for line in lines).strip("\n"))


def is_format_line(block: Line | Preformatted) -> bool:
    """Whether a line has only symbols and dots, as the lines of a format block have."""
    if isinstance(block, Preformatted) or block.is_item:
        return False
    if _RELATION.search(plain_characters(block.text)) or block.text.endswith(","):
        return False
    outside = " ".join(span.text for span in block.spans if span.kind is Kind.TEXT)
    words = re.split(r"[\s.:…⋯⋮・]+", plain_characters(outside))
    return all(_SYMBOL.fullmatch(word) for word in words if word) and not re.fullmatch(
        "(?i)or|and|if", outside.strip()
    )
