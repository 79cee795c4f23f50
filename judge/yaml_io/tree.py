"""Reading a YAML file into nodes. The parser is loaded only when there is a file to read."""

from __future__ import annotations

import re
from pathlib import Path

from judge.content import TextFile, odd_saving
from judge.errors import JudgeError, Place
from judge.units import MB, show_bytes
from judge.yaml_io.nodes import Check, Node
from judge.yaml_io.syntax_errors import bad_character

LARGEST_FILE = 64 * MB
_HIDDEN_BREAK = re.compile("[\x85\u2028\u2029]")


def read_tree(path: Path, check: Check | None = None) -> Node | None:
    """The file's one document, or None if it has none.

    Now and then, `check` gets the part that is parsed so far. It can so refuse a large file at its
    first bad item, before the whole has filled the memory.
    """
    return parse_tree(read_text(path), path, check)


def read_text(path: Path) -> str:
    data = TextFile(path).head(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        hint = "Keep large inputs in files of their own, with `input_from` or as NAME.in."
        raise JudgeError(f"larger than the limit of {show_bytes(LARGEST_FILE)}", Place(path), hint)
    if b"\0" in data and (how := odd_saving(data)):
        raise JudgeError(f"it is saved {how}", Place(path, 1), "Save the file as UTF-8.")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        place = Place(path, data.count(b"\n", 0, error.start) + 1)
        cause = f"the byte 0x{data[error.start]:02X} is not UTF-8"
        raise JudgeError(cause, place, "Save the file as UTF-8.") from None


def parse_tree(text: str, path: Path, check: Check | None = None) -> Node | None:
    text = text.replace("\r", "\n")
    if not text.isascii() and (found := _HIDDEN_BREAK.search(text)):
        raise bad_character(text, found.start(), path, "is a line break to YAML")
    from judge.yaml_io.events import build_tree

    return build_tree(text, path, check)
