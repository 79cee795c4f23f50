"""Judging a case that has no expected output: by the reference, or else by a vote."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from judge.content import Content
from judge.execution.known_cases import KnownCases, UnreliableReference
from judge.judging.checking import check, doubted, with_check
from judge.judging.job import Attempt
from judge.judging.protocols import CheckResult
from judge.judging.session import Session
from judge.model.problem import Case, Checker
from judge.model.result import Basis, Outcome, Reason
from judge.model.verdict import Verdict
from judge.planning.plan import Row
from judge.sandbox.sandbox import NO_INPUT

# Trying every answer as the standard would take the square of their number in checks.
_MOST_CANDIDATES = 5
_DISPUTED = (Verdict.WA, Verdict.DIFF)
_UNDECIDED = (Verdict.JE, Verdict.RAN)
_IDENTICAL = CheckResult(Verdict.AC)
Attempts = Mapping[str, Attempt]  # By solution.
Check = Callable[[Content, Content], CheckResult]  # Of an expected output and an output.


class Settled(NamedTuple):
    outcomes: dict[str, Outcome]
    trusted: Content | None = None  # The reference's answer, or that of a majority of several.
    reference: Outcome | None = None
    majority: Sequence[str] = ()
    refusal: UnreliableReference | None = None  # Why the reference's answer was not used.

    @property
    def is_disputed(self) -> bool:
        return any(outcome.verdict in _DISPUTED for outcome in self.outcomes.values())


class Consensus:
    def __init__(self, session: Session, known_cases: KnownCases) -> None:
        self._session, self._known_cases = session, known_cases
        self.working_checkers: set[Checker] = (
            set()
        )  # Each has accepted an output as its own answer.

    def settle(self, row: Row, case: Case, attempts: Attempts) -> Settled:
        """Compare the answers to a row. `attempts` includes the reference's, if there is one."""
        ask = partial(check, self._session, case, row.part)
        if reference := row.plan.problem.reference:
            # Only its answer is vetted, as a checker may crash if its answer file is wrong.
            own = self._vetted(case.checker, ask, {reference.name: attempts[reference.name]})
            attempts = {**attempts, **own}
            if attempts[reference.name].answer is not None:
                settled = _by_reference(ask, attempts, reference.name)
                try:
                    self._known_cases.require(row.plan, row.part, case.input, settled.is_disputed)
                except UnreliableReference as refusal:
                    return _refused(attempts, reference.name, refusal)
                return settled
        attempts = self._vetted(case.checker, ask, attempts)
        settled = self._vote(
            ask, row, {solution.name: attempts[solution.name] for solution in row.solutions}
        )
        return settled._replace(reference=attempts[reference.name].outcome if reference else None)

    def _vote(self, ask: Check, row: Row, attempts: Attempts) -> Settled:
        """Vote. If some are outvoted, the winners that fail a known case lose their votes."""
        wrong = {
            solution.name for solution in row.plan.selection.solutions if solution.declared_wrong
        }
        while (settled := vote(ask, attempts, wrong)).is_disputed:
            failing = self.failing_among(row, settled.majority)
            if failing <= wrong:  # No voter is left, so all have voted.
                return settled._replace(trusted=None) if failing else settled
            wrong |= failing
        return settled

    def failing_among(self, row: Row, names: Collection[str]) -> set[str]:
        """Find those of these solutions that fail a known case. It stops once two have passed."""
        failing, passing = set(), 0
        for solution in (solution for solution in row.solutions if solution.name in names):
            if self._known_cases.failure(row.plan, solution, row.part, row.case.input):
                failing.add(solution.name)
            elif (passing := passing + 1) == 2:
                break
        return failing

    def _vetted(self, checker: Checker, ask: Check, attempts: Attempts) -> Attempts:
        """Reject each answer that a checker program rejects even against itself."""
        if not checker.sources:
            return attempts
        answers = {
            name: attempt.answer for name, attempt in attempts.items() if attempt.answer is not None
        }
        distinct = {answer.digest(): answer for answer in answers.values()}
        checks = {digest: ask(answer, answer) for digest, answer in distinct.items()}
        if any(checked.verdict is Verdict.AC for checked in checks.values()):
            self.working_checkers.add(checker)
        vetted = dict(attempts)
        for name, answer in answers.items():
            outcome, checked = attempts[name].outcome, checks[answer.digest()]
            if checked.verdict is Verdict.AC:
                vetted[name] = Attempt(replace(outcome, score=checked.score), answer)
            else:
                vetted[name] = Attempt(self._rejected(checker, ask, outcome, checked))
        return vetted

    def _rejected(
        self, checker: Checker, ask: Check, outcome: Outcome, checked: CheckResult
    ) -> Outcome:
        """Give the verdict on an output that is not valid as its own answer.

        testlib calls an invalid answer file its own failure, but here that file is the output.
        """
        if checked.answer_fault is None:
            return with_check(outcome, dataclasses.replace(checked, difference=None))
        if checker not in self.working_checkers:
            on_nothing = ask(NO_INPUT, NO_INPUT)
            if on_nothing.answer_fault == checked.answer_fault and outcome.output.strip():
                advice = "\nThe output is wrong, or else the checker fails on every output."
                checked = dataclasses.replace(checked, message=checked.message + advice)
                return replace(with_check(outcome, checked), reason=Reason.CHECKER_UNPROVEN)
        message = f"the checker finds it invalid, even as the answer file: {checked.answer_fault}"
        return with_check(outcome, CheckResult(Verdict.WA, message))


