"""The paths that stand plainly in a Python source, worked out without running it."""

from __future__ import annotations

import ast
import glob
import os
from collections.abc import Iterator
from pathlib import PurePosixPath

_UNCHANGED = {"abspath", "realpath", "resolve", "absolute", "normpath", "str", "expanduser"}
_JOINS = {"join", "joinpath", "Path", "PurePath"}
_READERS = {"read_text", "read_bytes"}
_DEEPEST = 12


class PathReader:
    def __init__(self, module: ast.Module, script: str) -> None:
        self._module = module
        self._script = script
        assignments = (node for node in ast.walk(module) if isinstance(node, ast.Assign))
        self._names = {
            target.id: node.value
            for node in assignments
            for target in node.targets
            if isinstance(target, ast.Name)
        }

    def opened(self) -> Iterator[tuple[str, bool]]:
        """Each path that is opened, and whether for writing."""
        for node in ast.walk(self._module):
            if isinstance(node, ast.Call) and (name := _called(node)) in (*_READERS, "open"):
                owner = self._value(getattr(node.func, "value", None))
                given = [*node.args, *(word.value for word in node.keywords if word.arg == "mode")]
                values = [*map(self._value, given), None, None]
                path, mode, *_ = [owner, *values] if owner else values
                if path:
                    yield path, name == "open" and not set(mode or "").isdisjoint("wax")

    def mentioned(self, node: ast.AST | None = None) -> Iterator[str]:
        """The value of each largest expression that has one. Docstrings are left out."""
        for child in ast.iter_child_nodes(node or self._module):
            if isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant):
                continue
            if (value := self._value(child)) is not None:
                yield value
            elif not isinstance(child, ast.JoinedStr):  # Its pieces are no paths.
                yield from self.mentioned(child)

    def patterns(self) -> Iterator[str]:
        """A glob pattern for each f-string that is known only in part, as `f"test_{n}.txt"`."""
        for node in ast.walk(self._module):
            if isinstance(node, ast.JoinedStr):
                texts = [self._value(piece, 1) for piece in node.values]
                if None in texts:
                    yield "".join("*" if text is None else glob.escape(text) for text in texts)

    def _value(self, node: ast.AST | None, depth: int = 0) -> str | None:
        def values(*nodes: ast.AST) -> list[str]:
            found = [self._value(one, depth + 1) for one in nodes]
            return [] if None in found else [one or "" for one in found]

        match node if depth < _DEEPEST else None:
            case ast.Constant(str() as text) if "\0" not in text:
                return text
            case ast.Constant(int() as number) if depth and number.bit_length() < 64:
                return str(number)
            case ast.Name("__file__"):
                return self._script
            case ast.Name(name, ast.Load()):
                value = self._names.get(name)
                return self._value(value, depth + bool(depth) + isinstance(value, ast.Name))
            case ast.FormattedValue(inner, _, None) | ast.IfExp(_, _, inner):
                return self._value(inner, depth + 1)
            case ast.JoinedStr(pieces) if texts := values(*pieces):
                return "".join(texts)
            case ast.BinOp(left, ast.Add() | ast.Div() as sign, right) if texts := values(
                left, right
            ):
                return "".join(texts) if isinstance(sign, ast.Add) else os.path.join(*texts)
            case ast.Attribute(inner, "parent" | "stem" as name) if texts := values(inner):
                return str(getattr(PurePosixPath(texts[0]), name))
            case ast.Subscript(ast.Attribute(inner, "parents"), index) if texts := values(
                inner, index
            ):
                return (
                    os.path.normpath(texts[0] + "/.." * (int(texts[1]) + 1))
                    if texts[1].isdecimal() and len(texts[1]) < 3
                    else None
                )
            case ast.Subscript(ast.Attribute(ast.Name("sys"), "path"), ast.Constant(0)):
                return os.path.dirname(self._script)
            case ast.Call(function, arguments) as call:
                owner = values(function.value) if isinstance(function, ast.Attribute) else []
                texts = values(*arguments)
                return (
                    _applied(_called(call), owner + texts) if len(texts) == len(arguments) else None
                )
        return None


def _applied(function: str, texts: list[str]) -> str | None:
    match function, texts:
        case _, [path] if function in _UNCHANGED:
            return path
        case _, [first, *rest] if function in _JOINS:
            return os.path.join(first, *rest)
        case "dirname", [path]:
            return os.path.dirname(path)
        case "with_name", [path, name]:
            return os.path.join(os.path.dirname(path), name)
        case "with_suffix", [path, suffix]:
            return os.path.splitext(path)[0] + suffix
        case "replace", [path, old, new]:
            return path.replace(old, new)
        case "getcwd" | "cwd", []:
            return "."
    return None


def _called(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else getattr(call.func, "attr", "")
