"""From a file to nodes. Parser events keep each value's text, style and place; `load` would not."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import yaml

from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.units import MB, show_bytes

LARGEST_FILE = 64 * MB
DEEPEST = 32
MOST_ALIASED = 1_000_000
_FIRST_CHECK = 2000  # Values. The next check comes at twice as many, and so on.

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
    text: str
    warnings: dict[str, None] = field(default_factory=dict)  # In the order found.
    memo: dict[object, Any] = field(default_factory=dict)  # What was read from its nodes.

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def warn(self, line_index: int, warning: str) -> None:
        self.warnings[f"{Place(self.path, line_index + 1)}: {warning}"] = None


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
    unused_anchor: str | None = None

    @property
    def is_missing(self) -> bool:
        return not self.text and not self.style


@dataclass(slots=True)
class Sequence(Node):
    items: list[Node]
    complete: bool = False  # False while the parser is still inside it.


@dataclass(slots=True)
class Mapping(Node):
    entries: dict[str, Node]
    complete: bool = False


Check = Callable[[Node], object]


def read_tree(path: Path, check: Check | None = None) -> Node | None:
    """The file's one document, or None if it has none.

    Now and then, `check` gets the part that is parsed so far. It can so refuse a large file at its
    first bad item, before the whole has filled the memory.
    """
    return parse_tree(read_text(path), path, check)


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


def parse_tree(text: str, path: Path, check: Check | None = None) -> Node | None:
    text = text.replace("\r", "\n")
    if not text.isascii() and (found := _HIDDEN_BREAK.search(text)):
        raise _bad_character(text, found.start(), path, "is a line break to YAML")
    document = Document(path, text)
    try:
        return _Builder(document, check).build(text)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, document) from None
    except yaml.reader.ReaderError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        at = found.start() if found else 0
        raise _bad_character(text, at, path, "is not allowed in YAML") from None


class _Builder:
    def __init__(self, document: Document, check: Check | None) -> None:
        self._document = document
        self._check = check
        self._anchors: dict[str, tuple[Node, int]] = {}  # With how many values each stands for.
        self._unused_anchors: dict[int, tuple[Scalar, str]] = {}
        self._values = 0
        self._aliased = 0
        self._next_check = _FIRST_CHECK
        self._roots: list[Node] = []

    def build(self, text: str) -> Node | None:
        self._next = _PARSER(text).get_event
        self._next()
        while isinstance(start := self._next(), yaml.DocumentStartEvent):
            event = self._next()
            if type(event) is not yaml.ScalarEvent or event.value or event.style:
                if self._roots:
                    cause = "a second YAML document starts here"
                    raise self._error(start, cause, "Remove the `---`, or indent it if it is data.")
                self._add(event, self._roots.append, 0)
            self._next()
        for node, anchor in self._unused_anchors.values():
            node.unused_anchor = anchor
            self._document.memo.clear()  # The node was read before this was known.
        return self._roots[0] if self._roots else None

    def _add(
        self,
        event: Any,
        attach: Callable[[Node], object],
        depth: int,
        key: str | None = None,
        key_start: Any = None,
    ) -> None:
        """Make a node, and attach it to its parent before its own children are parsed."""
        kind = type(event)
        if kind is yaml.AliasEvent:
            attach(self._alias(event))
            return
        if event.tag not in _TEXT_TAGS:
            raise self._error(event, f"YAML takes '{event.tag}' for a tag", _QUOTE_IT)
        before, start, anchor = self._values, event.start_mark, event.anchor
        self._values += 1
        where = self._document, start, key, key_start or start
        node: Node
        if kind is yaml.ScalarEvent:
            attach(node := Scalar(*where, event.end_mark, event.value, event.style))
            if anchor:
                self._unused_anchors[id(node)] = node, anchor
        elif depth >= DEEPEST:
            raise self._error(event, _TOO_DEEP, _QUOTE_IT)
        elif kind is yaml.SequenceStartEvent:
            attach(node := Sequence(*where, []))
            while type(inner := self._next()) is not yaml.SequenceEndEvent:
                self._add(inner, node.items.append, depth + 1)
                if self._values >= self._next_check:
                    self._check_so_far()
            node.complete = True
        else:
            attach(node := Mapping(*where, {}))
            self._fill(node, depth + 1)
        if anchor:
            self._anchors[anchor] = node, self._values - before

    def _fill(self, mapping: Mapping, depth: int) -> None:
        entries = mapping.entries
        marks: dict[str, Any] = {}
        merged: list[Node] = []
        read, document, scalar = self._next, self._document, yaml.ScalarEvent
        while type(event := read()) is scalar and event.tag in _TEXT_TAGS:
            key = event.value
            if key in marks:
                cause = f"'{key}' is given twice, here and on line {marks[key].line + 1}"
                raise self._error(event, cause, "Keep one. A new case starts with `- `.")
            at = marks[key] = event.start_mark
            event = read()
            if key == "<<":
                self._merge_later(event, merged, depth, at)
            elif (
                type(event) is scalar and not event.tag and not event.anchor
            ):  # Nearly every value.
                self._values += 1
                start, end = event.start_mark, event.end_mark
                entries[key] = Scalar(document, start, key, at, end, event.value, event.style)
            else:
                self._add(event, partial(entries.__setitem__, key), depth, key, at)
            if self._values >= self._next_check and entries:
                self._check_so_far()
        if type(event) is not yaml.MappingEndEvent:
            raise self._error(event, "a key must be plain text", _QUOTE_IT)
        for source in merged:
            if not isinstance(source, Mapping):
                raise source.error("`<<` merges only keys and values")
            mapping.entries = source.entries | mapping.entries
        mapping.complete = True

    def _merge_later(self, event: Any, merged: list[Node], depth: int, at: Any) -> None:
        check, self._check = self._check, None  # The mapping may still be empty.
        self._add(event, merged.append, depth, "<<", at)
        self._check = check
        if isinstance(merged[0], Sequence):
            merged[:] = merged[0].items

    def _check_so_far(self) -> None:
        self._next_check = 2 * self._values
        if self._check:
            self._check(self._roots[0])

    def _alias(self, event: Any) -> Node:
        if event.anchor not in self._anchors:
            cause = f"YAML takes '*{event.anchor}' for an alias, and nothing has that name"
            raise self._error(event, cause, _QUOTE_IT)
        node, values = self._anchors[event.anchor]
        self._unused_anchors.pop(id(node), None)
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
