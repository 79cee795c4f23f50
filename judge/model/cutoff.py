"""When to stop running a solution that keeps timing out.

The rule looks only at the order of the cases and at their limits, never at the clock, so it gives
the same verdicts with any number of jobs or shards.
"""

from __future__ import annotations

from collections import defaultdict

from judge.model.limits import Limits
from judge.model.result import Reason, Result
from judge.model.verdict import Verdict

_FEWEST_TIMEOUTS = 3
_MOST_SECONDS = 10.0
_MESSAGE = "it kept timing out; --exhaustive runs every case"


class TimeoutCutoff:
    def __init__(self) -> None:
        self._timeouts: defaultdict[object, list[tuple[int, float]]] = defaultdict(list)

    def note(self, result: Result, group: str | None, index: int, time_limit: float) -> None:
        if result.verdict is Verdict.TLE:
            cost = Limits(time=time_limit).wall_time
            self._timeouts[_series(result, group)].append((index, cost))

    def is_spent(self, result: Result, group: str | None, index: int) -> bool:
        timeouts = self._timeouts.get(_series(result, group), ())
        costs = [cost for earlier, cost in timeouts if earlier < index]
        return len(costs) >= _FEWEST_TIMEOUTS and sum(costs) >= _MOST_SECONDS


def given_up(result: Result) -> Result:
    return Result(
        *result.key, Verdict.SKIP, message=_MESSAGE, basis=result.basis, reason=Reason.GAVE_UP
    )


def _series(result: Result, group: str | None) -> object:
    return result.problem, result.solution, result.part, group
