"""A run that has been assessed. It holds all that a view needs to show it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from judge.assessment.account import SHORTFALLS, Account
from judge.data_class import DataClass, field
from judge.model.changes import ChangeKind, Changes
from judge.model.gaps import Gap, GapKind, Status, status_of
from judge.model.objective import Advantage, Standings
from judge.model.result import Caveat, Reason, Result, ResultKey
from judge.model.scoring import Score
from judge.model.summary import ProblemSummary, RunSummary, Stop
from judge.model.verdict import Expectation, Verdict, declared_wrong


class SolutionResult(DataClass, frozen=True):
    """How one solution did on one problem."""

    problem: str
    solution: str
    expectations: tuple[Expectation, ...]
    verdicts: Counter[Verdict]
    unexpected: Counter[Verdict]  # The verdicts that its declaration does not permit.
    unmet: tuple[str, ...]  # What its declaration requires, and did not happen.
    scores: Mapping[str, Score]  # By group. It is empty unless all of the cases ran.
    unchecked: Counter[Reason | Caveat | None]  # Skipped runs, and passes with a caveat.
    ran: int
    reused: int
    allow: frozenset[GapKind]  # The gaps that the user accepts in its problem.
    doubt: Gap | None = None  # Why a submission's failure may not be its author's.

    @property
    def is_in_doubt(self) -> bool:
        """Whether it did not pass, but is not known to be wrong either."""
        return self.doubt is not None and self.doubt.kind not in self.allow

    @property
    def as_declared(self) -> bool:
        """Whether nothing that it did goes against what is expected of it."""
        return not self.unexpected and not self.unmet

    @property
    def open_kinds(self) -> set[GapKind]:
        """The gaps that its own runs leave, and that the user has not accepted."""
        kinds = (SHORTFALLS[cause].kind for cause in SHORTFALLS if self.unchecked[cause])
        return {kind for kind in kinds if kind and kind not in self.allow}

    @property
    def ok(self) -> bool:
        return self.as_declared and not self.open_kinds

    @property
    def declared_wrong(self) -> bool:
        return declared_wrong(self.expectations)

    @property
    def judged(self) -> int:
        return self.verdicts.total() - self.verdicts[Verdict.SKIP]


class ProblemResult(DataClass, frozen=True):
    summary: ProblemSummary
    solutions: tuple[SolutionResult, ...]
    notes: tuple[str, ...]
    span: range  # Where its results are among the report's.
    rows: int  # Each part of each case is one row.
    rows_without_answer: int
    standings: Standings | None = None  # If it has an objective.


class Report(DataClass, frozen=True, dict=True):
    run: RunSummary
    problems: tuple[ProblemResult, ...]
    results: Sequence[Result]  # By problem, case, part and solution. Most may be on disk.
    warnings: tuple[str, ...]
    errors: tuple[str, ...]
    changes: Changes | None = None
    explanations: Mapping[ResultKey, str] = field(default_factory=dict)  # For some failures.

    @cached_property
    def solutions(self) -> tuple[SolutionResult, ...]:
        return tuple(solution for problem in self.problems for solution in problem.solutions)

    @cached_property
    def verdicts(self) -> Counter[Verdict]:
        return sum((solution.verdicts for solution in self.solutions), Counter())

    @cached_property
    def runs_not_made(self) -> dict[str, Counter[str]]:
        """Count the runs that were chosen and have no result, by problem and solution."""
        counts: dict[str, Counter[str]] = {}
        for not_run in self.run.not_run:
            counts.setdefault(not_run.problem, Counter())[not_run.solution] += not_run.runs
        return counts

    @cached_property
    def problems_with_objective(self) -> frozenset[str]:
        return frozenset(problem.name for problem in self.run.problems if problem.objective)

    def results_of(self, problem: ProblemResult) -> Iterator[Result]:
        return map(self.results.__getitem__, problem.span)

    def is_unexpected(self, result: Result) -> bool:
        return result.is_unexpected(self._expectations[result.problem, result.solution])

    @cached_property
    def _expectations(self) -> dict[tuple[str, str], tuple[Expectation, ...]]:
        return {
            (solution.problem, solution.solution): solution.expectations
            for solution in self.solutions
        }

    @cached_property
    def failed_runs(self) -> frozenset[ResultKey]:
        """The runs whose verdict is not one that was declared."""
        return frozenset(result.key for result in self.results if self.is_unexpected(result))

    @property
    def nothing_ran(self) -> bool:
        """Whether no run was judged. A shard may have nothing to do, so the merge decides that."""
        return not self.run.shard and not any(solution.judged for solution in self.solutions)

    @property
    def failing(self) -> list[SolutionResult]:
        """The solutions that fail the run. Against a baseline, those that got worse."""
        if (changes := self.changes) is None:
            failed = (solution for solution in self.solutions if not solution.as_declared)
            return [solution for solution in failed if not (solution.is_in_doubt and self.unsure)]
        worse = {
            (c.problem, c.solution) for c in changes.items if c.kind is ChangeKind.NEWLY_FAILING
        }
        worse |= {
            (c.problem, c.solution) for c in changes.scores if c.lead.verdict is Advantage.WORSE
        }
        return [
            solution
            for solution in self.solutions
            if (solution.problem, solution.solution) in worse
            or (
                solution.unmet
                and f"{solution.problem}/{solution.solution}" not in changes.already_unmet
            )
        ]

    def is_sure_of(self, solution: SolutionResult) -> bool:
        """Whether a solution did what is expected, in all that was asked of it."""
        return solution.as_declared and self._account.is_settled(solution)

    @cached_property
    def _account(self) -> Account:
        return Account(self)

    @cached_property
    def gaps(self) -> tuple[Gap, ...]:
        return tuple(dict.fromkeys(self._account.gaps()))

    @property
    def unsure(self) -> tuple[Gap, ...]:
        """The gaps that the user has not accepted."""
        return tuple(gap for gap in self.gaps if gap.is_open)

    @property
    def exit_status(self) -> Status:
        return status_of(
            self.gaps,
            interrupted=self.run.stopped is Stop.INTERRUPTED,
            broken=bool(self.errors or self.nothing_ran or self.verdicts[Verdict.JE]),
            failed=bool(self.failing),
        )

    @property
    def ok(self) -> bool:
        return self.exit_status is Status.OK
