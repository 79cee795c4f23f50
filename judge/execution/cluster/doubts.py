"""Results that may say more about the worker than about the solution."""

from __future__ import annotations

import re
from enum import Enum, auto

from judge.execution.cluster.bundles import is_self_contained
from judge.judging.job import Attempt, Job
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.programs.language import Language

_FILE_NOT_FOUND = re.compile(r"[Nn]o such file|ENOENT|NoSuchFile|FileNotFound|not found")


class Doubt(Enum):
    PROGRAM = auto()  # The worker may lack something that the whole program needs.
    FILES = auto()  # The run may have looked for a file that was not sent.
    ACCIDENT = auto()  # Something happened to the run, as when its worker is shut down.


def doubt_about(job: Job, language: Language, attempt: Attempt) -> Doubt | None:
    doubts = (_doubt(job, language, one.outcome) for one in attempt.all if one)
    return next(filter(None, doubts), None)


def _doubt(job: Job, language: Language, outcome: Outcome) -> Doubt | None:
    verdict, has_crashed = outcome.verdict, outcome.verdict is Verdict.RE
    if verdict is Verdict.CE or outcome.reason in (Reason.NO_TOOLCHAIN, Reason.MISSING_DEPENDENCY):
        return Doubt.PROGRAM
    if verdict is Verdict.JE or outcome.reason is Reason.KILLED:
        return Doubt.ACCIDENT
    pattern = language.missing_dependency
    if has_crashed and pattern and re.search(pattern, outcome.stderr, re.MULTILINE):
        return Doubt.PROGRAM
    if is_self_contained(job.solution):
        return None
    # Here it may have read its author's own input. Only the user's machine can tell that.
    if outcome.input_unread and job.solution.file_usage.may_open_files:
        return Doubt.FILES
    return Doubt.FILES if not verdict.passed and _FILE_NOT_FOUND.search(outcome.stderr) else None
