"""Judging an input that may be invalid, or that the reference may be too slow for."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from judge.content import decode
from judge.errors import JudgeError
from judge.execution.known_cases import Scale
from judge.execution.runner import Runner
from judge.judging.explain.crashes import checking_flags
from judge.judging.generator import Generated
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Solution
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.reports.text import cut, escape
from judge.search.stress.search import Round
from judge.search.stress.strategies import Strategy
from judge.search.trial import Trial, try_input

_LEAST_SECONDS = 0.4
_SECONDS_WHEN_LARGE = 3
_SECONDS_A_SAMPLE = 1
_PATIENCE = 5  # Times what the reference needs for a sample.
_LARGE_BYTES = 3000
_TOO_SLOW = (Verdict.TLE, Verdict.MLE)
_SANITIZED = "It was built with sanitizers, so `judge run` may need --debug to fail on it."


class Oracle:
    def __init__(self, runner: Runner, plan: Plan, samples: Sequence[bytes]) -> None:
        self._runner, self._samples, self._selection = runner, samples[:3], plan.selection
        self._reference = reference = plan.problem.reference
        self._lock = threading.Lock()
        self._discarded = 0
        self._fault = ""
        self._crashes: dict[Scale, str] = {}  # The reference's, on small inputs that are valid.
        self._answered = Scale(0, 0)  # It covers each small input that the reference answered.
        others = tuple(one for one in plan.selection.solutions if one != reference)
        self._uncompared = self._plan(
            replace(plan.selection, solutions=others).with_reference(None)
        )
        limit = plan.problem.limits.time
        patience = self._patience(reference, limit) if reference else limit
        self._large = self._plan(plan.selection, min(limit, max(patience, _SECONDS_WHEN_LARGE)))
        self._small = self._plan(plan.selection, min(limit, patience))
        if not reference and len(others) == 1:
            self._small = self._plan(plan.selection.with_each_solution(self._sanitized))

    def _patience(self, reference: Solution, limit: float) -> float:
        """Decide how long the reference may take on a small input, from its time on the samples."""
        plan, needed = self._plan(self._selection, min(limit, _SECONDS_A_SAMPLE)), []
        for text in self._samples:
            if (trial := self._try(plan, text, [reference])).failed_reference:
                break
            needed += [result.cpu_ms / 1000 for result in trial.results]
        if self._samples and not needed:
            return _SECONDS_WHEN_LARGE
        return max(_LEAST_SECONDS, _PATIENCE * max(needed, default=0))

    def _plan(self, selection: Selection, reference_seconds: float | None = None) -> Plan:
        return Plan(selection, self._runner.session.state, reference_seconds)

    def _try(
        self,
        plan: Plan,
        text: bytes,
        solutions: Sequence[Solution] | None = None,
        needs_reference: bool = False,
    ) -> Trial:
        return try_input(
            self._runner,
            plan,
            text,
            solutions,
            reference_may_fail=True,
            is_valid=True,
            needs_reference=needs_reference,
        )

    def judge(self, generated: Generated, strategy: Strategy, is_vouched: bool) -> Round | None:
        """Judge an input. It is None if the input is discarded."""
        is_large = strategy.is_large or len(generated.text) > _LARGE_BYTES
        plan = self._large if is_large else self._small
        if strategy.unanswered > strategy.answered + 1:
            strategy.answered += 0.1  # So that the reference is asked again now and then.
            if not is_vouched or not self._uncompared.selection.solutions:
                strategy.seconds += _LEAST_SECONDS
                return None
            plan = self._uncompared
        trial = self._try(plan, generated.text, needs_reference=not is_vouched)
        if failure := trial.failed_reference:
            is_slow = failure.verdict in _TOO_SLOW
            strategy.unanswered += is_slow
            if is_vouched and not (is_slow or is_large):
                shown = cut(escape(decode(generated.text[:200])), 80)
                crash = f'gets {failure.verdict} on the input "{shown}"'
                self._crashes.setdefault(Scale.of(trial.case.input), crash)
            if not is_vouched or not (is_slow or is_large):
                return self._discard()
            plan, kept = (
                self._uncompared,
                [one.name for one in self._uncompared.selection.solutions],
            )
            trial = replace(trial, results=[one for one in trial.results if one.solution in kept])
        elif plan is not self._uncompared:
            strategy.answered += 1
            if not is_large:
                self._answered = Scale(*map(max, self._answered, Scale.of(trial.case.input)))
        return self._confirmed(Round(plan, generated, trial, trial.fault, is_vouched=is_vouched))

    def _confirmed(self, played: Round) -> Round | None:
        """Look again at a failure that sanitizers, or an invalid input, may have caused."""
        assert played.trial and played.generated
        plan, verdicts = played.plan, {one.verdict for one in played.trial.symptoms}
        if (
            plan is self._small
            and plan.selection.solutions != self._selection.solutions
            and verdicts
        ):
            trial = self._try(self._large, played.generated.text)
            if trial.symptoms or not verdicts.isdisjoint(_TOO_SLOW):
                return replace(played, plan=self._large, trial=trial, fault=trial.fault)
            return replace(played, remark=_SANITIZED)
        if played.fault and self._samples and played.generated.text not in self._samples:
            if played.is_vouched:
                self._fault = self._fault or played.fault.partition("\n")[0]
            return self._discard()
        if played.is_vouched or not verdicts:
            return played
        with self._lock:
            strict = self._strict_plan
        if strict and self._try(strict, played.generated.text).failed_reference:
            return self._discard()
        return replace(played, plan=strict or plan)

    def _discard(self) -> Round | None:
        self._discarded += 1
        return None

    @cached_property
    def _strict_plan(self) -> Plan | None:
        """A plan whose reference has sanitizers, to notice an input that it is not made for."""
        reference = self._reference
        if not reference or (checked := self._sanitized(reference)) == reference:
            return None
        plan = self._plan(
            self._selection.with_each_solution(lambda one: checked if one == reference else one)
        )
        has_faults = any(
            self._try(plan, text, [checked]).failed_reference for text in self._samples
        )
        return None if has_faults else plan

    def _sanitized(self, solution: Solution) -> Solution:
        """Give the same solution, built with run-time checks if its language has any."""
        session, policy = self._runner.session, self._uncompared.rules.policy
        try:
            flags = checking_flags(session.program(solution.source, policy))
            source = replace(solution.source, flags=(*solution.source.flags, *flags))
            session.program(source, policy)
        except JudgeError:
            return solution
        return replace(solution, source=source)

    def gaps(self, rounds: int) -> Iterator[Gap]:
        name, kind = self._reference and self._reference.name, GapKind.MISSING_ANSWER
        if self._fault:
            text = f"some inputs could not be judged: {self._fault}"
            yield Gap(kind, text, "Correct that, or describe the input's rules more closely.")
        # A brute force may refuse what is too large for it.
        crashes = [text for scale, text in self._crashes.items() if self._answered.covers(scale)]
        if crashes:
            text = f"the reference, {name}, {crashes[0]}, so such inputs were not judged"
            yield Gap(kind, text, "Correct the reference, or describe the rule that this breaks.")
        elif self._discarded > rounds and not self._fault:
            who = f"the reference, {name}," if name else "the checker"
            text = f"{who} failed on most inputs ({self._discarded:,})"
            step = "Give their format and limits. `judge describe` with --save starts that."
            yield Gap(kind, text, step)
