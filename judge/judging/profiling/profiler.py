"""Running one program's instrumented builds."""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from msgspec.structs import replace

from judge import log
from judge.building.program import Program
from judge.content import Bytes, decode
from judge.errors import JudgeError
from judge.judging.invocation import Invocation
from judge.judging.job import Job
from judge.judging.profiling.builds import can_count, counting_build, sampling_build
from judge.judging.profiling.counts import COUNTS_FILE, Profile, read_profile
from judge.judging.profiling.samples import (
    SAMPLES_FILE,
    HotLine,
    native_hot_lines,
    python_hot_lines,
)
from judge.judging.session import Session
from judge.model.problem import Case, Solution, Source
from judge.sandbox.execution import Execution
from judge.sandbox.policy import FilePolicy
from judge.sandbox.sandbox import Sandbox
from judge.units import MB

_Build = Callable[[Session, Source, FilePolicy], Program | None]
_MOST_SAMPLE_BYTES = 16 * MB


class Profiler:
    """It builds on first use, which may take seconds. Threads may share it."""

    def __init__(self, session: Session, source: Source) -> None:
        """Profile a program that reads standard input. For a solution, `of_job` is better."""
        self._session = session
        self._job = Job(Solution(source.path.name, source), Case("profiled", Bytes()))
        self._programs: dict[_Build, Program | None] = {}
        self._lock = threading.Lock()

    @classmethod
    def of_job(cls, session: Session, job: Job) -> Self:
        """Run a solution as this job does, with its files, arguments and limits."""
        profiler = cls(session, job.solution.source)
        profiler._job = job
        return profiler

    @property
    def may_count(self) -> bool:
        """Whether `prepare` is worth a try. This builds nothing."""
        with suppress(JudgeError):
            return self._runs_alone and can_count(self._session, self._job.solution.source)
        return False

    def prepare(self) -> bool:
        """Make the build that counts, and say whether there is one."""
        return self._program(counting_build) is not None

    def profile(self, text: bytes, seconds: float) -> Profile | None:
        """Count what it does on an input. A run that crashes or is stopped has counts too."""
        if program := self._program(counting_build):
            with suppress(JudgeError, OSError), self._run(program, text, seconds) as (run, sandbox):
                if file := sandbox.left_file(COUNTS_FILE):
                    return read_profile(file.path, run)
        return None

    def hot_lines(self, text: bytes, seconds: float) -> list[HotLine]:
        """Find the few lines that take most of the time. A very short run gives none."""
        if program := self._program(sampling_build):
            with suppress(JudgeError, OSError):
                with self._run(program, text, seconds) as (_, sandbox):
                    file = sandbox.left_file(SAMPLES_FILE)
                    samples = decode(file.head(_MOST_SAMPLE_BYTES)) if file else ""
                if program.language.python:
                    return python_hot_lines(samples, program)
                return native_hot_lines(samples, program, self._session)
        return []

    @property
    def _runs_alone(self) -> bool:
        """Whether one build can run on any input, with nothing to talk to."""
        usage = self._job.solution.file_usage
        return not (self._job.rules.is_interactive or usage.embedded or usage.may_embed)

    def _program(self, build: _Build) -> Program | None:
        source, policy = self._job.solution.source, self._job.rules.policy
        with self._lock:
            if build not in self._programs:
                try:
                    program = build(self._session, source, policy) if self._runs_alone else None
                except JudgeError as error:
                    log.info("%s cannot be profiled: %s", source.path, error)
                    program = None
                self._programs[build] = program
            return self._programs[build]

    @contextmanager
    def _run(
        self, program: Program, text: bytes, seconds: float
    ) -> Iterator[tuple[Execution, Sandbox]]:
        case = self._job.case
        limits = dataclasses.replace(case.limits, time=seconds, wall=None, overrun=1)
        case = dataclasses.replace(case, input=Bytes(text), limits=limits)
        invocation = Invocation(replace(self._job, case=case), program)
        with self._session.sandbox(invocation.policy) as sandbox:
            yield invocation.execute(sandbox, self._session.slots), sandbox
