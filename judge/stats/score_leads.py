"""Whether one solution really scores better than another."""

from __future__ import annotations

import math
from collections.abc import Sequence

from judge.model.objective import Advantage, Lead
from judge.stats.intervals import student_quantile

SCORE_RISK = 0.02  # Of calling any tie, among all that are compared together, a difference.
FEWEST_CASES = 5  # With fewer, `mean_lead` always finds a tie.
_MOST_FREEDOM = 1000  # More would change the quantile by 0.2%, and take long to work out.
_ROUNDING = 1e-12


def mean_lead(leads: Sequence[float], comparisons: int = 1) -> Lead:
    """Make a paired t-test on the leads of single cases, which are from -1 to 1.

    The mean is not trimmed, because a contest counts every case, also the rare bad one.
    """
    size = len(leads)
    mean = math.fsum(leads) / max(size, 1)
    if size < 2:
        return Lead(mean, -1.0, 1.0, Advantage.TIE, size)
    # A few equal leads would show no spread at all, so a lead of zero is counted in the spread.
    variance = (math.fsum((lead - mean) ** 2 for lead in leads) + mean**2) / size
    quantile = student_quantile(1 - SCORE_RISK / comparisons, min(size - 1, _MOST_FREEDOM))
    margin = quantile * math.sqrt(variance / size)
    verdict = Advantage.TIE
    if abs(mean) > margin + _ROUNDING:
        verdict = Advantage.BETTER if mean > 0 else Advantage.WORSE
    return Lead(mean, max(mean - margin, -1.0), min(mean + margin, 1.0), verdict, size)
