"""The examples of a statement, with their exact text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from judge.model.statement import Example
from judge.statement.annotations import without_annotations
from judge.statement.blocks import Preformatted
from judge.statement.headings import EXAMPLE_ROLES, Role
from judge.statement.sections import Part
from judge.statement.source_text import plain_spaces


def examples_in(parts: Sequence[Part], has_empty_lines: bool) -> Iterator[tuple[Example, bool]]:
    """Each input with the output that follows it. Where that is not clear, there is no example.

    Each comes with whether markup shows its ends. `has_empty_lines` tells
    whether the statement speaks of them.
    """
    inputs: list[tuple[str, Preformatted | None]] = []
    for part in parts:
        number = "".join(str(int(digit)) for digit in re.findall(r"\d", part.heading))
        if part.role is Role.EXAMPLE_INPUT and part.blocks:
            inputs.append((number, _only_block(part)))
        elif part.role is Role.EXAMPLE_OUTPUT:
            # Some statements give all the inputs first.
            if len(inputs) > 1:
                matching = [entry for entry in inputs[:20] if number and entry[0] == number]
            else:
                matching = inputs[:]
            if len(matching) == 1:
                inputs.remove(matching[0])
                given, answer = matching[0][1], _only_block(part)
                if given and answer and given.exact.strip():
                    is_delimited = given.is_delimited and answer.is_delimited
                    yield _example(given, answer, has_empty_lines), is_delimited
            else:
                inputs.clear()


def count_headed_examples(parts: Sequence[Part]) -> int:
    """How many examples the headings announce at least. One in the story is only told in words."""
    roles = [part.role for part in parts]
    after_input = roles[roles.index(Role.INPUT) :] if Role.INPUT in roles else []
    outputs = sum(part.role is Role.EXAMPLE_OUTPUT and bool(part.blocks) for part in parts)
    has_any = not set(after_input).isdisjoint(EXAMPLE_ROLES)
    return max(outputs, roles.count(Role.EXAMPLE_INPUT), has_any)


def _only_block(part: Part) -> Preformatted | None:
    """The block right under the heading. Those after some words belong to an explanation."""
    blocks = list(takewhile(lambda block: isinstance(block, Preformatted), part.blocks))
    return blocks[0] if len(blocks) == 1 and isinstance(blocks[0], Preformatted) else None


def _example(given: Preformatted, answer: Preformatted, has_empty_lines: bool) -> Example:
    texts = [without_annotations(_text(given)), _text(answer)]
    if not given.is_delimited:
        # An output may be a picture, so it loses only the margin that the input has too.
        margin = _margin(texts[0])
        texts = [_dedented(text, min(margin, _margin(text))) for text in texts]
        if not has_empty_lines and _is_double_spaced(texts[0]):
            texts = [t.replace("\n\n", "\n") if _is_double_spaced(t) else t for t in texts]
    return Example(*texts)


def _margin(text: str) -> int:
    lines = [line for line in text.split("\n") if line.strip()]
    return min((len(line) - len(line.lstrip()) for line in lines), default=0)


def _dedented(text: str, margin: int) -> str:
    return "\n".join(line[margin:] for line in text.split("\n"))


def _is_double_spaced(text: str) -> bool:
    lines = text.splitlines()
    return len(lines) > 2 and all(lines[::2]) and not any(lines[1::2])


def _text(block: Preformatted) -> str:
    text = plain_spaces(block.exact)
    if not text.strip():
        return ""
    # Spaces after the last line break only indent the closing tag.
    last_break = text.find("\n", len(text.rstrip()))
    return (text if last_break < 0 else text[:last_break]) + "\n"
