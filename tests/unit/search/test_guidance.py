"""The guided sources, with programs that are only functions."""

from random import Random
from types import SimpleNamespace

import pytest
from search_answers import answer_to

from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.judging.profiling import Profile
from judge.judging.profiling.counts import EQUAL, GREATER, LESS
from judge.search.guidance.answers import LargeAnswers
from judge.search.guidance.boundaries import Boundaries
from judge.search.guidance.coverage import Coverage
from judge.search.guidance.mutations import ComparedConstants, CoveredMutations
from judge.search.inputs import RatedGenerator, Trust

PAIR = "a b", "1 <= a, b <= 10^9"
LIST = "n\na[n]", "1 <= n <= 1000\n1 <= a <= 3"


def described(texts, trust=Trust.SURE):
    generator = RatedGenerator(parse_description(*map(Passage, texts)), trust)
    return lambda: [(generator, generator)]


def numbers(given):
    return list(map(int, given.text.split()))


def inputs_of(source, tries):
    return list(filter(None, (source.next(Random(seed), seed) for seed in range(tries))))


def guide_of(difference, parent, prints=lambda value: value > 0):
    """Its program has one comparison."""

    def profile(profiler, text):
        value = difference(*map(int, text.split()))
        output = str(prints(value)).encode()
        return Profile({}, {}, frozenset(), output_start=output, difference_words=(0, value))

    return SimpleNamespace(
        profilers=["a"],
        profile=profile,
        parent=lambda random: parent,
        expect=lambda text: None,
        has_been_equal=lambda profiler, location: False,
    )


@pytest.mark.parametrize(
    "difference",
    [
        lambda a, b: a + 3 * b - 987654321,
        lambda a, b: a * a + b * b - 5000**2,
        lambda a, b: a // 100 - b,
        lambda a, b: a * a - 11 * b,  # Both numbers must move.
    ],
)
def test_a_comparison_is_brought_to_a_tie(difference):
    source = Boundaries(guide_of(difference, b"3000 1234\n"), described(PAIR))
    assert 0 in {difference(*numbers(given)) for given in inputs_of(source, 20)}


def test_a_boundary_that_changes_no_output_is_not_worth_a_round():
    guide = guide_of(lambda a, b: a - 777, b"5 5\n", prints=lambda value: 0)
    assert inputs_of(Boundaries(guide, described(PAIR)), 10) == []


def test_a_boundary_keeps_the_rules_and_the_trust_of_its_description():
    descriptions = described(("a b", "1 <= a <= b <= 1000"), Trust.GUESSED)
    ((generator, _),) = descriptions()
    made = inputs_of(Boundaries(guide_of(lambda a, b: a + b - 901, b"1 500\n"), descriptions), 20)
    assert made
    for given in made:
        assert objection(generator.description, given.text) is None
        assert not given.is_validated and given.description is generator


def test_changes_are_tried_until_one_is_promising():
    expected = []
    guide = SimpleNamespace(
        learn=lambda: None,
        parent=lambda random: b"2\n1 2\n",
        is_promising=lambda text, random: b"3" in text,
        expect=expected.append,
    )
    made = [given.text for given in inputs_of(CoveredMutations(guide, described(LIST)), 8)]
    assert expected == [text for text in made if b"3" in text]
    assert len(expected) == len(set(expected)) > 5


def test_a_count_is_tried_at_a_constant_and_beside_it():
    guide = SimpleNamespace(constants=[0, 613, 10**12], parent=lambda random: b"2\n1 2\n")
    made = [numbers(own) for own in inputs_of(ComparedConstants(guide, described(LIST)), 40)]
    assert {(own[0], len(own) - 1) for own in made} == {(612, 612), (613, 613), (614, 614)}


def test_the_answer_is_made_larger_until_that_stops_working():
    source, largest, tries = LargeAnswers(described(("n\na[n]", "1 <= n <= 60\n0 <= a <= 3"))), 0, 0
    source.note(answer_to(b"2\n2 3\n", "6"))
    for seed in range(2000):
        if given := source.next(Random(seed), seed):
            product = 1
            for number in numbers(given)[1:]:
                product *= number
            source.note(answer_to(given, str(product)))
            largest, tries = max(largest, product), seed
    assert largest > 2**64
    assert tries < 1999


def test_an_input_is_kept_for_new_code_a_new_bucket_or_new_sides():
    coverage = Coverage()
    runs = [
        ({1: 4}, {2: LESS}, True),
        ({1: 7}, {2: LESS}, False),
        ({1: 8}, {2: LESS}, True),
        ({1: 8, 3: 1}, {2: LESS}, True),
        ({1: 8}, {2: LESS | GREATER}, True),
    ]
    for counts, sides, is_new in runs:
        assert coverage.add(b"1", [Profile(counts, sides, frozenset())]) == is_new
    assert coverage.add(b"1", [None, Profile({1: 4}, {2: LESS | EQUAL}, frozenset())])
    assert (coverage.has_been_equal(0, 2), coverage.has_been_equal(1, 2)) == (False, True)


def test_an_input_that_does_something_rare_is_changed_more():
    coverage = Coverage()
    for text, location in [(b"rare", 1), *[(b"dull", 2)] * 20]:
        coverage.add(text, [Profile({location: 1}, {}, frozenset())])
    assert [coverage.parent(Random(seed)) for seed in range(100)].count(b"rare") > 75
