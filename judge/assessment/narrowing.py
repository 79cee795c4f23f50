"""A saved run, seen with other choices: only some of its solutions, or more gaps allowed."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from judge.assessment.assess import assess
from judge.errors import JudgeError, suggest
from judge.model.gaps import GapKind, allowing
from judge.model.problem import matches
from judge.model.report import ProblemResult, Report
from judge.model.result import Caveat
from judge.model.summary import CaseSummary


def narrowed(report: Report, patterns: Sequence[str]) -> Report:
    """Keep the solutions with these names or globs."""
    everyone, names = dict.fromkeys(one.solution for one in report.solutions), set()
    for pattern in patterns:
        found = [pattern] if pattern in everyone else [n for n in everyone if matches(n, pattern)]
        if not found:
            raise JudgeError(f"no solution is '{pattern}'", hint=suggest(pattern, everyone))
        names.update(found)
    problems = (
        replace(
            problem.summary,
            solutions=tuple(one for one in problem.summary.solutions if one.name in names),
            cases=_with_bests_of_others(report, problem, names),
            allow=problem.summary.allow | _lost_votes(problem, names),
        )
        for problem in report.problems
    )
    run = replace(
        report.run,
        problems=tuple(problem for problem in problems if problem.solutions),
        not_run=tuple(one for one in report.run.not_run if one.solution in names),
    )
    kept = assess(run, (result for result in report.results if result.solution in names))
    if changes := report.changes:
        items = tuple(change for change in changes.items if change.solution in names)
        scores = tuple(change for change in changes.scores if change.solution in names)
        changes = dataclasses.replace(changes, items=items, scores=scores)
    return dataclasses.replace(kept, changes=changes, explanations=report.explanations)


def _lost_votes(problem: ProblemResult, kept: Collection[str]) -> set[GapKind]:
    """Allow the gap that comes only from leaving out the solutions that took part in a vote."""
    own = (solution for solution in problem.solutions if solution.solution in kept)
    causes = Caveat.UNCOMPARED, Caveat.UNRECORDED
    was_open = any(solution.unchecked[cause] for solution in own for cause in causes)
    return set() if was_open else {GapKind.MISSING_ANSWER}


def with_allowed(report: Report, kinds: Collection[GapKind]) -> Report:
    problems = (replace(own, allow=own.allow.union(kinds)) for own in report.run.problems)
    run = replace(report.run, problems=tuple(problems), gaps=allowing(report.run.gaps, kinds))
    again = assess(run, report.results)
    return dataclasses.replace(again, changes=report.changes, explanations=report.explanations)


def _with_bests_of_others(
    report: Report, problem: ProblemResult, kept: Collection[str]
) -> tuple[CaseSummary, ...]:
    """Count the scores of the solutions that are left out among the best known ones."""
    objective, cases = problem.summary.objective, {one.name: one for one in problem.summary.cases}
    for result in report.results_of(problem):
        if objective and result.solution not in kept:
            case = cases[result.case]
            cases[case.name] = replace(
                case, best_score=objective.best(case.best_score, result.score)
            )
    return tuple(cases.values())
