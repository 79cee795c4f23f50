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
from judge.execution.cluster.unpacking import BlobStore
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
LEASE_SECONDS = 120  # A judge that was killed cannot say that it has finished.
_services: dict[tuple[str, str], _Service] = {}  # By judge and worker, as workers may be threads.
_starting = threading.Lock()


class BatchRequest(NamedTuple):
    jobs: bytes
    blobs: Sequence[str]  # The names of all that the jobs use.
    attached: Mapping[str, bytes]  # Some of those blobs.
    addresses: Sequence[str]  # Of the workers that may run it.
    seconds: float  # After this long, the jobs that have not started are handed back.
    stops_at_failure: bool  # A solution's jobs after its first failure are handed back.


class BatchReply(NamedTuple):
    address: str
    attempts: Mapping[int, tuple[Attempt, float]] = {}  # By place in the batch, with its seconds.
    warnings: Sequence[str] = ()
    missing: Sequence[str] = ()  # Blobs that the worker must be sent before it can start.
    failure: str = ""  # An error of the worker itself, such as a full disk.


class Declined(Exception):
    """The worker is not set up for this judge, or was not among those chosen for the batch."""


def version() -> str:
    """Every release must keep this function, so that a judge can ask any worker."""
    return judge_version()


async def prepare(
    key: str,
    address: str,
    set_up: bytes,
    requirements: bytes,
    forgotten: Sequence[str],
    dask_worker: Any,
) -> list[str | None]:
    """Start to serve a judge or renew its lease, and give the versions that meet requirements."""

    def work() -> list[str | None]:
        with _starting:
            if (key, dask_worker.id) not in _services:
                _services[key, dask_worker.id] = _Service(address, set_up, dask_worker)
                # It is no daemon, so that a worker that exits still deletes the cases.
                threading.Thread(target=_watch, args=[key, dask_worker], daemon=False).start()
        service = _service(key, dask_worker)
        service.forget(forgotten)
        return service.versions(pickle.loads(requirements))

    return await asyncio.to_thread(work)


async def stop(key: str, dask_worker: Any) -> None:
    await asyncio.to_thread(_close, key, dask_worker)


def missing(key: str, blobs: Sequence[str], dask_worker: Any) -> list[str]:
    return _service(key, dask_worker).store.missing(blobs)


async def receive(key: str, parcel: bytes, dask_worker: Any) -> None:
    await asyncio.to_thread(_service(key, dask_worker).store.receive, pickle.loads(parcel))


def judge_batch(key: str, request: bytes) -> bytes:
    """This is the task that Dask schedules. The other functions here are called at once."""
    from distributed import get_worker

    return pickle.dumps(_service(key, get_worker()).judge(pickle.loads(request)))


def _service(key: str, dask_worker: Any) -> _Service:
    if (service := _services.get((key, dask_worker.id))) is None:
        raise Declined
    service.last_used = time.monotonic()
    return service


def _close(key: str, dask_worker: Any) -> None:
    if service := _services.pop((key, dask_worker.id), None):
        service.close()


def _watch(key: str, dask_worker: Any) -> None:
    """Keep a service's time, and close it if its judge is gone or the worker is stopping."""
    while service := _services.get((key, dask_worker.id)):
        is_exiting = not threading.main_thread().is_alive()
        is_stopping = is_exiting or dask_worker.status.name.startswith("clos")
        if service.tick() > LEASE_SECONDS or is_stopping:
            _close(key, dask_worker)
        time.sleep(_TICK_SECONDS)


class _Service:
    def __init__(self, address: str, set_up: bytes, dask_worker: Any) -> None:
        languages, settings = pickle.loads(set_up)
        assert isinstance(settings, Settings)
        settings = replace(settings, jobs=dask_worker.state.nthreads)
        self._session = Session(None, languages, settings, Observer())
        self._session.expect_many_runs()
        # Dask may spill a batch to its own folder, and so may the other workers on this machine.
        spilled = Path(dask_worker.local_directory).resolve()
        spilled = spilled.parent if spilled.parent.name.startswith("dask-scratch") else spilled
        self.store = BlobStore((state_folder(None) / "worker").resolve(), [str(spilled)])
        self._executor = Executor(self._session)
        self._address = address
        self._origin = {"worker": str(dask_worker.name), "machine": processor()}
        self._busy: set[int] = set()
        self.last_used = self._last_tick = time.monotonic()
        self._last_stall = 0.0

    def close(self) -> None:
        self._session.pool.abort()
        deadline = time.monotonic() + 2
        while self._busy and time.monotonic() < deadline:
            time.sleep(0.01)
        self._session.close()
        self.store.close()

    def versions(self, requirements: Sequence[Requirement]) -> list[str | None]:
        return [requirement.version_here(self._session) for requirement in requirements]

    def forget(self, names: Sequence[str]) -> None:
        for solution in filter(None, map(self.store.forget, names)):
            self._executor.forget(solution)

    def judge(self, request: BatchRequest) -> BatchReply:
        if self._address not in request.addresses:
            raise Declined
        self._busy.add(threading.get_ident())
        try:
            for name in self.store.missing(request.attached):
                self.store.add(name, request.attached[name])
            if absent := self.store.missing(request.blobs):
                return BatchReply(self._address, missing=absent)
            return BatchReply(
                self._address, self._judge_some(request), list(self._session.warnings)
            )
        except JudgeError:
            raise
        except Exception as error:  # Dask would not say which worker raised it.
            return BatchReply(self._address, failure=repr(error))
        finally:
            self.last_used = time.monotonic()
            self._busy.remove(threading.get_ident())

    def _judge_some(self, request: BatchRequest) -> dict[int, tuple[Attempt, float]]:
        attempts: dict[int, tuple[Attempt, float]] = {}
        failed, size, deadline = set(), 0, time.monotonic() + request.seconds
        for at, job in enumerate(self.store.jobs(request.jobs)):
            if request.stops_at_failure and id(job.solution) in failed:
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
                attempt = self._executor.run(
                    structs.replace(job, digest=None)
                )  # It stores nothing.
            except JudgeError as error:
                attempt = Attempt(Outcome(Verdict.JE, message=str(error), basis=job.basis))
            is_behind = time.monotonic() - self._last_tick > _STALL_SECONDS
            has_stalled = is_behind or self._last_stall > started
            if not has_stalled or all(part and part.outcome.verdict.passed for part in attempt.all):
                break
        return attempt

    def _to_send(self, job: Job, attempt: Attempt) -> Attempt:
        """Name this worker in an attempt, and give its files the paths that the user knows."""
        outcome, texts = attempt.outcome, {}
        for name in ("message", "stderr", "doubt"):
            for tree in self.store.trees_of(job) if (text := getattr(outcome, name)) else ():
                texts[name] = text = text.replace(tree, "")
        return attempt._replace(
            outcome=structs.replace(outcome, **texts, **self._origin),
            answer=attempt.answer and Bytes(attempt.answer.read()),
            later=tuple(part and self._to_send(job, part) for part in attempt.later),
        )

    def tick(self) -> float:
        """Note whether this process has stood still, and say for how long it has been idle."""
        now = time.monotonic()
        if now - self._last_tick > _STALL_SECONDS:
            self._last_stall = now
        self._last_tick = now
        return 0 if self._busy else now - self.last_used
