"""The climb, on made-up costs. No program runs."""

from random import Random
from types import SimpleNamespace

import pytest

from judge.content import Bytes
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.model.limits import Limits
from judge.model.problem import Case
from judge.model.result import Outcome
from judge.model.verdict import Verdict
from judge.search.budget import TimeShares
from judge.search.inputs import Answer, RatedGenerator, Trust
from judge.search.slow import climb as climbing
from judge.search.slow.families import Described

LISTS = "n\na[n]\nb[n]", "1 <= n <= 2000\n1 <= a, b <= 10^6"


@pytest.fixture(autouse=True)
def clock_that_counts_trials(monkeypatch):
    class Turns(TimeShares):
        def charge(self, work, seconds):
            super().charge(work, work.size**0.5)

    monkeypatch.setattr(climbing, "TimeShares", Turns)
    monkeypatch.setattr(climbing, "time", SimpleNamespace(monotonic=lambda: 0))


def climbed(described, cost_ms, is_valid=lambda numbers: True, trials=1500):
    """Give the climb, and the first valid input that takes over 1 s."""
    rated = RatedGenerator(parse_description(*map(Passage, described)), Trust.SURE)
    families = [Described(rated, True)]
    oracle = SimpleNamespace(
        validators=(),
        problem=SimpleNamespace(limits=Limits(time=1)),
        is_accepted=lambda text: is_valid(list(map(int, text.split()))),
    )
    climb, random = climbing.Climb(oracle, lambda: families, seed=1), Random(1)
    for given in filter(None, (climb.next(random, number) for number in range(trials))):
        ms = 1 + cost_ms(list(map(int, given.text.split())))
        if ms > 1000 and oracle.is_accepted(given.text):
            return climb, given
        result = Outcome(Verdict.RAN, ms, ms).named("p", "a", "generated", None)
        climb.note(Answer(given, None, Case("generated", Bytes(given.text)), [result]))
    return climb, None


def test_two_traits_are_combined():
    def cost(numbers):
        n, a, b = numbers[0], numbers[1 : numbers[0] + 1], numbers[numbers[0] + 1 :]
        return n * n / 50_000 * (1 + 4 * (len(set(a)) == 1)) * (1 + 4 * (b == sorted(set(b))))

    _, found = climbed(LISTS, cost)
    assert "n = 2,000" in found.shape and "all equal" in found.shape


def test_a_short_input_is_edited_beyond_any_shape():
    def cost(numbers):
        return 1100 / (1 + abs(numbers[0] - 613_000) / 10_000)

    _, found = climbed(("k", "1 <= k <= 10^6"), cost)
    assert abs(int(found.text) - 613_000) < 1000


def test_it_finds_the_largest_size_that_a_validator_allows():
    climb, _ = climbed(LISTS, lambda numbers: 0, lambda numbers: numbers[0] <= 700, trials=250)
    ((reach, _),) = climb.reached.values()
    assert 250 < reach * 2000 <= 700


def test_it_ends_when_there_are_no_new_inputs():
    climb, _ = climbed(("k", "1 <= k <= 3"), lambda numbers: 0, trials=300)
    assert climb.is_exhausted
