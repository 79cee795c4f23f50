from random import Random

import pytest

from judge.model.objective import Objective
from judge.stats.score_leads import FEWEST_CASES, mean_lead


def verdicts(gain, cases=100, objective=Objective.MAXIMIZE, failures=0.0):
    """Give the verdicts of 100 trials. Cases differ a thousandfold, and each score has 3% noise."""
    found = []
    for random in map(Random, range(100)):

        def score(size, random=random):
            return None if random.random() < failures else size * random.gauss(1, 0.03)

        sizes = [10 ** random.uniform(2, 5) for _ in range(cases)]
        found.append(mean_lead([objective.lead(score(s * gain), score(s)) for s in sizes]).verdict)
    return found


@pytest.mark.parametrize("cases", [2, 5, 10, 100])
@pytest.mark.parametrize("failures", [0, 0.1])
def test_equal_solutions_tie(cases, failures):
    assert verdicts(1, cases, failures=failures).count("tie") >= 95


def test_two_percent_is_found_in_three_percent_of_noise():
    assert verdicts(1.02).count("better") >= 95
    assert verdicts(1.02, objective=Objective.MINIMIZE).count("worse") >= 95


def test_a_few_cases_prove_nothing_however_clear():
    assert mean_lead([0.5] * (FEWEST_CASES - 1)).verdict == "tie"
    assert mean_lead([0.5] * FEWEST_CASES).verdict == "better"


@pytest.mark.parametrize(
    ("objective", "score", "best", "share"),
    [
        ("maximize", 50, 200, 0.25),
        ("minimize", 200, 50, 0.25),
        ("minimize", 0, 0, 1),
        ("minimize", 3, 0, 0),
        ("maximize", -200, -50, 0.25),
        ("minimize", 5, -5, 0),
        ("minimize", None, 5, 0),
        ("minimize", None, None, 0),
    ],
)
def test_relative_scores(objective, score, best, share):
    assert Objective(objective).relative(score, best) == share
