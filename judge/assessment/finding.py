"""What a stress test found."""

from __future__ import annotations

from dataclasses import dataclass, field

from judge.assessment.report import Report
from judge.model.attachments import Attachments
from judge.model.gaps import Gap, Status, status_of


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
    attachments: Attachments = field(default_factory=Attachments)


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

    @property
    def status(self) -> Status:
        broken, failed = bool(self.error), bool(self.finding)
        return status_of(self.gaps, interrupted=self.interrupted, broken=broken, failed=failed)
