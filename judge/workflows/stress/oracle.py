"""Judging an input that may be invalid, or that the reference may be too slow for."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from judge.content import decode
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.explaining.crashes import checking_flags
from judge.judging.generator import Generated
from judge.model.problem import Solution
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.reports.text import cut, escape
from judge.workflows.stress.search import Round
from judge.workflows.stress.strategies import Strategy
from judge.workflows.trial import Trial, try_input

_LEAST_SECONDS = 0.4
_SECONDS_WHEN_LARGE = 3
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
        self._crash = self._fault = ""
        others = tuple(one for one in plan.selection.solutions if one != reference)
        self._uncompared = self._plan(
            replace(plan.selection, solutions=others).with_reference(None)
        )
        trials = (self._try(plan, text, [reference]) for text in self._samples) if reference else ()
        needed = max((one.cpu_ms / 1000 for trial in trials for one in trial.results), default=0)
        limit, patience = plan.problem.limits.time, max(_LEAST_SECONDS, _PATIENCE * needed)
        self._large = self._plan(plan.selection, min(limit, max(patience, _SECONDS_WHEN_LARGE)))
        self._small = self._plan(plan.selection, min(limit, patience))
        if not reference and len(others) == 1:
            self._small = self._plan(plan.selection.with_each_solution(self._sanitized))

    def _plan(self, selection: Selection, reference_seconds: float | None = None) -> Plan:
        return Plan(selection, self._runner.session.state, reference_seconds)

    def _try(self, plan: Plan, text: bytes, solutions: Sequence[Solution] | None = None) -> Trial:
        return try_input(
            self._runner, plan, text, solutions, reference_may_fail=True, is_valid=True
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
        trial = self._try(plan, generated.text)
        if failure := trial.failed_reference:
            is_slow = failure.verdict in _TOO_SLOW
            strategy.unanswered += is_slow
            if is_vouched and not (is_slow or is_large) and not self._crash:
                shown = cut(escape(decode(generated.text[:200])), 80)
                self._crash = f'gets {failure.verdict} on the input "{shown}"'
            if not is_vouched or not (is_slow or is_large):
                return self._discard()
            plan, kept = (
                self._uncompared,
                [one.name for one in self._uncompared.selection.solutions],
            )
            trial = replace(trial, results=[one for one in trial.results if one.solution in kept])
        elif plan is not self._uncompared:
            strategy.answered += 1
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

    def weaknesses(self, rounds: int) -> Iterator[str]:
        name = self._reference and self._reference.name
        if self._fault:
            yield f"some inputs could not be judged: {self._fault}"
        if self._crash:
            yield (
                f"the reference, {name}, {self._crash}, so such inputs were not judged."
                " It has a bug, or else the input breaks a rule that the judge does not know"
            )
        elif self._discarded > rounds:
            yield (
                f"the reference failed on most inputs ({self._discarded:,}), so their format is"
                " probably wrong. `judge describe` shows it"
            )
