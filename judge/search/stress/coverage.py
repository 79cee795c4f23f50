"""What the rounds of a search really checked."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from judge.assessment.account import SHORTFALLS
from judge.assessment.assess import rows_of
from judge.assessment.doubts import doubt_warnings
from judge.content import Bytes
from judge.execution.runner import Runner
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.problem import Case, Part
from judge.model.result import Caveat, Reason, Result, uncompared
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row
from judge.planning.selection import Selection
from judge.search.trial import Trial

FEW_ROUNDS = 20
_CHECKER_TESTS = 3
_Series = tuple[str, Part]  # A solution's runs on one part.


class Coverage:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs: Counter[_Series] = Counter()
        self._shortfalls: defaultdict[Reason | Caveat, Counter[str]] = defaultdict(Counter)
        self._uncompared: Counter[_Series] = Counter()
        self._uncompared_cases: defaultdict[_Series, list[Case]] = defaultdict(list)  # The first.
        self._doubted: dict[tuple[str, bool], Result] = {}
        self._answers: set[tuple[str, ...]] = set()

    def note(self, trial: Trial) -> None:
        with self._lock:
            for result in trial.results:
                self._runs[result.solution, result.part] += result.verdict is not Verdict.SKIP
                if (cause := _shortfall_of(result)) and cause in SHORTFALLS:
                    self._shortfalls[cause][result.solution] += 1
                if result.is_suspect:
                    self._doubted.setdefault((result.solution, bool(result.doubt)), result)
            for alone in filter(None, map(uncompared, rows_of(trial.results))):
                self._uncompared[series := (alone.solution, alone.part)] += 1
                if self._uncompared[series] <= _CHECKER_TESTS:
                    self._uncompared_cases[series].append(trial.case)
            compared = [row for row in rows_of(trial.results) if not uncompared(row)]
            if compared and len(self._answers) < 2:
                self._answers.add(tuple(row[0].digest for row in compared))

    @property
    def has_one_answer(self) -> bool:
        return len(self._answers) == 1 and any(next(iter(self._answers)))

    def doubts(self, selection: Selection) -> Iterator[str]:
        return doubt_warnings(selection.solutions, self._doubted.values(), several_cases=True)

    def credit_checker(self, runner: Runner, plan: Plan) -> None:
        """Count runs as checked where a checker program accepts with an empty answer file."""
        solutions = {solution.name: solution for solution in plan.selection.solutions}
        for (name, part), cases in self._uncompared_cases.items():
            blank = (replace(case, expected={part: Bytes()}) for case in cases)
            attempts = (runner.attempt(Row(plan, 0, c, part, []), solutions[name]) for c in blank)
            if all(attempt.outcome.verdict is Verdict.AC for attempt in attempts):
                del self._uncompared[name, part]

    def gaps(self, plan: Plan) -> Iterator[Gap]:
        for cause, runs in self._shortfalls.items():
            kind, fate, step, label = SHORTFALLS[cause]
            yield counted_gap(kind, runs.total(), "run", fate, list(runs), step, label or "skipped")
        if alone := self._uncompared:
            # A brute force is too slow for large inputs, which then only test the limits.
            is_open = any(self._runs[series] - runs < FEW_ROUNDS for series, runs in alone.items())
            step = "Name a simple solution that you trust with --reference."
            if plan.problem.reference and len(plan.selection.solutions) > 1:
                step = "Make the inputs small enough for the reference."
            elif plan.problem.reference:
                step = "Name a solution other than the reference with -s."
            _, fate, _, label = SHORTFALLS[Caveat.UNCOMPARED]
            names = list(dict.fromkeys(name for name, _ in alone))
            kind = GapKind.MISSING_ANSWER if is_open else None
            yield counted_gap(kind, alone.total(), "run", fate, names, step, label)


def _shortfall_of(result: Result) -> Reason | Caveat | None:
    if result.verdict is Verdict.SKIP:
        return Caveat.UNWRITTEN_PART if result.reason is Reason.NO_FUNCTION else result.reason
    if result.verdict is Verdict.RAN and (result.input_unread or result.other_file):
        return Caveat.OTHER_INPUT
    return Caveat.DOUBTFUL if result.doubt and result.verdict.passed else None
