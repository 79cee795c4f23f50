"""Judging a case that has no expected output: by the reference, or else by a vote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.checkers.streams import identical
from judge.content import Content
from judge.engine.checking import check
from judge.engine.examiner import Examiner
from judge.engine.ruling import Ruling, ruled
from judge.engine.single_run import Attempt
from judge.model.problem import Case, Part
from judge.model.result import Basis, Result
from judge.model.verdict import Verdict


@dataclass(frozen=True)
class Consensus:
    results: list[Result]  # In the order of the attempts.
    trusted: Content | None = None  # The reference's answer, or that of a majority of several.
    reference: Result | None = None


def settle(examiner: Examiner, case: Case, part: Part, attempts: Sequence[Attempt]) -> Consensus:
    attempts = [_vetted(examiner, case, part, attempt) for attempt in attempts]
    if (reference := examiner.problem.reference) is None:
        return _vote(examiner, case, part, attempts)
    own = next((one for one in attempts if one.result.solution == reference.name), None)
    own = own or _vetted(examiner, case, part, examiner.attempt(reference, case, part))
    if own.answer is None:
        return replace(_vote(examiner, case, part, attempts), reference=own.result)
    results = []
    for attempt in attempts:
        result = replace(attempt.result, basis=Basis.REFERENCE)
        if attempt.answer is not None and attempt is not own:
            result = ruled(result, check(examiner.session, case, part, own.answer, attempt.answer))
        results.append(result)
    return Consensus(results, own.answer, own.result)


def _vetted(examiner: Examiner, case: Case, part: Part, attempt: Attempt) -> Attempt:
    """An answer that a checker program rejects even against itself is wrong, whoever agrees."""
    if attempt.answer is None or not case.checker.sources:
        return attempt
    ruling = check(examiner.session, case, part, attempt.answer, attempt.answer)
    if ruling.verdict is Verdict.WA:
        return Attempt(ruled(attempt.result, replace(ruling, difference=None)))
    # testlib calls an invalid answer file its own failure, so another solution may yet settle it.
    return (
        Attempt(ruled(attempt.result, ruling))
        if ruling.verdict is Verdict.JE and case.checker.kind != "testlib"
        else attempt
    )


def _vote(examiner: Examiner, case: Case, part: Part, attempts: Sequence[Attempt]) -> Consensus:
    answers = {one.result.solution: one.answer for one in attempts if one.answer is not None}
    wrong = {one.name for one in examiner.problem.solutions if one.declared_wrong}
    voters = [name for name in answers if name not in wrong] or list(answers)

    def rule(standard: str, name: str) -> Ruling:
        if standard == name or identical(answers[standard], answers[name]):
            return Ruling(Verdict.AC)
        return check(examiner.session, case, part, answers[standard], answers[name])

    # With a tolerance agreement is not transitive, so each voter's answer stands as a candidate.
    winner, rulings, votes = None, {}, 0
    for candidate in voters:
        rulings = {name: rule(candidate, name) for name in answers}
        votes = sum(rulings[name].verdict is Verdict.AC for name in voters)
        if 2 * votes > len(voters):
            winner = candidate
            break
    results = []
    for attempt in attempts:
        result, name = attempt.result, attempt.result.solution
        if name in answers and winner is None:
            results.append(_without_majority(result, [rule(other, name) for other in voters]))
        elif name in answers and rulings[name].verdict is not Verdict.AC:
            results.append(_outvoted(result, rulings[name], f"{votes} of {len(voters)} agree"))
        else:
            results.append(result)
    return Consensus(results, answers[winner] if winner and votes > 1 else None)


def _outvoted(result: Result, ruling: Ruling, tally: str) -> Result:
    if ruling.verdict is Verdict.JE:
        return ruled(result, ruling)
    message = f"it differs from the majority ({tally}): {ruling.message}"
    return ruled(result, replace(ruling, verdict=Verdict.DIFF, message=message))


def _without_majority(result: Result, rulings: list[Ruling]) -> Result:
    if failure := next((ruling for ruling in rulings if ruling.verdict is Verdict.JE), None):
        return ruled(result, failure)
    return ruled(result, Ruling(Verdict.DIFF, "the solutions disagree, and there is no majority"))
