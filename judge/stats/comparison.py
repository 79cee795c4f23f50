"""Whether one solution is really faster than another."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from judge.model.measurement import Comparison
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
