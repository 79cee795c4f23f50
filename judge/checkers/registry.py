"""Checkers by name: reading what users write, and running the built-in ones."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path

from judge.checkers import builtin
from judge.checkers.builtin import Comparison, Mismatch
from judge.checkers.streams import identical
from judge.content import Content
from judge.errors import suggest
from judge.model.problem import Checker

_COMPARISONS: dict[str, Comparison] = {
    "lines": builtin.compare_lines,
    "exact": builtin.compare_exactly,
    "tokens": builtin.compare_tokens,
    "float": builtin.compare_floats,
    "unordered": builtin.compare_unordered,
}


def parse_checker(text: str, locate: Callable[[str], Path]) -> Checker:
    """`locate` finds a file that the text names. Raises ValueError."""
    kind, *arguments = shlex.split(text) or [""]
    if kind not in _COMPARISONS:
        raise ValueError(f"'{kind}' is not a checker. {suggest(kind, _COMPARISONS)}")
    if kind == "float" and len(arguments) == 1:
        if (
            not builtin.NUMBER.fullmatch(arguments[0].encode())
            or not 0 <= float(arguments[0]) < 1e9
        ):
            raise ValueError(f"'{arguments[0]}' is not a tolerance; write it like `float 1e-6`")
    elif arguments:
        raise ValueError(f"the checker `{kind}` cannot take '{' '.join(arguments)}'")
    return Checker(kind, tuple(arguments))


def compare(checker: Checker, expected: Content, output: Content) -> Mismatch | None:
    if identical(expected, output):
        return None
    return _COMPARISONS[checker.kind](expected, output, *checker.arguments)
