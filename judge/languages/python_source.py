"""Telling a Python program from a file of functions, without running it."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_ENTRY = re.compile(r"solve|part[1-9][0-9]?")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Outline:
    functions: tuple[str, ...]  # Those to call; none in a program.
    runs: bool
    imports: frozenset[str]


def parse(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return None


def outline(source: bytes) -> Outline:
    module = parse(source)
    if module is None:  # Broken, or newer than this Python. The user's Python has the last word.
        text = source.decode(errors="replace")
        runs = bool(re.search(r"__main__|^(print|main|solve)\(", text, re.MULTILINE))
        found = re.findall(rf"^def ({_ENTRY.pattern})\(", text, re.MULTILINE)
        return Outline(() if runs else tuple(found), runs or not found, frozenset())
    defined = {node.name: node for node in module.body if isinstance(node, _FUNCTIONS)}
    assigned = [t for node in module.body if isinstance(node, ast.Assign) for t in node.targets]
    names = [*defined, *(target.id for target in assigned if isinstance(target, ast.Name))]
    entries = tuple(sorted(set(filter(_ENTRY.fullmatch, names))))
    runs = _runs_something(module, defined)
    imports = {
        name.partition(".")[0]
        for node in ast.walk(module)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
    }
    return Outline(() if runs else entries, runs, frozenset(imports))


def _runs_something(
    module: ast.Module, defined: dict[str, ast.FunctionDef | ast.AsyncFunctionDef]
) -> bool:
    """Whether loading it reads, prints or solves. Building a table is none of those."""
    pending = list(_executed(module))
    followed: set[str] = set()
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Compare) and "__name__" in map(_name, ast.walk(node)):
            return True
        if _name(node) in ("stdin", "stdout"):
            return True
        if not isinstance(node, ast.Call):
            continue
        called = _name(node.func)
        first = node.args[0] if node.args else None
        if called in ("print", "input") or _ENTRY.fullmatch(called):
            return True
        if called in ("open", "read", "write") and getattr(first, "value", None) in (0, 1):
            return True
        # A function is run by calling it, or by handing it to a thread.
        targets = [_name(keyword.value) for keyword in node.keywords if keyword.arg == "target"]
        if any(map(_ENTRY.fullmatch, targets)):
            return True
        for name in {called, *targets} & set(defined) - followed:
            followed.add(name)
            pending += ast.walk(defined[name])
    return False


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when the module is loaded."""
    for child in ast.iter_child_nodes(node):
        is_alias = isinstance(child, ast.Assign) and ast.unparse(child.value).endswith(".readline")
        if not isinstance(child, (*_FUNCTIONS, ast.Lambda)) and not is_alias:
            yield child
            yield from _executed(child)


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
