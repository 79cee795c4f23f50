"""The verdicts and the allowed scores of a package's groups."""

import pytest

from judge.model.scoring import Group, Member, Score, group_verdicts, scores_out_of_range
from judge.model.verdict import Verdict


@pytest.mark.parametrize(
    ("settings", "verdicts", "grade", "reached"),
    [
        ({"stops_at_reject": True}, "AC WA RE", "WA", 2),
        ({"stops_at_reject": True}, "AC SKIP RE", "SKIP", 2),
        ({}, "WA TLE RE", "RE", 3),
        ({"takes_first_error": True}, "AC WA RE", "WA", 3),
        ({"accepts": "any"}, "WA AC RE", "AC", 3),
    ],
)
def test_a_groups_verdict(settings, verdicts, grade, reached):
    group = Group("g", tuple(map(Member, "abc")), **settings)
    by_case = dict(zip("abc", map(Verdict, verdicts.split()), strict=True))
    assert group_verdicts([group], by_case)["g"] == (grade, tuple("abc"[:reached]))


@pytest.mark.parametrize(
    ("points", "accepted", "faults"),
    [(60, True, 0), (61, True, 1), (61, False, 1), (0, True, 1), (0, False, 0)],
)
def test_only_a_rejected_group_may_score_worse_than_its_range(points, accepted, faults):
    groups = [Group("g", (), best=60, least=10, most=60)]
    assert len(list(scores_out_of_range(groups, {"g": Score(points, accepted)}))) == faults
