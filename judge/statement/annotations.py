"""HackerRank's examples, which explain each line of the input in a second column."""

from __future__ import annotations

import re

_HEAD = re.compile(r"(?i)\s*?^([ \t]*+STDIN[ \t]++)Function\b.*\n(?:[ \t]*+-[- \t]*+\n)?", re.M)
_NOTE = re.compile(r"\t| {2}|→| (?=[A-Za-z]\w{0,30}+(?:\[\w{0,9}\]){0,2} (?:size \w{1,9} )?= )")


def is_annotated(text: str) -> bool:
    return _HEAD.match(text) is not None


def without_annotations(text: str) -> str:
    if not (head := _HEAD.match(text)):
        return text
    margin = head[1][: len(head[1]) - len(head[1].lstrip())]
    lines = (line.removeprefix(margin) for line in text[head.end() :].split("\n"))
    cells = (_first_cell(line, len(head[1]) - len(margin)) for line in lines)
    return "".join(f"{cell}\n" for cell in cells if cell)


def _first_cell(line: str, column: int) -> str:
    """Data may have wide gaps too, so the column of the head counts if the line keeps to it."""
    keeps_column = line[column - 2 : column] == "  " and not re.search("[\t=→]", line[:column])
    return (line[:column] if keeps_column else _NOTE.split(line, 1)[0]).strip()
