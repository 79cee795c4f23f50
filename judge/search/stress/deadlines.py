"""Ending a step of a stress test on time, and knowing what that cut short."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from judge.content import Content
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.judging.job import Attempt
from judge.judging.session import Session
from judge.model.problem import Part, Solution
from judge.planning.plan import JudgedRow, Row
from judge.sandbox.execution import Aborted

CONFIRMING_SECONDS = 30
_POLL_SECONDS = 0.05
_WIND_UP_SECONDS = 2  # A thread that is still busy after this is left behind.


def finishes(session: Session, work: Callable[[], object], is_late: Callable[[], bool]) -> bool:
    """Do some work, and return whether it was done. Once it is late, all its runs are ended."""
    done, errors = threading.Event(), list[BaseException]()

    def serve() -> None:
        try:
            work()
        except Aborted:
            pass
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    threading.Thread(target=serve, name="step", daemon=True).start()
    is_done = False
    try:
        while not (is_done := done.wait(_POLL_SECONDS)) and not is_late():
            pass
    finally:
        if not is_done:
            session.pool.abort()
            done.wait(_WIND_UP_SECONDS)
    if not is_done:
        session.pool.resume()
    if errors:
        raise errors[0]
    return is_done


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


@dataclass
class OpenRound:
    """How far one thread has come with one input."""

    input: Content | None = None
    running: tuple[str, float] | None = None  # A solution other than the reference, and its start.
    has_failure: bool = False
    answers: dict[Part, set[str]] = field(default_factory=dict)  # As digests.

    @property
    def may_be_finding(self) -> bool:
        return self.has_failure or any(len(found) > 1 for found in list(self.answers.values()))


class WatchedRunner(Runner):
    """A runner that can tell what the unfinished rounds are doing."""

    def __init__(self, executor: Executor) -> None:
        super().__init__(executor)
        self._open: dict[int, OpenRound] = {}  # By thread.

    @property
    def open_rounds(self) -> list[OpenRound]:
        return list(self._open.values())

    @contextmanager
    def round(self) -> Iterator[None]:
        self._open[threading.get_ident()] = OpenRound()
        try:
            yield
        finally:
            del self._open[threading.get_ident()]

    def compare(self, row: Row, attempts: Mapping[str, Attempt]) -> JudgedRow:
        judged, reference = super().compare(row, attempts), row.plan.problem.reference
        failed = {result.solution for result in judged.results if result.verdict.failed}
        self._round_of(row).has_failure |= bool(failed - {reference and reference.name})
        return judged

    def attempt(self, row: Row, solution: Solution) -> Attempt:
        current, is_tested = self._round_of(row), solution != row.plan.problem.reference
        current.running = (solution.name, time.monotonic()) if is_tested else None
        attempt = super().attempt(row, solution)
        current.running = None
        current.has_failure |= is_tested and attempt.outcome.verdict.failed
        if attempt.answer is not None:
            current.answers.setdefault(row.part, set()).add(attempt.outcome.digest)
        return attempt

    def _round_of(self, row: Row) -> OpenRound:
        if (current := self._open.get(thread := threading.get_ident())) is None:
            return OpenRound()
        if current.input != row.case.input:  # A round may discard several inputs.
            current = self._open[thread] = OpenRound(row.case.input)
        return current
