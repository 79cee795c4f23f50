"""How the sources of inputs share a search's time."""

from random import Random

import pytest

from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.search.input_sources import GrowingInputs, KnownInputs
from judge.search.mix import Schedule, TimedSource, Width


def growing(first_size):
    description = parse_description(Passage("n\na[n]"), Passage("1 <= n <= 10^5\n0 <= a <= 9"))
    return GrowingInputs(InputGenerator(description), first_size)


def test_large_inputs_grow_until_they_reach_the_bounds():
    source = growing(3000)
    sizes = [int(source.next(Random(1), number).text.split()[0]) for number in range(4)]
    assert sizes[0] <= 3000 < sizes[1] < sizes[3] == 10**5


def test_small_inputs_get_their_time_before_an_input_that_will_take_long():
    small, large = TimedSource("small", 1, KnownInputs([])), TimedSource("large", 1, growing(100))
    schedule = Schedule([Width([small, large], None)], 30)
    large.source.next(Random(1), 0)
    large.note_seconds(1)
    schedule.shares.charge(large, 1)
    schedule.shares.charge(small, 2)
    assert schedule.next(500, 3) is small
    schedule.shares.charge(small, 8)
    assert schedule.next(900, 11) is large


def turns(schedule, rounds, now=1, most_rounds=None):
    names = []
    for number in rounds:
        timed = schedule.next(number, now, most_rounds)
        schedule.shares.charge(timed, 1)
        names.append(timed.name)
    return names


def test_every_width_is_tried_from_the_start():
    widths = [Width([TimedSource(name, 1, None) for _ in range(3)], None) for name in "abc"]
    assert turns(Schedule(widths, 30), range(6)) == [*"abcabc"]


@pytest.mark.parametrize(
    ("rounds", "now", "most_rounds", "ready"),
    [(29, 9, None, "s"), (30, 2, None, "sm"), (100, 2, None, "sml"), (30, 9, None, "sml"),
     (3, 17, None, "sml"), (10, 2, 20, "sm")],
)  # fmt: skip
def test_larger_inputs_wait_for_enough_small_ones(rounds, now, most_rounds, ready):
    small, medium = TimedSource("s", 1, None), TimedSource("m", 1, None, may_be_slow=True)
    schedule = Schedule([Width([small, medium, TimedSource("l", 1, None, True)], None)], 30)
    schedule.next(0, 1)
    assert set(turns(schedule, [rounds] * 3, now, most_rounds)) == set(ready)


def test_the_schedule_ends_when_no_source_has_a_new_input():
    schedule = Schedule([Width([only := TimedSource("small", 1, None)], None)], 30)
    for _ in range(60):
        only.note_novelty(False)
    assert schedule.next(5, 1) is None


@pytest.mark.parametrize(("rounds", "now", "ready"), [(99, 4, "s"), (400, 4, "sm"), (99, 7, "sm")])
def test_quick_small_inputs_come_first(rounds, now, ready):
    small, medium = TimedSource("s", 1, None), TimedSource("m", 1, None, may_be_slow=True)
    schedule = Schedule([Width([small, medium], None)], 30, small_rounds=400)
    schedule.next(0, 1)
    assert set(turns(schedule, [rounds] * 3, now)) == set(ready)
