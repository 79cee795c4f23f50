"""Which of a worker's failures stand, and where a doubted job goes next."""

from pathlib import Path

import pytest

from judge.building.table import Languages
from judge.content import Bytes
from judge.execution.cluster.batching import JobQueue, PendingJob
from judge.execution.cluster.membership import Member
from judge.execution.cluster.requirements import ISOLATION
from judge.execution.cluster.worker_faults import accepts, returns_to_workers
from judge.judging.job import Attempt, Job
from judge.model.problem import Case, FileUsage, Solution, Source
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict

NO_MODULE = Outcome(Verdict.RE, stderr="ModuleNotFoundError: No module named 'mine'")
NO_FILE = Outcome(Verdict.RE, stderr="FileNotFoundError: 'table.txt'")
KILLED = Outcome(Verdict.RE, reason=Reason.KILLED)
PYTHON = Languages().by_name["python"]


def pending_job(untrusted=False):
    source = Source(Path("a.py"), untrusted=untrusted)
    solution = Solution("a", source, file_usage=FileUsage(may_open_files=True))
    queue = JobQueue(PYTHON, frozenset([ISOLATION] * untrusted))
    return PendingJob(Job(solution, Case("1", Bytes(), {})), queue, print, lambda: None)


def fates(pending, outcomes):
    """Have a new worker give each outcome, and say what becomes of the job each time."""
    for number, outcome in enumerate(outcomes):
        if accepts(pending, Member(f"address {number}", f"w{number}", 1), Attempt(outcome)):
            yield "stands"
        elif pending.queue.local_reason:
            yield "program-here"
        else:
            yield "job-here" if pending.local_reason else "again"


@pytest.mark.parametrize(
    ("outcome", "trusted", "untrusted"),
    [
        (Outcome(Verdict.AC), "stands", "stands"),
        (Outcome(Verdict.WA), "stands", "stands"),
        (Outcome(Verdict.TLE), "stands", "stands"),
        (Outcome(Verdict.RE, stderr="ZeroDivisionError"), "stands", "stands"),
        (Outcome(Verdict.AC, stderr="cache not found"), "stands", "stands"),
        (Outcome(Verdict.CE), "program-here", "again stands"),
        (NO_MODULE, "again again program-here", "again again again stands"),
        (NO_FILE, "job-here", "stands"),
        (Outcome(Verdict.AC, input_unread=True), "job-here", "stands"),
        (KILLED, "again again job-here", "again again job-here"),
        (Outcome(Verdict.JE), "again again job-here", "again again job-here"),
    ],
)
def test_the_fate_of_an_outcome(outcome, trusted, untrusted):
    for expected, pending in ((trusted, pending_job()), (untrusted, pending_job(untrusted=True))):
        assert " ".join(fates(pending, [outcome] * len(expected.split()))) == expected


def test_a_program_that_works_somewhere_only_avoids_the_workers_where_it_fails():
    pending = pending_job()
    outcomes = [Outcome(Verdict.AC), *[Outcome(Verdict.CE)] * 3]
    assert list(fates(pending, outcomes)) == ["stands", "again", "again", "again"]
    other = Member("address", "other", 1)
    assert pending.queue.restriction(frozenset([*pending.queue.fails_on, other])).allowed == {other}


def test_a_later_part_is_doubted_too():
    attempt = Attempt(Outcome(Verdict.AC), later=(None, Attempt(NO_FILE)))
    assert not accepts(pending_job(), Member("address", "w", 1), attempt)


def test_a_failure_that_the_judge_cannot_check_stands_at_the_second_try():
    pending = pending_job()
    assert not returns_to_workers(pending)
    assert list(fates(pending, [Outcome(Verdict.CE)])) == ["program-here"]
    assert returns_to_workers(pending) and not pending.queue.local_reason
    assert list(fates(pending, [Outcome(Verdict.CE)])) == ["stands"]
