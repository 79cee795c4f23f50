"""Groups of cases, and their scores."""

import pytest
from reporting import report_of, results_of

from judge.judging.protocols import printed_score
from judge.model.scoring import TOTAL, CaseResult, Group, Member, scores_of
from judge.model.verdict import Expectation

MEMBERS = (Member("c0"), Member("c1"), Member("c2"))
CASES = {"c0": CaseResult(True, 4), "c1": CaseResult(False), "c2": CaseResult(True)}


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ({"aggregation": "pass-fail"}, (0, False)),
        ({"aggregation": "pass-fail", "accepts": "any"}, (30, True)),
        ({"aggregation": "sum"}, (15, False)),
        ({"aggregation": "min"}, (1, False)),
        ({"aggregation": "max"}, (10, False)),
        ({"aggregation": "avg"}, (5, False)),
        ({"aggregation": "sum", "stops_at_reject": True}, (5, False)),
    ],
)
def test_each_way_of_adding_up(settings, score):
    group = Group("g", MEMBERS, best=30, accept_score=10, reject_score=1, **settings)
    assert scores_of([group], CASES) == {"g": score}


def test_a_group_scores_nothing_unless_those_that_it_requires_pass():
    groups = [Group(name, (Member(case),), best=10, requires=needs) for name, case, needs in [("x", "c0", ()), ("y", "c1", ()), ("after x", "c2", ("x",)), ("after y", "c2", ("y",))]]  # fmt: skip
    assert [score.points for score in scores_of(groups, CASES).values()] == [10, 0, 10, 0]


def test_a_case_that_never_ran_is_not_accepted():
    assert scores_of([Group("g", MEMBERS, best=10)], {"c0": CaseResult(True)})["g"] == (0, False)


def test_the_worse_part_of_a_case_counts():
    assert CaseResult(True, 5).with_part(CaseResult(False, 2)) == (False, 2)
    assert CaseResult(True, 5).with_part(CaseResult(True)) == (True, None)


def test_a_declared_score_is_checked_only_in_a_whole_run():
    groups = (Group(TOTAL, MEMBERS, "sum", 30, accept_score=10),)
    declared = {"a": (Expectation(score=(30, 30), group=TOTAL),)}
    whole, part = (
        report_of(
            results_of({"a": "AC WA AC"}), declared, {"groups": groups, "complete": complete}
        ).solutions[0]
        for complete in (True, False)
    )
    assert whole.unmet == ("is declared to score 30 in total, but scores 20",)
    assert (part.unmet, part.scores) == ((), {})


@pytest.mark.parametrize(
    ("line", "score"),
    [
        ("Score = 7.0, RunTime = 12 ms", 7),
        ("Score = 1,234,567", 1234567),
        ("score: 1,234.5; turns: 3\r", 1234.5),
        ("Score = 12 (best 20)", 12),
        ("Score = 7,5", None),
        ("Score = 0,125", None),
        ("Score = 1 234", None),
        ("Score = 2 million", None),
    ],
)
def test_the_score_that_a_tool_prints(line, score):
    assert printed_score(f"turn 1\n{line}\n") == score
