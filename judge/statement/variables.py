"""The variables that a statement writes without any markup."""

from __future__ import annotations

import re
from collections.abc import Sequence

from judge.statement.blocks import Kind, Line, Span
from judge.statement.formulas import compared_names
from judge.statement.headings import Role
from judge.statement.paragraphs import is_format_line
from judge.statement.sections import Part
from judge.statement.symbols import plain_characters

# A capital that stands alone is as often a character of the input, so it needs a noun before it.
_LOOKS_LIKE_VARIABLE = re.compile(
    r"\b(?:[a-z][ij]?|[a-zA-Z]\d|[A-Z][ij])\b|(?:(?<=integer )|(?<=number )|(?<=string ))[A-Z]\b"
    r"|\b[A-Z](?= (?:lines|integers|numbers|rows)\b)"
)


def unmarked_variables(parts: Sequence[Part], any_letter: bool) -> set[str]:
    """Names in unmarked formulas. With `any_letter`, also all that look like variables."""
    names: set[str] = set()
    for part in parts:
        if part.role in (Role.EXPLANATION, Role.EXAMPLE_OUTPUT):
            continue
        for block in part.blocks:
            is_line = isinstance(block, Line)
            text = plain_characters(block.text if isinstance(block, Line) else block.tex)
            if isinstance(block, Line):
                names |= compared_names(block.spans)
            elif part.role is Role.CONSTRAINTS:
                names |= compared_names([Span(Kind.TEXT, text)])
            if any_letter and is_line:
                names.update(_LOOKS_LIKE_VARIABLE.findall(text))
            if any_letter and part.role is Role.INPUT and (not is_line or is_format_line(block)):
                names.update(re.findall(r"\b[A-Z]\b", text))
    return names
