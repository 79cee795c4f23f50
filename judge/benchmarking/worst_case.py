"""Predicting from the worst shape of input, where that takes longer than random inputs do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from judge.benchmarking.candidates import Candidates
from judge.benchmarking.scaling import Scaling, SizedInputs, unpredicted
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.input_spec.generate.shapes.traits import Shape
from judge.judging.generator import GeneratorFailure
from judge.model.gaps import Gap, GapKind
from judge.model.measurement import BenchReport, Growth
from judge.model.problem import Solution
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.search.budget import Budget, finishes
from judge.search.inputs import Answer
from judge.search.oracle import Oracle
from judge.search.slow.climb import Climb
from judge.search.slow.families import Family

_LEAST_SECONDS = 3  # To try the usual shapes of a description.
_GRACE_SECONDS = 1


class WorstCases:
    def __init__(self, runner: Runner, plan: Plan, inputs: SizedInputs, seed: int) -> None:
        self._runner, self._inputs, self._seed = runner, inputs, seed
        self._plan = Plan(plan.selection.with_reference(None), runner.session.state)
        self._oracle = Oracle(runner, self._plan, compares=False)

    def applied(
        self, report: BenchReport, candidates: Candidates, target: int, seconds: float
    ) -> BenchReport:
        """Correct the predictions of a report on random inputs."""
        growth = {own.solution: own for own in report.growth}
        hopeful = [own for own in candidates.solutions if _may_fit(growth.get(own.name))]
        if not hopeful:
            return report
        largest = max((point.size for own in report.growth for point in own.points), default=1)
        family = self._inputs.family(self._oracle, target, min(largest, target))
        least = _LEAST_SECONDS if self._inputs.is_described else 0
        gaps, left_out = list(report.gaps), list(report.left_out)
        for shape, solutions in self._shapes(family, hopeful, max(seconds / 2, least)).items():
            inputs = self._inputs.of_shape(family, shape)
            scaling = Scaling(self._runner, self._plan, solutions, self._seed, inputs)
            try:
                shaped = scaling.measure((), target, seconds / 4)
            except JudgeError:
                shaped = BenchReport(report.problem)
            left_out += shaped.left_out
            measured = {own.solution: own.prediction for own in shaped.growth}
            for name in (solution.name for solution in solutions):
                old, new = growth[name].prediction, measured.get(name)
                if any(entry.solution == name for entry in shaped.left_out):
                    del growth[name]
                elif new and (not old or new.timed_out or new.seconds > old.seconds):
                    growth[name] = replace(growth[name], prediction=new)
                    gaps = [gap for gap in gaps if gap != unpredicted(name, target)]
                elif old and not new:
                    text = f"{name} is slower on some inputs, whose times predict nothing"
                    gaps.append(Gap(GapKind.WEAK_TIMING, text, "Run `judge stress --slow`."))
        return replace(
            report, growth=tuple(growth.values()), left_out=tuple(left_out), gaps=tuple(gaps)
        )

    def _shapes(
        self, family: Family, solutions: Sequence[Solution], seconds: float
    ) -> dict[Shape, list[Solution]]:
        """Give each shape that is clearly the worst for some solutions."""
        climb = Climb(self._oracle, lambda: [family], self._seed, may_edit=False)
        budget = Budget.of(seconds)

        def search() -> None:
            with suppress(GeneratorFailure):
                for number, _ in enumerate(self._trials(climb, list(solutions), budget), 1):
                    self._runner.session.observer.progress("trying shapes:", number, None)

        finishes(self._runner.session, search, Budget.of(seconds + _GRACE_SECONDS).is_spent)
        shapes: defaultdict[Shape, list[Solution]] = defaultdict(list)
        for solution in solutions:
            if shape := climb.worst_shape(family, solution.name):
                shapes[shape].append(solution)
        return shapes

    def _trials(self, climb: Climb, running: list[Solution], budget: Budget) -> Iterator[Answer]:
        random = Random(self._seed)
        while running and not budget.is_spent() and not climb.is_exhausted:
            given = climb.next(random, 0)
            if given and isinstance(reply := self._oracle.answer(given, solutions=running), Answer):
                climb.note(reply)
                late = {own.solution for own in reply.symptoms if own.verdict is Verdict.TLE}
                if late and self._oracle.is_accepted(given.text):
                    running = [solution for solution in running if solution.name not in late]
                yield reply


def _may_fit(growth: Growth | None) -> bool:
    return growth is not None and not (growth.prediction and growth.prediction.is_too_slow)
