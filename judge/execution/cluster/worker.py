"""What runs on a worker. Dask calls the functions here, and each judge has a `_Service`."""

from __future__ import annotations

import asyncio
import pickle
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from judge.content import Bytes
from judge.errors import JudgeError
from judge.execution.cluster.requirements import Requirement, judge_version, processor
from judge.execution.cluster.unpacking import Piece, Shelf
from judge.execution.executor import Executor
from judge.files import state_folder
from judge.judging.job import Attempt, Job
from judge.judging.session import Observer, Session, Settings
from judge.model.result import Outcome
from judge.model.verdict import Verdict
from judge.units import MB

_BATCH_BYTES = 8 * MB
_TICK_SECONDS = 0.25
_STALL_SECONDS = 1.0
_LEASE_SECONDS = 120  # A judge that was killed cannot say that it has finished.
_services: dict[str, _Service] = {}


class Batch(NamedTuple):
    jobs: bytes
    seconds: float  # After this long, the jobs that have not started are handed back.
    stops_at_failure: bool  # A solution's jobs after its first failure are handed back.
    forgotten: Sequence[str] = ()  # Solutions that have no more jobs.


class Reply(NamedTuple):
    attempts: list[tuple[Attempt, float] | None]  # With the seconds that each took, if it was made.
    warnings: list[str]


class Lapsed(Exception):
    """The worker no longer knows this judge, because it was idle for long or was restarted."""


def version() -> str:
    """Every release must keep this function, so that a judge can ask any worker."""
    return judge_version()


async def start(key: str, set_up: bytes, dask_worker: Any) -> None:
    name, threads = str(dask_worker.name), dask_worker.state.nthreads
    # Dask may spill a batch to its own folder, and so may the other workers on this machine.
    spilled = Path(dask_worker.local_directory).resolve()
    spilled = spilled.parent if spilled.parent.name.startswith("dask-scratch") else spilled
    _services[key] = service = await asyncio.to_thread(_Service, set_up, name, threads, spilled)
    # It is no daemon, so that a worker that exits still deletes the cases.
    threading.Thread(target=_watch, args=[key, service, dask_worker], daemon=False).start()


def _watch(key: str, service: _Service, dask_worker: Any) -> None:
    """Keep a service's time, and close it if its judge is gone or the worker is stopping."""
    while _services.get(key) is service:
        is_exiting = not threading.main_thread().is_alive()
        is_stopping = is_exiting or dask_worker.status.name.startswith("clos")
        if (service.tick() > _LEASE_SECONDS or is_stopping) and _services.pop(key, None) is service:
            service.close()
        time.sleep(_TICK_SECONDS)


async def versions(key: str, needs: bytes) -> list[str | None]:
    return await asyncio.to_thread(_service(key).versions, pickle.loads(needs))


async def stop(key: str) -> None:
    if service := _services.pop(key, None):
        await asyncio.to_thread(service.close)


def receive(key: str, pieces: bytes) -> None:
    own: Sequence[Piece] = pickle.loads(pieces)
    _service(key).shelf.receive(own)


def judge_batch(key: str, batch: bytes, *_deliveries: None) -> bytes:
    """Dask starts this only after the calls of `receive` that it is given."""
    return pickle.dumps(_service(key).judge(pickle.loads(batch)))


def _service(key: str) -> _Service:
    if (service := _services.get(key)) is None:
        raise Lapsed
    service.last_used = time.monotonic()
    return service


class _Service:
    def __init__(self, set_up: bytes, name: str, threads: int, spilled: Path) -> None:
        languages, settings = pickle.loads(set_up)
        assert isinstance(settings, Settings)
        self._session = Session(None, languages, replace(settings, jobs=threads), Observer())
        self._session.expect_many_runs()
        self.shelf = Shelf((state_folder(None) / "worker").resolve(), [str(spilled)])
        self._executor = Executor(self._session)
        self._origin: Mapping[str, str] = {"worker": name, "machine": processor()}
        self._busy: set[int] = set()
        self.last_used = self._last_tick = time.monotonic()
        self._last_stall = 0.0

    def close(self) -> None:
        self._session.pool.abort()
        deadline = time.monotonic() + 2
        while self._busy and time.monotonic() < deadline:
            time.sleep(0.01)
        self._session.close()
        self.shelf.close()

    def versions(self, needs: Sequence[Requirement]) -> list[str | None]:
        return [need.version_here(self._session) for need in needs]

    def judge(self, batch: Batch) -> Reply:
        self._busy.add(threading.get_ident())
        try:
            for solution in filter(None, map(self.shelf.forget, batch.forgotten)):
                self._executor.forget(solution)
            attempts = self._judge_some(batch)
            return Reply(attempts, list(self._session.warnings))
        finally:
            self.last_used = time.monotonic()
            self._busy.remove(threading.get_ident())

    def _judge_some(self, batch: Batch) -> list[tuple[Attempt, float] | None]:
        jobs = self.shelf.jobs(batch.jobs)
        attempts: list[tuple[Attempt, float] | None] = [None] * len(jobs)
        failed, size, deadline = set(), 0, time.monotonic() + batch.seconds
        for at, job in enumerate(jobs):
            if batch.stops_at_failure and id(job.solution) in failed:
                continue
            started = time.monotonic()
            attempt = self._to_send(job, self._unstalled(job))
            attempts[at] = attempt, time.monotonic() - started
            if not attempt.outcome.verdict.passed:
                failed.add(id(job.solution))
            size += sum(len(text.read()) for text in (attempt.answer, attempt.output) if text)
            if time.monotonic() > deadline or size > _BATCH_BYTES:
                break
        return attempts

    def _unstalled(self, job: Job) -> Attempt:
        """Run a job, and again if it failed while this process stood still."""
        for _ in range(3):
            started = time.monotonic()
            try:
                attempt = self._executor.run(job)
            except JudgeError as error:
                attempt = Attempt(Outcome(Verdict.JE, message=str(error), basis=job.basis))
            is_behind = time.monotonic() - self._last_tick > _STALL_SECONDS
            has_stalled = is_behind or self._last_stall > started
            if not has_stalled or all(one and one.outcome.verdict.passed for one in attempt.all):
                break
        return attempt

    def _to_send(self, job: Job, attempt: Attempt) -> Attempt:
        """Name this worker in an attempt, and give its files the paths that the user knows."""
        outcome, texts = attempt.outcome, {}
        for name in ("message", "stderr", "doubt"):
            for tree in self.shelf.trees_of(job) if (text := getattr(outcome, name)) else ():
                texts[name] = text = text.replace(tree, "")
        return attempt._replace(
            outcome=structs.replace(outcome, **texts, **self._origin),
            answer=attempt.answer and Bytes(attempt.answer.read()),
            later=tuple(one and self._to_send(job, one) for one in attempt.later),
        )

    def tick(self) -> float:
        """Note whether this process has stood still, and say for how long it has been idle."""
        now = time.monotonic()
        if now - self._last_tick > _STALL_SECONDS:
            self._last_stall = now
        self._last_tick = now
        return 0 if self._busy else now - self.last_used
