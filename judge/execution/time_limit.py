"""Inferring a problem's time limit from the solutions that must be in time."""

from __future__ import annotations

import math
from dataclasses import replace

from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.model.problem import TimeLimitRules
from judge.model.result import Result
from judge.model.summary import TimeLimitSummary
from judge.model.verdict import Verdict
from judge.planning.plan import JudgedRow, Plan
from judge.planning.selection import Selection

_GENEROUS = 60.0  # The limit while there is none yet.


def with_time_limit(runner: Runner, selection: Selection) -> Selection:
    """Settle the time limit, for a command that has nothing to report after Ctrl-C."""
    selection, _ = settle_time_limit(runner, selection)
    if runner.stopped:
        raise KeyboardInterrupt
    return selection


def settle_time_limit(
    runner: Runner, selection: Selection
) -> tuple[Selection, TimeLimitSummary | None]:
    """Infer the time limit, if the problem sets none. The runner remembers the runs it makes."""
    if (rules := selection.problem.time_limit_rules) is None:
        return selection, None
    if rules.explicit:
        return selection, TimeLimitSummary(rules, selection.problem.limits.time)
    results = _run_lower_bounds(runner, selection, rules)
    if runner.stopped:
        return selection, None
    if not (timed := [result for result in results if _is_timed(result)]):
        why = next((f": {r.solution} gets {r.verdict}, {r.message}" for r in results), "")
        cause = f"{selection.name} has no solution that runs to set its time limit{why}"
        raise JudgeError(cause, hint="Give --time-limit.")
    slowest = max((result.cpu_ms / 1000, result.solution) for result in timed)
    steps = math.ceil(slowest[0] * rules.accepted_factor / rules.resolution - 1e-9)
    limit = round(max(steps, 1) * rules.resolution, 9)
    return selection.with_time_limit(limit), TimeLimitSummary(rules, limit, slowest)


def _run_lower_bounds(runner: Runner, selection: Selection, rules: TimeLimitRules) -> list[Result]:
    """Run the solutions that bound the limit on the problem's own cases, whatever was chosen."""
    names = {bound.solution for bound in rules.lower}
    solutions = tuple(
        solution for solution in selection.problem.solutions if solution.name in names
    )
    whole = replace(Selection.whole(selection.problem), solutions=solutions)
    rows = []
    for row in Plan(whole.with_time_limit(_GENEROUS), runner.session.state).rows():
        if bounding := {bound.solution for bound in rules.lower if bound.covers(row.case.name)}:
            rows.append(
                replace(
                    row, solutions=[solution for solution in solutions if solution.name in bounding]
                )
            )
    results: list[Result] = []

    def keep(judged: JudgedRow) -> None:
        results.extend(judged.results)
        for result in filter(_is_timed, judged.results):
            runner.remember(judged.row, result)

    runner.judge_all(rows, keep, also_build=selection.solutions)
    return results


def _is_timed(result: Result) -> bool:
    return result.ran and result.verdict is not Verdict.TLE
