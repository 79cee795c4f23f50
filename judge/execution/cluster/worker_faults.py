"""Doubting a worker's failure, which may say more about the worker than about the solution."""

from __future__ import annotations

import re
from enum import Enum, auto

from judge.execution.cluster.batching import JobQueue, PendingJob
from judge.execution.cluster.bundles import is_self_contained
from judge.execution.cluster.membership import Member
from judge.execution.cluster.requirements import ISOLATION
from judge.judging.job import Attempt
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.user_patterns import search_lines

_MOST_FAILURES = 3
_FILE_NOT_FOUND = re.compile(r"[Nn]o such file|ENOENT|NoSuchFile|FileNotFound|not found")


class _Suspect(Enum):
    INSTALLATION = auto()  # The worker may lack something that the whole program needs.
    MISSING_FILE = auto()  # The run may have looked for a file that was not sent.
    ACCIDENT = auto()  # Something happened to the run, as when its worker is shut down.


def accepts(pending: PendingJob, member: Member, attempt: Attempt) -> bool:
    """Decide whether a worker's result stands. If not, note where the job must go next."""
    queue = pending.queue
    suspects = (_suspect(pending, part.outcome) for part in attempt.all if part)
    suspect = next(filter(None, suspects), None)
    if suspect is None or (suspect is _Suspect.INSTALLATION and queue.accepts_failures):
        queue.has_worked = True
        return True
    pending.doubted, failure = attempt, f"on {member.name}, {_describe(attempt.outcome)}"
    if suspect is _Suspect.MISSING_FILE:
        pending.local_reason = f"it may need a file that {member.name} does not have"
    elif suspect is _Suspect.ACCIDENT:
        count_failure(pending, failure)
    else:
        queue.fails_on[member] = failure
        # Most programs that do not compile are simply wrong, so no more workers try those.
        most = 1 if attempt.outcome.verdict is Verdict.CE else _MOST_FAILURES
        if len(queue.fails_on) >= most and not queue.has_worked:
            stop_trying_workers(queue)
    return False


def count_failure(pending: PendingJob, cause: str) -> None:
    """Note a try that gave no verdict. After a few, the job runs on the judge's machine."""
    pending.failures += 1
    if pending.failures >= _MOST_FAILURES:
        pending.local_reason = cause


def stop_trying_workers(queue: JobQueue) -> None:
    """Have the judge's machine check a program that fails on the workers."""
    if ISOLATION in queue.requirements:  # It must never run there.
        _accept_failures(queue)
    else:
        queue.local_reason = list(queue.fails_on.values())[-1]


def returns_to_workers(pending: PendingJob) -> bool:
    """Decide on a job that the judge's machine has no tools for. If true, send it again."""
    queue = pending.queue
    if not (queue.fails_on or queue.accepts_failures) or pending.failures >= _MOST_FAILURES:
        return False
    _accept_failures(queue)
    pending.is_done, pending.local_reason = False, ""
    pending.failures += 1
    return True


def _accept_failures(queue: JobQueue) -> None:
    queue.accepts_failures, queue.fails_on, queue.local_reason = True, {}, ""


def _suspect(pending: PendingJob, outcome: Outcome) -> _Suspect | None:
    solution, language, verdict = pending.job.solution, pending.queue.language, outcome.verdict
    if verdict is Verdict.CE or outcome.reason in (Reason.NO_TOOLCHAIN, Reason.MISSING_DEPENDENCY):
        return _Suspect.INSTALLATION
    if verdict is Verdict.JE or outcome.reason is Reason.KILLED:
        return _Suspect.ACCIDENT
    pattern = language.missing_dependency if language else ""
    if verdict is Verdict.RE and search_lines(pattern, outcome.stderr):
        return _Suspect.INSTALLATION
    if is_self_contained(solution):
        return None
    # Here it may have read its author's own input. Only the user's machine can tell that.
    if outcome.input_unread and solution.file_usage.may_open_files:
        return _Suspect.MISSING_FILE
    lacks_file = not verdict.passed and _FILE_NOT_FOUND.search(outcome.stderr)
    return _Suspect.MISSING_FILE if lacks_file else None


def _describe(outcome: Outcome) -> str:
    lines = outcome.stderr.strip().splitlines()[-1:] or outcome.message.splitlines()[:1]
    return f"it gets {outcome.verdict} ({''.join(lines)[:100]})"
