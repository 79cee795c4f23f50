"""Running the problem's own cases on a changed program, the likeliest to catch it first."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence

from judge.model.verdict import Verdict
from judge.workflows.audit.mutants import Mutant, Mutants
from judge.workflows.audit.subject import Check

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
        """Run the cases that are left, until one catches the change or the time is up."""
        line = mutant.change.line

        def promise(at: int) -> float:
            chance = (self._catches[at] + 1) / (self._runs[at] + 2)
            chance += at == self._last_on_line.get(line)
            return chance / (self._suite[at].seconds + _SECONDS_TO_START)

        for at in sorted(set(range(len(self._suite))) - mutant.passed, key=promise, reverse=True):
            self._runs[at] += 1
            if failure := self._mutants.failure(mutant, self._suite[at]):
                mutant.timed_out = failure.verdict is Verdict.TLE
                self._catches[at] += 1
                self._last_on_line[line], mutant.killed_by = at, self._suite[at].case.name
                return
            mutant.passed.add(at)
            if time.monotonic() > deadline:
                return