def _by_reference(ask: Check, attempts: Attempts, reference: str) -> Settled:
    own, standard = attempts[reference].outcome, attempts[reference].answer
    assert standard is not None
    outcomes = {}
    for name, attempt in attempts.items():
        outcome = replace(attempt.outcome, basis=Basis.REFERENCE)
        if attempt.answer is not None and name != reference:
            outcome = with_check(outcome, ask(standard, attempt.answer))
            if own.doubt:
                outcome = doubted(outcome, f"for the reference, {reference}, {own.doubt}")
        outcomes[name] = outcome
    return Settled(outcomes, None if own.doubt else standard, own)


def _refused(attempts: Attempts, reference: str, refusal: UnreliableReference) -> Settled:
    """Give JE to each answer that the reference's would have judged."""
    unjudged = CheckResult(Verdict.JE, str(refusal))
    outcomes = {
        name: attempt.outcome
        if attempt.answer is None or name == reference
        else with_check(attempt.outcome, unjudged)
        for name, attempt in attempts.items()
    }
    return Settled(outcomes, None, outcomes[reference], refusal=refusal)


def vote(ask: Check, attempts: Attempts, declared_wrong: set[str]) -> Settled:
    """Hold every answer against one that more than half of the voters agree with."""
    answers = {
        name: attempt.answer for name, attempt in attempts.items() if attempt.answer is not None
    }
    digests = {name: answer.digest() for name, answer in answers.items()}
    texts = {digests[name]: answer for name, answer in answers.items()}
    voters = [name for name in answers if name not in declared_wrong] or list(answers)
    ballots = [digests[name] for name in voters]
    failures: dict[str, CheckResult] = {}  # For each answer, a check of it that could not decide.

    @cache
    def checked(standard: str, answer: str) -> CheckResult:
        result = ask(texts[standard], texts[answer]) if standard != answer else _IDENTICAL
        if result.verdict in _UNDECIDED:
            failures.setdefault(answer, result)
        return result

    def agrees(standard: str, answer: str) -> bool:
        return checked(standard, answer).verdict is Verdict.AC

    candidates = _candidates(ballots, agrees)
    winner = next(
        (candidate for candidate in candidates if _has_majority(candidate, ballots, agrees)), None
    )
    outcomes = {name: attempt.outcome for name, attempt in attempts.items()}
    if winner is None:
        undecided = CheckResult(Verdict.DIFF, "the solutions disagree, and there is no majority")
        for name, digest in digests.items():
            outcomes[name] = with_check(outcomes[name], failures.get(digest, undecided))
        return Settled(outcomes)
    majority = [name for name in voters if agrees(winner, digests[name])]
    for name, digest in digests.items():
        if not agrees(winner, digest):
            tally = f"{len(majority)} of {len(voters)} agree"
            outcomes[name] = _outvoted(outcomes[name], checked(winner, digest), tally)
        elif digest != winner:
            outcomes[name] = replace(outcomes[name], score=checked(winner, digest).score)
    sure = [name for name in majority if not outcomes[name].doubt]
    return Settled(outcomes, answers[sure[0]] if len(sure) > 1 else None, majority=majority)


def _candidates(ballots: Sequence[str], agrees: Callable[[str, str], bool]) -> Iterator[str]:
    """Yield the answers that may have a majority.

    With a tolerance, agreement is not transitive, so several answers are tried, the commonest
    first. The last one is found by Boyer and Moore's method, which never misses a majority where
    agreement is transitive.
    """
    counts = Counter(ballots)
    yield from (answer for answer, _ in counts.most_common(_MOST_CANDIDATES))
    if len(counts) > _MOST_CANDIDATES:
        leader, lead = ballots[0], 0
        for ballot in ballots:
            leader = leader if lead else ballot
            lead += 1 if agrees(leader, ballot) else -1
        yield leader


def _has_majority(
    candidate: str, ballots: Sequence[str], agrees: Callable[[str, str], bool]
) -> bool:
    against = 0
    for ballot in ballots:
        against += not agrees(candidate, ballot)
        if 2 * against >= len(ballots):
            return False
    return True


def _outvoted(outcome: Outcome, checked: CheckResult, tally: str) -> Outcome:
    if checked.verdict in _UNDECIDED:
        return with_check(outcome, checked)
    message = f"it differs from the majority ({tally}): {checked.message}"
    return with_check(outcome, dataclasses.replace(checked, verdict=Verdict.DIFF, message=message))
