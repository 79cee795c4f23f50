"""The modules that a Python source imports, and the files that those are in."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from judge.files import names_in
from judge.programs.python_source import parse

_MODULE_ENDINGS = (".py", ".pyc", ".so")
_IMPORT = re.compile(r"\b(?:from +[\w.]+ +)?import +(?:\([^)]*\)|(?:[\w., *]|\\\n)+)")
Module = tuple[str, ...]  # The parts of a dotted name.


@lru_cache(maxsize=1024)
def python_imports(text: str) -> tuple[tuple[int, Module], ...]:
    """List each module that a source may import, with the number of dots before its name."""
    return tuple(_imports(text)) if "import" in text else ()


def _imports(text: str) -> Iterator[tuple[int, Module]]:
    if (tree := parse(os.fsencode(text))) is None:  # It is for a newer Python than this one.
        statements = filter(None, (parse(line.encode()) for line in _IMPORT.findall(text)))
        tree = ast.Module([node for one in statements for node in one.body], [])
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            yield from ((0, tuple(alias.name.split("."))) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = node.module.split(".") if node.module else []
            yield from ((node.level, (*package, alias.name)) for alias in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the statements at any depth. This is much quicker than visiting every node."""
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        for inner in getattr(node, name, ()):
            yield inner
            yield from _statements(inner)


def files_of(folder: Path, module: Sequence[str]) -> Iterator[Path]:
    """Yield the files that importing a module from this folder loads, with its packages'."""
    for entry in names_in(folder):
        stem = entry.partition(".")[0]
        if entry.endswith(_MODULE_ENDINGS) and module[0] in (stem, "*"):
            yield folder / entry
        elif module[0] in (entry, "*") and os.path.isdir(folder / entry):
            yield from files_within(folder / entry, module[1:])


def files_within(package: Path, module: Sequence[str]) -> Iterator[Path]:
    yield from (package / name for name in names_in(package) if name.startswith("__init__."))
    if module:
        yield from files_of(package, module)
