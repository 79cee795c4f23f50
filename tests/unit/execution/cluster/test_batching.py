"""How many jobs a batch holds, and which."""

from collections import deque

import pytest

from judge.execution.cluster.batching import Backlog, JobQueue, PendingJob
from judge.execution.cluster.membership import Member


def workers(*threads):
    return frozenset(Member(f"address {at}", f"w{at}", count) for at, count in enumerate(threads))


def add(backlog, capable, name, jobs, seconds=None, built_on=()):
    queue = JobQueue(built_on=set(built_on), is_new=not built_on, last_job_seconds=seconds)
    queue.waiting = deque(PendingJob(name, queue, print, lambda: None) for _ in range(jobs))
    backlog.put(queue, restriction := queue.restriction(capable))
    return restriction


def names(batch):
    return "".join(pending.job for pending in batch)


@pytest.mark.parametrize(
    ("threads", "jobs", "seconds", "are_busy", "size"),
    [
        (2, 2000, 0.002, True, 150),
        (2, 2000, 0.0001, True, 300),
        (2, 60, 0.7, True, 1),
        (200, 2000, 1, True, 5),
        (1000, 6000, 4, True, 2),
        (8, 80, 0.002, True, 10),  # The last jobs are shared among all threads.
        (8, 8, 0.002, True, 0),
        (8, 8, 0.002, False, 1),
    ],
)
def test_the_size_of_a_batch(threads, jobs, seconds, are_busy, size):
    backlog, capable = Backlog(), workers(threads)
    restriction = add(backlog, capable, "a", jobs, seconds, built_on=capable)
    assert len(backlog.take(restriction, are_busy)) == size


def test_only_the_first_batch_of_a_new_program_is_larger_than_its_share():
    backlog, capable = Backlog(), workers(50, 50)
    restriction = add(backlog, capable, "a", 125, 0.1)
    assert [len(backlog.take(restriction, False)) for _ in range(3)] == [25, 1, 1]


def test_programs_take_turns_and_share_a_batch_only_with_those_built_on_the_same_workers():
    backlog, capable = Backlog(), workers(1, 1)
    first, second = capable
    restriction = add(backlog, capable, "a", 8, 0.1, [first])
    other = add(backlog, capable, "b", 8, 0.1, [second])
    add(backlog, capable, "c", 1, 0.1, [first])
    assert restriction == (capable, {first})
    assert [names(backlog.take(restriction, False)) for _ in range(3)] == ["aa", "ca", "aa"]
    assert names(backlog.take(other, False)) == "bb"
