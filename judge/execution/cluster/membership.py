"""The workers that serve this judge: taking them on, and noticing their loss."""

from __future__ import annotations

import os
import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from judge import log
from judge.errors import JudgeError
from judge.execution.cluster import worker
from judge.execution.cluster.connection import Client
from judge.execution.cluster.packing import Blobs
from judge.execution.cluster.requirements import Requirement, judge_version
from judge.execution.cluster.unpacking import Piece
from judge.judging.session import Session
from judge.units import MB

_POLL_SECONDS = 0.5
_SILENT_SECONDS = 10  # A worker or a scheduler that says nothing for this long counts as lost.
_START_SECONDS = 3  # To wait for a first worker to appear, and for slow ones to answer.
_ANSWER_SECONDS = 30
_RETURN_SECONDS = 20  # To wait for a worker after all were lost.
_STOP_SECONDS = 3
_MOST_FAILURES = 3


class Roster:
    """Follows the scheduler's list of workers, in a thread of its own."""

    def __init__(
        self,
        client: Client,
        session: Session,
        on_join: Callable[[Member], None],
        on_leave: Callable[[Member], None],
    ) -> None:
        self._client, self._session = client, session
        self._on_join, self._on_leave = on_join, on_leave
        self._set_up = pickle.dumps((session.languages, replace(session.settings, private=())))
        self._members: dict[str, Member] = {}  # By address.
        self._started: list[Member] = []
        self._needs: set[Requirement] = set()
        self._heartbeats: dict[str, tuple[float, float]] = {}  # The last one, and when it was seen.
        self._failures: Counter[str] = Counter()
        self._refusal = ""
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._heard_at = self._served_at = self._checked_at = time.monotonic()
        self._lost_at = float("-inf")

    @property
    def ready(self) -> list[Member]:
        return [member for member in list(self._members.values()) if member.is_ready]

    @property
    def is_changing(self) -> bool:
        """Whether a worker has just been lost, and so may soon be back."""
        return not self.ready or time.monotonic() - self._lost_at < _RETURN_SECONDS

    def open(self) -> None:
        """Wait for the workers that are there. It raises JudgeError if none can serve."""
        threading.Thread(target=self._follow, name="roster", daemon=True).start()
        _wait_until(lambda: bool(self._members or self._refusal), _START_SECONDS)
        self._wait_for_members(lambda member: member.is_ready)
        if not self.ready:
            hint = f"Start one with: dask worker {self._client.scheduler.address}"
            cause = "the Dask scheduler has no worker that the judge can use"
            raise JudgeError(cause, hint=self._refusal or hint)

    def close(self) -> None:
        """End the runs on every worker. One that does not answer ends them by itself later."""
        self._closed.set()
        stoppers = [self._stop_in_background(member) for member in list(self._started)]
        _wait_until(lambda: not any(one.is_alive() for one in stoppers), _STOP_SECONDS)

    def check(self) -> None:
        """Raise JudgeError if the cluster has been lost."""
        now, hint = time.monotonic(), "Finished runs are stored. To go on from there, add --reuse."
        if (
            now - self._checked_at > _START_SECONDS
        ):  # The judge itself stood still, as after Ctrl-Z.
            self._heard_at = self._served_at = now
        self._checked_at = now
        if now - self._heard_at > _SILENT_SECONDS or self._client.status != "running":
            raise JudgeError("the Dask scheduler no longer answers", hint=hint)
        if self.ready:
            self._served_at = now
        elif now - self._served_at > _RETURN_SECONDS:
            raise JudgeError("every worker is lost, and none has come back", hint=hint)

    def versions(self, need: Requirement) -> list[str]:
        """List the versions that the workers have of some tools. The first call asks them."""
        if need not in self._needs:
            self._needs.add(need)
            self._wait_for_members(lambda member: need in member.versions)
        found = (member.versions.get(need) for member in self.ready)
        return sorted({version for version in found if version is not None})

    def drop(self, member: Member, error: BaseException | None = None) -> None:
        """Stop using a worker. If Dask still lists it, it gets another chance."""
        with self._lock:
            if self._members.get(member.address) is not member or self._closed.is_set():
                return
            del self._members[member.address]
            self._failures[member.address] += error is not None
            self._lost_at = time.monotonic()
        member.gone.set()
        self._on_leave(member)
        if self._failures[member.address] >= _MOST_FAILURES:
            self._refuse(member, f"it keeps failing, with {error!r}")
        threading.Thread(target=self._dismiss, args=[member], daemon=True).start()

    def _dismiss(self, member: Member) -> None:
        member.leave()
        self._stop(member)

    def _wait_for_members(self, has_answered: Callable[[Member], bool]) -> None:
        def answers() -> list[bool]:
            return list(map(has_answered, list(self._members.values())))

        _wait_until(lambda: any(answers()) or not answers(), _ANSWER_SECONDS)
        _wait_until(lambda: all(answers()), _START_SECONDS)

    def _follow(self) -> None:
        while not self._closed.is_set():
            workers = {}
            with suppress(Exception):  # `check` reports a scheduler that stays silent.
                listed = self._client.sync(self._client.scheduler.identity, n_workers=-1)
                workers, self._heard_at = listed["workers"], time.monotonic()
                self._update(workers)
            self._closed.wait(_POLL_SECONDS + len(workers) / 100)

    def _update(self, workers: dict[str, dict[str, Any]]) -> None:
        now, alive = time.monotonic(), set()
        for address, facts in workers.items():
            if self._heartbeats.get(address, (None,))[0] != facts["last_seen"]:
                self._heartbeats[address] = facts["last_seen"], now
            if now - self._heartbeats[address][1] < _SILENT_SECONDS + len(workers) / 50:
                alive.add(address)
        for member in [one for one in list(self._members.values()) if one.address not in alive]:
            others = "the others take its jobs" if len(self.ready) > 1 else "waiting for a worker"
            self._session.observer.note(f"The worker {member.name} is lost; {others}.")
            self.drop(member)
        for address in alive - self._members.keys():
            if self._failures[address] < _MOST_FAILURES:
                name, threads = str(workers[address]["name"]), workers[address]["nthreads"]
                member = self._members[address] = Member(self._client, address, name, threads)
                threading.Thread(target=self._look_after, args=[member], daemon=True).start()

    def _look_after(self, member: Member) -> None:
        """Take a worker on, and ask it about each new need."""
        try:
            if not self._has_same_judge(member):
                return
            self._started.append(member)
            member.ask(worker.start, member.key, self._set_up)
            while not (member.gone.is_set() or self._closed.is_set()):
                if unknown := [need for need in list(self._needs) if need not in member.versions]:
                    self._ask_about(member, unknown)
                if not member.is_ready:
                    member.is_ready = True
                    self._on_join(member)
                member.gone.wait(0.02 + len(self._members) / 1000)
        except Exception as error:
            self.drop(member, None if isinstance(error, worker.Lapsed) else error)

    def _has_same_judge(self, member: Member) -> bool:
        try:
            theirs = member.ask(worker.version)
        except (ImportError, AttributeError):
            theirs = "none"
        if theirs != judge_version():
            self._refuse(member, f"its version of the judge is {theirs}, not {judge_version()}")
            self._members.pop(member.address, None)
        return bool(theirs == judge_version())

    def _ask_about(self, member: Member, needs: Sequence[Requirement]) -> None:
        answers = member.ask(worker.versions, member.key, pickle.dumps(needs))
        for need, version in zip(needs, answers, strict=True):
            log.info("%s has, for %s: %s", member.name, need.title, version)
            others = self.versions(need)
            if version and others and version not in others:
                listed = "; ".join([*others, version])
                self._session.warn(f"the workers' tools for {need.title} differ: {listed}")
            member.versions[need] = version

    def _refuse(self, member: Member, cause: str) -> None:
        self._failures[member.address] = _MOST_FAILURES
        self._refusal = "Install the same version of the judge on every worker."
        self._session.warn(f"the worker {member.name} is not used, because {cause}")

    def _stop_in_background(self, member: Member) -> threading.Thread:
        thread = threading.Thread(target=self._stop, args=[member], daemon=True)
        thread.start()
        return thread

    def _stop(self, member: Member) -> None:
        with suppress(ValueError):
            self._started.remove(member)
        member.gone.set()
        with suppress(Exception):
            member.ask(worker.stop, member.key)


