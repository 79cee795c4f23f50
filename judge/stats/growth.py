"""How time grows with size: a straight line through the logarithms, once start-up is taken off."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from judge.model.measurement import Point
from judge.stats.intervals import trimmed_mean

# Caches and lower-order terms bend every real curve a little, however often it is sampled.
_SCATTER = 0.05
_STANDARD_ERRORS = 2.5
_MACHINE_SWING = 1.3
_FARTHEST_CLASS = 0.35


@dataclass(frozen=True)
class Line:
    """log(time) against x, fitted by weighted least squares."""

    x: float
    y: float
    slope: float
    margin: float
    misfit: float

    def at(self, x: float, lean: float = 0) -> float:
        rise = self.slope * (x - self.x) + lean * self.margin * abs(x - self.x)
        return math.exp(min(self.y + rise, 200))


@dataclass(frozen=True)
class Curve:
    power: Line
    exponential: Line | None  # Where that fits better.
    startup_ms: float
    sizes: tuple[int, ...]  # Those at which the work stood out from start-up.

    def predict(self, size: float, lean: float = 0) -> float:
        """Predict a time, in ms. A `lean` of -1 or 1 gives the low or the high end of the range."""
        line, x = (self.exponential, size) if self.exponential else (self.power, math.log(size))
        return float((self.startup_ms + line.at(x, lean)) * _MACHINE_SWING**lean)

    @property
    def nearest_class(self) -> str | None:
        if self.exponential:
            return "exponential"
        slope, margin = self.power.slope, self.power.margin
        usual = {"n": 1, "n log n": 1 + 1 / max(self.power.x, 2), "n^2": 2, "n^3": 3}
        name = min(usual, key=lambda name: abs(usual[name] - slope))
        if len(self.sizes) < 3 or margin > 0.5 or abs(usual[name] - slope) > _FARTHEST_CLASS:
            return None
        return name


def fit(points: Sequence[Point], startup: Sequence[float]) -> Curve | None:
    """Fit a curve to the times. It is None unless two sizes take clearly longer than start-up."""
    base, base_error, _ = trimmed_mean(startup)
    sizes, times, weights = [], [], []
    for point in points:
        _, error, _ = trimmed_mean(point.cpu_ms)
        work = statistics.median(point.cpu_ms) - base
        if work > max(base / 2, 3 * base_error):
            sizes.append(point.size)
            times.append(math.log(work))
            doubt = math.hypot(error, base_error, base / 10) / work
            weights.append(1 / (doubt**2 + _SCATTER**2))
    if len(sizes) < 2:
        return None
    power = _line(list(map(math.log, sizes)), times, weights)
    exponential = _line(sizes, times, weights)
    explosive = len(sizes) > 2 and power.slope > 3.5 and exponential.misfit < power.misfit
    return Curve(power, exponential if explosive else None, base, tuple(sizes))


def _line(xs: Sequence[float], ys: Sequence[float], weights: Sequence[float]) -> Line:
    x0, y0 = statistics.fmean(xs, weights), statistics.fmean(ys, weights)

    def total(term: Callable[[float, float], float]) -> float:
        return sum(w * term(x - x0, y - y0) for x, y, w in zip(xs, ys, weights, strict=True))

    slope = total(lambda x, y: x * y) / total(lambda x, _: x * x)
    misfit = total(lambda x, y: (y - slope * x) ** 2) / max(len(xs) - 2, 1)
    margin = _STANDARD_ERRORS * math.sqrt(max(misfit, 1) / total(lambda x, _: x * x))
    return Line(x0, y0, slope, margin, misfit)


def crossover(steep: Curve, flat: Curve) -> int | None:
    """The size past which `flat` stays faster, if they grow differently and it starts slower."""
    if steep.power.slope - steep.power.margin <= flat.power.slope + flat.power.margin:
        return None
    # Far below the sizes measured, the curves say only whose start-up is shorter.
    smallest, largest = max(min(steep.sizes + flat.sizes) / 4, 1), max(steep.sizes + flat.sizes)
    steps = int(math.log(100 * largest / smallest, 1.01))
    for above, below in pairwise(smallest * 1.01**step for step in range(steps, -1, -1)):
        if steep.predict(below) <= flat.predict(below) and steep.predict(above) > flat.predict(
            above
        ):
            return round(float(f"{above:.2g}"))
    return None
