"""A YAML file's values, each with its text, its style and its place."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.data_class import DataClass, field
from judge.errors import JudgeError, Place
from judge.model.gaps import Gap, GapKind


class Document(DataClass, frozen=True, dict=True):
    path: Path
    text: str
    warnings: dict[str, None] = field(default_factory=dict)  # In the order found.
    gaps: dict[Gap, None] = field(default_factory=dict)
    memo: dict[object, Any] = field(default_factory=dict)  # What was read from its nodes.

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def warn(self, line_index: int, warning: str) -> None:
        self.warnings[f"{Place(self.path, line_index + 1)}: {warning}"] = None

    def doubt(self, line_index: int, text: str, step: str) -> None:
        """Note a line that may be misread, so that a verdict could be false."""
        place = Place(self.path, line_index + 1)
        self.gaps[Gap(GapKind.DOUBTFUL_FILE, f"{place}: {text}", step)] = None


class Node(DataClass):
    """One value in a YAML file. Its marks have a line and a column, which count from 0."""

    document: Document
    start: Any
    key: str | None  # The key that it was written under,
    key_start: Any  # and where that, or else the node itself, starts.

    @property
    def place(self) -> Place:
        return Place(self.document.path, self.key_start.line + 1)

    def error(self, cause: str, hint: str = "") -> JudgeError:
        return JudgeError(cause, self.place, hint)

    @property
    def title(self) -> str:
        return "this" if self.key is None else f"'{self.key}'"


class Scalar(Node):
    end: Any
    text: str
    style: str | None  # A quote or a block sign; nothing for a bare value.
    unused_anchor: str | None = None

    @property
    def is_missing(self) -> bool:
        return not self.text and not self.style


class Sequence(Node):
    items: list[Node]
    complete: bool = False  # False while the parser is still inside it.


class Mapping(Node):
    entries: dict[str, Node]
    complete: bool = False


Check = Callable[[Node], object]  # It raises JudgeError for what is wrong so far.


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
