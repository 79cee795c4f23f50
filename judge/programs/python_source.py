"""Reading a Python source, and telling a program from a file of functions without running it."""

from __future__ import annotations

import ast
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from judge.content import text_of_file_bytes
from judge.errors import JudgeError
from judge.programs.wide_text import narrowed

_PARSING = threading.Lock()  # Neither the parser nor the filter of warnings is safe in threads.
_ENTRY = re.compile(r"solve|part[1-9][0-9]?")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DECLARATION = re.compile(rb"\A((?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)")
_PYTHON2_SYNTAX = re.compile(
    rb"(?:^|[:;])[ \t]*print(?:[ \t]+[^\s=(]|[ \t]*\(.*\) *[-+*/%]|[\"'])|^\s*except [\w.]+, *\w+:",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Outline:
    functions: tuple[str, ...]  # Those to call; none in a program.
    runs: bool
    imports: frozenset[str]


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
        found = re.findall(rf"^def ({_ENTRY.pattern})\(", text, re.MULTILINE)
        return Outline(() if runs else tuple(found), runs or not found, frozenset())
    defined = {node.name: node for node in module.body if isinstance(node, _FUNCTIONS)}
    assigned = [t for node in module.body if isinstance(node, ast.Assign) for t in node.targets]
    names = [*defined, *(target.id for target in assigned if isinstance(target, ast.Name))]
    entries = tuple(sorted(set(filter(_ENTRY.fullmatch, names))))
    runs = _runs_something(module)
    imports = {
        name.partition(".")[0]
        for node in ast.walk(module)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
    }
    return Outline(() if runs else entries, runs, frozenset(imports))


def functions_in(source: bytes) -> tuple[str, ...]:
    """List the functions to call. There are none in a program."""
    source = readable_python(source)
    return outline(source).functions if _ENTRY.search(source.decode(errors="replace")) else ()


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
            for method in (one for one in node.body if isinstance(one, _FUNCTIONS)):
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
            if any(_ENTRY.fullmatch(_name(one)) for one in given):  # As in `run(part1, part2)`.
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
