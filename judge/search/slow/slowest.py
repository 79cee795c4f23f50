"""The slowest run of a search, on a valid input and with the ordinary build."""

from __future__ import annotations

import threading
from collections.abc import Sequence

from judge.assessment.finding import Reach, SlowestRun
from judge.model.result import Result
from judge.model.verdict import Verdict
from judge.search.inputs import Answer, Input
from judge.search.oracle import Oracle


class Slowest:
    def __init__(self, oracle: Oracle, samples: Sequence[bytes]) -> None:
        self._oracle, self._samples = oracle, samples
        solutions, reference = oracle.plan.selection.solutions, oracle.problem.reference
        # A brute force is slow on purpose.
        self.tested = tuple(own for own in solutions if own != reference) or solutions
        self._lock = threading.Lock()
        self._best: tuple[Result, Answer] | None = None
        self._sanitized: Input | None = None  # The longest input that only such a build ran on.
        self.most_bytes = 0

    def note(self, answer: Answer) -> None:
        given, solutions = answer.input, answer.plan.selection.solutions
        names = {solution.name for solution in self.tested if solution in solutions}
        results = (own for own in answer.results if own.solution in names and own.wall_ms)
        if not (result := max(results, key=_slowness, default=None)):
            if not self._sanitized or len(given.text) > len(self._sanitized.text):
                self._sanitized = given
            return
        is_larger = len(given.text) > 1.2 * self.most_bytes
        if (is_larger or self._is_slower(result)) and self._is_valid(given):
            with self._lock:
                self.most_bytes = max(self.most_bytes, len(given.text))
                self._best = (result, answer) if self._is_slower(result) else self._best

    def prefer(self, found: Answer) -> None:
        """Of several timeouts, show the one that the report is about."""
        if late := next((own for own in found.results if own.verdict is Verdict.TLE), None):
            self._best = late, found

    def _is_slower(self, result: Result) -> bool:
        return not self._best or _slowness(result) > _slowness(self._best[0])

    def _is_valid(self, given: Input) -> bool:
        """Validators check only some inputs of a good source, but all of a generator's."""
        is_sure = given.origin is not None or given.text in self._samples
        return is_sure or self._oracle.is_accepted(given.text)

    def time_ordinary_build(self) -> None:
        """Run once more, if all runs so far had sanitizers."""
        if not self._best and self._sanitized:
            reply = self._oracle.answer(self._sanitized, solutions=self.tested)
            if isinstance(reply, Answer):
                self.note(reply)

    def run(self, reach: Reach) -> SlowestRun | None:
        if not self._best:
            return None
        result, answer = self._best
        given = answer.input
        origin = "a sample" if given.text in self._samples else "a random input"
        return SlowestRun(
            result.solution,
            result.cpu_ms,
            len(given.text),
            given.shape or (given.origin.command if given.origin else origin),
            self._oracle.problem.limits.time,
            result.verdict is Verdict.TLE,
            reach if given.is_validated else Reach.GUESSED,
        )


def _slowness(result: Result) -> tuple[bool, float]:
    return result.verdict is Verdict.TLE, result.cpu_ms
