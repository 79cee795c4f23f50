"""A tested solution's source, as the attacks read it: its signs and its constants."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

_LARGEST_SHIFT = 128
_LARGEST = 1 << 256
_CAST = re.compile(r"\( ?(?:(?:unsigned|long|int|u?ll|u?int\d+_t|[ui]64|double) ?){1,3}\)")
_NUMBER = r"0x[0-9a-fA-F]+|\d[\d_']*(?:\.\d*)?(?:[eE]\d{1,2})?"
_TOKEN = re.compile(rf"({_NUMBER})(?:[uUlLn]{{1,3}}|[ui]\d+|usize)?\b|(\w+|\*\*|<<|\S)")
_VALUE = r"[{\[][^{}\[\];]{1,120}[}\]]|(?:[^,;()\n]|\([^;()\n]{0,80}\)){1,80}"
_DEFINITION = re.compile(
    r"(?:#[ \t]*define[ \t]+(\w+)[ \t]"
    r"|\b(\w+)(?:\[\w*\]|: ?\w+|: ?\[[\w; ]{1,20}\])?[ \t]{0,9}:?=(?!=))"
    rf"[ \t]{{0,9}}({_VALUE})"
)
_SEVERAL = re.compile(r"^[ \t]*(\w+(?:, ?\w+){1,5}) ?:?= ?([^=\n]{1,160})$", re.MULTILINE)
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}


class Stage(NamedTuple):
    """One size of a growing hash table."""

    fewest_keys: int
    buckets: int


Calls = tuple[tuple[str, float], ...]  # What is called on a new table, such as `reserve`.


@dataclass(eq=False)
class Code:
    text: str  # Without comments, and with empty strings.
    runtime: str = ""  # The name of its language, or "pypy" for any file that PyPy runs.
    stages: Callable[[Calls], Sequence[Stage]] = lambda _: ()  # Of its `unordered_map`.

    def has(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    @cached_property
    def constants(self) -> dict[str, tuple[float, ...]]:
        """The first fixed value of each name. An array has several."""
        found: dict[str, tuple[float, ...]] = {}
        for name, expression in self._definitions():
            if name not in found and (values := _evaluated(expression, found.get)):
                found[name] = values
        return found

    def _definitions(self) -> Iterator[tuple[str, str]]:
        for names, expressions in _SEVERAL.findall(self.text):
            yield from zip(re.findall(r"\w+", names), expressions.split(","), strict=False)
        for macro, name, expression in _DEFINITION.findall(self.text):
            yield macro or name, expression

    def values(self, expression: str, unknown: int | None = None) -> tuple[float, ...]:
        """Work out an expression, if it is fixed. Any other name in it counts as `unknown`."""
        default = None if unknown is None else (unknown,)
        return _evaluated(expression, lambda name: self.constants.get(name, default))


Lookup = Callable[[str], tuple[float, ...] | None]


def _evaluated(expression: str, lookup: Lookup) -> tuple[float, ...]:
    plain = _CAST.sub("", expression).replace("{", "[").replace("}", "]")
    words = (number.replace("'", "") or other for number, other in _TOKEN.findall(plain))
    try:
        tree = ast.parse(" ".join(words), mode="eval").body
        if isinstance(tree, ast.Name):
            return lookup(tree.id) or ()
        items = tree.elts if isinstance(tree, ast.List | ast.Tuple) else [tree]
        return tuple(_number(item, lookup) for item in items)
    except (SyntaxError, ValueError, ArithmeticError, TypeError):
        return ()


def _number(node: ast.expr, lookup: Lookup) -> float:
    match node:
        case ast.Constant(int() | float() as value) if abs(value) < _LARGEST:
            return int(value) if value == int(value) else value
        case ast.Name(name) if values := lookup(name):
            return values[0]
        case ast.Call(ast.Name(), [only]):  # A conversion, such as int(1e9).
            return _number(only, lookup)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            first, second = _number(left, lookup), _number(right, lookup)
            if not isinstance(sign, ast.Pow | ast.LShift) or second <= _LARGEST_SHIFT:
                return _number(ast.Constant(_OPERATORS[type(sign)](first, second)), lookup)
    raise ValueError
