"""A finished run. It holds all that a renderer needs, so that a saved one renders the same."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from judge.model.changes import Changes, Kind
from judge.model.result import Result, ResultKey, uncompared
from judge.model.standing import SolutionResult, hold_against
from judge.model.summary import ProblemSummary
from judge.model.verdict import Verdict

INTERRUPTED = "interrupted"
FAIL_FAST = "stopped at the first failure"


@dataclass(frozen=True)
class Shard:
    index: int  # From 1.
    total: int
    plan: str = ""  # The same in all shards of one run.


@dataclass(frozen=True)
class NotRun:
    """Runs of one solution that were chosen, and have no result."""

    problem: str
    solution: str
    runs: int


@dataclass(frozen=True)
class Report:
    problems: tuple[ProblemSummary, ...]
    results: tuple[Result, ...]
    warnings: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # What the judge could not do.
    stopped: str | None = None  # Why some runs are missing.
    seconds: float = 0.0
    shard: Shard | None = None
    changes: Changes | None = None
    not_run: tuple[NotRun, ...] = ()
    ignored: tuple[str, ...] = ()  # What looked like solutions, cases or validators.

    @cached_property
    def solutions(self) -> tuple[SolutionResult, ...]:
        standings = []
        for problem in self.problems:
            own: dict[str, list[Result]] = {solution.name: [] for solution in problem.solutions}
            for result in self.results_of(problem):
                own[result.solution].append(result)
            whole = problem.complete and not self.stopped and not self.shard
            # An output that nothing has checked earns no points, and loses none.
            lone = uncompared(self.results_of(problem)) if problem.groups else []
            unscored = {result.solution for result in lone if result.score is None}
            standings += [
                hold_against(problem, one, own[one.name], whole, one.name not in unscored)
                for one in problem.solutions
            ]
        return tuple(standings)

    @cached_property
    def failed_runs(self) -> frozenset[ResultKey]:
        """The runs whose verdict is not one that was declared."""
        return frozenset(result.key for one in self.solutions for result in one.unexpected)

    def results_of(self, problem: ProblemSummary) -> list[Result]:
        return [result for result in self.results if result.problem == problem.name]

    def standings_of(self, problem: ProblemSummary) -> list[SolutionResult]:
        return [standing for standing in self.solutions if standing.problem == problem.name]

    @property
    def nothing_ran(self) -> bool:
        """A shard may have nothing to do; whether the whole run had is decided on merging."""
        return not self.shard and all(result.verdict is Verdict.SKIP for result in self.results)

    @property
    def failing(self) -> list[SolutionResult]:
        """The solutions that fail the run. Against a baseline, those that got worse."""
        if (changes := self.changes) is None:
            return [standing for standing in self.solutions if not standing.ok]
        worse = {(c.problem, c.solution) for c in changes.items if c.kind is Kind.NEWLY_FAILING}
        return [
            one
            for one in self.solutions
            if (one.problem, one.solution) in worse
            or (one.unmet and f"{one.problem}/{one.solution}" not in changes.already_unmet)
        ]

    @property
    def exit_status(self) -> int:
        if self.stopped == INTERRUPTED:
            return 130
        if self.errors or self.nothing_ran or any(r.verdict is Verdict.JE for r in self.results):
            return 2
        return 1 if self.failing else 0

    @property
    def ok(self) -> bool:
        return self.exit_status == 0
