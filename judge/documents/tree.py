"""From a file to nodes. Parser events keep each value's text, style and place; `load` would not."""

from __future__ import annotations

import re
from dataclasses import dataclass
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
    """Marks are the parser's: a line and a column, both from 0."""

    document: Document
    start: Any
    key: str | None  # The key that it was written under,
    key_start: Any  # and where that, or else the node itself, starts.

    @property
    def place(self) -> Place:
        return Place(self.document.path, self.key_start.line + 1)

    def error(self, cause: str, cure: str = "") -> JudgeError:
        return JudgeError(cause, self.place, cure)

    @property
    def title(self) -> str:
        return "this" if self.key is None else f"'{self.key}'"


@dataclass(slots=True)
class Scalar(Node):
    end: Any
    text: str
    style: str | None  # A quote or a block sign; nothing for a bare value.
    unused_anchor: str | None

    @property
    def is_missing(self) -> bool:
        return not self.text and not self.style


@dataclass(slots=True)
class Sequence(Node):
    items: list[Node]


@dataclass(slots=True)
class Mapping(Node):
    entries: dict[str, Node]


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
        self._anchors: dict[str, tuple[Node, int]] = {}  # With how many values each stands for.
        self._values = 0
        self._aliased = 0

    def build(self, text: str) -> Node | None:
        self._next = _PARSER(text).get_event
        self._next()
        root = None
        while isinstance(start := self._next(), yaml.DocumentStartEvent):
            node = self._node(self._next(), 0)
            self._next()
            if isinstance(node, Scalar) and node.is_missing:
                continue
            if root is not None:
                cause = "a second YAML document starts here"
                raise self._error(start, cause, "Remove the `---`, or indent it if it is data.")
            root = node
        return root

    def _node(self, event: Any, depth: int, key: str | None = None, key_start: Any = None) -> Node:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if event.tag not in _TEXT_TAGS:
            raise self._error(event, f"YAML takes '{event.tag}' for a tag", _QUOTE_IT)
        before, start, anchor = self._values, event.start_mark, event.anchor
        self._values += 1
        where = self._document, start, key, key_start or start
        node: Node
        if kind is yaml.ScalarEvent:
            node = Scalar(*where, event.end_mark, event.value, event.style, anchor)
        elif depth >= DEEPEST:
            raise self._error(event, _TOO_DEEP, _QUOTE_IT)
        elif kind is yaml.SequenceStartEvent:
            node = Sequence(*where, [])
            while type(inner := self._next()) is not yaml.SequenceEndEvent:
                node.items.append(self._node(inner, depth + 1))
        else:
            node = Mapping(*where, self._entries(depth + 1))
        if anchor:
            self._anchors[anchor] = node, self._values - before
        return node

    def _entries(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        marks: dict[str, Any] = {}
        read, document, scalar = self._next, self._document, yaml.ScalarEvent
        while type(event := read()) is scalar and event.tag in _TEXT_TAGS:
            key = event.value
            if key in marks:
                cause = f"'{key}' is given twice, here and on line {marks[key].line + 1}"
                raise self._error(event, cause, "Keep one. A new case starts with `- `.")
            at = marks[key] = event.start_mark
            event = read()
            if type(event) is scalar and not event.tag and not event.anchor:  # Nearly every value.
                self._values += 1
                start, end = event.start_mark, event.end_mark
                entries[key] = Scalar(document, start, key, at, end, event.value, event.style, None)
            else:
                entries[key] = self._node(event, depth, key, at)
        if type(event) is not yaml.MappingEndEvent:
            raise self._error(event, "a key must be plain text", _QUOTE_IT)
        if merged := entries.pop("<<", None):
            for source in merged.items if isinstance(merged, Sequence) else [merged]:
                if not isinstance(source, Mapping):
                    raise source.error("`<<` merges only keys and values")
                entries = source.entries | entries
        return entries

    def _alias(self, event: Any) -> Node:
        if event.anchor not in self._anchors:
            cause = f"YAML takes '*{event.anchor}' for an alias, and nothing has that name"
            raise self._error(event, cause, _QUOTE_IT)
        node, values = self._anchors[event.anchor]
        if isinstance(node, Scalar):
            node.unused_anchor = None
        self._values += values
        self._aliased += values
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
