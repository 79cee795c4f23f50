"""Holding a solution's results against what is declared of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judge.model.result import Basis, Result
from judge.model.scoring import TOTAL, Group, Score, scores_of
from judge.model.summary import ProblemSummary, SolutionSummary
from judge.model.verdict import Expectation, Verdict, declared_wrong, permits


@dataclass(frozen=True)
class SolutionResult:
    problem: str
    solution: str
    declared_wrong: bool
    results: tuple[Result, ...]
    unexpected: tuple[Result, ...]  # Results that its declaration does not permit.
    unmet: tuple[str, ...]  # What its declaration requires, and did not happen.
    scores: Mapping[str, Score]  # By group; none unless all of the cases ran.

    @property
    def ok(self) -> bool:
        return not self.unexpected and not self.unmet


def is_unexpected(result: Result, expectations: tuple[Expectation, ...]) -> bool:
    if not result.verdict.failed:
        return result.verdict is Verdict.JE
    if result.basis is not Basis.EXPECTED and result.verdict is not Verdict.CE:
        return not declared_wrong(expectations)
    return not permits(expectations, result.case, result.verdict)


def hold_against(
    problem: ProblemSummary,
    solution: SolutionSummary,
    results: Sequence[Result],
    whole: bool,
    scorable: bool,
) -> SolutionResult:
    """`whole` says that all of the problem's own cases ran, without which nothing is required."""
    rules = solution.expectations
    unexpected = tuple(result for result in results if is_unexpected(result, rules))
    judged = [result for result in results if result.verdict is not Verdict.SKIP]
    unmet = []
    scores = scores_of(problem.groups, results) if whole and judged and scorable else {}
    if whole and judged:
        for rule in rules:
            unmet += _unmet_score(rule, scores, problem.groups) if scores else []
            unmet += _unmet(rule, [result for result in judged if rule.covers(result.case)])
    wrong = declared_wrong(rules)
    return SolutionResult(
        problem.name, solution.name, wrong, tuple(results), unexpected, tuple(unmet), scores
    )


def _unmet(rule: Expectation, results: list[Result]) -> list[str]:
    # Losing a vote is how a wrong answer shows where no output is expected.
    seen = {Verdict.WA if result.verdict is Verdict.DIFF else result.verdict for result in results}
    scope = "" if rule.cases is None else f" on {_some(sorted(rule.cases))}"
    unmet = []
    if rule.required and not seen.intersection(rule.required):
        unmet.append(f"is declared to get {' or '.join(rule.required)}{scope}, but never did")
    if rule.message and not any(rule.message in result.message for result in results):
        unmet.append(f"is declared to get the message '{rule.message}'{scope}, but never did")
    return unmet


def _unmet_score(
    rule: Expectation, scores: Mapping[str, Score], groups: Sequence[Group]
) -> list[str]:
    if rule.partial:
        total = scores[TOTAL]
        if not total.accepted or total.points == groups[-1].best:
            found = f"scores {total.points:g}" if total.accepted else "is rejected"
            return [f"is declared to be accepted with less than the best score, but {found}"]
    if rule.score and rule.group and rule.group in scores:
        (least, most), points = rule.score, scores[rule.group].points
        if not least - 1e-6 <= points <= most + 1e-6:
            wanted = f"{least:g}" if least == most else f"{least:g} to {most:g}"
            return [f"is declared to score {wanted} in {rule.group}, but scores {points:g}"]
    return []


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "") or "no case"
