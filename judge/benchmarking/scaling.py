"""Timing solutions on generated inputs of growing size."""

from __future__ import annotations

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import permutations
from random import Random

from msgspec import structs

from judge.benchmarking.stopwatch import Startups, Stopwatch, Workload, describe
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.input_spec.generate.shapes.making import PLAIN_WORDS
from judge.input_spec.generate.shapes.traits import Shape
from judge.input_spec.generate.style import PLAIN
from judge.input_spec.infer.guess import Widening
from judge.input_spec.language.description import Description
from judge.judging.generator import Generator, GeneratorFailure
from judge.model.gaps import Gap, GapKind
from judge.model.measurement import BenchReport, Crossover, Growth, LeftOut, Point, Prediction, Work
from judge.model.problem import Solution
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.search.describing import CONFIRMING_STEP, Describer, rated, trust_in
from judge.search.input_sources import GeneratorInputs, RandomInputs
from judge.search.inputs import Answer, Input, InputSource, RatedGenerator, Trust
from judge.search.oracle import Oracle
from judge.search.slow.families import Described, Family, Generated
from judge.stats.growth import Curve, crossover, fit
from judge.units import count

_LONGEST_GUESSED = 5 * 10**6
_TRIALS, _TRIAL_SIZES = 3, (10, 100)
_GUESSED = "the inputs are guessed from the samples, so they may be invalid or too easy"
_PARTLY_READ = "not all rules of the statement were understood, so the inputs may be invalid"


class SizedInputs:
    """Inputs of a given size, from the problem's generator or else from its description."""

    def __init__(self, oracle: Oracle, seed: int) -> None:
        self._seed, problem = seed, oracle.problem
        self.is_described = problem.generator is None
        self.doubt = ""  # Why its inputs may be invalid.
        self._maker: Generator | RatedGenerator
        self._oracle = oracle
        self.shaped: tuple[Family, Shape] | None = None  # Set if they are not plain random ones.
        self.shape_name = PLAIN_WORDS if self.is_described else f"the generator's seed {seed}"
        if not problem.generator:
            self._maker = described = self._described(oracle)
            described.check_satisfiable()
            if not described.trust.is_enough:
                is_read = described.trust is Trust.PARTIAL and not problem.description
                self.doubt = _PARTLY_READ if is_read else _GUESSED
        elif problem.generator.takes_size:
            self._maker = Generator(oracle.session, problem.generator)
        else:
            raise JudgeError("the generator's arguments have no {size}, so its inputs cannot grow")

    def _described(self, oracle: Oracle) -> RatedGenerator:
        if declared := oracle.problem.description:
            return rated(oracle, declared, trust_in(declared))
        describer = Describer(oracle)
        stated = (
            None if describer.from_checktestdata() else describer.from_statement(is_announced=True)
        )
        if stated and self._suits(oracle, stated):
            return stated
        return rated(oracle, self._guessed(oracle, describer), Trust.GUESSED)

    def _suits(self, oracle: Oracle, stated: RatedGenerator) -> bool:
        """Whether the validators, if there are any, accept the statement's inputs."""
        source = RandomInputs(stated, *_TRIAL_SIZES, full_chance=1, spreads=PLAIN)
        made = (source.next(Random(seed), 0) for seed in range(_TRIALS))
        return all(given and oracle.is_accepted(given.text) for given in made)

    def _guessed(self, oracle: Oracle, describer: Describer) -> Description:
        if oracle.validators or (guess := describer.guess()) is None:
            description, origin = describer.best()
        else:
            guess = guess.widened(Widening.ROUNDER).with_longest(_LONGEST_GUESSED)
            description, origin = guess.description(), "guessed from the samples"
        oracle.session.warn(
            f"the format of the inputs is {origin}."
            " `judge describe` shows it, and can save it for you to correct"
        )
        return description

    def family(self, oracle: Oracle, target: int, largest_generated: int) -> Family:
        """Give the other shapes that these inputs can have."""
        if isinstance(self._maker, Generator):
            return Generated.up_to(oracle, self._maker, largest_generated)
        return Described(self._maker, False, target)

    def of_shape(self, family: Family, shape: Shape) -> SizedInputs:
        inputs = copy(self)
        inputs.shaped, inputs.shape_name = (family, shape), f"the generator's seed {shape.seed}"
        inputs._seed = shape.seed
        return inputs

    def of_size(self, size: int) -> Input:
        if self.shaped and self.is_described:
            shaped = self.shaped[0].make(self.shaped[1], size)
            if not shaped or not self._oracle.is_accepted(shaped.input.text):
                raise GeneratorFailure(f"no input of size {size:,} can have this shape")
            self.shape_name = shaped.input.shape
            return shaped.input
        source: InputSource
        if isinstance(self._maker, Generator):
            source = GeneratorInputs(self._maker, self._seed, size)
        else:
            source = RandomInputs(self._maker, size, size, full_chance=1, spreads=PLAIN)
        if (made := source.next(Random(self._seed), 0)) is None:
            raise GeneratorFailure(f"no input of size {size:,} can be made from the description")
        return made

    def largest(self, wanted: int) -> int:
        """Give the wanted size, or else the largest one that the description allows."""
        maker = self._maker
        return wanted if isinstance(maker, Generator) else min(wanted, maker.sizes.largest())


