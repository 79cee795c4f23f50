"""Groups of cases, and the scores and verdicts that results earn in them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from judge.data_class import DataClass
from judge.model.verdict import Expectation, Verdict

TOTAL = "total"  # The group whose score is the solution's.
_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda scores: math.fsum(scores) / len(scores),
}


class ScorePolicy(DataClass, frozen=True):
    """What a checker may say of a case's score."""

    rule: Literal["ignored", "any", "forbidden", "bounded", "unbounded", "required"] = "ignored"
    most: float | None = None
    least: float | None = None  # Where a score is required, a lower one rejects the output.


class Member(DataClass, frozen=True):
    name: str
    is_group: bool = False
    scale: float = 1  # From a case's worth to its checker, to its worth in this group.


class Group(DataClass, frozen=True):
    name: str
    members: tuple[Member, ...]
    aggregation: str = "pass-fail"  # Or sum, min, max or avg.
    best: float | None = None  # None where it has no bound.
    accept_score: float = 0  # Of a case, unless its checker gave one.
    reject_score: float = 0
    requires: tuple[str, ...] = ()  # Groups that must pass for this one to score.
    stops_at_reject: bool = False
    accepts: str = "all"  # It counts as accepted if all members do, or any, or always.
    takes_first_error: bool = False  # Its verdict is that of its first failure, not of its worst.
    least: float | None = None  # A lower score is a fault in the problem.
    most: float | None = None  # So is a higher one.

    def is_accepted(self, passed: Sequence[bool]) -> bool:
        return all(passed) or self.accepts == "always" or (self.accepts == "any" and any(passed))


class Score(NamedTuple):
    points: float
    accepted: bool


class CaseResult(NamedTuple):
    """What scoring needs to know of one solution on one case."""

    accepted: bool
    score: float | None = None  # From its checker.

    def with_part(self, other: CaseResult) -> CaseResult:
        """Join the results for two parts of a case. The worse one counts."""
        score = None if self.score is None or other.score is None else min(self.score, other.score)
        return CaseResult(self.accepted and other.accepted, score)


def scores_of(groups: Sequence[Group], by_case: Mapping[str, CaseResult]) -> dict[str, Score]:
    """Score each group. A group must come after the groups that it holds or requires."""
    scores: dict[str, Score] = {}
    for group in groups:
        allowed = all(scores[name].accepted for name in group.requires)
        scores[group.name] = _score(group, scores, by_case) if allowed else Score(0, False)
    return scores


def scores_out_of_range(groups: Sequence[Group], scores: Mapping[str, Score]) -> Iterator[str]:
    """Describe each score that its group does not allow."""
    for group in groups if scores else ():
        points, accepted = scores[group.name]
        for bound, sign, side in ((group.most, 1, "above"), (group.least, -1, "below")):
            # A rejected group may score worse than its range, but never better.
            applies = accepted or bound == group.best
            if bound is not None and applies and sign * (points - bound) > 1e-6:
                yield f"{points:g} in {group.name}, which is {side} that group's limit of {bound:g}"


def _score(group: Group, groups: Mapping[str, Score], cases: Mapping[str, CaseResult]) -> Score:
    earned = []
    for member in group.members:
        earned.append(
            groups[member.name]
            if member.is_group
            else _case_score(group, member, cases.get(member.name, CaseResult(False)))
        )
        if group.stops_at_reject and not earned[-1].accepted:
            break
    accepted = group.is_accepted([score.accepted for score in earned])
    if group.aggregation == "pass-fail":
        return Score((group.best or 0) if accepted else 0, accepted)
    return Score(
        round(_AGGREGATES[group.aggregation]([s.points for s in earned] or [0]), 9), accepted
    )


def _case_score(group: Group, case: Member, result: CaseResult) -> Score:
    if result.score is not None:
        return Score(result.score * case.scale, result.accepted)
    return Score(group.accept_score if result.accepted else group.reject_score, result.accepted)


_WORST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class GroupVerdict(NamedTuple):
    verdict: Verdict
    reached: tuple[str, ...]  # The cases that a contest's judge runs, before it stops.


def group_verdicts(
    groups: Sequence[Group], verdicts: Mapping[str, Verdict]
) -> dict[str, GroupVerdict]:
    """Grade each group. A case with no verdict may be a failure, so it can stop its group."""
    grades: dict[str, GroupVerdict] = {}
    for group in groups:
        own: list[GroupVerdict] = []
        for member in group.members:
            of_case = GroupVerdict(verdicts.get(member.name, Verdict.SKIP), (member.name,))
            own.append(grades[member.name] if member.is_group else of_case)
            if group.stops_at_reject and not own[-1].verdict.passed:
                break
        reached = tuple(case for grade in own for case in grade.reached)
        grades[group.name] = GroupVerdict(
            _verdict(group, [grade.verdict for grade in own]), reached
        )
    return grades


def _verdict(group: Group, verdicts: Sequence[Verdict]) -> Verdict:
    if group.is_accepted([verdict.passed for verdict in verdicts]):
        return Verdict.AC
    failures = [verdict for verdict in verdicts if not verdict.passed]
    worst = () if group.takes_first_error else _WORST_FIRST
    return next((verdict for verdict in worst if verdict in failures), failures[0])


def unmet_group_verdicts(
    rules: Sequence[Expectation], groups: Sequence[Group], verdicts: Mapping[str, Verdict]
) -> Iterator[str]:
    """Check the declarations that depend on the order of the cases."""
    grades = group_verdicts(groups, verdicts)
    judged = {case: verdict for case, verdict in verdicts.items() if verdict in _WORST_FIRST}
    for rule in rules:
        reached = grades[TOTAL].reached if rule.until_break else ()
        if case := next(
            (c for c in reached if c in judged and judged[c] not in rule.permitted), ""
        ):
            permitted = " or ".join(rule.permitted)
            yield f"is declared to get only {permitted}, but gets {judged[case]} on {case}"
        if rule.grade and rule.group:
            verdict, reached = grades[rule.group]
            is_known = all(case in judged or verdicts.get(case) is Verdict.AC for case in reached)
            if is_known and verdict not in rule.grade:
                yield f"is declared to get {rule.grade[0]} in {rule.group}, but gets {verdict}"
