"""The verdicts that a package's default grader gives to its groups of cases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from judge.model.scoring import TOTAL, Group
from judge.model.verdict import Expectation, Verdict

_WORST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class Grade(NamedTuple):
    verdict: Verdict
    reached: tuple[str, ...]  # The cases that a contest's judge runs, before it stops.


def grades_of(groups: Sequence[Group], verdicts: Mapping[str, Verdict]) -> dict[str, Grade]:
    """Grade each group. A case with no verdict may be a failure, so it can stop its group."""
    grades: dict[str, Grade] = {}
    for group in groups:
        own: list[Grade] = []
        for member in group.members:
            of_case = Grade(verdicts.get(member.name, Verdict.SKIP), (member.name,))
            own.append(grades[member.name] if member.is_group else of_case)
            if group.stops_at_reject and not own[-1].verdict.passed:
                break
        reached = tuple(case for grade in own for case in grade.reached)
        grades[group.name] = Grade(_verdict(group, [grade.verdict for grade in own]), reached)
    return grades


def _verdict(group: Group, verdicts: Sequence[Verdict]) -> Verdict:
    if group.is_accepted([verdict.passed for verdict in verdicts]):
        return Verdict.AC
    failures = [verdict for verdict in verdicts if not verdict.passed]
    worst = () if group.takes_first_error else _WORST_FIRST
    return next((verdict for verdict in worst if verdict in failures), failures[0])


def unmet_grades(
    rules: Sequence[Expectation], groups: Sequence[Group], verdicts: Mapping[str, Verdict]
) -> Iterator[str]:
    """Check the declarations that depend on the order of the cases."""
    grades = grades_of(groups, verdicts)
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
