"""Blocks as GitHub's Markdown, in which users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Table, text_of
from judge.reports.text import escape

WIDTH = 100
# An underscore between letters is inert, and names are full of them.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=.)])")


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_literal(text)}"
        case Prose(lines):
            return "  \n".join(_STARTS_A_BLOCK.sub(r"\1\\\2", _inline(line)) for line in lines)
        case Listing(lines):
            body = "\n".join(escape(text_of(line)).rstrip(" ") for line in lines)
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
            return f"{fence}text\n{body}\n{fence}"
        case Table(headers, rows, right):
            from tabulate import tabulate

            sides = ["right" if at in right else "left" for at in range(len(headers))]
            return tabulate(
                [list(map(_inline, row)) for row in rows],
                list(map(_literal, headers)),
                tablefmt="pipe",
                colalign=sides if rows else None,
                disable_numparse=True,
            )


def _inline(line: Line) -> str:
    pieces = []
    for text, style in line:
        core = _literal(text.strip(" "))
        if core and style in ("bad", "strong"):
            core = f"**{core}**"
        before, after = " " if text.startswith(" ") else "", " " if text.endswith(" ") else ""
        pieces.append(before + core + after)
    return "".join(pieces).strip(" ")


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", escape(text))
