"""What a stress test found."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from judge.assessment.report import Report
from judge.model.attachments import Attachments
from judge.model.gaps import Gap, GapKind, Status, status_of
from judge.model.problem import Case


class Reach(StrEnum):
    """How the inputs of a search compare with the largest that the problem allows."""

    BOUNDS = "bounds"
    FAR_BELOW = "far-below"
    UNKNOWN = "unknown"
    GUESSED = "guessed"  # The slowest input may not even be valid.


@dataclass(frozen=True)
class SlowestRun:
    solution: str
    cpu_ms: float
    input_bytes: int
    shape: str
    time_limit: float
    timed_out: bool
    reach: Reach


class BusyLine(NamedTuple):
    file: str
    line: int
    text: str
    share: float  # Of the time.


@dataclass(frozen=True)
class Finding:
    input: bytes
    seed: int
    report: Report  # Every solution on that input.
    found_size: int  # In bytes, before shrinking.
    flaky: bool = False
    remark: str = ""  # Why it may not be the smallest.
    saved_to: str | None = None
    saving_remark: str = ""
    is_validated: bool = True  # The input is known to be valid.
    assumed: tuple[str, str] | None = None  # The guessed format and constraints that it fits.
    valid_input: bytes | None = None  # A larger one that is known to be valid, and fails too.
    unread: tuple[str, ...] = ()  # The statement's rules that the input may break.
    departures: tuple[str, ...] = ()  # How it is unlike the samples, the riskiest way first.
    has_samples: bool = True  # To compare it with.
    suspected_rule: str = ""  # The constraint that it is likeliest to break.
    shape: str = ""  # Of the input that was found, before shrinking.
    cure: str = ""  # The usual fix for a solution that fails on such an input.
    hot_lines: tuple[BusyLine, ...] = ()  # Where the time of a timeout goes.
    case: Case | None = None  # For saving it.
    attachments: Attachments = field(default_factory=Attachments)

    @property
    def has_valid_input(self) -> bool:
        return self.is_validated or self.valid_input is not None

    @property
    def failing(self) -> str:
        """The names of the solutions that fail."""
        results = self.report.results
        return ", ".join(dict.fromkeys(own.solution for own in results if own.verdict.failed))

    @property
    def doubts(self) -> tuple[Gap, ...]:
        """Why it does not prove a bug."""
        if self.has_valid_input:
            return ()
        text = f"{self.failing} fails on an input that may be invalid"
        if reasons := (*self.unread, *self.departures):
            text += f": {'; '.join(reasons)}"
        step = "If the input is allowed, add --save. If not, add the rule to `extra_constraints`."
        return (Gap(GapKind.UNCONFIRMED_INPUT, text, step),)


@dataclass(frozen=True)
class StressReport:
    problem: str
    solutions: tuple[str, ...]
    first_seed: int
    rounds: int = 0
    distinct: int = 0
    seconds: float = 0
    finding: Finding | None = None
    error: str | None = None  # The generator, the validator or the reference is at fault.
    interrupted: bool = False
    gaps: tuple[Gap, ...] = ()
    warnings: tuple[str, ...] = ()
    slowest: SlowestRun | None = None

    @property
    def open_question(self) -> Finding | None:
        """The finding, if it proves a bug once the user says that its input is allowed."""
        return self.finding if self.status is Status.UNSURE else None

    @property
    def status(self) -> Status:
        broken, failed = bool(self.error), self.finding is not None and self.finding.has_valid_input
        return status_of(self.gaps, interrupted=self.interrupted, broken=broken, failed=failed)
