"""A finished run. It holds all that a renderer needs, so that a saved one renders the same."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from judge.model.result import Result
from judge.model.standing import Standing, hold_against
from judge.model.summary import ProblemSummary
from judge.model.verdict import Verdict

INTERRUPTED = "interrupted"
FAIL_FAST = "stopped at the first failure"


@dataclass(frozen=True)
class Report:
    problems: tuple[ProblemSummary, ...]
    results: tuple[Result, ...]
    warnings: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # What the judge could not do.
    stopped: str | None = None  # Why some runs are missing.
    seconds: float = 0.0

    @cached_property
    def solutions(self) -> tuple[Standing, ...]:
        standings = []
        for problem in self.problems:
            own: dict[str, list[Result]] = {solution.name: [] for solution in problem.solutions}
            for result in self.results_of(problem):
                own[result.solution].append(result)
            whole = problem.complete and not self.stopped
            standings += [hold_against(problem, s, own[s.name], whole) for s in problem.solutions]
        return tuple(standings)

    def results_of(self, problem: ProblemSummary) -> list[Result]:
        return [result for result in self.results if result.problem == problem.name]

    def standings_of(self, problem: ProblemSummary) -> list[Standing]:
        return [standing for standing in self.solutions if standing.problem == problem.name]

    @property
    def nothing_ran(self) -> bool:
        return all(result.verdict is Verdict.SKIP for result in self.results)

    @property
    def exit_status(self) -> int:
        if self.stopped == INTERRUPTED:
            return 130
        if self.errors or self.nothing_ran or any(r.verdict is Verdict.JE for r in self.results):
            return 2
        return 0 if all(standing.ok for standing in self.solutions) else 1

    @property
    def ok(self) -> bool:
        return self.exit_status == 0
