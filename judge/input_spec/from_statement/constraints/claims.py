"""What one sentence says about the input, before it is checked against the samples."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from judge.input_spec.from_statement.sentences import Sentence


class Doubt(IntEnum):
    """How likely it is that the rest of a sentence restricts the input."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    CERTAIN = 3


@dataclass
class Claims:
    sentence: Sentence
    constraints: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)  # To use if some constraint cannot be.
    words: set[str] = field(default_factory=set)  # The variables that are words.
    alphabets: dict[str, frozenset[str]] = field(default_factory=dict)
    letters: set[str] = field(default_factory=set)  # Those that it quotes.
    quoted: list[str] = field(default_factory=list)  # All of its literal text.
    reals: set[str] = field(default_factory=set)
    decimals: dict[str, str] = field(default_factory=dict)  # Such as `2` or `up to 6`.
    doubt: Doubt = Doubt.NONE
    settled_by: str = ""  # A kind of rule, such as `tree`, that leaves nothing to doubt.
    # The constraints that may not be about the input, so that the samples may well break them.
    asides: set[str] = field(default_factory=set)
