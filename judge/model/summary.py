"""What a report remembers of the problems that it was made from."""

from __future__ import annotations

from dataclasses import dataclass

from judge.model.scoring import Group
from judge.model.verdict import ALL_ACCEPTED, Expectation


@dataclass(frozen=True)
class CaseSummary:
    name: str
    index: int
    time_limit: float
    place: str = ""
    input: str = ""  # Its start.
    input_clipped: bool = False
    group: str | None = None
    digest: str = ""  # Of its input.


@dataclass(frozen=True)
class SolutionSummary:
    name: str
    address: str  # What `-s` takes to select it again.
    expectations: tuple[Expectation, ...] = ALL_ACCEPTED
    exhaustive: bool = False


@dataclass(frozen=True)
class ProblemSummary:
    name: str
    title: str
    cases: tuple[CaseSummary, ...]
    solutions: tuple[SolutionSummary, ...]
    complete: bool
    address: tuple[str, ...]
    reference: str | None = None
    notes: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
