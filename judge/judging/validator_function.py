"""Telling a Python validator that is one `validate` function from one that is a script."""

from __future__ import annotations

import ast
import re
import sys
from functools import lru_cache

_READS = re.compile(rb"stdin|\binput *\(|\bfileinput\b|\b(?:open|read) *\( *0\b|\bargv\b")


@lru_cache(16)
def is_function(source: bytes) -> bool:
    """Whether the file defines `validate`, and would check nothing if it were run as a script."""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return False  # Running it shows the error.
    definition = next((node for node in module.body if _defines(node)), None)
    if definition is None:
        return False
    others = [inner for node in module.body if node is not definition for inner in ast.walk(node)]
    uses = [node for node in others if isinstance(node, ast.Name) and node.id == "validate"]
    if not _READS.search(source) and not any(map(_imports_a_helper, others)):
        return True
    if not isinstance(definition, ast.FunctionDef):
        return not uses
    parameters = [parameter.arg for parameter in definition.args.args]
    if not uses:
        return len(parameters) > 0 and not definition.decorator_list
    # A script that only prints the function's answer, or drops it, would pass every input.
    answers = any(isinstance(node, ast.Return) and node.value for node in ast.walk(definition))
    ignored = [call for node in others for call in _ignored_calls(node)]
    return parameters == ["input"] and answers and all(use in ignored for use in uses)


def _defines(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(name="validate") | ast.AsyncFunctionDef(name="validate"):
            return True
        case ast.Assign(targets=[ast.Name(id="validate")], value=ast.Lambda()):
            return True
    return False


def _imports_a_helper(node: ast.AST) -> bool:
    """Whether this imports code that may read the input for the script."""
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    return any(name.partition(".")[0] not in sys.stdlib_module_names for name in names)


def _ignored_calls(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Expr(ast.Call(ast.Name(id="print"), arguments)):
            return [call.func for call in arguments if isinstance(call, ast.Call)]
        case ast.Expr(ast.Call(function)):
            return [function]
    return []
