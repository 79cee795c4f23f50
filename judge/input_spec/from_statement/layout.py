"""What a statement says about its input: the layout, the rules, and what was not understood."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.input_spec.from_statement.cues import Promise
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.language.description import Description


def rescaled(formula: str, factors: Mapping[str, int]) -> str:
    """Let `n` stand for the value `2n`. Then `2n` is written `n`, and `n` is written `{n/2}`."""
    for symbol, factor in factors.items():
        times = rf"(?P<times>(?<![\d.^]){factor} *(?:\*|\\cdot|\\times)? *)?"
        pieces = re.split(rf"{times}(?<![A-Za-z\\]){re.escape(symbol)}(?![A-Za-z_])", formula)
        pieces[1::2] = [f" {symbol}" if own else f"{{{symbol}/{factor}}}" for own in pieces[1::2]]
        formula = "".join(pieces)
    return formula


class StatedRule(NamedTuple):
    text: str  # One line of `constraints`.
    words: str  # What it came from. It is empty if the judge only assumes the rule.
    wider: str = ""  # For a bound that only the samples suggest: one as high as is usual.
    promise: Promise | None = None  # Its kind, if the samples may keep it by chance.


class Unread(NamedTuple):
    """A rule of the problem that generated inputs may break."""

    words: str  # A sentence of the statement. It is empty if the trouble is that one is missing.
    cause: str = ""  # If there is more to say than that it was not understood.


NO_SAMPLE = Unread("", "there is no sample to check the format against")


@dataclass(frozen=True)
class Layout:
    """An input's format, and which variable each of the statement's symbols stands for.

    A symbol is written without TeX commands, braces and spaces: `N`, `x_1`, `t_s`, `alpha`. The
    symbol of a list has no subscript, so `A` stands for `A_i`, `A_{i,j}` and `A_N`.
    """

    input_format: str
    words: str  # What it came from. It is empty if only the samples suggest it.
    names: Mapping[str, str]
    # Where a sentence gives a symbol another meaning, as when two kinds of lines both have `x`.
    local_names: Mapping[Sentence, Mapping[str, str]] = field(default_factory=dict)
    # The variables that each sentence introduces. Some have no symbol.
    introduced: Mapping[Sentence, tuple[str, ...]] = field(default_factory=dict)
    first_index: Mapping[str, int] = field(default_factory=dict)  # Of a list, if it is not 1.
    # The input gives `2n` and not `n`, so the variable for that symbol is twice as large.
    factors: Mapping[str, int] = field(default_factory=dict)
    rules: tuple[StatedRule, ...] = ()  # What the layout implies, such as the length of a row.
    unread: tuple[Unread, ...] = ()
    texts: frozenset[str] = frozenset()  # The strings among the variables that no sample has.

    def names_in(self, sentence: Sentence) -> Mapping[str, str]:
        return {**self.names, **self.local_names.get(sentence, {})}


@dataclass(frozen=True)
class StatedInput:
    """Every sample fits its description. With nothing unread, every input that fits is valid."""

    layout: Layout
    rules: tuple[StatedRule, ...]
    unread: tuple[Unread, ...]
    description: Description

    @property
    def assumed(self) -> tuple[StatedRule, ...]:
        """The rules that no words state. Valid inputs may break them, even with nothing unread."""
        return tuple(rule for rule in self.rules if not rule.words)
