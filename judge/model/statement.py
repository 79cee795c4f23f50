"""A problem's statement, without its markup.

In running text, a formula is TeX between dollar signs, and literal text of the input or the output
is between backticks. A dollar sign or a backtick that is meant as itself has a backslash before it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Paragraph(NamedTuple):
    """Running text on one line. Each item of a list, and each row of a table, is a paragraph."""

    text: str
    is_item: bool = False


class Verbatim(NamedTuple):
    """Text whose line breaks matter, such as a format block. Its formulas have no dollar signs."""

    text: str


Section = tuple[Paragraph | Verbatim, ...]


@dataclass(frozen=True)
class Fact(Generic[T]):
    value: T
    words: str  # The words of the statement that say so.


class Example(NamedTuple):
    input: str
    output: str


class Tolerance(NamedTuple):
    absolute: float | None = None
    relative: float | None = None

    @property
    def spelled(self) -> dict[str, str]:
        """Each bound that it has, by its kind, and written like `1e-6`."""
        bounds = self._asdict().items()
        return {kind: f"{bound:g}".replace("e-0", "e-") for kind, bound in bounds if bound}

    def __str__(self) -> str:
        if self.absolute == self.relative:
            return f"tolerance {self.spelled.get('absolute', 0)}"
        return " or ".join(f"{kind} tolerance {bound}" for kind, bound in self.spelled.items())


def speaks_of_empty_lines(section: Section) -> bool:
    words = r"(?i)(?:blank|empty) line|空行|빈 줄|пуст\w+ строк"
    return any(re.search(words, block.text) for block in section)


@dataclass(frozen=True)
class Statement:
    """Notes on the examples are in no section."""

    path: Path | None = None
    title: str = ""
    story: Section = ()
    input: Section = ()
    constraints: Section = ()
    output: Section = ()
    scoring: Section = ()  # Its bounds are those of subtasks, and need not hold for every input.
    examples: tuple[Example, ...] = ()
    # Those among them whose ends are guessed, since no markup shows where their texts end.
    cut_out_examples: frozenset[Example] = frozenset()
    has_unread_examples: bool = False
    time_limit: Fact[float] | None = None  # In seconds.
    memory_limit: Fact[int] | None = None  # In bytes.
    tolerance: Fact[Tolerance] | None = None
    several_answers: str = ""  # The words which say that more than one output is right.
    interaction: str = ""  # The words which say that the problem is interactive.
    is_english: bool = True
    # It was copied from a browser. Then `105` may be 10^5, and `ai` may be a_i.
    is_flattened: bool = False
