"""Which cases a benchmark times, and when noise leaves it unsure."""

import pytest

from judge.benchmarking.comparing import Cost, choose
from judge.benchmarking.timing_gaps import of_noise
from judge.model.measurement import Comparison


@pytest.mark.parametrize(
    ("old", "new", "needed"),
    [
        ([900, 1, 1], [900, 1, 400], {0, 2}),
        ([100] + [10] * 30, [100] + [20] * 30, set(range(12))),
        ([1, 3, 1], [1, 1, 400], {2}),
    ],
)
def test_the_timed_cases_show_what_all_of_them_would(old, new, needed):
    costs = [{"old": Cost(a, a), "new": Cost(b, b)} for a, b in zip(old, new, strict=True)]
    assert needed <= set(choose(costs, [("new", "old")], seconds=0.001))


def test_a_large_slowdown_that_noise_hides_is_unsure_and_a_small_one_is_not():
    def gaps(ratio):
        return list(of_noise([Comparison("a", "old", ratio, 0.9, 3, "tie")], threshold=0.05))

    assert gaps(1.6) and not gaps(1.1)
