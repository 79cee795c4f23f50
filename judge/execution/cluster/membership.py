"""Which of the scheduler's workers the judge can use, and which toolchains each of them has."""

from __future__ import annotations

import asyncio
import os
import pickle
import time
from collections.abc import Callable, Collection, Coroutine, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from judge import log
from judge.errors import JudgeError
from judge.execution.cluster import worker
from judge.execution.cluster.requirements import Requirement, judge_version
from judge.judging.session import Session

_POLL_SECONDS = 0.5
# Dask waits five minutes for a silent worker, and a client cannot change that.
_SILENT_SECONDS = 10
_START_SECONDS = 3  # To wait for a first worker to appear, and for slow ones to answer.
_ANSWER_SECONDS = 30
_RETURN_SECONDS = 20  # To wait for a worker that was lost.
_STOP_SECONDS = 3
_MOST_FAILURES = 3
Client = Any  # Most methods of Dask's client have no types.


@dataclass(eq=False)
class Member:
    """A worker, as the judge knows it."""

    address: str
    name: str
    threads: int
    versions: dict[Requirement, str | None] = field(default_factory=dict)
    is_alive: bool = False
    is_ready: bool = False  # It has been set up for this judge.
    is_refused: bool = False
    failures: int = 0  # In a row.
    heartbeat: float = 0  # By the scheduler's clock.
    heard_at: float = 0  # By this machine's clock.
    forgotten: list[str] = field(default_factory=list)  # Solutions that it has yet to drop.
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    uploading: asyncio.Lock = field(default_factory=asyncio.Lock)

    def has(self, requirements: Iterable[Requirement]) -> bool:
        return all(self.versions.get(requirement) is not None for requirement in requirements)


@lru_cache(maxsize=1024)
def threads_of(members: frozenset[Member]) -> int:
    return sum(member.threads for member in members)


