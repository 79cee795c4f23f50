"""Judging a case that has no expected output: by the reference, or else by a vote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.checkers.streams import identical
from judge.content import Content
from judge.judging.checking import check
from judge.judging.examiner import Examiner
from judge.judging.ruling import CheckResult, doubted, ruled
from judge.judging.single_run import Attempt
from judge.model.problem import Case, Part
from judge.model.result import Basis, Reason, Result
from judge.model.verdict import Verdict
from judge.sandbox.sandbox import NO_INPUT


@dataclass(frozen=True)
class Consensus:
    results: list[Result]  # In the order of the attempts.
    trusted: Content | None = None  # The reference's answer, or that of a majority of several.
    reference: Result | None = None


def settle(examiner: Examiner, case: Case, part: Part, attempts: Sequence[Attempt]) -> Consensus:
    attempts = _vetted(examiner, case, part, attempts)
    if (reference := examiner.problem.reference) is None:
        return _vote(examiner, case, part, attempts)
    own = next((one for one in attempts if one.result.solution == reference.name), None)
    own = own or _vetted(examiner, case, part, [examiner.attempt(reference, case, part)])[0]
    if own.answer is None:
        return replace(_vote(examiner, case, part, attempts), reference=own.result)
    results = []
    for attempt in attempts:
        result = replace(attempt.result, basis=Basis.REFERENCE)
        if attempt.answer is not None and attempt is not own:
            result = ruled(result, check(examiner.session, case, part, own.answer, attempt.answer))
            if own.result.doubt:
                result = doubted(result, f"for the reference, {reference.name}, {own.result.doubt}")
        results.append(result)
    return Consensus(results, None if own.result.doubt else own.answer, own.result)


def _vetted(
    examiner: Examiner, case: Case, part: Part, attempts: Sequence[Attempt]
) -> Sequence[Attempt]:
    """An answer that a checker program rejects even against itself is wrong, whoever agrees."""
    if not case.checker.sources:
        return attempts
    rulings = {
        one.result.solution: check(examiner.session, case, part, one.answer, one.answer)
        for one in attempts
        if one.answer is not None
    }
    if any(ruling.verdict is Verdict.AC for ruling in rulings.values()):
        examiner.checker_has_accepted = True
    vetted = []
    for attempt in attempts:
        if (ruling := rulings.get(attempt.result.solution)) is None:
            vetted.append(attempt)
        elif ruling.verdict is Verdict.AC:
            vetted.append(replace(attempt, result=replace(attempt.result, score=ruling.score)))
        else:
            vetted.append(Attempt(_rejected(examiner, case, part, attempt.result, ruling)))
    return vetted


def _rejected(
    examiner: Examiner, case: Case, part: Part, result: Result, ruling: CheckResult
) -> Result:
    """testlib calls an invalid answer file its own failure. Here that file is the output."""
    if ruling.answer_fault is None:
        return ruled(result, replace(ruling, difference=None))
    if not examiner.checker_has_accepted:
        on_nothing = check(examiner.session, case, part, NO_INPUT, NO_INPUT)
        if on_nothing.answer_fault == ruling.answer_fault and result.output.strip():
            advice = "\nThe output is wrong, or else the checker fails on every output."
            failed = ruled(result, replace(ruling, message=ruling.message + advice))
            return replace(failed, reason=Reason.CHECKER_UNPROVEN)
    message = f"the checker finds it invalid, even as the answer file: {ruling.answer_fault}"
    return ruled(result, CheckResult(Verdict.WA, message))


def _vote(examiner: Examiner, case: Case, part: Part, attempts: Sequence[Attempt]) -> Consensus:
    answers = {one.result.solution: one.answer for one in attempts if one.answer is not None}
    own_results = {one.result.solution: one.result for one in attempts}
    wrong = {one.name for one in examiner.problem.solutions if one.declared_wrong}
    voters = [name for name in answers if name not in wrong] or list(answers)

    def rule(standard: str, name: str) -> CheckResult:
        if standard == name or identical(answers[standard], answers[name]):
            return CheckResult(Verdict.AC, score=own_results[name].score)
        return check(examiner.session, case, part, answers[standard], answers[name])

    # With a tolerance agreement is not transitive, so each voter's answer stands as a candidate.
    winner, rulings, majority = None, {}, []
    for candidate in voters:
        rulings = {name: rule(candidate, name) for name in answers}
        majority = [name for name in voters if rulings[name].verdict is Verdict.AC]
        if 2 * len(majority) > len(voters):
            winner = candidate
            break
    results = []
    for name, result in own_results.items():
        if name not in answers:
            results.append(result)
        elif winner is None:
            results.append(_without_majority(result, [rule(other, name) for other in voters]))
        elif rulings[name].verdict is Verdict.AC:
            results.append(replace(result, score=rulings[name].score))
        else:
            tally = f"{len(majority)} of {len(voters)} agree"
            results.append(_outvoted(result, rulings[name], tally))
    sure = [name for name in majority if not own_results[name].doubt]
    return Consensus(results, answers[sure[0]] if winner and len(sure) > 1 else None)


def _outvoted(result: Result, ruling: CheckResult, tally: str) -> Result:
    if ruling.verdict is Verdict.JE:
        return ruled(result, ruling)
    message = f"it differs from the majority ({tally}): {ruling.message}"
    return ruled(result, replace(ruling, verdict=Verdict.DIFF, message=message))


def _without_majority(result: Result, rulings: list[CheckResult]) -> Result:
    if failure := next((ruling for ruling in rulings if ruling.verdict is Verdict.JE), None):
        return ruled(result, failure)
    return ruled(
        result, CheckResult(Verdict.DIFF, "the solutions disagree, and there is no majority")
    )
