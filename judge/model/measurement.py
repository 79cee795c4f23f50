"""What a benchmark measured."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """A solution's times. Each sample is one round's total over the cases that were timed."""

    solution: str
    cpu_ms: tuple[float, ...]
    wall_ms: tuple[float, ...]
    memory_kib: int
    spread: float

    @property
    def median_ms(self) -> float:
        return statistics.median(self.cpu_ms)


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    ratio: float  # a's time over b's.
    low: float
    high: float
    verdict: str  # faster, slower or tie.


@dataclass(frozen=True)
class Point:
    size: int
    cpu_ms: tuple[float, ...]


@dataclass(frozen=True)
class Work:
    """The time at one size, without start-up."""

    size: int
    measured_ms: float
    fitted_ms: float


@dataclass(frozen=True)
class Prediction:
    size: int
    seconds: float
    low: float
    high: float
    limit: float

    @property
    def outlook(self) -> str:
        return (
            "fits" if self.high <= self.limit else "too slow" if self.low > self.limit else "close"
        )


@dataclass(frozen=True)
class Growth:
    solution: str
    points: tuple[Point, ...]
    startup_ms: float
    exponent: float | None = None
    low: float | None = None
    high: float | None = None
    nearest_class: str | None = None
    prediction: Prediction | None = None
    timed_out_at: int | None = None
    work: tuple[Work, ...] = ()  # At the sizes that the exponent is fitted to.


@dataclass(frozen=True)
class Crossover:
    """`faster` overtakes `slower` at about this size."""

    faster: str
    slower: str
    size: int


@dataclass(frozen=True)
class LeftOut:
    solution: str
    reason: str
    failed: bool  # It did not do what is expected of it.


@dataclass(frozen=True)
class BenchReport:
    problem: str
    workload: str = ""
    timings: tuple[Timing, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    growth: tuple[Growth, ...] = ()
    crossovers: tuple[Crossover, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    threshold: float | None = None  # Against a revision: the slowdown that fails.
    warnings: tuple[str, ...] = ()
    interrupted: bool = False
    error: str = ""  # Why it could not be measured, where it is one of several problems.

    @property
    def slowdowns(self) -> list[Comparison]:
        slower = (one for one in self.comparisons if one.verdict == "slower")
        return [] if self.threshold is None else [c for c in slower if c.ratio > 1 + self.threshold]

    @property
    def exit_status(self) -> int:
        if self.interrupted:
            return 130
        if self.slowdowns or any(one.failed for one in self.left_out):
            return 1
        return 0 if self.timings or self.growth else 2


def exit_status_of(reports: Sequence[BenchReport]) -> int:
    """Give the status for several problems. One that was only skipped does not count."""
    statuses = [one.exit_status for one in reports if one.error or one.exit_status != 2]
    return max(statuses, default=2)
