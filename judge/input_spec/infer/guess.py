"""A guessed description, which can be widened beyond the samples."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import Passage

CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}


class Widening(IntEnum):
    """How far inputs go beyond the samples."""

    SAMPLES = 0  # The ranges of the samples, and all that held in them.
    LONGER = 1  # Longer lists, and smaller values.
    ROUNDER = 2  # Round bounds and whole alphabets, without the rules that may be chance.
    LARGE = 3  # Large values and long lists.


@dataclass(frozen=True)
class Range:
    """The values of a number, or the lengths of a word."""

    low: int
    high: int
    decimals: int | None = None
    is_size: bool = False
    is_category: bool = False  # It has a few values, and the samples seem to show them all.
    has_all_decimals: bool = False  # Whether the zeros at the end of a decimal are written.

    def widened(self, widening: Widening, longest: int, largest: int) -> Range:
        low, high, least = self.low, self.high, 2 if widening is Widening.LONGER else 1
        if widening is Widening.SAMPLES or self.is_category:
            return self
        if self.is_size:
            most = (0, 10, 40, longest)[widening]
            low = min(low, least)
            return replace(self, low=low, high=max(min(2 * high, longest), high, most))
        if widening >= Widening.ROUNDER:
            high = 10 ** len(str(max(high, -low, 2) - 1))
            high = max(high, largest) if widening is Widening.LARGE else high
        return replace(self, low=-max(-low, high) if low < 0 else min(low, least), high=high)

    def bounds(self, subject: str) -> str:
        low, high = (_number(end) for end in (self.low, self.high))
        return f"{subject} = {low}" if low == high else f"{low} <= {subject} <= {high}"


@dataclass(frozen=True)
class Letters:
    """A word, by its alphabet and its length."""

    alphabet: frozenset[str]
    length: Range

    def widened(self, widening: Widening, longest: int, largest: int) -> Letters:
        alphabet = set(self.alphabet)
        for members in CLASSES.values():
            if (
                len(alphabet.intersection(members))
                >= (99, 7, 3, 3)[widening] + (members[0] != "a") * 2
            ):
                alphabet.update(members)
        return Letters(frozenset(alphabet), self.length.widened(widening, longest, largest))

    def constraints(self, name: str, count: str | None) -> list[str]:
        """`count` is the variable that gives its length, if one does."""
        letters, low, high = letter_set(self.alphabet - {" "}), self.length.low, self.length.high
        if " " in self.alphabet:
            pattern = f"{letters}({letter_set(self.alphabet)}*{letters})?"
            return [f"{name} matches {pattern}", self.length.bounds(f"len({name})")]
        count = count or (str(low) if low == high else f"{low},{high}")
        return [f"{name} matches {letters}{{{count}}}".removesuffix("{1}")]


class Rule(NamedTuple):
    text: str
    kept_until: Widening  # The widest guess that still keeps it.
    bounds: str | None = None  # The variable whose upper bound, or length, this rule replaces.


@dataclass(frozen=True)
class Guess:
    input_format: str
    # For each variable: a range, letters, or a ready constraint.
    kinds: dict[str, Range | Letters | str]
    rules: tuple[Rule, ...] = ()
    longest: int = 1000  # The longest list in the widest guess.
    largest: int = 10**9  # The largest number in the widest guess.

    def widened(self, widening: Widening) -> Guess:
        kinds = {
            name: kind
            if isinstance(kind, str)
            else kind.widened(widening, self.longest, self.largest)
            for name, kind in self.kinds.items()
        }
        rules = tuple(rule for rule in self.rules if rule.kept_until >= widening)
        return replace(self, kinds=kinds, rules=rules)

    def shrinkable(self) -> Guess:
        """Allow what a shrunk input needs: short lists and small values, in any proportion."""
        kinds = {name: _down_to_one(kind) for name, kind in self.kinds.items()}
        rules = tuple(rule for rule in self.rules if rule.kept_until > Widening.SAMPLES)
        return replace(self, kinds=kinds, rules=rules)

    def with_longest(self, longest: int) -> Guess:
        """Let the lists be this long. If there are none, let the words or the numbers grow."""
        ranges = {name: kind for name, kind in self.kinds.items() if isinstance(kind, Range)}
        grown: dict[str, Range | Letters] = {
            n: replace(k, high=longest) for n, k in ranges.items() if k.is_size
        }
        for name, kind in () if grown else self.kinds.items():
            if isinstance(kind, Letters):
                grown[name] = replace(kind, length=replace(kind.length, high=longest))
        grown = grown or {name: replace(kind, high=10**18) for name, kind in ranges.items()}
        return replace(self, kinds=self.kinds | grown)

    def with_kind(self, name: str, kind: Range | Letters | str) -> Guess:
        return replace(self, kinds=self.kinds | {name: kind})

    def constraints(self) -> str:
        lines, rules = [], [rule.text for rule in self.rules]
        for name, kind in self.kinds.items():
            tie = next((rule.text for rule in self.rules if rule.bounds == name), None)
            if isinstance(kind, str):
                lines.append(kind)
                continue
            if tie:
                rules.remove(tie)
            if isinstance(kind, Letters):
                lines += kind.constraints(name, tie and tie.rpartition(" ")[2])
            elif tie:
                lines.append(f"{kind.low} <= {tie}")
            else:
                lines.append(kind.bounds(name))
                digits = f"{'' if kind.has_all_decimals else 'up to '}{kind.decimals}"
                lines += [f"{name} has {digits} decimals"] if kind.decimals else []
        return "".join(f"{line}\n" for line in (*_joined(lines), *rules))

    def description(self) -> Description:
        return parse_description(Passage(self.input_format), Passage(self.constraints()))


def _down_to_one(kind: Range | Letters | str) -> Range | Letters | str:
    if isinstance(kind, Letters) and not kind.length.is_category:
        return replace(kind, length=replace(kind.length, low=min(kind.length.low, 1)))
    if isinstance(kind, Range) and not kind.is_category:
        return replace(kind, low=min(kind.low, 1))
    return kind


def _joined(lines: list[str]) -> list[str]:
    """Write neighbours with the same bounds on one line, as in `1 <= u, v <= n`."""
    joined: list[str] = []
    for line in lines:
        both = f"{joined[-1]}\n{line}" if joined else ""
        if same := re.fullmatch(r"(\S+ <= )([\w, ]+)( <=? \S+)\n\1(\w+)\3", both):
            joined[-1] = f"{same[1]}{same[2]}, {same[4]}{same[3]}"
        else:
            joined.append(line)
    return joined


def letter_set(alphabet: frozenset[str]) -> str:
    text = ""
    for name, members in CLASSES.items():
        if alphabet.issuperset(members):
            text, alphabet = text + name, alphabet - set(members)
    return "[" + text + re.sub(r"[\\\]\[^-]", r"\\\g<0>", "".join(sorted(alphabet))) + "]"


def _number(value: int) -> str:
    digits = str(abs(value))
    head, zeros = digits.rstrip("0"), len(digits) - len(digits.rstrip("0"))
    if zeros < 4 or len(head) > 1:
        return str(value)
    return f"{'-' if value < 0 else ''}{'' if head == '1' else head + '*'}10^{zeros}"