_MOST_ROUNDS = 40
_LARGER_SIZES = "Give larger --sizes."
_STARTUP = "start-up"
_LONG_ENOUGH_MS = 250  # Where sizes are chosen for the user, a solution stops growing here.


class Scaling:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        solutions: list[Solution],
        seed: int,
        inputs: SizedInputs | None = None,
    ) -> None:
        self._runner = runner
        self._plan = plan
        self._oracle = Oracle(runner, plan)
        self.inputs = inputs or SizedInputs(self._oracle, seed)
        self._seed = seed
        self._solutions = solutions
        self._left_out: dict[str, LeftOut] = {}
        self._timed_out_at: dict[str, int] = {}
        self._checked_ms: defaultdict[str, list[float]] = defaultdict(list)  # At each size.
        self._startups = Startups(runner.executor)
        self._workloads: list[Workload] = []

    def measure(self, sizes: Sequence[int], target: int | None, seconds: float) -> BenchReport:
        self._add_startup_workloads()
        running = self._solutions
        ladder = sizes or _ladder(self.inputs.largest(target or 1))
        if target and (allowed := self.inputs.largest(target)) < target:
            self._runner.session.warn(f"the description allows sizes only up to {allowed:,}")
        if (largest := self.inputs.largest(max(ladder))) < max(ladder):
            raise JudgeError(f"the description allows sizes only up to {largest:,}")
        for done, size in enumerate(ladder):
            self._runner.session.observer.progress("checking sizes", done, len(ladder))
            try:
                running = running and self._check_size(size, running, stop_when_slow=not sizes)
            except GeneratorFailure:
                if self.inputs.shaped and not self._checked_ms:
                    continue  # A shape may need some room.
                if sizes or not done or not self.inputs.is_described:
                    raise
                break  # The input would be too large. The smaller sizes still give a prediction.
        largest_for_all = max(ladder)
        if sizes and target:
            ladder = [*ladder, *self._check_larger_sizes(largest_for_all, target, running)]
        watch = Stopwatch(self._runner, self._plan, self._workloads)
        rounds = max(watch.rounds(seconds, _MOST_ROUNDS))
        self._left_out |= watch.left_out(timeouts_count=False)
        growth, curves = [], {}
        for solution in self._solutions:
            if (name := solution.name) in self._left_out:
                continue
            late = [size for size in ladder if (name, size) in watch.failures]
            timed = [size for size in ladder if watch.cpu_ms[name, size] and size not in late]
            points = tuple(Point(size, tuple(watch.cpu_ms[name, size])) for size in timed)
            startup = watch.cpu_ms[name, _STARTUP]
            startup = startup if len(startup) == rounds else self._startups.of(solution)
            timed_out_at = late[0] if late else self._timed_out_at.get(name)
            measured = Growth(name, points, statistics.median(startup), timed_out_at=timed_out_at)
            curve = fit(points, startup)
            prediction = self._prediction(measured, curve, target) if target else None
            prediction = prediction and replace(prediction, shape=self.inputs.shape_name)
            growth.append(replace(measured, prediction=prediction))
            if curve:
                curves[name] = curve
                growth[-1] = _fitted(growth[-1], curve)
            elif self.inputs.shaped:  # Only its prediction is shown.
                continue
            elif timed_out_at:
                self._runner.session.warn(f"{name} timed out too early to show how its time grows")
            else:
                self._runner.session.warn(
                    f"{name} spends nearly all of its time starting; use larger sizes"
                )
        crossovers = (
            Crossover(flat, steep, meeting)
            for steep, flat in permutations(curves, 2)
            if (meeting := crossover(curves[steep], curves[flat]))
        )
        return BenchReport(
            self._plan.problem.name,
            f"{count(rounds, 'round')} on inputs from seed {self._seed}",
            growth=tuple(growth),
            largest_size=largest_for_all,
            crossovers=tuple(crossovers),
            left_out=tuple(self._left_out.values()),
            gaps=tuple(self._gaps(growth, target)),
        )

    def _gaps(self, growth: Sequence[Growth], target: int | None) -> Iterator[Gap]:
        kind, step = GapKind.WEAK_TIMING, _LARGER_SIZES
        if self.inputs.doubt:
            yield Gap(kind, self.inputs.doubt, CONFIRMING_STEP)
        if target:
            for name in (own.solution for own in growth if not own.prediction):
                yield unpredicted(name, target)
        elif growth and not any(own.work or own.timed_out_at for own in growth):
            yield Gap(kind, "these sizes show no solution's growth, only its start-up", step)

    def _check_larger_sizes(self, size: int, target: int, running: list[Solution]) -> Iterator[int]:
        """Go on with the solutions that are too quick for a prediction, and yield their sizes."""

        def is_too_quick(solution: Solution) -> bool:
            last_two = self._checked_ms[solution.name][-2:]
            return min(last_two, default=0) < 2 * statistics.median(self._startups.of(solution))

        top = self.inputs.largest(target)
        while size < top and (running := list(filter(is_too_quick, running))):
            size = min(4 * size, top)
            try:
                running = self._check_size(size, running, stop_when_slow=True)
            except GeneratorFailure:
                return
            yield size

    def _add_startup_workloads(self) -> None:
        """Add an input of size 1, which measures only a solution's imports and tables."""
        try:
            given = self.inputs.of_size(1)
        except GeneratorFailure:
            return
        reply = self._oracle.refusal(given) or self._oracle.answer(given, solutions=self._solutions)
        if isinstance(reply, Answer):
            failed = {result.solution for result in reply.results if not result.verdict.passed}
            able = [solution for solution in self._solutions if solution.name not in failed]
            parts = reply.case.parts_among(self._plan.selection.parts)
            self._workloads += [Workload(_STARTUP, reply.case, part, able) for part in parts]

    def _check_size(
        self, size: int, running: list[Solution], stop_when_slow: bool
    ) -> list[Solution]:
        """Check the solutions at one size, and return those that go on to the next."""
        given = self.inputs.of_size(size)
        if any(load.case.input.read() == given.text for load in self._workloads[-1:] if size > 1):
            if self.inputs.is_described:  # Nearby sizes may round to one grid.
                return running
            raise JudgeError(f"the generator ignores the size that it is given (at {size:,})")
        reply = self._oracle.refusal(given) or self._oracle.answer(
            given, self._plan, solutions=running, needs_reference=False
        )
        if isinstance(reply, Answer):
            answer = reply
        elif reply.uncompared:  # The reference is not made for this size, nor for larger ones.
            answer, without = reply.uncompared, self._plan.selection.with_reference(None)
            self._plan = Plan(without, self._runner.session.state)
        else:
            raise JudgeError(f"at size {size:,}: {reply.message}")
        passed, onward = [], []
        for solution in running:
            own = [result for result in answer.results if result.solution == solution.name]
            failure = next((result for result in own if result.verdict.failed), None)
            if failure and failure.verdict is Verdict.TLE:
                self._timed_out_at[solution.name] = size
            elif failure:
                reason = describe(structs.replace(failure, case=f"size {size:,}"))
                failed = failure.is_unexpected(solution.expectations) and not self.inputs.doubt
                self._left_out[solution.name] = LeftOut(solution.name, reason, failed)
            elif all(result.ran for result in own):
                passed.append(solution)
                self._checked_ms[solution.name].append(ms := sum(result.cpu_ms for result in own))
                if not stop_when_slow or ms < _LONG_ENOUGH_MS:
                    onward.append(solution)
        self._workloads += [
            Workload(size, answer.case, part, passed)
            for part in answer.case.parts_among(self._plan.selection.parts)
        ]
        return onward

    def _prediction(self, growth: Growth, curve: Curve | None, target: int) -> Prediction | None:
        """Predict from the curve. A timeout or a time that was really seen comes first."""
        limit = self._plan.problem.limits.time
        seconds = [curve.predict(target, lean) / 1000 for lean in (0, -1, 1)] if curve else []
        if growth.timed_out_at and growth.timed_out_at <= target:
            middle, low, high = (max(value, limit) for value in seconds or [limit] * 3)
            return Prediction(target, middle, low, high, limit, timed_out=True)
        if point := next((point for point in growth.points if point.size >= target), None):
            times = [ms / 1000 for ms in point.cpu_ms]
            if point.size == target or not curve:
                seconds = [statistics.median(times), min(times), max(times)]
        return Prediction(target, seconds[0], seconds[1], seconds[2], limit) if seconds else None


def unpredicted(solution: str, target: int) -> Gap:
    text = f"the times of {solution} predict nothing for size {target:,}"
    return Gap(GapKind.WEAK_TIMING, text, _LARGER_SIZES)


def _fitted(growth: Growth, curve: Curve) -> Growth:
    slope, margin = curve.power.slope, curve.power.margin
    work = (
        Work(
            point.size,
            statistics.median(point.cpu_ms) - curve.startup_ms,
            curve.power.at(math.log(point.size)),
        )
        for point in growth.points
        if point.size in curve.sizes
    )
    return replace(
        growth,
        work=tuple(work),
        exponent=slope,
        low=slope - margin,
        high=slope + margin,
        nearest_class=curve.nearest_class,
    )


def _ladder(top: int) -> list[int]:
    """Choose sizes by halving the one to predict.

    A small top gets small steps, as growth may be steep.
    """
    if top <= 64:
        return list(range(2, top + 1, 2)) or [top]
    return sorted({size for shift in range(top.bit_length()) if (size := top >> shift) >= 8})
