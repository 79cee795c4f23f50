"""An input of a search, where it comes from, and what the oracle says about it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol

from judge.content import Content, decode
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import Vocabulary
from judge.input_spec.language.description import Description
from judge.judging.generator import Generator
from judge.model.problem import Case, Part
from judge.model.result import CrashKind, Reason, Result
from judge.model.verdict import Verdict
from judge.planning.plan import JudgedRow, Plan
from judge.reports.text import cut, escape

if TYPE_CHECKING:
    from judge.search.attacks.recipe import Recipe

_LARGE_BYTES = 3000
_QUICK_MS = 150


class GeneratorRun(NamedTuple):
    generator: Generator
    seed: int
    size: int | None

    @property
    def command(self) -> str:
        return self.generator.call.command_for(self.seed, self.size)


class Trust(Enum):
    """What it means that an input fits a description."""

    GUESSED = auto()  # It is like the samples.
    PARTIAL = auto()  # It keeps the rules that were read, or saved and not yet checked.
    STATED = auto()  # It keeps every rule of the statement.
    SURE = auto()  # The user says that it is valid, or else a validator will refuse it.

    @property
    def is_enough(self) -> bool:
        """Whether a solution may be blamed for such an input."""
        return self in (Trust.STATED, Trust.SURE)


class RatedGenerator(InputGenerator):
    def __init__(
        self, description: Description, trust: Trust, vocabulary: Vocabulary | None = None
    ) -> None:
        super().__init__(description, vocabulary)
        self.trust = trust

    def input(self, text: bytes) -> Input:
        """Make an input of a text that fits the description."""
        return Input(text, self.trust.is_enough, self)


@dataclass(frozen=True)
class Input:
    text: bytes
    # False if only a guess says that it is valid, and no sample, generator, validator or user.
    is_validated: bool = True
    description: RatedGenerator | None = None  # It may be shrunk by this.
    origin: GeneratorRun | None = None  # Set if the problem's generator printed it.
    shape: str = ""  # What is special about it, in plain words, such as "all values equal".
    cure: str = ""  # One sentence on the usual fix for a solution that fails on such an input.
    recipe: Recipe | None = None  # Set if it is a classic attack.

    @property
    def is_large(self) -> bool:
        return len(self.text) > _LARGE_BYTES

    @property
    def quoted(self) -> str:
        return f'"{cut(escape(decode(self.text[:200])), 80)}"'


class InputSource(Protocol):
    def next(self, random: Random, number: int) -> Input | None:
        """Make an input for the round with this number. It is None if this try gave nothing."""


class Symptom(NamedTuple):
    """What must stay the same while an input shrinks."""

    solution: str
    part: Part
    verdict: Verdict
    crash: CrashKind | None


class ExpectedRun(NamedTuple):
    """One part of a case that has its answer, and the time that a right solution needs for it."""

    case: Case
    part: Part
    seconds: float


@dataclass(frozen=True, eq=False)
class Answer:
    """The trusted output for an input, and the solutions' results against it."""

    input: Input
    plan: Plan  # Judging the input by this plan gives the same results again.
    case: Case
    results: Sequence[Result]
    rows: Sequence[JudgedRow] = ()
    remark: str = ""

    @cached_property
    def trusted(self) -> Mapping[Part, Content]:
        """The reference's outputs, or a majority's. A part that has neither is left out."""
        return {row.row.part: row.trusted for row in self.rows if row.trusted is not None}

    @property
    def symptoms(self) -> list[Symptom]:
        failed = (result for result in self.results if result.verdict.failed)
        return [Symptom(own.solution, own.part, own.verdict, own.crash) for own in failed]

    @property
    def is_quick(self) -> bool:
        """Whether the solutions are so quick on it that many inputs like it can be tried."""
        return all(result.cpu_ms < _QUICK_MS for result in self.results)

    @cached_property
    def expected_runs(self) -> Sequence[ExpectedRun]:
        """The runs again, on a case that has the answers. It is empty if an answer is missing."""
        case = replace(self.case, expected={**self.case.expected, **self.trusted})
        results = [result for result in self.results if result.verdict is not Verdict.SKIP]
        if not all(result.part in case.expected for result in results):
            return ()
        return [ExpectedRun(case, own.part, seconds_of(own, results)) for own in results]

    @cached_property
    def is_agreed(self) -> bool:
        """Whether every part has an answer, and every solution gives it beyond doubt."""
        results = (result for result in self.results if result.verdict is not Verdict.SKIP)
        are_right = all(result.verdict.passed and not result.is_suspect for result in results)
        differs = any(result.reason is Reason.MAY_BE_RIGHT for result in self.results)
        return are_right and not differs and bool(self.expected_runs)

    @cached_property
    def digests(self) -> tuple[str, ...]:
        return tuple(run.case.expected[run.part].digest() for run in self.expected_runs)

    @cached_property
    def behaviour(self) -> object:
        """What is equal for inputs of a like size, on which the solutions do alike."""
        return len(self.input.text).bit_length() // 2, tuple(map(_behaviour, self.results))


class Invalid(NamedTuple):
    """The input cannot be judged, because of a fault that is not a tested solution's."""

    input: Input | None  # None if the generator failed.
    message: str
    reference_verdict: Verdict | None = None  # Set if it is the reference that failed.
    uncompared: Answer | None = None  # The other solutions' runs, if they went on without it.
    awaits_checker: bool = False  # It can be judged once the checker has accepted some output.


class TooSlow(NamedTuple):
    """The reference ran out of time or memory."""

    input: Input
    message: str
    uncompared: Answer | None = None


Reply = Answer | Invalid | TooSlow


def seconds_of(result: Result, of_its_case: Sequence[Result]) -> float:
    """Give the time that a part takes alone. Of parts that shared a run, only the first has it."""
    own = (other for other in of_its_case if other.solution == result.solution)
    return max(other.cpu_ms for other in (own if result.shares_run else [result])) / 1000


def _behaviour(result: Result) -> object:
    """Reduce a run to the kind of its answer, and the magnitude of its time."""
    words = (result.answer or result.output)[:200].split()
    slowness = int(result.cpu_ms / 60).bit_length()
    return len(words).bit_length(), tuple(map(_kind_of_word, words[:2])), slowness


def _kind_of_word(word: str) -> object:
    try:
        number = float(word)
    except ValueError:
        is_short = len(word) < 4 or (word.isalpha() and len(word) < 12)
        return word if is_short else len(word).bit_length()
    if not math.isfinite(number) or (abs(number) < 8 and number == int(number)):
        return word
    return number < 0, math.frexp(number)[1] // 2
