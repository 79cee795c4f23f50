"""What an audit has found out about a problem's cases."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from judge.model.result import Outcome


class Status(StrEnum):
    KILLED = "killed"  # A case catches it.
    SURVIVED = "survived"  # No case does, and an input shows that it is a bug.
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Proof:
    input: bytes
    part: int | None
    outcome: Outcome  # Of the changed program.
    is_vouched: bool  # The input is surely valid.


@dataclass(frozen=True)
class MutantResult:
    line: int
    change: str
    kind: str
    status: Status
    is_tried: bool = True  # It ran until a case caught it, or on all of them.
    case: str | None = None  # That catches it. For a survivor, it is a new one.
    proof: Proof | None = None


@dataclass(frozen=True)
class AuditReport:
    problem: str
    solution: str
    source: str = ""  # The file that was changed.
    lines: tuple[str, ...] = ()  # Of that file.
    mutants: tuple[MutantResult, ...] = ()
    cases: int = 0
    inputs: int = 0  # That the search tried.
    unreached_bounds: tuple[str, ...] = ()
    duplicates: tuple[tuple[str, ...], ...] = ()
    checker_faults: tuple[str, ...] = ()
    own_failure: Proof | None = None  # Of the solution itself, without any change.
    saved: tuple[str, ...] = ()  # The names of the new cases.
    saved_to: str | None = None
    still_unreached: tuple[str, ...] | None = None  # It is None without `--fix`.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    seconds: float = 0
    interrupted: bool = False

    @property
    def counts(self) -> Counter[Status]:
        return Counter(one.status for one in self.mutants)

    @property
    def untried(self) -> int:
        return sum(not one.is_tried for one in self.mutants)

    @property
    def lacks_inputs(self) -> bool:
        """Whether some changes passed the cases, and then met no new input."""
        return not self.inputs and self.counts[Status.UNKNOWN] > self.untried

    @property
    def exit_status(self) -> int:
        if self.interrupted:
            return 130
        if self.counts[Status.SURVIVED] or self.own_failure:
            return 1
        return 2 if 2 * self.untried >= len(self.mutants) or self.lacks_inputs else 0
