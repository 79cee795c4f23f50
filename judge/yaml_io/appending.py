"""Adding to a YAML file, and leaving every other byte as it was."""

from __future__ import annotations

import codecs
import re
import textwrap
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from judge.errors import JudgeError, Place
from judge.yaml_io.nodes import Mapping, Node, Scalar, Sequence, indent_of
from judge.yaml_io.tree import parse_tree
from judge.yaml_io.writing import quoted

_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
Plain = str | list["Plain"] | dict[str, "Plain"]


def append_item(data: bytes, path: Path, key: str, item: str) -> bytes:
    """Add an item to the end of a list.

    `item` is a mapping in block style. The result is parsed again, to prove nothing changed.
    """
    text, encoded = _decoded(data)
    root, added = parse_tree(text, path), _plain(parse_tree(item, path))
    before = _plain(root) or {}
    assert isinstance(before, dict)
    old = list(before.get(key) or [])
    wanted = [before | {key: [*old, added]}, before | {key: [added, *old]}]
    hint = f"Write it as `{key}:` with a `- ` item for each."
    return encoded(_first_that_holds(_candidates(text, root, key, item, added), wanted, path, hint))


def append_entries(data: bytes, path: Path, entries: str) -> bytes:
    """Add keys with their values, which are given as YAML."""
    text, encoded = _decoded(data)
    before, added = _plain(parse_tree(text, path)) or {}, _plain(parse_tree(entries, path))
    assert isinstance(before, dict) and isinstance(added, dict)
    ended = text if text.endswith("\n") or not text else text + "\n"
    hint = "Paste the settings into it yourself."
    return encoded(
        _first_that_holds([ended + entries, entries + text], [before | added], path, hint)
    )


def _decoded(data: bytes) -> tuple[str, Callable[[str], bytes]]:
    """Give a file's text, and a function that encodes another text in the same way."""
    encoding = _ENCODINGS.get(data[:2], "utf-8")
    text = data.decode(encoding)
    mark, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    newline = "\r\n" if "\r\n" in text else "\n"
    return text.replace("\r\n", "\n"), lambda new: (mark + new.replace("\n", newline)).encode(
        encoding
    )


def _first_that_holds(
    candidates: Iterable[str], wanted: Container[Plain], path: Path, hint: str
) -> str:
    for candidate in candidates:
        try:
            if _plain(parse_tree(candidate, path)) in wanted:
                return candidate
        except JudgeError:
            continue
    raise JudgeError("cannot add to this file without changing what it holds", Place(path), hint)


def _candidates(text: str, root: Node | None, key: str, item: str, plain: Plain) -> Iterator[str]:
    lines = text.splitlines(keepends=True)
    listed = root.entries.get(key) if isinstance(root, Mapping) else None
    ended = text if text.endswith("\n") or not text else text + "\n"
    if listed is None:
        yield f"{ended}{key}:\n{_as_item(item, 2)}"
        return
    at = sum(map(len, lines[: listed.start.line])) + listed.start.column
    if isinstance(listed, Sequence) and text[at] != "[":
        block = _as_item(item, indent_of(lines[listed.start.line]))
        yield ended + block
        # Where the list is not the end of the file, or ends in a block without a line break.
        yield "".join([*lines[: listed.start.line], block, *lines[listed.start.line :]])
        return
    if empty := re.compile(r"\[ *\]|").match(ended, at):
        yield ended[:at].rstrip(" ") + ended[empty.end() :] + _as_item(item, 2)
    yield f"{text[: at + 1]}{_flow(plain)}, {text[at + 1 :]}"


def _as_item(item: str, indent: int) -> str:
    return " " * indent + "- " + textwrap.indent(item, " " * (indent + 2)).lstrip(" ")


def _flow(value: Plain) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(inner)}" for key, inner in value.items()) + "}"
    return quoted(str(value))


def _plain(node: Node | None) -> Plain:
    if isinstance(node, Mapping):
        return {key: _plain(inner) for key, inner in node.entries.items()}
    if isinstance(node, Sequence):
        return [_plain(item) for item in node.items]
    return node.text if isinstance(node, Scalar) else ""
