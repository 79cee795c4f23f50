"""A file such as `04.py` beside `04b.py` answers part 1. Its output shows if it answers more."""

from __future__ import annotations

import dataclasses

from msgspec.structs import replace

from judge.judging.answers import picking
from judge.judging.answers.lines import read_lines
from judge.judging.checkers.streams import is_blank
from judge.judging.job import Job
from judge.judging.outputs import both_ends
from judge.sandbox.execution import Execution

_PLACEHOLDERS = {"", "0", "-1", "none", "nil", "null", "undefined", "todo"}


def job_for_printed_part(job: Job, run: Execution) -> Job | None:
    """Limit the job's solution to the job's part. It is None if the run did not answer that."""
    part = job.part or 1
    if part > 1:
        text = run.stderr if is_blank(run.stdout) else both_ends(run.stdout)
        is_called = bool(job.solution.functions)
        pick = picking.pick_alone(text, part) if is_called else _labelled(text, part)
        if not pick or pick.answer.lower().strip("?.") in _PLACEHOLDERS:
            return None
    return replace(job, solution=dataclasses.replace(job.solution, parts=(part,)))


def _labelled(text: str, part: int) -> picking.Pick | None:
    """Pick an answer that has this part's label, and is not the one taken for part 1."""
    if all(line.part != part for line in read_lines(text)):
        return None
    pick, first = picking.pick_labelled(text, part, 1), picking.pick_alone(text, 1)
    return None if pick and first and pick.line == first.line else pick
