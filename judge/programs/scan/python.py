"""Reading a Python source without running it: what it does, imports and opens."""

from __future__ import annotations

import ast
import glob
import os
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.content import text_of_file_bytes
from judge.data_class import DataClass
from judge.errors import JudgeError
from judge.lazy_pattern import lazy_pattern
from judge.programs.scan.wide_encodings import narrowed

_PARSING = threading.Lock()  # Neither the parser nor the filter of warnings is safe in threads.
ENTRY_FUNCTION = lazy_pattern(r"solve|part[1-9][0-9]?")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DECLARATION = lazy_pattern(rb"\A((?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)")
_PYTHON2_SYNTAX = lazy_pattern(
    rb"(?:^|[:;])[ \t]*print(?:[ \t]+[^\s=(]|[ \t]*\(.*\) *[-+*/%]|[\"'])|^\s*except [\w.]+, *\w+:",
    re.MULTILINE,
)


class Outline(DataClass, frozen=True):
    functions: tuple[str, ...]  # Those to call; none in a program.
    runs: bool


@lru_cache(maxsize=8)  # One source is asked several questions in a row.
def parse(source: bytes) -> ast.Module | None:
    try:
        with _PARSING, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def readable_python(source: bytes) -> bytes:
    """Convert a source to UTF-8, unless Python can read it as it is."""
    text = narrowed(source) if b"\0" in source else _in_utf8(source)
    return source if text == source else _DECLARATION.sub(rb"\1utf-8", text)


def _in_utf8(source: bytes) -> bytes:
    declared = _DECLARATION.match(source)
    encoding = declared[2].decode() if declared else "utf-8"
    try:
        source.decode(encoding)
    except UnicodeDecodeError:
        # If only comments have the wrong bytes, nothing needs a guess, and no literal can change.
        text = source.decode(encoding, "replace").encode()
        if module := parse(_DECLARATION.sub(rb"\1utf-8", text)):
            values = (node.value for node in ast.walk(module) if isinstance(node, ast.Constant))
            if not any(isinstance(value, str) and "\ufffd" in value for value in values):
                return text
        with suppress(JudgeError):
            return text_of_file_bytes(source).encode()
    except (LookupError, ValueError):  # Python will say what is wrong with the declaration.
        pass
    return source


def outline(source: bytes) -> Outline:
    module = parse(source := readable_python(source))
    if module is None:  # Broken, or newer than this Python. The user's Python has the last word.
        text = source.decode(errors="replace")
        runs = bool(re.search(r"__main__|^(print|main|solve)\(", text, re.MULTILINE))
        found = re.findall(rf"^def ({ENTRY_FUNCTION.pattern})\(", text, re.MULTILINE)
        return Outline(() if runs else tuple(found), runs or not found)
    defined = {node.name: node for node in module.body if isinstance(node, _FUNCTIONS)}
    assigned = [t for node in module.body if isinstance(node, ast.Assign) for t in node.targets]
    names = [*defined, *(target.id for target in assigned if isinstance(target, ast.Name))]
    entries = tuple(sorted(set(filter(ENTRY_FUNCTION.fullmatch, names))))
    runs = _runs_something(module)
    return Outline(() if runs else entries, runs)


def names_python2(shebang: str) -> bool:
    return "python2" in shebang or "pypy2" in shebang


def is_python2(source: bytes) -> bool:
    """Whether a source is plainly Python 2, by its syntax or by a function that 3 lacks."""
    source = readable_python(source)
    if (module := parse(source)) is None:
        return bool(_PYTHON2_SYNTAX.search(source))
    names = [node for node in ast.walk(module) if isinstance(node, ast.Name)]
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    defined = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    defined |= {node.name for node in ast.walk(module) if isinstance(node, _FUNCTIONS)}
    handles_both = b"version_info" in source or b"NameError" in source
    return not handles_both and bool({"raw_input", "xrange"} & used - defined)


