"""Voting on a case that has no expected output."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.content import Bytes
from judge.execution.consensus import vote
from judge.judging.job import Attempt
from judge.judging.protocols import CheckResult
from judge.model.result import Outcome
from judge.model.verdict import Verdict


def held(answers, agree=int.__eq__, wrong=()):
    """Vote on some numbers. It gives the verdicts, the trusted answer and the number of checks."""
    checks = []

    def ask(expected, output):
        checks.append(output)
        agreed = agree(int(expected.read()), int(output.read()))
        return CheckResult({True: Verdict.AC, False: Verdict.WA, None: Verdict.JE}[agreed])

    attempts = {at: Attempt(Outcome(Verdict.RAN), Bytes(b"%d" % n)) for at, n in enumerate(answers)}
    settled = vote(ask, attempts, set(wrong))
    verdicts = " ".join(outcome.verdict for outcome in settled.outcomes.values())
    return verdicts, settled.trusted and int(settled.trusted.read()), len(checks)


@pytest.mark.parametrize(
    ("answers", "verdicts", "trusted"),
    [
        ([1], "RAN", None),
        ([1, 1], "RAN RAN", 1),
        ([1, 2], "DIFF DIFF", None),
        ([2, 1, 1], "DIFF RAN RAN", 1),
        ([1, 1, 2, 2], "DIFF DIFF DIFF DIFF", None),
    ],
)
def test_more_than_half_must_agree(answers, verdicts, trusted):
    assert held(answers)[:2] == (verdicts, trusted)


def test_a_solution_that_is_declared_wrong_has_no_vote():
    assert held([1, 2, 2], wrong=[1, 2])[:2] == ("RAN DIFF DIFF", None)


def test_with_a_tolerance_the_answer_in_the_middle_wins():
    assert held([0, 2, 1, 9], lambda a, b: abs(a - b) <= 1)[0] == "RAN RAN RAN DIFF"


def test_a_checker_that_fails_gives_no_verdict():
    assert held([1, 2], lambda a, b: None)[0] == "JE JE"


@given(st.lists(st.integers(0, 29), min_size=1, max_size=40))
def test_a_majority_is_always_found_where_agreement_is_transitive(answers):
    odd = sum(answer % 2 for answer in answers)
    winner = None if 2 * odd == len(answers) else int(2 * odd > len(answers))
    wanted = " ".join("RAN" if answer % 2 == winner else "DIFF" for answer in answers)
    assert held(answers, lambda a, b: a % 2 == b % 2)[0] == wanted


@pytest.mark.parametrize("agree", [int.__eq__, lambda a, b: a == b or min(a, b) >= 100])
def test_the_checks_grow_with_the_voters_and_not_with_their_square(agree):
    assert held(range(300), agree)[2] < 8 * 300
