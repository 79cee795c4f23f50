"""What an audit has found out about a problem's cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from judge.model.gaps import Gap, Status, status_of
from judge.model.result import Outcome


class MutantStatus(StrEnum):
    KILLED = "killed"  # A case catches it.
    SURVIVED = "survived"  # No case does, and an input shows that it is a bug.
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Counterexample:
    input: bytes
    part: int | None
    outcome: Outcome  # Of the changed program.
    is_validated: bool  # The input is surely valid.


@dataclass(frozen=True)
class MutantResult:
    file: str
    line: int
    change: str
    kind: str
    status: MutantStatus
    is_tried: bool = True  # It ran until a case caught it, or on all of them.
    case: str | None = None  # That catches it. For a survivor, it is a new one.
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class AuditReport:
    problem: str
    solution: str
    source: str = ""  # The main file.
    lines: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Of each changed file.
    mutants: tuple[MutantResult, ...] = ()
    cases: int = 0
    inputs: int = 0  # That the search tried.
    unreached_bounds: tuple[str, ...] = ()
    duplicates: tuple[tuple[str, ...], ...] = ()
    checker_faults: tuple[str, ...] = ()
    own_failure: Counterexample | None = None  # Of the solution itself, without any change.
    saved: tuple[str, ...] = ()  # The names of the new cases.
    saved_to: str | None = None
    still_unreached: tuple[str, ...] | None = None  # It is None without `--fix`.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
    seconds: float = 0
    interrupted: bool = False

    @property
    def counts(self) -> Counter[MutantStatus]:
        return Counter(mutant.status for mutant in self.mutants)

    @property
    def untried(self) -> int:
        return sum(not mutant.is_tried for mutant in self.mutants)

    @property
    def unconfirmed(self) -> int:
        """How many survivors are shown only by an input that may be invalid."""
        shown = (mutant.counterexample for mutant in self.mutants)
        return sum(example is not None and not example.is_validated for example in shown)

    @property
    def lacks_inputs(self) -> bool:
        """Whether some changes passed the cases, and then met no new input."""
        return not self.inputs and self.counts[MutantStatus.UNKNOWN] > self.untried

    @property
    def exit_status(self) -> Status:
        failed = bool(self.counts[MutantStatus.SURVIVED] > self.unconfirmed or self.own_failure)
        # A helper may be a large library, of which the solution uses little.
        own = [mutant for mutant in self.mutants if mutant.file == self.source] or self.mutants
        is_too_little = 2 * sum(mutant.is_tried for mutant in own) <= len(own) or self.lacks_inputs
        broken = is_too_little and not failed and not self.unconfirmed
        return status_of(self.gaps, interrupted=self.interrupted, broken=broken, failed=failed)
