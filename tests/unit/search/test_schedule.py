"""How the sources of inputs share a search's time."""

from random import Random

from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.search.input_sources import GrowingInputs, KnownInputs
from judge.search.mix import Schedule, Stage, TimedSource


def growing(first_size):
    description = parse_description(Passage("n\na[n]"), Passage("1 <= n <= 10^5\n0 <= a <= 9"))
    return GrowingInputs(InputGenerator(description), first_size)


def test_large_inputs_grow_until_they_reach_the_bounds():
    source = growing(3000)
    sizes = [int(source.next(Random(1), number).text.split()[0]) for number in range(4)]
    assert sizes[0] <= 3000 < sizes[1] < sizes[3] == 10**5


def test_small_inputs_get_their_time_before_an_input_that_will_take_long():
    small, large = TimedSource("small", 1, KnownInputs([])), TimedSource("large", 1, growing(100))
    schedule = Schedule([Stage([small, large], None)], 30)
    large.source.next(Random(1), 0)
    large.note_seconds(1)
    schedule.shares.charge(large, 1)
    schedule.shares.charge(small, 2)
    assert schedule.next(500, 3) is small
    schedule.shares.charge(small, 8)
    assert schedule.next(900, 11) is large
