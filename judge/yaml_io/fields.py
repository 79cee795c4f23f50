"""The shapes that values may have. Each both reads a node and describes itself as JSON Schema."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from judge.data_class import DataClass, field
from judge.errors import short_path, suggest
from judge.yaml_io.nodes import Mapping, Node, Scalar, Sequence
from judge.yaml_io.traps import missing_value

Schema = dict[str, Any]
Value = TypeVar("Value")
_LONG_TEXT = 200
# An editor's YAML parser makes numbers and booleans of values that the judge keeps as text.
ANY_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}


class Shape(DataClass, frozen=True):
    read: Callable[[Node], Any]
    schema: Schema = field(default_factory=lambda: ANY_SCALAR)

    def meaning(self, description: str) -> Shape:
        return replace(self, schema={"description": description, **self.schema})


def once(read: Callable[[Node], Value]) -> Callable[[Node], Value]:
    """Read a long text only once, however many aliases name it."""

    def read_once(node: Node) -> Value:
        if not isinstance(node, Scalar) or len(node.text) < _LONG_TEXT:
            return read(node)
        memo, key = node.document.memo, (read, id(node))
        if key not in memo:
            memo[key] = read(node)
        value: Value = memo[key]
        return value

    return read_once


def scalar(node: Node) -> Scalar:
    if not isinstance(node, Scalar):
        found = "a list" if isinstance(node, Sequence) else "keys and values"
        hint = "Quote it, or put it in a block under `|`."
        raise node.error(f"{node.title} must be text, but YAML reads it as {found}", hint)
    return node


def text_of(node: Node) -> str:
    if (value := scalar(node)).is_missing:
        raise missing_value(value)
    if "\0" in value.text:
        raise node.error(f"{node.title} holds a NUL character")
    return value.text


def parsed(parse: Callable[[str], Any], schema: Schema = ANY_SCALAR) -> Shape:
    """Make a shape for text that `parse` reads. `parse` raises ValueError for bad text."""

    def read(node: Node) -> Any:
        try:
            return parse(text_of(node))
        except ValueError as error:
            raise node.error(f"{node.title}: {error}" if node.key else str(error)) from None

    return Shape(once(read), schema)


def choice(*options: str) -> Shape:
    def parse(text: str) -> str:
        if text not in options:
            raise ValueError(f"'{text}' is not one of {', '.join(options)}")
        return text

    return parsed(parse, {"enum": list(options)})


def whole_number(least: int, most: int) -> Shape:
    def parse(text: str) -> int:
        if not re.fullmatch("[0-9]{1,12}", text) or not least <= int(text) <= most:
            raise ValueError(f"'{text}' is not a whole number from {least} to {most}")
        return int(text)

    return parsed(parse, {"type": "integer", "minimum": least, "maximum": most})


def list_of(item: Shape) -> Shape:
    def read(node: Node) -> tuple[Any, ...]:
        if isinstance(node, Scalar) and node.is_missing:
            return ()
        if not isinstance(node, Sequence):
            raise node.error(f"{node.title} must be a list", "Start each item with `- `.")
        # A long list is read several times while it is parsed. Its last item may be unfinished.
        done: list[Any] = node.document.memo.setdefault((read, id(node)), [])
        done += map(item.read, node.items[len(done) : -1])
        return (*done, *map(item.read, node.items[-1:]))

    return Shape(read, {"type": ["array", "null"], "items": item.schema})


def one_or_more(item: Shape) -> Shape:
    def read(node: Node) -> tuple[Any, ...]:
        return tuple(map(item.read, node.items if isinstance(node, Sequence) else [node]))

    return Shape(read, {"anyOf": [item.schema, {"type": "array", "items": item.schema}]})


def entries_of(node: Node) -> dict[str, Node]:
    if isinstance(node, Scalar) and node.is_missing:
        return {}
    if not isinstance(node, Mapping):
        found = "a list" if isinstance(node, Sequence) else "text"
        hint = "Write `key: value`, with a space after the colon."
        raise node.error(f"{node.title} must be keys and values, not {found}", hint)
    return node.entries


def by_name(value: Shape) -> Shape:
    return Shape(
        lambda node: {name: value.read(inner) for name, inner in entries_of(node).items()},
        {"type": ["object", "null"], "additionalProperties": value.schema},
    )


class Record(dict[str, Any]):
    """A mapping's values, with the nodes that they were read from."""

    __slots__ = ("node", "nodes")
    node: Node
    nodes: dict[str, Node]


def record(fields: dict[str, Shape], mistakes: dict[str, str] | None = None) -> Shape:
    """Make a shape for a mapping with known keys.

    `mistakes` gives the right key for each common wrong one that is not spelled like it.
    """

    def read(node: Node) -> Record:
        values = Record()
        values.node, values.nodes = node, entries_of(node)
        for name, inner in values.nodes.items():
            if name not in fields:
                meant = (mistakes or {}).get(name.lower(), name.lower())
                raise inner.error(f"unknown key '{name}'", suggest(meant, fields))
            values[name] = fields[name].read(inner)
        return values

    properties = {name: shape.schema for name, shape in fields.items()}
    schema = {"type": ["object", "null"], "properties": properties, "additionalProperties": False}
    return Shape(read, schema)


def existing_path(node: Node, name: str) -> Path:
    """Read a path, relative to the file that names it. The path must exist."""
    path = node.document.path.parent / name
    try:
        exists = path.exists()
    except OSError:
        exists = False
    if not name or not exists:
        hint = "Paths are relative to this file."
        raise node.error(f"{node.title} names {short_path(path)}, which does not exist", hint)
    return path


def _read_words(node: Node) -> tuple[str, ...]:
    if isinstance(node, Sequence):
        return tuple(map(text_of, node.items))
    return tuple(parsed(shlex.split).read(node))


def _parse_flag(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no"):
        raise ValueError(f"'{text}' is neither true nor false")
    return text.lower() in ("true", "yes")


def _parse_number(text: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", text):
        raise ValueError(f"'{text}' is not a number")
    return float(text)


TEXT = Shape(text_of)
FLAG = parsed(_parse_flag, {"type": "boolean"})
NUMBER = parsed(_parse_number, {"type": "number"})
PATH = Shape(lambda node: existing_path(node, text_of(node)), {"type": "string"})
WORDS = Shape(
    once(_read_words), one_or_more(TEXT).schema
)  # A list, or text split as a shell would.
