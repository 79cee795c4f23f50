"""Asking the oracle about an input that the judge made up.

Such an input may be invalid, or too large for a brute force. So the reference gets little time, its
failure only discards the input, and a solution's failure gets a second look.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from judge.content import Bytes
from judge.errors import JudgeError
from judge.execution.known_cases import Scale
from judge.judging.explain.crashes import checking_flags
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Solution
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.budget import Budget
from judge.search.inputs import Answer, Input, Invalid, Reply, TooSlow, Trust
from judge.search.oracle import TOO_SLOW, Oracle, Progress

LEAST_SECONDS, SECONDS_WHEN_LARGE = 0.4, 3  # For the reference.
_SECONDS_A_SAMPLE = 1
_ENOUGH_ROUNDS = 200
_PATIENCE = 5  # Times what the reference needs for a sample.
_SANITIZED = "It was built with sanitizers, so `judge run` may need --debug to fail on it."


class Request(NamedTuple):
    input: Input
    is_large: bool
    asks_reference: bool
    most_seconds: float | None = None  # For each run, where a timeout would prove nothing.


class Triage:
    def __init__(self, oracle: Oracle, samples: Sequence[bytes], may_sanitize: bool = True) -> None:
        self._oracle, self._samples = oracle, samples[:3]
        self._selection = selection = oracle.plan.selection
        self._reference = reference = oracle.problem.reference
        self._lock = threading.Lock()
        self._discarded = 0
        self._has_discarded_valid_input = False
        self.first_unanswered: Invalid | TooSlow | None = None
        self._fault = ""
        self._crashes: dict[Scale, str] = {}  # The reference's, on small inputs that are valid.
        self._answered = Scale(0, 0)  # It covers each small input that the reference answered.
        others = tuple(solution for solution in selection.solutions if solution != reference)
        self._uncompared = self._plan(replace(selection, solutions=others).with_reference(None))
        limit = oracle.problem.limits.time
        patience = self._patience(reference, limit) if reference else limit
        self._large = self._plan(selection, min(limit, max(patience, SECONDS_WHEN_LARGE)))
        self._small = self._plan(selection, min(limit, patience))
        if may_sanitize and not reference and len(others) == 1:
            self._small = self._plan(selection.with_each_solution(self._sanitized))

    def _patience(self, reference: Solution, limit: float) -> float:
        """Decide how long the reference may take on a small input, from its time on the samples."""
        plan, needed = self._plan(self._selection, min(limit, _SECONDS_A_SAMPLE)), []
        for text in self._samples:
            reply = self._oracle.answer(Input(text), plan, solutions=[reference])
            if not isinstance(reply, Answer):
                break
            needed += [result.cpu_ms / 1000 for result in reply.results]
        if self._samples and not needed:
            return SECONDS_WHEN_LARGE
        return max(LEAST_SECONDS, _PATIENCE * max(needed, default=0))

    def _plan(self, selection: Selection, reference_seconds: float | None = None) -> Plan:
        return Plan(selection, self._oracle.session.state, reference_seconds)

    def answer(self, request: Request, progress: Progress, budget: Budget) -> Reply | None:
        """Judge an input. It is None if that is discarded, so an Invalid is the problem's fault."""
        given, is_large, asks_reference, most_seconds = request
        plan = self._large if is_large else self._small
        # Within the problem's own bounds, a timeout is worth showing though no answer is known.
        is_bounded = given.description is not None and given.description.trust is Trust.PARTIAL
        may_run_alone = given.is_validated or (is_large and is_bounded)
        if not asks_reference:
            if not may_run_alone or not self._uncompared.selection.solutions:
                return TooSlow(given, "the reference is too slow for most such inputs")
            plan = self._uncompared
        seconds = most_seconds and min(most_seconds, self._oracle.problem.limits.time)
        reply = self._oracle.answer(
            given, plan, seconds=seconds, needs_reference=not may_run_alone, progress=progress
        )
        if not isinstance(reply, Answer):
            self.first_unanswered = self.first_unanswered or reply
            self._has_discarded_valid_input |= given.is_validated
        if isinstance(reply, TooSlow):
            return reply._replace(uncompared=self._without_reference(reply.uncompared))
        if isinstance(reply, Invalid) and reply.reference_verdict:
            if given.is_validated and not is_large:
                crash = f"gets {reply.reference_verdict} on the input {given.quoted}"
                self._crashes.setdefault(Scale.of(Bytes(given.text)), crash)
            return self._without_reference(
                reply.uncompared if is_large and given.is_validated else None
            )
        if asks_reference and not is_large:
            self._answered = Scale(*map(max, self._answered, Scale.of(Bytes(given.text))))
        if isinstance(reply, Answer):
            return self._confirmed(reply, progress, budget) if reply.symptoms else reply
        if not self._samples or given.text in self._samples:
            return reply
        if given.is_validated:
            self._fault = self._fault or reply.message.partition("\n")[0]
        self._discarded += 1
        return None

    def _without_reference(self, uncompared: Answer | None) -> Answer | None:
        """Keep the other solutions' runs, which can still show a crash or a timeout."""
        if uncompared is None:
            self._discarded += 1
            return None
        others = {solution.name for solution in self._uncompared.selection.solutions}
        results = [result for result in uncompared.results if result.solution in others]
        rows = [row._replace(trusted=None) for row in uncompared.rows]
        return replace(uncompared, plan=self._uncompared, results=results, rows=rows)

    def _confirmed(self, failing: Answer, progress: Progress, budget: Budget) -> Reply | None:
        """Look again at a failure that sanitizers, or an invalid input, may have caused."""
        given, plan = failing.input, failing.plan
        if plan is self._small and plan.selection.solutions != self._selection.solutions:
            plain = self._oracle.answer(given, self._large, progress=progress)
            is_slow = any(symptom.verdict in TOO_SLOW for symptom in failing.symptoms)
            if is_slow or (isinstance(plain, Answer) and plain.symptoms):
                return plain
            return replace(failing, remark=_SANITIZED)
        if given.is_validated:
            return failing
        with self._lock, budget.paused():  # The search goes on, and building is not searching.
            checking = self._checking_plan
        if checking and not self._passes(checking, given):
            self._discarded += 1
            return None
        return replace(failing, plan=checking or plan)

    @cached_property
    def _checking_plan(self) -> Plan | None:
        """A plan whose reference has sanitizers, to notice an input that it is not made for."""
        reference = self._reference
        if not reference or (checked := self._sanitized(reference)) == reference:
            return None
        selection = self._selection.with_each_solution(lambda s: checked if s == reference else s)
        plan = self._plan(selection)
        return plan if all(self._passes(plan, Input(text)) for text in self._samples) else None

    def _passes(self, plan: Plan, given: Input) -> bool:
        """Whether a plan's reference answers an input."""
        assert plan.problem.reference
        reply = self._oracle.answer(given, plan, solutions=[plan.problem.reference])
        return isinstance(reply, Answer)

    def _sanitized(self, solution: Solution) -> Solution:
        """Give the same solution, built with run-time checks if its language has any."""
        session, policy = self._oracle.session, self._uncompared.rules.policy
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
            if (first := self.first_unanswered) and first.input:
                text += f", such as {first.input.quoted}"
            step = "Give their format and limits. `judge describe` with --save starts that."
            # To refuse a guessed input is how a reference states a rule.
            is_enough = rounds >= _ENOUGH_ROUNDS and not self._has_discarded_valid_input
            yield Gap(None, text) if is_enough else Gap(kind, text, step)
