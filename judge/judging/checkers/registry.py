"""Checkers by name: reading what users write, and running the built-in ones."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Callable, Sequence
from operator import eq
from pathlib import Path

from msgspec import structs

from judge.content import Content
from judge.errors import suggest
from judge.judging.checkers import builtin, icpc_default
from judge.judging.checkers.builtin import Agreement, Comparator, Mismatch
from judge.judging.checkers.streams import identical
from judge.model.problem import SCORING_TOOL, Checker, Source

_LONGEST_QUOTED = 1000
_PROGRAM_KINDS = ("testlib", "icpc", SCORING_TOOL)
_TOOL_FIELDS = ("{input}", "{output}", "{answer}", "{solution}")
_COMPARISONS: dict[str, Comparator] = {
    "lines": builtin.compare_lines,
    builtin.TRIMMED: builtin.compare_trimmed,
    builtin.UNKNOWN: lambda expected, output, _: builtin.compare_trimmed(expected, output),
    "exact": builtin.compare_exactly,
    "tokens": builtin.compare_tokens,
    "float": builtin.compare_floats,
    "unordered": builtin.compare_unordered,
    icpc_default.NAME: icpc_default.compare,
}


def parse_checker(text: str, locate: Callable[[str], Path]) -> Checker:
    """Read a checker's description, or raise ValueError.

    `locate` finds a file that the text names.
    """
    kind, *arguments = shlex.split(text) or [""]
    if kind.endswith(".py") and not arguments:
        return Checker("python", (), (Source(locate(kind).resolve()),))
    if kind in _PROGRAM_KINDS:
        if not arguments:
            raise ValueError(f"name the program, like `{kind} checker.cpp`")
        fields = (
            set(re.findall(r"\{\w+\}", " ".join(arguments[1:]))) if kind == SCORING_TOOL else set()
        )
        if unknown := fields.difference(_TOOL_FIELDS):
            raise ValueError(f"{min(unknown)} is not one of {', '.join(_TOOL_FIELDS)}")
        return Checker(kind, tuple(arguments[1:]), (Source(locate(arguments[0]).resolve()),))
    if kind == builtin.UNKNOWN:
        return Checker(kind, (" ".join(arguments) or "of this problem",))
    if kind not in _COMPARISONS:
        choices = [*_COMPARISONS, *_PROGRAM_KINDS, "FILE.py"]
        hint = f"For a scoring tool, write `score {text}`." if "/" in kind or "." in kind else ""
        raise ValueError(f"'{kind}' is not a checker. {hint or suggest(kind, choices)}")
    if kind == icpc_default.NAME:
        icpc_default.read_flags(arguments, strict=True)
    elif kind == "float" and len(arguments) == 1:
        if not builtin.is_tolerance(arguments[0]):
            raise ValueError(f"'{arguments[0]}' is not a tolerance; write it like `float 1e-6`")
    elif arguments:
        raise ValueError(f"the checker `{kind}` cannot take '{' '.join(arguments)}'")
    return Checker(kind, tuple(arguments))


def parse_interactor(text: str, locate: Callable[[str], Path]) -> Checker:
    if text.split()[:1] not in ([kind] for kind in _PROGRAM_KINDS):
        raise ValueError("an interactor is `icpc FILE`, `testlib FILE` or `score FILE`")
    return parse_checker(text, locate)


def compare(checker: Checker, expected: Content, output: Content) -> Mismatch | None:
    if identical(expected, output):
        return None
    mismatch = _COMPARISONS[checker.kind](expected, output, *checker.arguments)
    if mismatch is None:
        return None
    message = "; ".join(filter(None, (mismatch.message, _near_miss(checker, expected, output))))
    words = checker.kind, *checker.arguments
    return Mismatch(message, structs.replace(mismatch.difference, checker=words))


def is_built_in(kind: str) -> bool:
    return kind in _COMPARISONS


def token_agreement(words: Sequence[str]) -> Agreement | None:
    """Give a built-in checker's test of two tokens. It is None if it does not go by tokens."""
    kind, *arguments = words
    if kind == "float":
        close = builtin.float_agreement(*arguments)
    elif kind == icpc_default.NAME:
        close = icpc_default.agreement(icpc_default.read_flags(arguments))
    else:
        return eq if kind == "tokens" else None
    return lambda wanted, got: wanted == got or close(wanted, got)


def doubt_about(checker: Checker) -> str | None:
    """A doubt where a tolerance is so large that it accepts nearly any number."""
    if checker.kind == "float" and checker.arguments:
        tolerance = float(checker.arguments[0])
    elif checker.kind == icpc_default.NAME:
        tolerances = icpc_default.read_flags(checker.arguments).tolerances
        absolute = tolerances.get("absolute", 0)  # Some problems do accept an answer within 1.
        tolerance = max(tolerances.get("relative", 0), absolute if absolute > 1 else 0)
    else:
        return None
    if tolerance < 1:
        return None
    digits = round(math.log10(tolerance)) if tolerance > 20 else round(tolerance)
    return (
        f"the checker `{' '.join((checker.kind, *checker.arguments))}` accepts almost any number."
        f" The tolerance 1e-{digits} was probably meant"
    )


def _near_miss(checker: Checker, expected: Content, output: Content) -> str | None:
    """Name the one small difference that makes an output wrong, such as its letter case."""
    printed, wanted = output.head(_LONGEST_QUOTED), expected.head(_LONGEST_QUOTED)
    if max(len(printed), len(wanted)) < _LONGEST_QUOTED and printed.split() != wanted.split():
        unquoted = [text.translate(None, b"\"'").split() for text in (printed, wanted)]
        if unquoted[0] == unquoted[1]:
            return "only the quotes differ"
    if checker.kind in (icpc_default.NAME, "unordered"):
        return None
    flags: tuple[str, ...] = ()
    if checker.kind == "float":
        flags = "float_tolerance", *(checker.arguments or [builtin.DEFAULT_TOLERANCE])
    if icpc_default.differs_only_in_case(expected, output, flags):
        forgiving = " ".join((icpc_default.NAME, *flags))
        return f"only the letter case differs, and the checker `{forgiving}` would accept it"
    return None
