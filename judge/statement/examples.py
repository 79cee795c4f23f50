"""The examples of a statement, with their exact text."""

from __future__ import annotations

from collections.abc import Sequence

from judge.model.statement import Example
from judge.statement.blocks import Preformatted
from judge.statement.headings import Role
from judge.statement.sections import Part
from judge.statement.source_text import plain_spaces


def examples_in(parts: Sequence[Part]) -> tuple[Example, ...]:
    examples = []
    given: str | None = None
    for part in parts:
        texts = [_text(block) for block in part.blocks if isinstance(block, Preformatted)]
        if part.role is Role.EXAMPLE_INPUT and texts:
            given = texts[0] if len(texts) == 1 else None
        elif part.role is Role.EXAMPLE_OUTPUT and texts:
            if given:
                examples.append(Example(given, texts[0]))
            given = None
    return tuple(examples)


def _text(block: Preformatted) -> str:
    text = plain_spaces(block.exact)
    if not text.strip():
        return ""
    # Spaces after the last line break only indent the closing tag.
    last_break = text.find("\n", len(text.rstrip()))
    return (text if last_break < 0 else text[:last_break]) + "\n"
