"""Blocks, sorted into parts by their headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.statement.blocks import LOWEST_LEVEL, Block, Heading, Kind, Line, Preformatted
from judge.statement.headings import Role, role_of

_EXAMPLE_ROLES = (Role.EXAMPLES, Role.EXAMPLE_INPUT, Role.EXAMPLE_OUTPUT)
_AS_EXAMPLE = {Role.INPUT: Role.EXAMPLE_INPUT, Role.OUTPUT: Role.EXAMPLE_OUTPUT}


class Part(NamedTuple):
    role: Role
    heading: str
    blocks: list[Line | Preformatted]


def parts_of(blocks: Sequence[Block]) -> list[Part]:
    parts = [Part(Role.STORY, "", [])]
    seen: set[Role] = set()
    level = LOWEST_LEVEL
    for block in _with_headings_by_words(blocks):
        if not isinstance(block, Heading):
            parts[-1].blocks.append(block)
            continue
        role = role_of(block.text)
        if role is None and block.level > level:
            role = parts[-1].role if parts[-1].role not in _EXAMPLE_ROLES else Role.EXPLANATION
        else:
            role = _role_in_context(role, parts[-1].role, seen)
            level = block.level
        seen.add(role)
        parts.append(Part(role, block.text, []))
    return parts


def _role_in_context(role: Role | None, current: Role, seen: set[Role]) -> Role:
    has_examples = not seen.isdisjoint(_EXAMPLE_ROLES)
    if role in _AS_EXAMPLE and has_examples and (role in seen or current in _EXAMPLE_ROLES):
        return _AS_EXAMPLE[role]
    if role in (None, Role.NOTES):
        return Role.EXPLANATION if has_examples else Role.STORY
    return role


def _with_headings_by_words(blocks: Sequence[Block]) -> Iterator[Block]:
    """Make a heading of each line that says only `Input` or the like, as bold lines often do."""
    for block in blocks:
        is_words = isinstance(block, Line) and all(span.kind is Kind.TEXT for span in block.spans)
        if isinstance(block, Line) and is_words and not block.is_item and is_heading(block.text):
            yield Heading(block.text, LOWEST_LEVEL)
        else:
            yield block


def is_heading(line: str) -> bool:
    """Whether a line with no markup is a heading."""
    role = role_of(line)
    if role is Role.SCORING and re.search(r":\s*\d", line):
        return False
    return role is not None and not line.rstrip().endswith((".", ",", "\u3002"))
