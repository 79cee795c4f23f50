"""Places where valid YAML means something other than what was typed.

Grids are made of `#`, and inputs of several lines, so YAML's comments and line folding would
change a case in silence. Each is refused, with the form that works.
"""

from __future__ import annotations

import re
from itertools import pairwise

from judge.documents.tree import INDENTATION_CURE, Scalar, indent_of
from judge.errors import JudgeError, Place

_PROSE = re.compile(r"#+ .*[^\W\d_]{2}")
_NUMBER = re.compile(r"[-+]?[0-9.]+")
_HEADER_COMMENT = re.compile(r"[|>][-+0-9]*[ \t]+(#.*)")


def verbatim(node: Scalar) -> str:
    """The text of an input or an output."""
    if not node.style:
        if not node.text:
            raise missing_value(node)
        if node.unused_anchor:
            cause = f"YAML takes '&{node.unused_anchor}' for an anchor, and drops it"
            raise node.error(cause, _block_cure(node))
    if node.style != "|" and node.start.line != node.end.line and _is_folded(node):
        cause = f"YAML would join the lines of {node.title} with spaces"
        raise node.error(cause, _block_cure(node))
    nearby = node.document.lines[node.key_start.line : node.end.line + 2]
    if "#" in "".join(nearby) or not nearby[-1].strip():
        _refuse_dropped_text(node)
    return node.text


def missing_value(node: Scalar) -> JudgeError:
    cause = f"{node.title} has no value"
    if "#" in node.document.lines[node.key_start.line][node.key_start.column :]:
        cause += ", because YAML takes `#` for the start of a comment"
    return node.error(cause, f'To say that it is empty, write "". {_block_cure(node)}')


def _block_cure(node: Scalar) -> str:
    key = node.key or "input"
    return f"Quote the value, or use a block:\n  {key}: |\n    first line\n    second line"


def _is_folded(node: Scalar) -> bool:
    start, end, style = node.start, node.end, node.style
    lines = node.document.lines[start.line : end.line + 1]
    if style == ">":
        return len([line for line in (*lines[1:-1], lines[-1][: end.column]) if line.strip()]) > 1
    if not style:
        return True
    if style == '"' and any("\\n" in line for line in lines):
        return False  # Its writer spelled the line breaks out, and so knew about folding.
    escaped = "\\" if style == '"' else "\n"
    return any(a.strip() and b.strip() and not a.endswith(escaped) for a, b in pairwise(lines))


def _refuse_dropped_text(node: Scalar) -> None:
    """Look for comments that are really data: before the value, beside it and below it."""
    lines, start, end = node.document.lines, node.start, node.end
    is_block = node.style in ("|", ">")
    key_line, key_column = node.key_start.line, node.key_start.column
    for index in range(key_line, start.line):
        after_key = lines[index].partition(":")[2] if index == key_line else lines[index]
        _refuse_unless_prose(node, index, after_key.strip())
    if is_block:
        header = lines[start.line]
        if "#" in header and (found := _HEADER_COMMENT.search(header, start.column)):
            _refuse_unless_prose(node, start.line, found[1])
    elif not node.style and end.line < len(lines):
        beside = lines[end.line][end.column :]
        # After words and a single space, even words could be data: `Case # one`.
        if beside.startswith(" #") and not _NUMBER.fullmatch(node.text):
            raise _dropped(node, end.line, beside.strip())
        _refuse_unless_prose(node, end.line, beside.strip())
    for index in range(end.line + (end.column > 0 and not is_block), len(lines)):
        row = lines[index].strip()
        if not row or (index == end.line and end.column > indent_of(lines[index])):
            continue
        if not row.startswith("#"):
            return
        if indent_of(lines[index]) <= key_column:
            fits = row.strip("#") or len(row) in map(len, node.text.split("\n"))
            if is_block and len(row) > 1 and set(row) <= set(node.text + "#") and fits:
                _refuse_unless_prose(node, index, row)
            return
        if is_block:
            cause = f"YAML drops this row of {node.title} as a comment: it is left of the first row"
            raise JudgeError(cause, Place(node.document.path, index + 1), INDENTATION_CURE)
        _refuse_unless_prose(node, index, row)


def _refuse_unless_prose(node: Scalar, index: int, text: str) -> None:
    if text.startswith("#") and not _PROSE.match(text):
        raise _dropped(node, index, text)


def _dropped(node: Scalar, index: int, text: str) -> JudgeError:
    cause = f"YAML drops '{text[:40]}' from {node.title}, taking it for a comment"
    cure = f"A real comment has two spaces before its `#`, and words after. {_block_cure(node)}"
    return JudgeError(cause, Place(node.document.path, index + 1), cure)
