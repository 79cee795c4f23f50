"""Giving each input and output of an example its own heading, however a site lays them out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.statement.blocks import LOWEST_LEVEL, Block, Heading, Line, Preformatted, cut_out
from judge.statement.headings import EXAMPLE_ROLES, Role, is_heading, role_of

_TITLES = {
    Role.INPUT: "Sample input",
    Role.EXAMPLE_INPUT: "Sample input",
    Role.OUTPUT: "Sample output",
    Role.EXAMPLE_OUTPUT: "Sample output",
    Role.EXPLANATION: "Explanation",
}
_PAIR = ["Sample input", "Sample output"]


def with_example_headings(blocks: Sequence[Block]) -> list[Block]:
    return list(_with_labels_taken_out(list(_with_columns_apart(blocks))))


def _title_for(label: str) -> str | None:
    words = label.strip()
    role = role_of(words)
    return _TITLES.get(role) if role and is_heading(words) else None


def _with_columns_apart(blocks: Sequence[Block]) -> Iterator[Block]:
    """A table of two columns gives `Input` and `Output` first, and then the two blocks."""
    at = 0
    while at < len(blocks):
        labels = [b.text for b in blocks[at : at + 2] if isinstance(b, Line | Heading)]
        size = len(labels)
        if size == 1:
            labels = labels[0].split()
        cells = [b for b in blocks[at + size : at + size + 3] if isinstance(b, Preformatted)]
        is_table = len(labels) == len(cells) == 2 and cells == [*blocks[at + size : at + size + 2]]
        if is_table and list(map(_title_for, labels)) == _PAIR:
            for title, cell in zip(_PAIR, cells, strict=True):
                yield from (Heading(title, LOWEST_LEVEL), cell)
            at += size + 2
        else:
            yield blocks[at]
            at += 1


def _with_labels_taken_out(blocks: Sequence[Block]) -> Iterator[Block]:
    """One block may hold a whole example, with `Input:` and `Output:` on lines of their own."""
    role = None
    for block in blocks:
        if isinstance(block, Preformatted):
            pieces = _labelled_pieces(block.exact) if role not in EXAMPLE_ROLES[1:] else []
            has_both = [title for title, _ in pieces[:2]] == _PAIR
            if has_both or (pieces and role is Role.EXAMPLES):
                for title, lines in pieces:
                    yield Heading(title, LOWEST_LEVEL)
                    yield cut_out("\n".join(lines).lstrip("\n"))
                continue
            label, _, rest = block.exact.lstrip().partition("\n")
            if role not in EXAMPLE_ROLES[1:] and _is_plain_label(label.strip()):
                yield from (Heading(label.strip(), LOWEST_LEVEL), cut_out(rest.lstrip("\n")))
                continue
        elif isinstance(block, Heading) or is_heading(block.text):
            is_data_next = role in EXAMPLE_ROLES and _title_for(block.text) in _PAIR
            role = Role.EXAMPLE_INPUT if is_data_next else role_of(block.text)
        yield block


def _is_plain_label(line: str) -> bool:
    """Whether a block's first line is surely its heading. `Input` alone may be a part of it."""
    return role_of(line) in (*EXAMPLE_ROLES[1:], Role.CONSTRAINTS) and is_heading(line)


def _labelled_pieces(text: str) -> list[tuple[str, list[str]]]:
    pieces: list[tuple[str, list[str]]] = []
    for line in text.lstrip().split("\n"):
        label, _, rest = line.partition(":")
        title = _title_for(label)
        # In `Input: n = 5`, the rest is not the text of an input.
        if title and (title not in _PAIR or not re.search(r"[^\d\s.-]", rest)):
            pieces.append((title, [rest.strip()]))
        elif pieces:
            pieces[-1][1].append(line if line.strip() else "")
        else:
            break
    return pieces
