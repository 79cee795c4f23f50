"""Choosing the cases to time, so that they rank the solutions as all of the cases would."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.model.problem import Part, Solution
from judge.planning.plan import Plan
from judge.stats.comparison import Pairs
from judge.workflows.bench.candidates import Candidates
from judge.workflows.bench.stopwatch import Workload

_ROUNDS_WANTED = 12
_SAME_RATIO = math.log(1.05)
_LEAST_MS = 0.001


class Cost(NamedTuple):
    """What one solution needed for one workload, when its output was checked."""

    cpu_ms: float
    wall_ms: float


Costs = Sequence[Mapping[str, Cost]]  # For each workload, by the solutions that run it.


def all_workloads(plan: Plan, candidates: Candidates) -> tuple[list[Workload], Costs]:
    """List all that some solution has passed. A workload's label is its position."""
    solutions = candidates.solutions
    passed = {(r.solution, r.case, r.part): r for r in candidates.results if r.verdict.passed}
    is_by_case = any(plan.answers_at_once(s) or s.is_one_of_a_set for s in solutions)
    workloads: list[Workload] = []
    costs = []
    for case in plan.selection.cases:
        all_parts = case.parts_among(plan.selection.parts)
        runners: dict[tuple[Part, ...], list[Solution]] = {}
        for solution in solutions:
            own = tuple(part for part in all_parts if (solution.name, case.name, part) in passed)
            for parts in filter(None, [own] if is_by_case else [(part,) for part in own]):
                runners.setdefault(parts, []).append(solution)
        for parts, able in runners.items():
            workloads.append(Workload(len(workloads), case, parts[0], able, parts[1:]))
            runs = {s.name: [passed[s.name, case.name, part] for part in parts] for s in able}
            costs.append(
                {
                    name: Cost(sum(r.cpu_ms for r in results), sum(r.wall_ms for r in results))
                    for name, results in runs.items()
                }
            )
    return workloads, costs


def choose(costs: Costs, pairs: Pairs, seconds: float) -> list[int]:
    """Give the positions of the workloads to time. What matters is taken, whatever it costs."""
    chosen = _costliest(costs, pairs)
    wall_ms = [sum(cost.wall_ms for cost in own.values()) for own in costs]
    left_ms = 1000 * seconds / _ROUNDS_WANTED - sum(wall_ms[at] for at in chosen)
    for at in sorted(set(range(len(costs))) - chosen, key=lambda at: -wall_ms[at]):
        if (left_ms := left_ms - wall_ms[at]) < 0:
            break
        chosen.add(at)
    shared = [
        {
            at: (max(own[a].cpu_ms, _LEAST_MS), max(own[b].cpu_ms, _LEAST_MS))
            for at, own in enumerate(costs)
            if a in own and b in own
        }
        for a, b in pairs
    ]
    size = 0
    while size < len(chosen):  # What one pair adds may change the ratio of another.
        size = len(chosen)
        for times in filter(None, shared):
            _add_until_representative(chosen, times)
    return sorted(chosen)


def _costliest(costs: Costs, pairs: Pairs) -> set[int]:
    """Find each solution's costliest workload, also among those shared with each rival."""
    alone = {(name, name) for own in costs for name in own}
    chosen = set()
    for name, other in (*alone, *pairs, *((b, a) for a, b in pairs)):
        own = {at: cost[name] for at, cost in enumerate(costs) if name in cost and other in cost}
        if own:
            chosen.add(max(own, key=lambda at: own[at].cpu_ms))
            chosen.add(max(own, key=lambda at: own[at].wall_ms))
    return chosen


def _add_until_representative(chosen: set[int], times: Mapping[int, tuple[float, float]]) -> None:
    """Add workloads until two solutions' ratio is that of all, or shows their difference better."""
    whole = math.log(sum(a for a, _ in times.values()) / sum(b for _, b in times.values()))
    while rest := times.keys() - chosen:
        first, second = (sum(times[at][side] for at in chosen & times.keys()) for side in (0, 1))
        part = math.log(first / second)
        if abs(part - whole) <= _SAME_RATIO or (abs(whole) > _SAME_RATIO and part / whole >= 1):
            return
        errors = {
            at: abs(math.log((first + times[at][0]) / (second + times[at][1])) - whole)
            for at in rest
        }
        chosen.add(min(errors, key=errors.__getitem__))