def _wait_until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)


_DELIVERY_BYTES = 4 * MB


class Member:
    def __init__(self, client: Client, address: str, name: str, threads: int) -> None:
        self.address, self.name, self.threads = address, name, threads
        self.key = os.urandom(8).hex()
        self.versions: dict[Requirement, str | None] = {}
        self.is_ready = False
        self.batches = 0  # That it has now.
        self.gone = threading.Event()
        self.forgotten: list[str] = []
        self._client = client
        self._lock = threading.Lock()
        self._sent: set[str] = set()
        self._deliveries: list[Any] = []
        self._futures: set[Any] = set()

    def has(self, needs: Iterable[Requirement]) -> bool:
        return all(self.versions.get(need) is not None for need in needs)

    def ask(self, function: Callable[..., object], *arguments: object) -> Any:
        """Call a function on the worker at once, even if all of its threads are busy."""
        return self._client.run(function, *arguments, workers=[self.address])[self.address]

    def judge(self, batch: worker.Batch, blobs: Blobs) -> worker.Reply:
        """Send a batch with the blobs that this worker lacks, and wait for its reply."""
        with self._lock:
            forgotten = [self.forgotten.pop() for _ in range(len(self.forgotten))]
            self._sent.difference_update(forgotten)
            self._deliver({name: text for name, text in blobs.items() if name not in self._sent})
            pickled = pickle.dumps(batch._replace(forgotten=forgotten))
            future = self._submit(worker.judge_batch, pickled, *self._deliveries)
        reply: worker.Reply = pickle.loads(self._result(future))
        return reply

    def leave(self) -> None:
        self.gone.set()
        with suppress(Exception):
            self._client.cancel(list(self._futures))

    def _deliver(self, blobs: Blobs) -> None:
        self._deliveries = [one for one in self._deliveries if one.status != "finished"]
        for pieces in _in_loads(blobs):
            if len(self._deliveries) > 2:  # This keeps large files out of everybody's memory.
                self._result(self._deliveries.pop(0))
            self._deliveries.append(self._submit(worker.receive, pickle.dumps(pieces)))
        self._sent.update(blobs)

    def _submit(self, function: Callable[..., object], *arguments: object) -> Any:
        key = f"{function.__name__}-{os.urandom(8).hex()}"
        return self._client.submit(function, self.key, *arguments, key=key, workers=[self.address])

    def _result(self, future: Any) -> Any:
        self._futures.add(future)
        try:
            if self.gone.is_set():
                raise worker.Lapsed
            return future.result()
        finally:
            self._futures.discard(future)


def _in_loads(blobs: Blobs) -> Iterator[list[Piece]]:
    pieces: list[Piece] = []
    size = 0
    for name, text in blobs.items():
        pieces.append((name, 0, b""))
        place = 0
        for chunk in text.chunks():
            pieces.append((name, place, chunk))
            place, size = place + len(chunk), size + len(chunk)
            if size >= _DELIVERY_BYTES:
                yield pieces
                pieces, size = [], 0
    if pieces:
        yield pieces