class Membership:
    """Follows the scheduler's list of workers, on the event loop of Dask's client.

    `open`, `close`, `check` and `versions` are for the judge's other threads.
    """

    def __init__(self, client: Client, session: Session) -> None:
        self.key = os.urandom(8).hex()  # A worker knows this judge by it.
        self.ready: frozenset[Member] = frozenset()
        self.listed: Collection[str] = ()  # All addresses, also of workers that are not used.
        self.changes = 0  # It grows whenever `meeting` may give another answer.
        self._client, self._session = client, session
        self._set_up = pickle.dumps((session.languages, replace(session.settings, private=())))
        self._members: dict[str, Member] = {}  # By address.
        self._requirements: set[Requirement] = set()
        self._meeting: dict[frozenset[Requirement], frozenset[Member]] = {}
        self._running: set[Future[None]] = set()
        self._error: BaseException | None = None
        self._is_closed = False
        self._heard_at = self._served_at = self._checked_at = time.monotonic()
        self._lost_at = float("-inf")

    def open(self) -> None:
        """Wait for the workers that are there. It raises JudgeError if none can serve."""
        self.in_background(self._follow())
        _wait_until(lambda: bool(self._members), _START_SECONDS)
        self._wait_for_members(lambda member: member in self.ready)
        if not self.ready:
            hint = f"Start one with: dask worker {self._client.scheduler.address}"
            if any(member.is_refused for member in list(self._members.values())):
                hint = "Install the same version of the judge on every worker."
            raise JudgeError("the Dask scheduler has no worker that the judge can use", hint=hint)

    def close(self) -> None:
        """End the runs on every worker. One that does not answer ends them by itself later."""
        self._is_closed = True
        members = list(self._members.values())
        stops = {member: self.in_background(self._stop(member)) for member in members}
        awaited = [stop for member, stop in stops.items() if member.is_alive]
        if self._client.status == "running":
            _wait_until(lambda: all(stop.done() for stop in awaited), _STOP_SECONDS)

    def check(self) -> None:
        """Raise JudgeError if the cluster has been lost, or the error of a background task."""
        now, hint = time.monotonic(), "Finished runs are stored. To go on from there, add --reuse."
        judge_was_paused = now - self._checked_at > _START_SECONDS  # As by Ctrl-Z.
        if judge_was_paused:
            self._heard_at = self._served_at = now
        self._checked_at = now
        if now - self._heard_at > _SILENT_SECONDS or self._client.status != "running":
            raise JudgeError("the Dask scheduler no longer answers", hint=hint)
        if self._error:
            raise self._error
        if self.ready:
            self._served_at = now
        elif now - self._served_at > _RETURN_SECONDS:
            raise JudgeError("every worker is lost, and none has come back", hint=hint)

    def versions(self, requirement: Requirement) -> list[str]:
        """List the versions that the workers have of some tools. The first call asks them."""
        if requirement not in self._requirements:
            self._requirements.add(requirement)
            for member in list(self._members.values()):
                self._client.loop.add_callback(member.wake.set)
            self._wait_for_members(lambda member: requirement in member.versions)
        return self._known_versions(requirement)

    def find(self, address: str) -> Member | None:
        return self._members.get(address)

    def meeting(self, requirements: frozenset[Requirement]) -> frozenset[Member]:
        """Give the workers that are ready and meet these requirements."""
        if requirements not in self._meeting:
            members = (member for member in self.ready if member.has(requirements))
            self._meeting[requirements] = frozenset(members)
        return self._meeting[requirements]

    @property
    def may_gain_tools(self) -> bool:
        """Whether a worker has yet to say what it has, or was just lost and may soon be back."""
        was_lost = time.monotonic() - self._lost_at < _RETURN_SECONDS
        return was_lost or not self.ready or any(map(self._unasked, self.ready))

    def in_background(self, work: Coroutine[Any, Any, None]) -> Future[None]:
        """Start some work on the client's event loop. `check` raises its error."""

        def on_done(future: Future[None]) -> None:
            self._running.discard(future)
            if not future.cancelled():
                self._error = self._error or future.exception()

        future = asyncio.run_coroutine_threadsafe(work, self._client.loop.asyncio_loop)
        self._running.add(future)  # The loop holds its tasks only weakly.
        future.add_done_callback(on_done)
        return future

    async def call(self, member: Member, function: Callable[..., object], *values: object) -> Any:
        """Call a function on a worker at once, even if all of its threads are busy."""
        answers = await self._client.run(function, *values, workers=[member.address])
        return answers[member.address]

    def count_failure(self, member: Member, cause: str) -> None:
        log.info("%s failed: %s", member.name, cause)
        member.failures += 1
        if member.failures >= _MOST_FAILURES and not member.is_refused:
            self._refuse(member, f"it keeps failing, with {cause}")

    def _known_versions(self, requirement: Requirement) -> list[str]:
        found = (member.versions.get(requirement) for member in self.ready)
        return sorted({version for version in found if version is not None})

    def _unasked(self, member: Member) -> list[Requirement]:
        return list(self._requirements.difference(member.versions))

    def _wait_for_members(self, has_answered: Callable[[Member], bool]) -> None:
        def answers() -> list[bool]:
            members = (member for member in list(self._members.values()) if member.is_alive)
            return [has_answered(member) for member in members if not member.is_refused]

        _wait_until(lambda: any(answers()) or not answers(), _ANSWER_SECONDS)
        _wait_until(lambda: all(answers()), _START_SECONDS)

    def _refresh(self) -> None:
        alive = (member for member in self._members.values() if member.is_alive)
        self.ready = frozenset(
            member for member in alive if member.is_ready and not member.is_refused
        )
        self._meeting = {}
        self.changes += 1

    async def _follow(self) -> None:
        while not self._is_closed:
            try:
                identity = await self._client.scheduler.identity(n_workers=-1)
            except Exception as error:  # `check` reports a scheduler that stays silent.
                log.info("the scheduler does not answer: %r", error)
            else:
                self._update(identity["workers"], time.monotonic())
            await asyncio.sleep(_POLL_SECONDS + len(self.listed) / 100)

    def _update(self, listed: dict[str, dict[str, Any]], now: float) -> None:
        self.listed, self._heard_at = listed.keys(), now
        joined = {
            address: Member(address, str(facts["name"]), facts["nthreads"], is_alive=True)
            for address, facts in listed.items()
            if address not in self._members
        }
        self._members.update(joined)
        for member in joined.values():
            self.in_background(self._serve(member))
        for member in self._members.values():
            if (facts := listed.get(member.address)) and facts["last_seen"] != member.heartbeat:
                member.heartbeat, member.heard_at = facts["last_seen"], now
            is_alive = bool(facts) and now - member.heard_at < _SILENT_SECONDS + len(listed) / 50
            if member in self.ready and not is_alive:
                rest = "the others take its jobs" if len(self.ready) > 1 else "waiting for a worker"
                self._session.observer.note(f"The worker {member.name} is lost; {rest}.")
                self._lost_at = now
            if member.is_alive != is_alive:
                member.is_alive = is_alive
                self._refresh()
        for address in self._members.keys() - listed.keys():  # A new worker may get its address.
            del self._members[address]

    async def _serve(self, member: Member) -> None:
        """Set a worker up, ask it about each new requirement, and keep its lease alive."""
        ours, renew_at = judge_version(), 0.0
        while self.find(member.address) is member and not (member.is_refused or self._is_closed):
            member.wake.clear()
            try:
                if not member.is_ready and (theirs := await self._version(member)) != ours:
                    self._refuse(member, f"its version of the judge is {theirs}, not {ours}")
                elif self._unasked(member) or member.forgotten or time.monotonic() > renew_at:
                    await self._prepare(member)
                    renew_at = time.monotonic() + worker.LEASE_SECONDS / 4
            except Exception as error:
                self.count_failure(member, repr(error))
            with suppress(TimeoutError):
                await asyncio.wait_for(member.wake.wait(), 1)

    async def _prepare(self, member: Member) -> None:
        unasked = self._unasked(member)
        forgotten = [member.forgotten.pop() for _ in range(len(member.forgotten))]
        request = self.key, member.address, self._set_up, pickle.dumps(unasked), forgotten
        versions: Sequence[str | None] = await self.call(member, worker.prepare, *request)
        for requirement, version in zip(unasked, versions, strict=True):
            log.info("%s has, for %s: %s", member.name, requirement.title, version)
            others = self._known_versions(requirement)
            if version and others and version not in others:
                listed = "; ".join([*others, version])
                self._session.warn(f"the workers' tools for {requirement.title} differ: {listed}")
            member.versions[requirement] = version
        if unasked or not member.is_ready:
            member.is_ready = True
            self._refresh()

    async def _version(self, member: Member) -> str:
        try:
            return str(await self.call(member, worker.version))
        except (ImportError, AttributeError):
            return "none"

    def _refuse(self, member: Member, cause: str) -> None:
        self._session.warn(f"the worker {member.name} is not used, because {cause}")
        member.is_refused = True
        self._refresh()

    async def _stop(self, member: Member) -> None:
        with suppress(Exception):
            await self.call(member, worker.stop, self.key)


def _wait_until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