def why_silent(source: bytes) -> str | None:
    """Why a program printed nothing, where its source makes that plain."""
    if (module := parse(readable_python(source))) is None:
        return None
    calls = [node.value for node in _executed(module) if isinstance(node, ast.Expr)]
    called = [_name(call.func) for call in calls if isinstance(call, ast.Call)]
    classes = [node.name for node in module.body if isinstance(node, ast.ClassDef)]
    functions = [node.name for node in module.body if isinstance(node, _FUNCTIONS)]
    prints = any(_name(node) in ("print", "stdout", "write") for node in ast.walk(module))
    if not prints and (own := [name for name in called if name in functions]):
        return f"it calls {own[-1]}() and does not print what that returns"
    if set(called) & {*functions, "print"}:
        return None
    if "Solution" in classes:
        return (
            "it only defines `class Solution`, and nothing calls it. Add code that reads the input"
            " and prints the answer, or define solve(text)"
        )
    used = {_name(node) for node in _executed(module)}
    if functions and used.isdisjoint(functions):
        name = "main" if "main" in functions else functions[-1]
        return f"it defines {name}(), and nothing calls it"
    return None


def _callables(module: ast.Module) -> dict[str, ast.AST]:
    """Find the code that a call of each name runs: a function, a method, or what is assigned."""
    found: dict[str, ast.AST] = {}
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            for method in (member for member in node.body if isinstance(member, _FUNCTIONS)):
                found.setdefault(node.name if method.name == "__init__" else method.name, method)
        elif isinstance(node, _FUNCTIONS):
            found[node.name] = node
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda | ast.Name):
            code = (
                node.value if isinstance(node.value, ast.Lambda) else ast.Call(node.value, [], [])
            )
            found |= dict.fromkeys(map(_name, node.targets), code)
    return found


def _runs_something(module: ast.Module) -> bool:
    """Whether loading it reads, prints or solves. Building a table is none of those."""
    pending, defined = list(_executed(module)), _callables(module)
    followed: set[str] = set()
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Compare) and "__name__" in map(_name, ast.walk(node)):
            return True
        if _name(node) in ("stdin", "stdout"):
            return True
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            given = [*node.value.args, *(keyword.value for keyword in node.value.keywords)]
            if any(
                ENTRY_FUNCTION.fullmatch(_name(expr)) for expr in given
            ):  # As in `run(part1, part2)`.
                return True
        if not isinstance(node, ast.Call):
            continue
        called = _name(node.func)
        first = node.args[0] if node.args else None
        if called in ("print", "input") or ENTRY_FUNCTION.fullmatch(called):
            return True
        if called in ("open", "read", "write") and getattr(first, "value", None) in (0, 1):
            return True
        # A function is run by calling it, or by handing it to a thread.
        targets = [_name(keyword.value) for keyword in node.keywords if keyword.arg == "target"]
        if any(map(ENTRY_FUNCTION.fullmatch, targets)):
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


_IMPORT = lazy_pattern(r"\b(?:from +[\w.]+ +)?import +(?:\([^)]*\)|(?:[\w., *]|\\\n)+)")
Module = tuple[str, ...]  # The parts of a dotted name.


class Import(NamedTuple):
    levels: int  # The dots before its name.
    module: Module


def imports_in(source: bytes) -> Iterator[Import]:
    """Yield each module that a source may import."""
    if (tree := parse(source := readable_python(source))) is None:  # It is for a newer Python.
        lines = _IMPORT.findall(source.decode(errors="replace"))
        modules = filter(None, (parse(line.encode()) for line in lines))
        tree = ast.Module([node for module in modules for node in module.body], [])
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            yield from (Import(0, tuple(alias.name.split("."))) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = node.module.split(".") if node.module else []
            yield from (Import(node.level, (*package, alias.name)) for alias in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the statements at any depth. This is much quicker than visiting every node."""
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        for inner in getattr(node, name, ()):
            yield inner
            yield from _statements(inner)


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
            found = [self._value(a_s_t, depth + 1) for a_s_t in nodes]
            return [] if None in found else [text or "" for text in found]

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
