"""The parser's errors, put in words that say what to change."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import JudgeError, Place
from judge.lazy_pattern import lazy_pattern
from judge.yaml_io.nodes import Document, indent_of

if TYPE_CHECKING:
    import yaml

DEEPEST = 32
TOO_DEEP = f"nested deeper than the limit of {DEEPEST}"
QUOTE_IT = "Put the value in quotes, or in a block under `|`."
INDENTATION_HINT = (
    "Where a block's first row starts with spaces, say how deep the block is indented:\n"
    "  input: |2\n      #\n    ###"
)
_FENCE = lazy_pattern(r"^(?:```|~~~)", re.MULTILINE)
# After the dash of an item, after a key's colon, or after the sign of a block.
_NO_BREAK_SPACE = lazy_pattern(r"\s*(?:-|(?:- +)?[\w.-]+:(?: +[|>][-+0-9]* *)?)[\xa0\u2007\u202f]")


def _refuse_fence(document: Document) -> None:
    """Refuse a file that was copied with the marks of its Markdown block."""
    if found := _FENCE.search(document.text):
        place = Place(document.path, document.text.count("\n", 0, found.start()) + 1)
        hint = "Remove the fences, and any text outside them."
        raise JudgeError(f"{found[0]} is a Markdown fence, and not YAML", place, hint)


def _refuse_no_break_space(document: Document, index: int) -> None:
    if _NO_BREAK_SPACE.match(document.lines[index]):
        cause = "a no-break space stands where YAML needs an ordinary one"
        hint = "Type the space again. Text from a web page often has such spaces."
        raise JudgeError(cause, Place(document.path, index + 1), hint)


def bad_character(text: str, at: int, path: Path, fault: str) -> JudgeError:
    code = f"{ord(text[at]):04X}"
    hint = f'Remove it, write it as "\\u{code}" in double quotes, or use `input_from`.'
    place = Place(path, text.count("\n", 0, at) + 1)
    return JudgeError(f"the character U+{code} {fault}", place, hint)


def syntax_error(error: yaml.MarkedYAMLError, document: Document) -> JudgeError:
    mark = error.problem_mark
    if error.context_mark and (
        "simple key" in str(error.context) or "quoted" in str(error.context)
    ):
        mark = error.context_mark
    index = min(mark.line if mark else 0, len(document.lines) - 1)
    line, place = document.lines[index], Place(document.path, index + 1)
    indentation = line[: len(line) - len(line.lstrip())]
    _refuse_fence(document)
    # YAML may take that line for a text, and notice only on the next one.
    earlier = (at for at in reversed(range(index)) if document.lines[at].strip()[:1] not in "#")
    for suspect in (next(earlier, index), index):
        _refuse_no_break_space(document, suspect)
    if "nesting" in str(error.problem):  # libyaml scans ahead, and may meet its own limit first.
        return JudgeError(TOO_DEEP, place, QUOTE_IT)
    if "\t" in indentation:
        return JudgeError("a tab in the indentation", place, "Indent with spaces.")
    if "\xa0" in indentation:
        return JudgeError("a no-break space in the indentation", place, "Indent with spaces.")
    hint = f"Check the indentation. {QUOTE_IT}"
    if _breaks_out_of_block(document.lines, index):
        hint = INDENTATION_HINT
    cause = " ".join(filter(None, ("not valid YAML:", error.problem, error.context)))
    return JudgeError(cause, place, hint)


def _breaks_out_of_block(lines: list[str], index: int) -> bool:
    depth = indent_of(lines[index])
    above = (line for line in reversed(lines[:index]) if line.strip() and indent_of(line) <= depth)
    return next(above, "").rstrip("+- ").endswith("|")
