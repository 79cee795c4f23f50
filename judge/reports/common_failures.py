"""What many solutions' failures have in common: the hardest cases, and the same mistakes."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from judge.model.result import Result
from judge.model.verdict import Verdict
from judge.reports.failure_kinds import kind_key
from judge.reports.overview import Overview, shared_cause

_FEWEST_WHO_AGREE = 3


class HardRow(NamedTuple):
    case: str
    part: int | None
    ran: int
    verdicts: Counter[Verdict]  # Of the solutions that failed it.
    agreeing: int  # How many gave one and the same wrong answer, if that is most of them. Else 0.


def hardest_rows(overview: Overview) -> list[HardRow]:
    """List the rows that some solution failed, from the one that most of them did."""
    hard = []
    for row in overview.rows() if any(one.unexpected for one in overview.solutions) else ():
        ran = [result for result in row.cells.values() if result.ran]
        if failed := [one for one in ran if one.verdict.failed]:
            answers = Counter(one.digest for one in failed if one.verdict is Verdict.WA)
            same = max((times for digest, times in answers.items() if digest), default=0)
            is_most = same >= _FEWEST_WHO_AGREE and 2 * same > len(ran)
            verdicts = Counter(result.verdict for result in failed)
            hard.append(HardRow(row.case.name, row.part, len(ran), verdicts, same * is_most))
    return sorted(hard, key=lambda row: -row.verdicts.total())


def failure_groups(overview: Overview) -> list[list[Result]]:
    """Group the solutions' first failures, from the largest group.

    Two are alike if they are on the same row, and have the same answer or the same kind of crash.
    """
    groups: dict[object, list[Result]] = {}
    for profile in overview.profiles.values():
        if first := profile.first_failure:
            way = first.case, first.part, first.digest, kind_key(first)[1:]
            key = Verdict.CE if first.verdict is Verdict.CE else shared_cause(first) or way
            groups.setdefault(key, []).append(first)
    return sorted(groups.values(), key=lambda group: -len(group))
