"""The examples of a statement, with their exact text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from judge.model.statement import Example
from judge.statement.blocks import Preformatted
from judge.statement.headings import Role
from judge.statement.sections import Part
from judge.statement.source_text import plain_spaces


def examples_in(parts: Sequence[Part]) -> Iterator[Example]:
    """Each input with the output that follows it. Where that is not clear, there is no example."""
    inputs: list[tuple[str, str | None]] = []
    for part in parts:
        number = "".join(str(int(digit)) for digit in re.findall(r"\d", part.heading))
        if part.role is Role.EXAMPLE_INPUT and part.blocks:
            inputs.append((number, _only_text(part)))
        elif part.role is Role.EXAMPLE_OUTPUT:
            # Some statements give all the inputs first.
            if len(inputs) > 1:
                matching = [entry for entry in inputs[:20] if number and entry[0] == number]
            else:
                matching = inputs[:]
            if len(matching) == 1:
                inputs.remove(matching[0])
                if (given := matching[0][1]) and (answer := _only_text(part)) is not None:
                    yield Example(given, answer)
            else:
                inputs.clear()


def _only_text(part: Part) -> str | None:
    """The block right under the heading. Those after some words belong to an explanation."""
    blocks = list(takewhile(lambda block: isinstance(block, Preformatted), part.blocks))
    return _text(blocks[0]) if len(blocks) == 1 and isinstance(blocks[0], Preformatted) else None


def _text(block: Preformatted) -> str:
    text = plain_spaces(block.exact)
    if not text.strip():
        return ""
    # Spaces after the last line break only indent the closing tag.
    last_break = text.find("\n", len(text.rstrip()))
    return (text if last_break < 0 else text[:last_break]) + "\n"
