"""Holding results against what is declared of a solution."""

import pytest
from reporting import declaring, report_of, results_of

from judge.model.result import Basis
from judge.model.summary import Shard, Stop
from judge.model.verdict import Expectation, Verdict


@pytest.mark.parametrize(
    ("declared", "verdicts", "status"),
    [
        ((), "AC AC", 0),
        ((), "AC WA", 1),
        ((), "AC JE", 2),
        ((), "SKIP SKIP", 2),
        (("WA",), "AC WA", 0),
        (("WA",), "AC AC", 1),
        (("WA",), "WA RE", 1),
        (("WA",), "WA JE", 2),
        (("WA", "TLE"), "AC TLE", 0),
        (("AC", "WA"), "AC AC", 0),
    ],
)
def test_the_exit_status(declared, verdicts, status):
    rules = {"a": declaring(*declared)} if declared else {}
    assert report_of(results_of({"a": verdicts}), rules).exit_status == status


@pytest.mark.parametrize(
    "partial",
    [{"problem": {"complete": False}}, {"shard": Shard(1, 2)}, {"stopped": Stop.FAIL_FAST}],
)
def test_nothing_is_required_of_part_of_a_run(partial):
    (solution,) = report_of(results_of({"a": "AC AC"}), {"a": declaring("WA")}, **partial).solutions
    assert solution.unmet == ()


def test_a_rule_for_some_cases_looks_only_at_those():
    rule = Expectation(required=(Verdict.WA,), cases=frozenset({"c1"}))
    solutions = report_of(
        results_of({"a": "WA AC", "b": "AC WA"}), {"a": (rule,), "b": (rule,)}
    ).solutions
    assert [solution.unmet for solution in solutions] == [
        ("is declared to get WA on c1, but never did",),
        (),
    ]


def test_losing_a_vote_counts_as_the_declared_wrong_answer():
    results = results_of({"a": "RAN", "b": "RAN", "c": "DIFF"}, basis=Basis.VOTE)
    assert (report_of(results, {"c": declaring("WA")}).ok, report_of(results).ok) == (True, False)


def test_strict_makes_a_warning_that_follows_from_the_results_an_error():
    results = results_of({"a": "AC"}, doubt="it is odd")
    assert report_of(results).warnings == ("p: a on c0: it is odd",)
    assert [report_of(results, strict=strict).exit_status for strict in (False, True)] == [3, 2]


def test_runs_after_too_many_timeouts_are_given_up_even_if_they_were_made():
    report = report_of(results_of({"a": "TLE TLE AC TLE AC WA"}))
    assert [result.verdict for result in report.results] == [
        "TLE",
        "TLE",
        "AC",
        "TLE",
        "SKIP",
        "SKIP",
    ]
