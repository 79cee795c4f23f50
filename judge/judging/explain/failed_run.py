"""A run that failed, and the means to make it again in other ways."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from judge.building.program import Program
from judge.building.traces import Crash, source_line
from judge.content import RawFile, decode
from judge.errors import Place
from judge.judging.case_runner import judge_run
from judge.judging.interactive import play_passes
from judge.judging.invocation import Invocation
from judge.judging.job import Attempt, Job
from judge.judging.outputs import both_ends
from judge.judging.real_inputs import source_for
from judge.judging.scripts import written_files
from judge.judging.session import Session
from judge.model.problem import Case, Problem
from judge.model.result import Result


def _text_of(file: RawFile) -> str:
    return decode(both_ends(file).encode(errors="surrogateescape"))


class Rerun(NamedTuple):
    attempt: Attempt
    stderr: str  # Much more of it than an outcome keeps.
    status: int
    left_file: bytes = b""


@dataclass(frozen=True)
class FailedRun:
    session: Session
    job: Job
    result: Result
    problem: Problem

    def program(self, flags: tuple[str, ...] = ()) -> Program:
        """Build the solution with these flags added. It raises JudgeError if that fails."""
        policy = self.job.rules.policy
        source = source_for(self.job.solution, self.job.case, policy)
        return self.session.program(dataclasses.replace(source, flags=source.flags + flags), policy)

    def with_limits(self, seconds: float, memory: int | None = None) -> Case:
        case = self.job.case
        memory = memory or case.limits.memory
        limits = dataclasses.replace(case.limits, time=seconds, memory=memory, wall=None)
        return dataclasses.replace(case, limits=limits)

    def rerun(self, program: Program, case: Case, left_file: str | None = None) -> Rerun:
        """Run a program on a changed case. `left_file` names a file to fetch from its folder."""
        session, invocation = self.session, Invocation(replace(self.job, case=case), program)
        if self.job.rules.is_interactive:
            attempt, run = play_passes(session, invocation, alone=False)
            return Rerun(attempt, run.stderr, run.status)
        with session.sandbox(invocation.policy) as sandbox:
            run = invocation.execute(sandbox, session.slots)
            data = b""
            if left_file and (file := sandbox.left_file(left_file)):
                data = file.read()
                file.path.unlink()  # So that it is not taken for the solution's output.
            # After `freopen("err.txt", "w", stderr)`, the report of a crash is in a file.
            files = {} if run.succeeded else written_files(sandbox, invocation)
            stderr = "\n".join([*map(_text_of, files.values()), run.stderr])
            return Rerun(judge_run(session, sandbox, invocation, run), stderr, run.status, data)


class Clue(NamedTuple):
    text: str
    place: Place | None = None
    is_aside: bool = False  # It says only where the cause was not found.


def clues_from(crash: Crash, program: Program) -> list[Clue]:
    """Give a crash's line. If that is in a helper, also give the line that called the helper."""
    sources = {source.resolve() for source in program.manifest.sources}
    first = crash.places[0] if crash.places else None
    caller = next((place for place in crash.places if place.path.resolve() in sources), first)
    callers = [Clue("that is called from here", caller)] if caller != first else []
    return [Clue(crash.cause, first), *callers]


def written_out(clues: Iterable[Clue]) -> str:
    """Write the clues as lines of text. Only a quoted line of source starts with a space."""
    return "\n".join(line for clue in dict.fromkeys(clues) for line in _lines(clue))


def _lines(clue: Clue) -> Iterator[str]:
    if clue.place is None:
        yield clue.text
        return
    yield f"{clue.place}: {clue.text}"
    if code := source_line(clue.place):
        yield f"  {clue.place.line} | {code}"
