"""Settings from the command line. They win over those of a problem, a solution and a case."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

from judge.model.limits import Limits
from judge.model.problem import Case, Checker, Problem, Solution, Source
from judge.planning.selection import Selection


@dataclass(frozen=True)
class Overrides:
    time_limit: float | None = None
    memory_limit: int | None = None
    checker: Checker | None = None
    input_file: str | None = None
    output_file: str | None = None
    generator: Source | None = None

    def apply(self, selection: Selection) -> Selection:
        old = selection.problem
        problem = replace(
            old,
            cases=self._cases(old.cases),
            solutions=tuple(self._solution(one, old) for one in old.solutions),
            reference=old.reference and self._solution(old.reference, old),
            limits=self._limits(old.limits),
            checker=self.checker or old.checker,
            generator=self.generator or old.generator,
            time_limit_rules=None if self.time_limit else old.time_limit_rules,
        )
        cases = problem.cases if selection.cases is old.cases else self._cases(selection.cases)
        solutions = tuple(self._solution(one, old) for one in selection.solutions)
        return replace(selection, problem=problem, cases=cases, solutions=solutions)

    def _limits(self, limits: Limits) -> Limits:
        time, memory = self.time_limit or limits.time, self.memory_limit or limits.memory
        return replace(limits, time=time, memory=memory)

    def _cases(self, cases: tuple[Case, ...]) -> tuple[Case, ...]:
        if not (self.time_limit or self.memory_limit or self.checker):
            return cases
        limits = cache(self._limits)
        return tuple(
            replace(case, limits=limits(case.limits), checker=self.checker or case.checker)
            for case in cases
        )

    def _solution(self, solution: Solution, problem: Problem) -> Solution:
        """Settle its file names. A solution's own setting wins over the problem's."""
        return replace(
            solution,
            input_file=self.input_file or solution.input_file or problem.input_file,
            output_file=self.output_file or solution.output_file or problem.output_file,
        )
