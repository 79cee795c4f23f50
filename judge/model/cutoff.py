"""When to stop running a solution that keeps timing out.

The rule looks only at the order of the cases and at their limits, never at the clock. So it gives
the same verdicts with any number of jobs or shards.
"""

from __future__ import annotations

from judge.model.limits import Limits
from judge.model.result import Basis, Outcome, Reason
from judge.model.verdict import Verdict

_FEWEST_TIMEOUTS = 3
_MOST_SECONDS = 10.0
_MESSAGE = "it kept timing out; --exhaustive runs every case"
# Timeouts are counted apart for each problem, solution, part and group of cases.
Series = tuple[str, str, int | None, str | None]


class TimeoutCutoff:
    def __init__(self) -> None:
        self._timeouts: dict[Series, dict[int, float]] = {}  # Seconds lost, by the case's index.

    def add_timeout(self, series: Series, index: int, time_limit: float) -> None:
        self._timeouts.setdefault(series, {})[index] = Limits(time=time_limit).wall_time

    @property
    def has_timeouts(self) -> bool:
        return bool(self._timeouts)

    def is_reached(self, series: Series, index: int) -> bool:
        """Whether the cases before this one had so many timeouts that it is skipped."""
        if series not in self._timeouts:
            return False
        lost = [seconds for earlier, seconds in self._timeouts[series].items() if earlier < index]
        return len(lost) >= _FEWEST_TIMEOUTS and sum(lost) >= _MOST_SECONDS


def given_up(basis: Basis) -> Outcome:
    return Outcome(Verdict.SKIP, message=_MESSAGE, basis=basis, reason=Reason.GAVE_UP)
