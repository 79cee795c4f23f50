"""The statistics, on made-up samples with drift and outliers."""

import math
from itertools import combinations
from random import Random

import pytest

from judge.model.measurement import Point
from judge.stats.comparison import compare_all, settled
from judge.stats.growth import crossover, fit
from judge.stats.intervals import student_quantile


@pytest.mark.parametrize(
    ("confidence", "freedom", "table"),
    [(0.95, 1, 12.706), (0.99, 2, 9.925), (0.95, 5, 2.571), (0.999, 10, 4.587), (0.99, 120, 2.617)],
)
def test_quantiles_match_the_tables(confidence, freedom, table):
    assert student_quantile(confidence, freedom) == pytest.approx(table, abs=1e-3)


def noisy(random, cost):
    return cost * random.lognormvariate(0, 0.08) * (4 if random.random() < 0.05 else 1)


def race(seed, costs, rounds):
    """The machine slows by half and recovers, and one run in twenty is hit. It may stop early."""
    random, samples, runs = Random(seed), {name: [] for name in costs}, 0
    pairs = {(a, b): (samples[a], samples[b]) for a, b in combinations(costs, 2)}
    for number in range(1, rounds + 1):
        for name in random.sample(list(costs), len(costs)):
            runs += 1
            samples[name].append(noisy(random, costs[name]) * (1.25 + 0.25 * math.sin(runs / 40)))
        if early := settled(pairs, number):
            return early, number
    return compare_all(pairs), rounds


@pytest.mark.parametrize(("solutions", "rounds"), [(2, 3), (2, 8), (2, 140), (6, 20)])
def test_equals_tie_however_many_pairs_and_looks(solutions, rounds):
    costs = dict.fromkeys("abcdef"[:solutions], 20)
    verdicts = [{one.verdict for one in race(seed, costs, rounds)[0]} for seed in range(200)]
    assert verdicts.count({"tie"}) >= 196


def test_ten_percent_is_found_and_its_interval_holds_it():
    found = [race(seed, {"a": 22, "b": 20}, 200)[0][0] for seed in range(100)]
    assert sum(one.verdict == "slower" for one in found) >= 97
    assert sum(one.low < 1.1 < one.high for one in found) >= 97


def test_a_plain_difference_stops_early():
    (comparison,), rounds = race(1, {"a": 10, "b": 50}, 500)
    assert comparison.verdict == "faster" and rounds <= 32


def curve(seed, work, sizes):
    random = Random(seed)
    points = [Point(n, tuple(noisy(random, 15 + work(n)) for _ in range(9))) for n in sizes]
    return fit(points, [noisy(random, 15) for _ in range(9)])


@pytest.mark.parametrize(("power", "names"), [(1, ("n", "n log n")), (2, ("n^2",)), (3, ("n^3",))])
def test_exponents_and_predictions(power, names):
    for seed in range(30):
        found = curve(seed, lambda n: 6000 * (n / 1600) ** power, (100, 200, 400, 800, 1600))
        assert abs(found.power.slope - power) < 0.2 and found.nearest_class in names
        assert found.predict(16000, -1) < 15 + 6000 * 10**power < found.predict(16000, 1)


def test_what_is_no_usual_power():
    assert curve(1, lambda n: 2**n / 1000, (14, 16, 18, 20, 22)).nearest_class == "exponential"
    assert curve(1, lambda n: n**2.5 / 1000, (100, 200, 400, 800)).nearest_class is None
    assert curve(1, lambda n: n / 1000, (100, 200, 400, 800)) is None


def test_where_one_overtakes_another():
    sizes = (100, 200, 400, 800, 1600)
    steep, flat = curve(1, lambda n: n * n / 500, sizes), curve(2, lambda n: n, sizes)
    assert 400 < crossover(steep, flat) < 620
    assert (
        crossover(flat, steep) is None and crossover(flat, curve(3, lambda n: 2 * n, sizes)) is None
    )
