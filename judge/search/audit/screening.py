"""Running the problem's own cases on a changed program, the likeliest to catch it first."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Sequence

from judge.model.verdict import Verdict
from judge.search.audit.mutants import Mutant, Mutants
from judge.search.audit.subject import Check

_SECONDS_TO_START = 0.005


class Screening:
    def __init__(self, mutants: Mutants, suite: Sequence[Check]) -> None:
        self._mutants, self._suite = mutants, suite
        self._runs: Counter[int] = Counter()
        self._catches: Counter[int] = Counter()
        self._last_on_line: dict[int, int] = {}

    def is_done(self, mutant: Mutant) -> bool:
        return mutant.killed_by is not None or len(mutant.passed) == len(self._suite)

    def run(self, mutant: Mutant, deadline: float) -> None:
        """Run the cases that are left, until one catches the change or the time is up.

        A busy machine can cause a timeout. So the first one only ends this call, and the next call
        starts with the same case.
        """
        line = mutant.change.line

        def promise(at: int) -> float:
            if at == mutant.timed_out_at:
                return math.inf
            chance = (self._catches[at] + 1) / (self._runs[at] + 2)
            chance += at == self._last_on_line.get(line)
            return chance / (self._suite[at].seconds + _SECONDS_TO_START)

        for at in sorted(set(range(len(self._suite))) - mutant.passed, key=promise, reverse=True):
            self._runs[at] += 1
            failure = self._mutants.failure(mutant, self._suite[at])
            is_timeout = failure is not None and failure.verdict is Verdict.TLE
            if is_timeout and mutant.timed_out_at != at:
                mutant.timed_out_at = at
                return
            mutant.timed_out_at = at if is_timeout else None
            if failure:
                self._catches[at] += 1
                self._last_on_line[line], mutant.killed_by = at, self._suite[at].case.name
                return
            mutant.passed.add(at)
            if time.monotonic() > deadline:
                return
