"""Making nodes of the parser's events. `yaml.load` would lose each value's style and place."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from judge.errors import JudgeError, Place
from judge.yaml_io.nodes import Check, Document, Mapping, Node, Scalar, Sequence
from judge.yaml_io.syntax_errors import DEEPEST, QUOTE_IT, TOO_DEEP, bad_character, syntax_error

MOST_ALIASED = 1_000_000
_FIRST_CHECK = 2000  # Values. The next check comes at twice as many, and so on.
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TEXT_TAGS = (None, "tag:yaml.org,2002:str")


def build_tree(text: str, path: Path, check: Check | None) -> Node | None:
    document = Document(path, text)
    try:
        return _Builder(document, check).build(text)
    except yaml.MarkedYAMLError as error:
        raise syntax_error(error, document) from None
    except yaml.reader.ReaderError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        at = found.start() if found else 0
        raise bad_character(text, at, path, "is not allowed in YAML") from None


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
            raise self._error(event, f"YAML takes '{event.tag}' for a tag", QUOTE_IT)
        before, start, anchor = self._values, event.start_mark, event.anchor
        self._values += 1
        where = self._document, start, key, key_start or start
        node: Node
        if kind is yaml.ScalarEvent:
            attach(node := Scalar(*where, event.end_mark, event.value, event.style))
            if anchor:
                self._unused_anchors[id(node)] = node, anchor
        elif depth >= DEEPEST:
            raise self._error(event, TOO_DEEP, QUOTE_IT)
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
            raise self._error(event, "a key must be plain text", QUOTE_IT)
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
            raise self._error(event, cause, QUOTE_IT)
        node, values = self._anchors[event.anchor]
        self._unused_anchors.pop(id(node), None)
        self._values += values
        self._aliased += values
        if self._aliased > MOST_ALIASED:
            raise self._error(event, f"aliases expand past the limit of {MOST_ALIASED:,} values")
        return node

    def _error(self, event: Any, cause: str, hint: str = "") -> JudgeError:
        return JudgeError(cause, Place(self._document.path, event.start_mark.line + 1), hint)
