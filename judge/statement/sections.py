"""Blocks, sorted into parts by their headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.statement.blocks import (
    LOWEST_LEVEL,
    Block,
    Heading,
    Kind,
    Line,
    Preformatted,
    spans_with_formulas,
)
from judge.statement.headings import EXAMPLE_ROLES, Role, detailed_role, is_heading, role_of

_AS_EXAMPLE = {Role.INPUT: Role.EXAMPLE_INPUT, Role.OUTPUT: Role.EXAMPLE_OUTPUT}
_SENTENCE = re.compile(r"^Lines? \S*\d|(?: \S+){2}\.$|^.{80}")


class Part(NamedTuple):
    role: Role
    heading: str
    blocks: list[Line | Preformatted]


def parts_of(blocks: Sequence[Block]) -> list[Part]:
    parts = [Part(Role.STORY, "", [])]
    seen: set[Role] = set()
    level = LOWEST_LEVEL
    input_level = min(
        (b.level for b in blocks if isinstance(b, Heading) and role_of(b.text) is Role.INPUT),
        default=LOWEST_LEVEL,
    )
    for heading, body in _under_headings(blocks):
        if heading is None:
            parts[0].blocks.extend(body)
            continue
        role, current = role_of(heading.text), parts[-1]
        if seen.isdisjoint(EXAMPLE_ROLES) and (detailed := detailed_role(heading.text)):
            role = detailed  # There is no example yet for it to explain.
        elif role is None and heading.level > level:
            role = Role.EXPLANATION if current.role in EXAMPLE_ROLES else current.role
        elif (
            current.role is Role.STORY
            and input_level < heading.level < LOWEST_LEVEL
            and (role in _AS_EXAMPLE and Role.INPUT not in seen)
        ):
            role = Role.STORY  # It is about one kind of query, and the whole input comes later.
        elif (
            role is Role.CONSTRAINTS
            and current.role is Role.SCORING
            and (level < heading.level < LOWEST_LEVEL or re.search(r"\d", current.heading))
        ):
            role = Role.SCORING
        else:
            role = _role_in_context(role, body, current.role, seen)
            level = heading.level
        seen.add(role)
        parts.append(Part(role, heading.text, body))
    return parts


def _role_in_context(
    role: Role | None, body: list[Line | Preformatted], current: Role, seen: set[Role]
) -> Role:
    has_examples = not seen.isdisjoint(EXAMPLE_ROLES)
    if role is None or role is Role.NOTES:
        return Role.EXPLANATION if has_examples and Role.INPUT in seen else Role.STORY
    if role not in _AS_EXAMPLE:
        return role
    starts_with_data = bool(body) and isinstance(body[0], Preformatted)
    follows_example = current in EXAMPLE_ROLES and starts_with_data
    is_repeated = role in seen and (has_examples or (starts_with_data and Role.OUTPUT in seen))
    if follows_example or is_repeated or (role is Role.INPUT and _has_only_numbers(body)):
        return _AS_EXAMPLE[role]
    return Role.EXAMPLE_OUTPUT if current is Role.EXAMPLE_INPUT and Role.INPUT not in seen else role


def _has_only_numbers(body: list[Line | Preformatted]) -> bool:
    text = "".join(block.text if isinstance(block, Line) else block.exact for block in body)
    return bool(text) and not re.search(r"[^\W\d]", text)


def _under_headings(
    blocks: Sequence[Block],
) -> Iterator[tuple[Heading | None, list[Line | Preformatted]]]:
    heading = None
    body: list[Line | Preformatted] = []
    for block in blocks:
        if isinstance(block, Line) and _is_heading_by_words(block):
            block = Heading(block.text, LOWEST_LEVEL)
        elif isinstance(block, Heading) and heading and _is_text_under(heading, block):
            block = Line(tuple(span for span in spans_with_formulas(block.text) if span.text))
        if isinstance(block, Heading):
            yield heading, body
            heading, body = block, []
        elif isinstance(block, Preformatted) or block.text != "Copy":
            body.append(block)
    yield heading, body


def _is_text_under(heading: Heading, lower: Heading) -> bool:
    """Whether a lower heading is a sentence, which its author only wanted in large type."""
    is_lower = lower.level > heading.level
    return is_lower and role_of(lower.text) is None and bool(_SENTENCE.search(lower.text))


def _is_heading_by_words(line: Line) -> bool:
    """Whether a line says only `Input` or the like, as a bold line in place of a heading does."""
    is_words = all(span.kind is Kind.TEXT for span in line.spans)
    return is_words and not line.is_item and is_heading(line.text)
