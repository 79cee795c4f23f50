"""Places where valid YAML means something other than what was typed.

Grids are made of `#`, and inputs of several lines, so YAML's comments and line folding would
change a case in silence. What is surely a slip is refused, and what may be one is a gap.
Both give the line, and the form that works.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from judge.content import has_pasted_spaces
from judge.errors import JudgeError, Place
from judge.lazy_pattern import lazy_pattern
from judge.yaml_io.nodes import Mapping, Scalar, indent_of
from judge.yaml_io.syntax_errors import INDENTATION_HINT
from judge.yaml_io.writing import KEY_IN_TEXT

_PROSE = lazy_pattern(r"#+ .*[^\W\d_]{2}")
_DISABLED_YAML = lazy_pattern(r"#+\s*(?:- )?[a-z_0-9]+:(?: |$)|#+(?:TODO|FIXME|NOTE)\b")
_DIVIDER = lazy_pattern(r"#+ *([-=*~_])\1{4,} *#*")
_ODD_ESCAPE = lazy_pattern(r"[^\\\s]\s*(?:\\\\)*(\\[/_ ])")
_NAMES_FOR_EXPECTED = ("output", "answer")
_NUMBER = lazy_pattern(r"[-+]?\.?[0-9][0-9.]*")
_HEADER_COMMENT = lazy_pattern(r"[|>][-+0-9]*[ \t]+(#.*)")


def verbatim(node: Scalar) -> str:
    """The text of an input or an output."""
    if not node.style:
        if not node.text:
            raise missing_value(node)
        if node.unused_anchor:
            cause = f"YAML takes '&{node.unused_anchor}' for an anchor, and drops it"
            raise node.error(cause, _block_hint(node))
    if node.style != "|" and node.start.line != node.end.line and _is_folded(node):
        cause = f"YAML would join the lines of {node.title} with spaces"
        raise node.error(cause, _block_hint(node))
    nearby = node.document.lines[node.key_start.line : node.end.line + 2]
    if "#" in "".join(nearby) or not nearby[-1].strip() or nearby[-1][0] in ".-":
        _refuse_dropped_text(node)
    if node.style in ("|", ">") and not node.text.strip("\n"):
        _check_empty_block(node)
    if node.style == '"':
        _doubt_lost_backslash(node)
    if "\xa0" in node.text and has_pasted_spaces(node.text.encode()):
        _doubt_no_break_space(node)
    return node.text


def doubt_swallowed_keys(case: Mapping, keys: Collection[str]) -> None:
    """Find a key, or a whole case, that is indented so far that it became a row of a block."""
    given = case.entries.keys()
    for node, siblings in _blocks(case):
        for found in KEY_IN_TEXT.finditer(node.text):
            starts_case, key = bool(found[1]), found[2].lower()
            key = "expected" if key in _NAMES_FOR_EXPECTED else key
            is_part = siblings is not case and re.fullmatch("part[0-9]+", key)
            is_missing = key in keys and key != "name" and given.isdisjoint((key, f"{key}_from"))
            if (starts_case and key in keys) or is_missing or is_part:
                index = node.start.line + 1 + node.text.count("\n", 0, found.start())
                node.document.doubt(
                    index,
                    f"YAML takes '{found[0].strip()}' for a row of {node.title}",
                    f"If it is a key, indent it no further than '{node.key}:'."
                    " If it is data, quote the text.",
                )
                break


def _blocks(mapping: Mapping) -> Iterator[tuple[Scalar, Mapping]]:
    for node in mapping.entries.values():
        if isinstance(node, Mapping):
            yield from _blocks(node)
        elif isinstance(node, Scalar) and node.style in ("|", ">") and ":" in node.text:
            memo = node.document.memo
            if len(node.text) < 1000 or memo.setdefault((_blocks, id(node)), mapping) is mapping:
                yield node, mapping


def _check_empty_block(node: Scalar) -> None:
    hint = f"Indent its rows further than '{node.key}:'. To say that it is empty, write \"\""
    comments = list(_comments_below(node))
    for index, row in comments:
        if not _is_real_comment(row):
            cause = f"YAML takes '{row[:40]}' for a comment, so {node.title} is empty"
            raise JudgeError(cause, Place(node.document.path, index + 1), f"{hint}.")
    text = f"the block under {node.title} is empty"
    if comments:  # They may be its rows.
        node.document.doubt(node.start.line, text, f"{hint}.")
    else:
        node.document.warn(node.start.line, f"{text}. {hint}")


def _doubt_lost_backslash(node: Scalar) -> None:
    lines = node.document.lines[node.start.line : node.end.line + 1]
    lines[-1] = lines[-1][: node.end.column]
    lines[0] = lines[0][node.start.column :]
    found = next(filter(None, (_ODD_ESCAPE.search(line) for line in lines if "\\" in line)), None)
    if found and not re.match(r"\s*\{", node.document.text):  # In JSON, \/ is meant.
        text = f"in double quotes YAML drops the backslash of '{found[1]}'"
        node.document.doubt(node.start.line, text, f"Put {node.title} under `|`.")


def _doubt_no_break_space(node: Scalar) -> None:
    lines = node.document.lines[node.start.line : node.end.line + 1]
    # One that is written as an escape is meant.
    if typed := [at for at, line in enumerate(lines, node.start.line) if "\xa0" in line]:
        text = f"{node.title} has a no-break space, which most programs do not take for a space"
        step = 'Type the space again. If it is meant, write "\\u00a0" in double quotes.'
        node.document.doubt(typed[0], text, step)


def missing_value(node: Scalar) -> JudgeError:
    cause = f"{node.title} has no value"
    if "#" in node.document.lines[node.key_start.line][node.key_start.column :]:
        cause += ", because YAML takes `#` for the start of a comment"
    return node.error(cause, f'To say that it is empty, write "". {_block_hint(node)}')


def _block_hint(node: Scalar) -> str:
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
    for index, row in _comments_below(node):
        if indent_of(lines[index]) <= key_column:
            _check_row_in_margin(node, index, row)
            return
        if is_block:
            cause = f"YAML drops this row of {node.title} as a comment: it is left of the first row"
            raise JudgeError(cause, Place(node.document.path, index + 1), INDENTATION_HINT)
        _refuse_unless_prose(node, index, row)


def _comments_below(node: Scalar) -> Iterator[tuple[int, str]]:
    """The lines that YAML skips between a value and whatever comes next, with their indexes."""
    lines, end = node.document.lines, node.end
    for index in range(end.line + (end.column > 0 and node.style not in ("|", ">")), len(lines)):
        row = lines[index].strip()
        if not row or (index == end.line and end.column > indent_of(lines[index])):
            continue
        if not row.startswith("#") and lines[index].rstrip() not in ("...", "---"):
            return
        yield index, row


def _check_row_in_margin(node: Scalar, index: int, row: str) -> None:
    """Check a skipped line that may be data.

    A skipped line that starts no further right than the key may still be a pasted row.
    """
    if node.style not in ("", None, "|", ">") or not node.text or _is_real_comment(row):
        return
    has_its_symbols = set(row) <= set(node.text + "#")
    fits = row.strip("#") or len(row) in map(len, node.text.split("\n"))
    if node.style and row[0] == "#" and len(row) > 1 and has_its_symbols and fits:
        raise _dropped(node, index, row)
    if node.style:
        # A dump of a text that ends in blank lines is closed with `...`.
        is_closing = row == "..." and node.text.endswith("\n\n")
        is_harmless = is_closing or bool(_DIVIDER.fullmatch(row)) or _is_banner(node, index, row)
    else:
        is_ruler = not row.strip("#") and bool(_NUMBER.fullmatch(node.text))
        is_harmless = is_ruler or (row.startswith(("# ", "...", "---")) and not has_its_symbols)
    if is_harmless:
        return
    text = f"YAML skips '{row[:40]}'"
    step = f"If it is a row of {node.title}, indent it like the others, in a block under `|`"
    if row == "..." and not has_its_symbols and not "".join(node.document.lines[index + 1 :]):
        node.document.warn(index, f"{text}. {step}")  # It is the usual end of a document.
    else:
        step += ". If it is a comment, put a space and a word after its `#`."
        node.document.doubt(index, text, step)


def _is_banner(node: Scalar, index: int, row: str) -> bool:
    """Whether a line of `#` is decoration.

    It is, if a blank line separates it from a value that has no `#` of its own.
    """
    above = node.document.lines[node.end.line - 1 : index]
    return not row.strip("#") and "#" not in node.text and not all(map(str.strip, above))


def _is_real_comment(row: str) -> bool:
    return bool(_PROSE.match(row) or _DISABLED_YAML.match(row))


def _refuse_unless_prose(node: Scalar, index: int, text: str) -> None:
    if text.startswith("#") and not _PROSE.match(text):
        raise _dropped(node, index, text)


def _dropped(node: Scalar, index: int, text: str) -> JudgeError:
    cause = f"YAML drops '{text[:40]}' from {node.title}, taking it for a comment"
    hint = f"A real comment has two spaces before its `#`, and words after. {_block_hint(node)}"
    return JudgeError(cause, Place(node.document.path, index + 1), hint)
