"""Whether one solution is really faster than another, or really scores better."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from judge.model.measurement import Comparison
from judge.model.objective import Advantage, Lead
from judge.stats.intervals import student_quantile, trimmed_mean

TIME_RISK = 0.01  # Of calling any tie in a whole benchmark a difference.
LOOKS = (16, 32, 64, 128, 256, 512)  # The rounds after which it may stop early.
MOST_ROUNDS = 1000
# Copies of one program differ by this much for good, with where they land in memory.
_LAYOUT_BIAS = 0.01
_CLOSE_ENOUGH = 0.03
Pairs = Sequence[tuple[str, str]]
# For two solutions, the time of each in every round.
PairedSamples = Mapping[tuple[str, str], tuple[Sequence[float], Sequence[float]]]


def compare_all(samples: PairedSamples, early: bool = False) -> list[Comparison]:
    """Compare every pair.

    Half of the risk of a false result is shared among the early checks. The other half is for the
    last.
    """
    risk = TIME_RISK / 2 / (len(LOOKS) if early else 1) / max(len(samples), 1)
    return [_compare(*pair, *times, risk) for pair, times in samples.items()]


def settled(samples: PairedSamples, rounds: int) -> list[Comparison] | None:
    """Give the comparisons, if they are due after this round and more rounds would add little."""
    if rounds not in LOOKS:
        return None
    comparisons = compare_all(samples, early=True)
    return comparisons if all(map(_is_precise, comparisons)) else None


def _is_precise(comparison: Comparison) -> bool:
    margin = math.log(comparison.high / comparison.ratio)
    return margin < max(_CLOSE_ENOUGH, min(abs(math.log(comparison.ratio)) / 3, 0.15))


def _compare(
    a: str, b: str, of_a: Sequence[float], of_b: Sequence[float], risk: float
) -> Comparison:
    # Drift that is slower than a round scales both times alike, and so leaves their ratio.
    mean, error, freedom = trimmed_mean([math.log(x / y) for x, y in zip(of_a, of_b, strict=True)])
    margin = min(student_quantile(1 - risk, freedom) * error + _LAYOUT_BIAS, 50)
    verdict = "slower" if mean > margin else "faster" if mean < -margin else "tie"
    return Comparison(
        a, b, math.exp(mean), math.exp(mean - margin), math.exp(mean + margin), verdict
    )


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
