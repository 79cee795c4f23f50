"""From a file to nodes. Parser events keep each value's text, style and place; `load` would not."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.units import MB, show_bytes

LARGEST_FILE = 64 * MB
DEEPEST = 32
MOST_ALIASED = 1_000_000

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TEXT_TAGS = (None, "tag:yaml.org,2002:str")
_HIDDEN_BREAK = re.compile("[\x85\u2028\u2029]")
_TOO_DEEP = f"nested deeper than the limit of {DEEPEST}"
_QUOTE_IT = "Put the value in quotes, or in a block under `|`."
INDENTATION_CURE = (
    "Where a block's first row starts with spaces, say how deep the block is indented:\n"
    "  input: |2\n      #\n    ###"
)


@dataclass(frozen=True)
class Document:
    path: Path
    lines: list[str]


@dataclass(slots=True)
class Node:
    document: Document
    event: Any
    key: Scalar | None = None  # The key that it was written under.
    weight: int = 1  # How many nodes it stands for, with aliases expanded.

    @property
    def place(self) -> Place:
        return Place(self.document.path, (self.key or self).event.start_mark.line + 1)

    def error(self, cause: str, cure: str = "") -> JudgeError:
        return JudgeError(cause, self.place, cure)

    @property
    def title(self) -> str:
        return f"'{self.key.text}'" if self.key else "this"


@dataclass(slots=True)
class Scalar(Node):
    text: str = ""
    unused_anchor: bool = False

    @property
    def is_missing(self) -> bool:
        return not self.text and not self.event.style


@dataclass(slots=True)
class Sequence(Node):
    items: list[Node] = field(default_factory=list)


@dataclass(slots=True)
class Mapping(Node):
    entries: dict[str, Node] = field(default_factory=dict)


def read_tree(path: Path) -> Node | None:
    """The file's one document, or None if it has none."""
    return parse_tree(read_text(path), path)


def read_text(path: Path) -> str:
    data = TextFile(path).head(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        cure = "Keep large inputs in files of their own, with `input_from` or as NAME.in."
        raise JudgeError(f"larger than the limit of {show_bytes(LARGEST_FILE)}", Place(path), cure)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        place = Place(path, data.count(b"\n", 0, error.start) + 1)
        cause = f"the byte 0x{data[error.start]:02X} is not UTF-8"
        raise JudgeError(cause, place, "Save the file as UTF-8.") from None


def parse_tree(text: str, path: Path) -> Node | None:
    text = text.replace("\r", "\n")
    if not text.isascii() and (found := _HIDDEN_BREAK.search(text)):
        raise _bad_character(text, found.start(), path, "is a line break to YAML")
    document = Document(path, text.split("\n"))
    try:
        return _Builder(document).build(text)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, document) from None
    except yaml.reader.ReaderError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        at = found.start() if found else 0
        raise _bad_character(text, at, path, "is not allowed in YAML") from None


class _Builder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._anchors: dict[str, Node] = {}
        self._aliased = 0

    def build(self, text: str) -> Node | None:
        self._next = _PARSER(text).get_event
        self._next()
        root = None
        while isinstance(start := self._next(), yaml.DocumentStartEvent):
            node = self._node(self._next(), None, 0)
            self._next()
            if isinstance(node, Scalar) and node.is_missing:
                continue
            if root is not None:
                cause = "a second YAML document starts here"
                raise self._error(start, cause, "Remove the `---`, or indent it if it is data.")
            root = node
        return root

    def _node(self, event: Any, key: Scalar | None, depth: int) -> Node:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if event.tag not in _TEXT_TAGS:
            raise self._error(event, f"YAML takes '{event.tag}' for a tag", _QUOTE_IT)
        node: Node
        if kind is yaml.ScalarEvent:
            node = Scalar(self._document, event, key, 1, event.value, bool(event.anchor))
        elif depth >= DEEPEST:
            raise self._error(event, _TOO_DEEP, _QUOTE_IT)
        elif kind is yaml.SequenceStartEvent:
            node = Sequence(self._document, event, key)
            while type(inner := self._next()) is not yaml.SequenceEndEvent:
                node.items.append(item := self._node(inner, None, depth + 1))
                node.weight += item.weight
        else:
            node = self._mapping(Mapping(self._document, event, key), depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _mapping(self, node: Mapping, depth: int) -> Mapping:
        keys: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            key = self._node(event, None, depth + 1)
            if not isinstance(key, Scalar):
                raise key.error("a key must be plain text", _QUOTE_IT)
            if key.text in keys:
                first = keys[key.text].start_mark.line + 1
                cause = f"'{key.text}' is given twice, here and on line {first}"
                raise self._error(event, cause, "Keep one. A new case starts with `- `.")
            keys[key.text] = event
            node.entries[key.text] = value = self._node(self._next(), key, depth + 1)
            node.weight += value.weight
        if merged := node.entries.pop("<<", None):
            for source in merged.items if isinstance(merged, Sequence) else [merged]:
                if not isinstance(source, Mapping):
                    raise source.error("`<<` merges only keys and values")
                node.entries = source.entries | node.entries
        return node

    def _alias(self, event: Any) -> Node:
        node = self._anchors.get(event.anchor)
        if node is None:
            cause = f"YAML takes '*{event.anchor}' for an alias, and nothing has that name"
            raise self._error(event, cause, _QUOTE_IT)
        if isinstance(node, Scalar):
            node.unused_anchor = False
        self._aliased += node.weight
        if self._aliased > MOST_ALIASED:
            raise self._error(event, f"aliases expand past the limit of {MOST_ALIASED:,} values")
        return node

    def _error(self, event: Any, cause: str, cure: str = "") -> JudgeError:
        return JudgeError(cause, Place(self._document.path, event.start_mark.line + 1), cure)


def _bad_character(text: str, at: int, path: Path, fault: str) -> JudgeError:
    code = f"{ord(text[at]):04X}"
    cure = f'Remove it, write it as "\\u{code}" in double quotes, or use `input_from`.'
    place = Place(path, text.count("\n", 0, at) + 1)
    return JudgeError(f"the character U+{code} {fault}", place, cure)


def _syntax_error(error: yaml.MarkedYAMLError, document: Document) -> JudgeError:
    mark = error.problem_mark
    if error.context_mark and (
        "simple key" in str(error.context) or "quoted" in str(error.context)
    ):
        mark = error.context_mark
    index = min(mark.line if mark else 0, len(document.lines) - 1)
    line, place = document.lines[index], Place(document.path, index + 1)
    indentation = line[: len(line) - len(line.lstrip())]
    if "nesting" in str(error.problem):  # libyaml scans ahead, and may meet its own limit first.
        return JudgeError(_TOO_DEEP, place, _QUOTE_IT)
    if "\t" in indentation:
        return JudgeError("a tab in the indentation", place, "Indent with spaces.")
    if "\xa0" in indentation:
        return JudgeError("a no-break space in the indentation", place, "Indent with spaces.")
    cure = f"Check the indentation. {_QUOTE_IT}"
    if _breaks_out_of_block(document.lines, index):
        cure = INDENTATION_CURE
    cause = " ".join(filter(None, ("not valid YAML:", error.problem, error.context)))
    return JudgeError(cause, place, cure)


def _breaks_out_of_block(lines: list[str], index: int) -> bool:
    depth = indent_of(lines[index])
    above = (line for line in reversed(lines[:index]) if line.strip() and indent_of(line) <= depth)
    return next(above, "").rstrip("+- ").endswith("|")


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
