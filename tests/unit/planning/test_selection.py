"""Choosing problems, solutions, cases and parts, and planning their jobs."""

import pickle

import pytest
from driver import SUM

from judge.errors import JudgeError
from judge.execution.shards import split
from judge.formats.project import ProjectFiles
from judge.model.summary import Shard
from judge.planning.choosing import Criteria, select
from judge.planning.overrides import Overrides
from judge.planning.plan import Plan

CASES = """
    input_file: in.txt
    solutions: {slow: {input_file: own.txt}}
    cases:
      - {name: small, input: 1, expected: {part1: 1, part2: 2}, time_limit: 3s}
      - {name: large, input: 2, expected: {part2: 4}}
      - {name: open, input: 3}
"""


@pytest.fixture
def choose(space):
    space.problem(CASES, fast_py=SUM, slow_py=SUM)
    space.write({"cases/q.yaml": "cases: [{name: small, input: 1}]", "solutions/q/fast.py": SUM})
    return lambda *targets, **criteria: select(
        ProjectFiles(space.root), Criteria(targets, **criteria)
    )


def runs(selection):
    return [
        (case.name, part) for case in selection.cases for part in case.parts_among(selection.parts)
    ]


def test_everything_is_chosen_by_default(choose):
    p, q = choose()
    assert runs(p) == [("small", 1), ("small", 2), ("large", 2), ("open", 1), ("open", 2)]
    assert (runs(q), p.complete, q.complete) == ([("small", None)], True, True)


def test_a_problem_with_nothing_that_matches_is_left_out(choose):
    assert [one.name for one in choose(solutions=("sl*",))] == ["p"]
    assert [(one.name, one.complete) for one in choose(cases=("small",))] == [
        ("p", False),
        ("q", True),
    ]
    assert [runs(one) for one in choose(parts=(1,))] == [[("small", 1), ("open", 1)]]


def test_a_selection_leaves_the_definition_whole(choose):
    (p,) = choose("p", solutions=("fast",), cases=("large",))
    assert (len(p.solutions), len(p.cases), len(p.problem.solutions), len(p.problem.cases)) == (
        1,
        1,
        2,
        3,
    )


@pytest.mark.parametrize(
    ("criteria", "phrase"),
    [
        ({"solutions": ("fats",)}, "Did you mean 'fast'"),
        ({"cases": ("huge*",)}, "no case matches"),
        ({"parts": (3,)}, "has a part 3"),
        ({"reference": "*"}, "matches 2 solutions"),
    ],
)
def test_a_choice_that_fits_nothing_is_an_error(choose, criteria, phrase):
    with pytest.raises(JudgeError, match=phrase):
        choose("p", **criteria)


def test_the_command_line_wins_over_a_case_and_a_solution(choose):
    (plain,), (changed,) = (
        choose("p"),
        choose("p", overrides=Overrides(time_limit=1, input_file="x")),
    )
    assert [case.limits.time for case in (*plain.cases, *changed.cases)] == [3, 10, 10, 1, 1, 1]
    assert [one.input_file for one in (*plain.solutions, *changed.solutions)] == [
        "in.txt",
        "own.txt",
        "x",
        "x",
    ]


def test_the_reference_need_not_be_chosen(choose):
    (p,) = choose("p", solutions=("fast",), reference="slow")
    assert ([solution.name for solution in p.solutions], p.problem.reference.name) == (
        ["fast"],
        "slow",
    )


def test_shards_share_out_whole_cases(choose, tmp_path):
    rows = [row for one in choose() for row in Plan(one, tmp_path).rows()]
    shards = [split(rows, Shard(index, 3))[0] for index in (1, 2, 3)]
    names = [[(row.plan.problem.name, row.case.name) for row in shard] for shard in shards]
    assert names == [[("p", "small")] * 2 + [("q", "small")], [("p", "large")], [("p", "open")] * 2]


def test_a_job_is_frozen_data_that_can_be_sent(choose, tmp_path):
    (p,) = choose("p")
    job = Plan(p, tmp_path).job(p.solutions[0], p.cases[0], 1)
    assert pickle.loads(pickle.dumps(job)) == job and not job.is_last_part
    with pytest.raises(AttributeError):
        job.part = 2
