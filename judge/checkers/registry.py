"""Checkers by name: reading what users write, and running the built-in ones."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path

from judge.checkers import builtin, icpc_default
from judge.checkers.builtin import Comparison, Mismatch
from judge.checkers.streams import identical
from judge.content import Content
from judge.errors import suggest
from judge.model.problem import Checker, Source

_PROGRAM_KINDS = ("testlib", "icpc")
_COMPARISONS: dict[str, Comparison] = {
    "lines": builtin.compare_lines,
    "exact": builtin.compare_exactly,
    "tokens": builtin.compare_tokens,
    "float": builtin.compare_floats,
    "unordered": builtin.compare_unordered,
    icpc_default.NAME: icpc_default.compare,
}


def parse_checker(text: str, locate: Callable[[str], Path]) -> Checker:
    """`locate` finds a file that the text names. Raises ValueError."""
    kind, *arguments = shlex.split(text) or [""]
    if kind.endswith(".py") and not arguments:
        return Checker("python", (), (Source(locate(kind).resolve()),))
    if kind in _PROGRAM_KINDS:
        if not arguments:
            raise ValueError(f"name the program, like `{kind} checker.cpp`")
        return Checker(kind, tuple(arguments[1:]), (Source(locate(arguments[0]).resolve()),))
    if kind not in _COMPARISONS:
        choices = [*_COMPARISONS, *_PROGRAM_KINDS, "FILE.py"]
        raise ValueError(f"'{kind}' is not a checker. {suggest(kind, choices)}")
    if kind == icpc_default.NAME:
        icpc_default.read_flags(arguments, strict=True)
    elif kind == "float" and len(arguments) == 1:
        if not builtin.is_tolerance(arguments[0]):
            raise ValueError(f"'{arguments[0]}' is not a tolerance; write it like `float 1e-6`")
    elif arguments:
        raise ValueError(f"the checker `{kind}` cannot take '{' '.join(arguments)}'")
    return Checker(kind, tuple(arguments))


def compare(checker: Checker, expected: Content, output: Content) -> Mismatch | None:
    if identical(expected, output):
        return None
    return _COMPARISONS[checker.kind](expected, output, *checker.arguments)
