"""Settings from the command line. They win over those of a problem, a solution and a case."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from judge.building.table import Languages
from judge.data_class import DataClass
from judge.errors import JudgeError
from judge.model.gaps import GapKind
from judge.model.generation import GeneratorCall
from judge.model.limits import Limits
from judge.model.objective import Objective
from judge.model.problem import SCORING_TOOL, Case, Checker, Problem, Solution, Source, Validator
from judge.planning.selection import Selection
from judge.programs.language import Language

_CHECKER_HINT = (
    "Set `checker` to a Python file whose check() returns a number, or to `score FILE` for a tool"
    " that prints a line like `Score = 1234`."
)


class Overrides(DataClass, frozen=True):
    time_limit: float | None = None
    memory_limit: int | None = None
    checker: Checker | None = None
    interactor: Checker | None = None
    objective: Objective | None = None
    input_file: str | None = None
    output_file: str | None = None
    generator: GeneratorCall | None = None
    validator: Source | None = None
    statement: Path | None = None  # `planning/statements` applies it.
    flags: tuple[str, ...] = ()
    untrusted: bool = False
    allow: frozenset[GapKind] = frozenset()

    def apply(self, selection: Selection) -> Selection:
        old = selection.problem
        problem = replace(
            old,
            cases=self._cases(old.cases),
            limits=self._limits(old.limits),
            checker=self.checker or old.checker,
            interactor=self.interactor or old.interactor,
            objective=self.objective or old.objective,
            generator=self.generator or old.generator,
            validators=(Validator(self.validator),) if self.validator else old.validators,
            time_limit_rules=None if self.time_limit else old.time_limit_rules,
            allow=old.allow | self.allow,
        )
        cases = problem.cases if selection.cases is old.cases else self._cases(selection.cases)
        if self.interactor:
            cases = tuple(map(problem.completed, cases))
        selection = with_scored_cases(replace(selection, problem=problem, cases=cases))
        return selection.with_each_solution(lambda solution: self._solution(solution, old))

    def changes_scoring(self, problem: Problem) -> bool:
        """Whether the scores will not be comparable with those of the problem's own settings."""
        changes = self.checker or self.interactor or self.objective not in (None, problem.objective)
        return bool(problem.objective and changes)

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
            source=replace(solution.source, untrusted=True) if self.untrusted else solution.source,
            input_file=self.input_file or solution.input_file or problem.input_file,
            output_file=self.output_file or solution.output_file or problem.output_file,
        )


def with_flags(
    selections: Sequence[Selection], flags: tuple[str, ...], languages: Languages
) -> list[Selection]:
    """Give flags to the solutions' compilers.

    Compilers differ in their flags. So if any solution is in C or C++, only those get them.
    """

    def language_of(solution: Solution) -> Language | None:
        try:
            language = languages.manifest(solution.source).language
        except JudgeError:
            return None
        return language if language.compiler else None

    compiled = [
        kind
        for selection in selections
        for own in selection.solutions
        if (kind := language_of(own))
    ]
    takers = [kind for kind in compiled if kind.family in ("c", "cpp")] or compiled
    if not takers:
        unused = "--flags is not used, because no solution has a compiler"
        return [
            replace(selection, warnings=(*selection.warnings, unused)) for selection in selections
        ]

    def flagged(solution: Solution) -> Solution:
        if language_of(solution) not in takers:
            return solution
        return replace(solution, source=replace(solution.source, flags=flags))

    return [selection.with_each_solution(flagged) for selection in selections]


def with_scored_cases(selection: Selection) -> Selection:
    """Make each case ask its checker for a score, if the problem has an objective."""
    problem, name = selection.problem, selection.name
    place = selection.home.settings_place if selection.home else None
    checkers = {id(case.checker): case.checker for case in selection.cases} or {0: problem.checker}
    scorers = [problem.interactor] if problem.interactor else checkers.values()
    if problem.objective is None:
        if problem.lowest_score is not None or any(
            checker.kind == SCORING_TOOL for checker in scorers
        ):
            hint = "Set `objective: minimize` or `objective: maximize`, or give --objective."
            raise JudgeError(f"{name} has scores, but does not say which is better", place, hint)
        return selection
    if problem.groups or problem.parts != (None,):
        raise JudgeError(f"{name} has an objective, so it cannot have parts or subtasks", place)
    if not all(checker.sources for checker in scorers):
        cause = f"{name} has an objective, so it needs a checker that gives scores"
        raise JudgeError(cause, place, _CHECKER_HINT)
    own = tuple(map(problem.completed, problem.cases))
    cases = own if selection.cases is problem.cases else map(problem.completed, selection.cases)
    return replace(selection, problem=replace(problem, cases=own), cases=tuple(cases))
