"""What a benchmark measured."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from judge.model.gaps import Gap, Status, status_of


@dataclass(frozen=True)
class Timing:
    """A solution's times. Each sample is one round's total over the cases that were timed."""

    solution: str
    cpu_ms: tuple[float, ...]
    wall_ms: tuple[float, ...]
    memory_kib: int
    spread: float
    skipped_rows: int = 0  # Those that only the solutions that it is compared with run.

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

    def is_slowdown(self, threshold: float) -> bool:
        return self.verdict == "slower" and self.ratio > 1 + threshold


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
    timed_out: bool = False  # It did so at this size, or at a smaller one.
    shape: str = ""  # Of the inputs that it rests on.

    @property
    def is_too_slow(self) -> bool:
        return self.timed_out or self.low > self.limit

    @property
    def outlook(self) -> str:
        if self.is_too_slow:
            return "too slow"
        return "fits" if self.high <= self.limit else "close"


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
    largest_size: int = 0  # That was meant for all. A quick solution may go further.
    crossovers: tuple[Crossover, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    threshold: float | None = None  # Against a revision: the slowdown that fails.
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
    interrupted: bool = False
    error: str = ""  # Why it could not be measured, where it is one of several problems.

    @property
    def slowdowns(self) -> list[Comparison]:
        threshold = self.threshold
        return [c for c in self.comparisons if threshold is not None and c.is_slowdown(threshold)]

    @property
    def has_failed(self) -> bool:
        return bool(self.slowdowns) or any(entry.failed for entry in self.left_out)

    @property
    def is_timed(self) -> bool:
        return bool(self.timings or self.growth)

    @property
    def exit_status(self) -> Status:
        return exit_status_of([self])


def gaps_of_all(reports: Sequence[BenchReport]) -> tuple[Gap, ...]:
    return tuple(dict.fromkeys(gap for report in reports for gap in report.gaps))


def exit_status_of(reports: Sequence[BenchReport]) -> Status:
    failed = any(report.has_failed for report in reports)
    has_result = failed or any(report.is_timed for report in reports)
    return status_of(
        gaps_of_all(reports),
        interrupted=any(report.interrupted for report in reports),
        broken=not has_result or any(report.error for report in reports),
        failed=failed,
    )
