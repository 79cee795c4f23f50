"""A robust mean and its interval. SciPy would take longer to import than many a run takes."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from functools import cache

_TRIM = 0.2


@cache
def student_quantile(confidence: float, freedom: int) -> float:
    """The t for which P(|T| < t) is `confidence`."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_mass(angle, freedom) < confidence else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _student_mass(angle: float, freedom: int) -> float:
    """Compute P(|T| < t). For whole degrees of freedom, that is a finite series."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def trimmed_mean(values: Sequence[float]) -> tuple[float, float, int]:
    """The mean of the middle 60%, its standard error (Tukey and McLaughlin), and the freedom."""
    ordered, size = sorted(values), len(values)
    cut = int(size * _TRIM) if size >= 8 else 0  # Fewer leave too little to judge the spread by.
    middle = ordered[cut : size - cut]
    winsorized = [middle[0]] * cut + middle + [middle[-1]] * cut
    variance = statistics.variance(winsorized) * (size - 1) / (len(middle) * (len(middle) - 1))
    return statistics.fmean(middle), math.sqrt(variance), len(middle) - 1


def spread(values: Sequence[float]) -> float:
    """Half of the interquartile range, as a share of the median."""
    low, median, high = statistics.quantiles(values, method="inclusive")
    return (high - low) / 2 / median
