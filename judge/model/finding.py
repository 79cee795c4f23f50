"""What a stress test found."""

from __future__ import annotations

from dataclasses import dataclass, field

from judge.model.attachments import Attachments
from judge.model.gaps import Gap
from judge.model.report import Report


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
    is_vouched: bool = True  # The input is known to be valid.
    assumed: tuple[str, str] | None = None  # The guessed format and constraints that it fits.
    attachments: Attachments = field(default_factory=Attachments)


@dataclass(frozen=True)
class StressReport:
    problem: str
    solutions: tuple[str, ...]
    first_seed: int
    rounds: int
    distinct: int
    seconds: float
    finding: Finding | None = None
    error: str | None = None  # The generator, the validator or the reference is at fault.
    interrupted: bool = False
    gaps: tuple[Gap, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def exit_status(self) -> int:
        return 130 if self.interrupted else 2 if self.error else 1 if self.finding else 0
