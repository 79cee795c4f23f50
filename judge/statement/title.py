"""The title of a statement, and where the statement starts in a copy of a whole page."""

from __future__ import annotations

import re
from itertools import pairwise, takewhile

from judge.statement.blocks import Block, Heading
from judge.statement.headings import Role, role_of
from judge.statement.resources import words_about_limits

_LONGEST_TITLE = 80
_NUMBERED = re.compile(r"[A-Z]\d?(?:\.| -) \S")
_LINKS = re.compile(r"(?i)\s*+\b(?:task|submit|results|statistics|tests|editorial)\b|解説")


def split_title(blocks: list[Block]) -> tuple[str, list[Block]]:
    """The title, and the blocks after the menus and the limits at the top of a page."""
    head = [getattr(block, "text", "") for block in takewhile(_is_in_head, blocks)]
    first = blocks[0] if blocks else None
    title = first.text if isinstance(first, Heading) and role_of(first.text) is None else ""
    limits = _lines_with_limits(head)
    above = head[: min(limits, default=0)]
    # Limits may also come after the story, which is then no menu.
    if not limits or any(text.endswith((".", "\u3002")) for text in above):
        return title, blocks
    names = [_LINKS.sub("", text).strip() for text in above]
    names = [name for name in names if 0 < len(name) <= _LONGEST_TITLE]
    names = [name for name in names if _NUMBERED.match(name)] or names
    rest = [
        block for index, block in enumerate(blocks) if index >= len(above) and index not in limits
    ]
    return title or "".join(names[-1:]), rest


def _is_in_head(block: Block) -> bool:
    return not isinstance(block, Heading) or role_of(block.text) in (None, Role.STORY)


def _lines_with_limits(lines: list[str]) -> set[int]:
    """A limit's name and its value may be on two lines."""
    alone = {index for index, line in enumerate(lines) if _is_only_limits(line)}
    return alone.union(
        *(
            (index, index + 1)
            for index, pair in enumerate(pairwise(lines))
            if alone.isdisjoint((index, index + 1)) and _is_only_limits(" ".join(pair))
        )
    )


def _is_only_limits(text: str) -> bool:
    words = words_about_limits(text)
    return bool(words) and len(text) - sum(map(len, words)) < 8
