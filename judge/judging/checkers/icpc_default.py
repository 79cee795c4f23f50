"""The ICPC package format's default output validator."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from judge.content import Content
from judge.data_class import DataClass
from judge.judging.checkers import builtin, streams
from judge.judging.checkers.builtin import Agreement, Mismatch

NAME = "icpc-default"
_TOKEN = re.compile(rb"\S+")
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}


class Flags(DataClass, frozen=True):
    case_sensitive: bool
    space_change_sensitive: bool
    tolerances: dict[str, float]


def read_flags(words: Sequence[str], strict: bool = False) -> Flags:
    """Read the validator's flags.

    `strict` refuses a tolerance that is set twice, as the newer format does.
    """
    switches = dict.fromkeys(("case_sensitive", "space_change_sensitive"), False)
    tolerances: dict[str, float] = {}
    remaining = iter(words)
    for word in remaining:
        if word in switches:
            switches[word] = True
            continue
        if word not in _TOLERANCES:
            raise ValueError(f"the default validator has no flag '{word}'")
        if not builtin.is_tolerance(value := next(remaining, "")):
            raise ValueError(f"{word} must be followed by a number, such as 1e-6")
        if strict and tolerances.keys() & set(_TOLERANCES[word]):
            raise ValueError(f"{word} sets a tolerance that is already set")
        tolerances |= dict.fromkeys(_TOLERANCES[word], float(value))
    return Flags(**switches, tolerances=tolerances)


def agreement(flags: Flags) -> Agreement:
    bounds = flags.tolerances.get("absolute", 0), flags.tolerances.get("relative", 0)

    def agree(wanted: bytes, got: bytes) -> bool:
        if flags.tolerances and builtin.NUMBER.fullmatch(wanted):
            return builtin.numbers_agree(wanted, got, *bounds)
        return not flags.case_sensitive and wanted.lower() == got.lower()

    return agree


def compare(expected: Content, output: Content, *words: str) -> Mismatch | None:
    flags = read_flags(words)
    if mismatch := builtin.compare_each_token(expected, output, agreement(flags)):
        return mismatch
    if flags.space_change_sensitive and (
        spot := streams.first_difference(_gaps(expected), _gaps(output))
    ):
        line = streams.Spot(spot.line, 0)
        message = f"the whitespace differs on line {spot.line + 1:,}"
        return builtin.mismatch_at(message, expected, line, output, line)
    return None


def differs_only_in_case(expected: Content, output: Content, words: Sequence[str]) -> bool:
    """Whether the texts match under these flags, but would not if letter case counted."""
    if not words:  # Whole chunks compare much faster than tokens.
        lowered = (map(bytes.lower, streams.token_lines(text)) for text in (expected, output))
        if streams.first_difference(*lowered):
            return False
    elif compare(expected, output, *words):
        return False
    return compare(expected, output, *words, "case_sensitive") is not None


def _gaps(content: Content) -> Iterator[bytes]:
    return (_TOKEN.sub(b"x", block) for block in streams.word_blocks(content))
