"""Testing a solution on the cases with known answers, before its own answers judge others.

Such a solution is often a brute force, which is not made for large cases. So a wrong answer always
counts against it, and a timeout never does. A crash counts unless the case is larger than every
input that the solution has answered.
"""

from __future__ import annotations

import dataclasses
import re
import threading
import time
from collections import deque
from typing import NamedTuple

from judge.content import Content
from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.reuse import snapshot
from judge.judging.stated_examples import unless_misread
from judge.model.problem import Case, Part, Solution
from judge.model.result import Outcome, row_title
from judge.model.verdict import Verdict
from judge.planning.plan import Plan

_SECONDS_A_CASE = 2
_QUICK_SECONDS, _THOROUGH_SECONDS = 1, 10  # After this long, no more cases are started.
_LARGEST_MEASURED = 64_000
_WHOLE_NUMBER = re.compile(rb"-?\d{1,30}")
_CRASHES = (Verdict.RE, Verdict.OLE)


class Scale(NamedTuple):
    """How large an input is, in the two ways that limit a brute force."""

    words: int
    magnitude: int  # Its largest number, or the length of its longest word.

    @classmethod
    def of(cls, text: Content) -> Scale:
        words = text.head(_LARGEST_MEASURED).split()
        sizes = (abs(int(word)) if _WHOLE_NUMBER.fullmatch(word) else len(word) for word in words)
        return cls(len(words), max(sizes, default=0))

    def covers(self, other: Scale) -> bool:
        return self.words >= other.words and self.magnitude >= other.magnitude


_TINY = Scale(8, 10)  # No brute force is excused from this.


class KnownCaseFailure(NamedTuple):
    solution: Solution
    case: Case
    part: Part
    outcome: Outcome

    def __str__(self) -> str:
        name = self.solution.name if self.solution.source.command else self.solution.path.name
        return f"{name} fails {row_title(self.case.name, self.part)}"


class UnreliableReference(JudgeError):
    def __init__(self, failure: KnownCaseFailure) -> None:
        outcome = failure.outcome
        lines = [f"{outcome.verdict}: {outcome.message}"]
        if outcome.verdict is not Verdict.WA:
            lines += outcome.stderr.strip().splitlines()[-1:]
        elif not failure.case.checker.sources:
            lines.append("If several answers are right, the problem may need a checker.")
        lines.append("If the reference is not made for that case, give it the setting `skip`.")
        cause = f"{failure}, so it is not used as the reference"
        super().__init__(cause, hint="\n".join(lines))


class KnownCases:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._lock = threading.Lock()
        self._runs: dict[tuple[str, str, Part], _KnownCaseRuns] = {}

    def failure(
        self,
        plan: Plan,
        solution: Solution,
        part: Part,
        answered: Content | None = None,
        is_thorough: bool = False,
    ) -> KnownCaseFailure | None:
        """Find a known case that a solution fails. No case is run twice.

        `answered` is an input that the solution has just answered. Ask with `is_thorough` before
        that answer is saved, or is held against another solution.
        """
        with self._lock:
            if (key := (plan.problem.name, solution.name, part)) not in self._runs:
                self._runs[key] = _KnownCaseRuns(self._executor, plan, solution, part)
        return self._runs[key].failure(answered, is_thorough)

    def require(
        self, plan: Plan, part: Part, answered: Content | None = None, is_thorough: bool = False
    ) -> None:
        """Raise UnreliableReference if the plan has a reference that fails a known case."""
        reference = plan.problem.reference
        if reference and (failure := self.failure(plan, reference, part, answered, is_thorough)):
            raise UnreliableReference(failure)


class _KnownCaseRuns:
    """One solution's way through the known cases of one part, from the smallest."""

    def __init__(self, executor: Executor, plan: Plan, solution: Solution, part: Part) -> None:
        self._executor, self._solution, self._part = executor, solution, part
        self._plan = Plan(plan.selection, executor.session.state)  # With the cases' own limits.
        cases = {case.name: case for case in (*plan.problem.cases, *plan.selection.cases)}
        known = (
            case
            for case in cases.values()
            if part in case.expected and not case.recipe and not solution.reason_to_skip(case, part)
        )
        self._waiting = deque(sorted(known, key=_size))
        self._lock = threading.Lock()
        self._seconds = 0.0
        self._passed: list[Case] = []
        self._crashes: list[tuple[Scale, KnownCaseFailure]] = []  # Those that size may excuse.
        self._failure: KnownCaseFailure | None = None

    def failure(self, answered: Content | None, is_thorough: bool) -> KnownCaseFailure | None:
        with self._lock:
            while self._waiting and not self._failure and self._has_time(is_thorough):
                self._run(self._waiting[0])
                self._waiting.popleft()  # Only now, as a run may be aborted.
            if answered and self._crashes:
                self._count_crashes_within(Scale.of(answered))
            return self._failure

    def _has_time(self, is_thorough: bool) -> bool:
        if is_thorough:
            return self._seconds < _THOROUGH_SECONDS
        return self._seconds < _QUICK_SECONDS + (0 if self._passed else _SECONDS_A_CASE)

    def _run(self, case: Case) -> None:
        limits = dataclasses.replace(case.limits, time=min(case.limits.time, _SECONDS_A_CASE))
        brief = dataclasses.replace(snapshot(case), limits=limits)
        # With nothing declared of a solution, its timeout is not tried again.
        solution = dataclasses.replace(self._solution, expectations=(), overrun=1)
        started = time.monotonic()
        outcome = self._executor.run(self._plan.job(solution, brief, self._part)).outcome
        # The first run may include a build.
        is_first = not self._seconds and outcome.ran
        self._seconds += outcome.wall_ms / 1000 if is_first else time.monotonic() - started
        outcome = unless_misread(self._plan.problem, case, outcome)
        failure = KnownCaseFailure(self._solution, case, self._part, outcome)
        if outcome.verdict is Verdict.WA:
            self._failure = failure
        elif outcome.verdict is Verdict.AC:
            self._passed.append(case)
            if self._crashes:
                self._count_crashes_within(Scale.of(case.input))
        elif outcome.verdict in _CRASHES and _size(case) < _LARGEST_MEASURED:
            self._crashes.append((Scale.of(case.input), failure))
            for scale in (_TINY, *(Scale.of(passed.input) for passed in self._passed)):
                self._count_crashes_within(scale)

    def _count_crashes_within(self, answered: Scale) -> None:
        within = (failure for scale, failure in self._crashes if answered.covers(scale))
        self._failure = self._failure or next(within, None)


def _size(case: Case) -> int:
    return len(case.input.head(_LARGEST_MEASURED))
