"""Where times cannot carry the claim that would be made of them. `threshold` is for `--against`."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Mapping, Sequence

from judge.model.gaps import Gap, GapKind
from judge.model.measurement import Comparison, Timing
from judge.stats.comparison import PairedSamples, compare_all

_NOISY_SPREAD = 0.1
_NOISY_TIE = 1.1
_BEYOND_NOISE = 1.2  # Equal programs seldom differ by this much in 16 rounds, on a busy machine.
_CLEAR_FACTOR, _CLEAR_MS = 1.5, 2


def warnings_about(
    timings: Sequence[Timing], comparisons: Sequence[Comparison], startup_ms: Mapping[str, float]
) -> Iterator[str]:
    if brief := [t.solution for t in timings if startup_ms[t.solution] > t.median_ms / 2]:
        yield f"start-up is over half of the time of {', '.join(brief)}; use larger inputs"
    if waiting := [t.solution for t in timings if is_clearly_longer(min(t.wall_ms), t.median_ms)]:
        yield f"{', '.join(waiting)} spent much time waiting, which CPU time leaves out"
    widest = max((timing.spread for timing in timings), default=0)
    if widest > _NOISY_SPREAD:
        yield f"the machine was noisy: times spread by ±{widest:.0%}, which widens the intervals"
    elif any(c.verdict == "tie" and c.high / c.ratio > _NOISY_TIE for c in comparisons):
        yield "there were too few rounds for this much noise; a longer --time would tell more"


def of_waiting(
    comparisons: Sequence[Comparison],
    cpu_ms: PairedSamples,
    wall_ms: PairedSamples,
    threshold: float | None,
) -> Iterator[Gap]:
    """Find the verdicts that the clock denies. A busy machine delays both solutions alike."""
    for by_cpu, by_clock in zip(comparisons, compare_all(wall_ms), strict=True):
        pair = by_cpu.a, by_cpu.b
        if threshold is None:
            side = {"faster": 0, "slower": 1}.get(by_cpu.verdict)
        else:
            side = None if by_cpu.is_slowdown(threshold) else 0
        if side is None:
            continue
        own, other = wall_ms[pair][side], wall_ms[pair][1 - side]
        waits = is_clearly_longer(min(own), statistics.median(cpu_ms[pair][side]))
        # In a few rounds no test is sure, but a delay that is this large in every one is no noise.
        is_later = by_clock.verdict == ("slower", "faster")[side] or min(own) > 3 * max(other)
        if waits and is_later and is_clearly_longer(min(own) / (1 + (threshold or 0)), min(other)):
            text = f"{pair[side]} waits, so it ends later than {pair[1 - side]} by the clock"
            yield Gap(GapKind.WEAK_TIMING, text, "Remove the waiting, such as a `sleep`.")


def of_startup(
    comparisons: Sequence[Comparison], startup_ms: Mapping[str, float], threshold: float | None
) -> Iterator[Gap]:
    """Find the claims that tiny cases cannot carry: no slowdown, or a win by a quicker language."""
    claims = [
        pair
        for pair in comparisons
        if threshold is not None
        or (pair.verdict == "faster" and is_clearly_longer(startup_ms[pair.b], startup_ms[pair.a]))
        or (pair.verdict == "slower" and is_clearly_longer(startup_ms[pair.a], startup_ms[pair.b]))
    ]
    if names := dict.fromkeys(name for pair in claims for name in (pair.a, pair.b)):
        text = f"the cases are so small that start-up is most of the time of {', '.join(names)}"
        yield Gap(GapKind.WEAK_TIMING, text, "Add a large case, or give one with --input.")


def of_noise(comparisons: Sequence[Comparison], threshold: float | None) -> Iterator[Gap]:
    for pair in comparisons:
        if is_suspect(pair, threshold) and pair.ratio > (1 + (threshold or 0)) * _BEYOND_NOISE:
            text = (
                f"{pair.a} seems {pair.ratio - 1:.0%} slower, but its times vary too much to tell"
            )
            yield Gap(GapKind.WEAK_TIMING, text, "Give a longer --time.")


def is_suspect(pair: Comparison, threshold: float | None) -> bool:
    """Whether a solution seems too much slower than its old version, and that is not shown."""
    return threshold is not None and pair.verdict == "tie" and pair.ratio > 1 + threshold


def is_clearly_longer(ms: float, other_ms: float) -> bool:
    return ms > _CLEAR_FACTOR * other_ms + _CLEAR_MS
