"""Timed runs: one at a time, interleaved in shuffled order, and still checked."""

from __future__ import annotations

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.judging.toolchain_check import hello_job
from judge.model.measurement import LeftOut
from judge.model.problem import Case, Part, Solution
from judge.model.result import Result, row_title
from judge.model.verdict import Verdict
from judge.planning.plan import Plan, Row

FEWEST_ROUNDS = 3
SampleKey = tuple[str, object]  # A solution's name, and which of its samples.
Samples = defaultdict[SampleKey, list[float]]


@dataclass(frozen=True)
class Workload:
    """Solutions that run one after another on one input. Those with one label make one sample."""

    label: object
    case: Case
    part: Part
    solutions: Sequence[Solution]
    later_parts: tuple[Part, ...] = ()  # These are timed with it, as one run may answer them all.

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.part, *self.later_parts

    def parts_of(self, solution: Solution) -> list[Part]:
        return list(filter(solution.has_result_for, self.parts))


def describe(result: Result) -> str:
    where = row_title(result.case, result.part)
    return f"{result.verdict} on {where}: {result.message.partition(chr(10))[0]}"


class Stopwatch:
    def __init__(self, runner: Runner, plan: Plan, workloads: Sequence[Workload]) -> None:
        self.cpu_ms: Samples = defaultdict(list)
        self.wall_ms: Samples = defaultdict(list)
        self.memory_kib: defaultdict[str, int] = defaultdict(int)
        self.failures: dict[SampleKey, Result] = {}
        self._runner = runner
        self._plan = plan
        self._workloads = workloads

    def rounds(
        self, seconds: float, most: int, rounds_needed: Callable[[], int] = lambda: 0
    ) -> Iterator[int]:
        """Run rounds, and yield their count after each. Checking the outputs was the warm-up.

        When the time is up, `rounds_needed` may ask for a larger number of rounds.
        """
        started, fewest = time.monotonic(), FEWEST_ROUNDS
        for number in range(1, most + 1):
            self._round()
            self._runner.session.observer.progress("timing; rounds:", number, None)
            yield number
            spent = time.monotonic() - started
            if number < fewest or spent + spent / number <= seconds:
                continue
            if (fewest := rounds_needed()) <= number:
                if spent > 1.5 * seconds:
                    self._runner.session.warn(
                        f"it needs at least {number} rounds, and they took longer than --time"
                    )
                return

    def left_out(self, timeouts_count: bool = True) -> dict[str, LeftOut]:
        declared = {s.name: s.expectations for s in self._plan.selection.solutions}
        return {
            name: LeftOut(
                name, f"while being timed, {describe(result)}", result.is_unexpected(declared[name])
            )
            for (name, _), result in self.failures.items()
            if timeouts_count or result.verdict is not Verdict.TLE
        }

    def _round(self) -> None:
        results: defaultdict[SampleKey, list[Result]] = defaultdict(list)
        for workload in random.sample(self._workloads, len(self._workloads)):
            for solution in random.sample(workload.solutions, len(workload.solutions)):
                if (key := (solution.name, workload.label)) not in self.failures:
                    for result in self._results(workload, solution):
                        results[key].append(result)
                        if not result.verdict.passed:
                            self.failures.setdefault(key, result)
        for key, own in results.items():
            if key not in self.failures:
                self.cpu_ms[key].append(max(round(sum(r.cpu_ms for r in own), 3), 0.001))
                self.wall_ms[key].append(round(sum(r.wall_ms for r in own), 3))
                self.memory_kib[key[0]] = max(self.memory_kib[key[0]], *(r.memory_kib for r in own))

    def _results(self, workload: Workload, solution: Solution) -> list[Result]:
        parts = workload.parts_of(solution)
        rows = [Row(self._plan, 0, workload.case, part, [solution]) for part in parts]
        attempts = self._runner.attempts(rows, solution) if rows else []
        return [
            attempt.outcome.named(*row.key(solution))
            for row, attempt in zip(rows, attempts, strict=True)
        ]


_RUNS = 5


class Startups:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._by_language: dict[str, list[float]] = {}

    def of(self, solution: Solution) -> list[float]:
        """Measure a few start-ups, in ms. They are zero for a language with no test program."""
        language = self._executor.session.builder.toolchain_of(solution.source).language
        if language.name not in self._by_language:
            jobs = [hello_job(self._executor.session, language)] if language.hello else []
            runs = [self._executor.run(job).outcome for job in jobs * (_RUNS + 1)]
            self._by_language[language.name] = [run.cpu_ms for run in runs[1:]] or [0.0, 0.0]
        return self._by_language[language.name]
