"""Submitting batches to Dask, which places them, moves them to idle workers and retries them.

A batch is tied to no worker. Its task names the files that it needs, and a worker that lacks some
asks for them. They are not Dask's own data, which would live in the workers' memory, would be lost
with a worker, and would draw every batch to the first worker that holds it.

Dask never runs two copies of a task at once, so the second copy of an overdue batch is made here.
"""

from __future__ import annotations

import asyncio
import operator
import os
import pickle
import pkgutil
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from judge.errors import JudgeError
from judge.execution.cluster import worker, worker_faults
from judge.execution.cluster.batching import (
    Backlog,
    JobQueue,
    PendingJob,
    Restriction,
    batch_seconds,
)
from judge.execution.cluster.membership import Client, Member, Membership, threads_of
from judge.execution.cluster.packing import Blobs, pack_jobs, parcels_of
from judge.execution.cluster.programs import PackedPrograms
from judge.judging.job import Attempt
from judge.units import MB

# If each new job woke the dispatcher, batches would shrink just when the judge is the slowest part.
_POLL_SECONDS = 0.01
_REVIEW_SECONDS = 0.5
_BATCHES_FOR_A_THREAD = 2  # One runs and one waits, so that no worker waits for the judge.
_GRACE_SECONDS = 5
_PATIENCE = 3  # A batch may take this many times as long as was expected.
_MOST_ATTACHED_BYTES = 4 * MB
_MOST_ATTACHED_BYTES_IN_ALL = 256 * MB  # The scheduler holds every open batch in its memory.
_JUDGE_BATCH = f"{worker.__name__}:{worker.judge_batch.__name__}"
_ALL_LOST = "each worker that got it was lost"
Finished = list[tuple[PendingJob, Attempt]]


@dataclass(eq=False)
class _Batch:
    jobs: Sequence[PendingJob]
    restriction: Restriction
    due: float
    workers: frozenset[Member]  # Those that its task names.
    future: Any = None  # Dask's, once its task has been submitted.


class Dispatcher:
    """It works on the event loop of Dask's client. `add` and `clear` are for other threads."""

    def __init__(
        self,
        client: Client,
        membership: Membership,
        programs: PackedPrograms,
        warn: Callable[[str], None],
        on_finished: Callable[[Finished], None],
        on_returned: Callable[[PendingJob, str], None],
    ) -> None:
        """`on_returned` gets each job that no worker can judge, and the reason."""
        self.stops_at_failure = False
        self._client, self._membership, self._programs = client, membership, programs
        self._warn, self._on_finished, self._on_returned = warn, on_finished, on_returned
        self._added: deque[PendingJob] = deque()
        self._backlog = Backlog()
        self._batches: set[_Batch] = set()
        self._open_batches: Counter[frozenset[Member]] = Counter()  # By allowed and by preferred.
        self._seen_blobs: set[str] = set()
        self._seen_changes = 0
        membership.in_background(self._keep_submitting())
        membership.in_background(self._keep_reviewing())

    def add(self, pending: PendingJob) -> None:
        self._added.append(pending)

    def clear(self) -> None:
        """Drop the jobs that are left."""
        self._client.sync(self._clear)

    async def _clear(self) -> None:
        self._added.clear()
        for batch in list(self._batches):
            self._close(batch)
        for queue in self._backlog.queues:
            queue.waiting.clear()
            self._backlog.discard(queue)

    async def _keep_submitting(self) -> None:
        while True:
            self._submit_batches()
            await asyncio.sleep(_POLL_SECONDS)

    def _submit_batches(self) -> None:
        self._enqueue([self._added.popleft() for _ in range(len(self._added))], at_front=False)
        if self._seen_changes != self._membership.changes:
            self._seen_changes = self._membership.changes
            self._restrict(self._backlog.queues)
        for restriction in self._backlog.restrictions:
            if not restriction.allowed and not self._membership.may_gain_tools:
                self._give_up(list(self._backlog.group(restriction)))
            while any(self._load(members) < _BATCHES_FOR_A_THREAD for members in restriction):
                are_busy = self._load(restriction.allowed) >= 1
                if not (jobs := self._backlog.take(restriction, are_busy)):
                    break
                self._start(jobs, restriction)

    def _load(self, members: frozenset[Member]) -> float:
        """Count the open batches for each thread of some workers."""
        return self._open_batches[members] / threads_of(members) if members else float("inf")

    def _enqueue(self, jobs: Sequence[PendingJob], at_front: bool = True) -> None:
        for pending in reversed(jobs) if at_front else jobs:
            waiting = pending.queue.waiting
            if pending.local_reason:
                self._return(pending, pending.local_reason)
            elif not pending.is_done:
                (waiting.appendleft if at_front else waiting.append)(pending)
        self._restrict(dict.fromkeys(pending.queue for pending in jobs))

    def _restrict(self, queues: Iterable[JobQueue]) -> None:
        for queue in queues:
            if queue.local_reason:
                self._return_all(queue, queue.local_reason)
            elif queue.waiting:
                self._backlog.put(queue, self._restriction(queue))

    def _restriction(self, queue: JobQueue) -> Restriction:
        return queue.restriction(self._membership.meeting(queue.requirements))

    def _give_up(self, queues: Iterable[JobQueue]) -> None:
        """Settle programs that none of the present workers can take."""
        for queue in queues:
            if queue.fails_on:
                worker_faults.stop_trying_workers(queue)
                self._restrict([queue])
            else:
                self._return_all(queue, _lack(queue, self._membership.ready))

    def _return_all(self, queue: JobQueue, reason: str) -> None:
        self._backlog.discard(queue)
        while queue.waiting:
            self._return(queue.waiting.popleft(), reason)

    def _return(self, pending: PendingJob, reason: str) -> None:
        if not pending.is_done:
            pending.is_done = True
            self._on_returned(pending, reason)

    def _finish(self, finished: Finished) -> None:
        if new := [(pending, attempt) for pending, attempt in finished if not pending.is_done]:
            for pending, _ in new:
                pending.is_done = True
            self._on_finished(new)

    def _start(self, jobs: Sequence[PendingJob], restriction: Restriction) -> None:
        due = time.monotonic() + _GRACE_SECONDS + _PATIENCE * self._backlog.expected_seconds(jobs)
        self._batches.add(batch := _Batch(jobs, restriction, due, restriction.allowed))
        self._open_batches.update(set(restriction))
        self._membership.in_background(self._run(batch))

    def _close(self, batch: _Batch) -> None:
        self._batches.remove(batch)
        self._open_batches -= Counter(set(batch.restriction))
        if batch.future:
            batch.future.release()

    async def _run(self, batch: _Batch) -> None:
        answer: worker.BatchReply | Exception | None
        try:
            answer = await self._compute(batch)
        except Exception as error:
            answer = error
        if batch not in self._batches:
            return
        self._close(batch)
        if isinstance(answer, worker.BatchReply):
            self._receive(batch, answer)
        elif answer:
            _note_error(batch, answer)
        self._enqueue(batch.jobs)
        self._submit_batches()

    async def _compute(self, batch: _Batch) -> worker.BatchReply | None:
        """Have Dask run a batch, and send its worker the files that are missing there."""
        decided, batch.jobs, request, blobs = await asyncio.to_thread(self._pack, batch)
        if batch in self._batches:
            self._finish(decided)
        preferred = batch.restriction.preferred
        while batch.jobs and batch in self._batches:
            self._submit(batch, request, preferred)
            reply: worker.BatchReply = pickle.loads(await self._client.gather(batch.future))
            if not reply.missing or not (member := self._membership.find(reply.address)):
                return reply
            batch.workers = preferred = frozenset([member])
            request = request._replace(attached={})
            await self._upload(member, {name: blobs[name] for name in reply.missing})
        return None

    def _pack(self, batch: _Batch) -> tuple[Finished, list[PendingJob], worker.BatchRequest, Blobs]:
        """It reads files, so it must not run on the event loop."""
        outcomes = [(pending, pending.decide()) for pending in batch.jobs if not pending.is_done]
        decided = [(pending, attempt) for pending, attempt in outcomes if attempt]
        sent = [pending for pending, attempt in outcomes if not attempt]
        pickled, blobs = pack_jobs([pending.job for pending in sent], self._programs.packed)
        allowed = batch.restriction.allowed
        request = worker.BatchRequest(
            pickled,
            blobs=list(blobs),
            attached=self._new_and_small(blobs, threads_of(allowed)),
            addresses=[member.address for member in allowed],
            seconds=_PATIENCE * batch_seconds(threads_of(allowed)),
            stops_at_failure=self.stops_at_failure,
        )
        return decided, sent, request, blobs

    def _new_and_small(self, blobs: Blobs, threads: int) -> dict[str, bytes]:
        """Choose blobs that no worker has yet, to save their worker the time of asking."""
        most_batches = _BATCHES_FOR_A_THREAD * threads
        attached, room = {}, min(_MOST_ATTACHED_BYTES, _MOST_ATTACHED_BYTES_IN_ALL // most_batches)
        for name in blobs:
            if name not in self._seen_blobs and room >= 0:
                data = blobs[name].head(room + 1)
                room -= len(data)
                if room >= 0:
                    attached[name] = data
        self._seen_blobs.update(blobs)
        return attached

    def _submit(
        self, batch: _Batch, request: worker.BatchRequest, preferred: frozenset[Member]
    ) -> None:
        from dask.task_spec import Task

        # Dask knows a preference only as a restriction that any worker at all may break.
        is_any_allowed = len(request.addresses) == len(self._membership.listed)
        batch.workers = preferred if is_any_allowed else batch.workers
        batch.future = self._client.submit(
            operator.call,
            # A worker shuts down if it cannot unpickle a task, and one that lacks this version of
            # the judge may steal a task. So the function goes by name.
            Task(None, pkgutil.resolve_name, _JUDGE_BATCH),
            self._membership.key,
            pickle.dumps(request),
            key=f"judge_batch-{os.urandom(8).hex()}",
            workers=[member.address for member in batch.workers],
            allow_other_workers=is_any_allowed,
        )

    async def _upload(self, member: Member, blobs: Blobs) -> None:
        call, key = self._membership.call, self._membership.key
        async with member.uploading:  # Several batches may lack the same file.
            missing = await call(member, worker.missing, key, list(blobs))
            parcels = parcels_of({name: blobs[name] for name in missing})
            while parcel := await asyncio.to_thread(next, parcels, None):
                await call(member, worker.receive, key, pickle.dumps(parcel))

    def _receive(self, batch: _Batch, reply: worker.BatchReply) -> None:
        if not (member := self._membership.find(reply.address)):
            return
        if reply.failure:
            self._membership.count_failure(member, reply.failure)
            for pending in batch.jobs:
                worker_faults.count_failure(pending, f"{member.name} fails with {reply.failure}")
            return
        member.failures = 0
        for warning in reply.warnings:
            self._warn(f"on the worker {member.name}, {warning}")
        accepted: Finished = []
        for at, (attempt, seconds) in reply.attempts.items():
            pending = batch.jobs[at]
            pending.queue.built_on.add(member)
            self._backlog.record_time(pending.queue, seconds)
            if not pending.is_done and worker_faults.accepts(pending, member, attempt):
                accepted.append((pending, attempt))
        self._finish(accepted)

    async def _keep_reviewing(self) -> None:
        while True:
            await asyncio.sleep(_REVIEW_SECONDS + len(self._batches) / 1000)
            if self._batches:
                with suppress(OSError):  # `Membership.check` reports a lost scheduler.
                    self._review(await self._client.processing(), time.monotonic())

    def _review(self, tasks: Mapping[str, Collection[str]], now: float) -> None:
        """Take batches back from workers that are silent, and copy those that are overdue."""
        ready = self._membership.ready
        places = {key: address for address, keys in tasks.items() for key in keys}
        idle = {member for member in ready if len(tasks.get(member.address, ())) < member.threads}
        for batch in list(self._batches):
            address = batch.future and places.get(batch.future.key)
            holder = self._membership.find(address) if address else None
            left = [pending for pending in batch.jobs if not pending.is_done]
            if holder and not holder.is_alive:
                for pending in left:
                    worker_faults.count_failure(pending, _ALL_LOST)
            if not left or ready.isdisjoint([holder] if holder else batch.workers):
                self._close(batch)
                self._enqueue(left)
            elif batch.due < now and (others := idle - {holder}):
                queues = {pending.queue for pending in left}
                allowed = (self._restriction(queue).allowed for queue in queues)
                if spare := frozenset(others).intersection(*allowed):
                    batch.due = float("inf")
                    self._start(left, Restriction(spare, spare))


def _note_error(batch: _Batch, error: Exception) -> None:
    from distributed import KilledWorker

    if isinstance(error, worker.Declined | ImportError):  # It reached a worker that is not used.
        return
    for pending in batch.jobs:
        if isinstance(error, JudgeError):  # A file cannot be read, which no retry would change.
            pending.local_reason = str(error)
        elif isinstance(error, KilledWorker):  # Dask has already tried several workers.
            pending.local_reason = _ALL_LOST
        else:
            worker_faults.count_failure(pending, f"the cluster fails with {error!r}")


def _lack(queue: JobQueue, members: Collection[Member]) -> str:
    lacking = (
        requirement.title
        for requirement in queue.requirements
        if not all(member.has([requirement]) for member in members)
    )
    return f"no worker has {' and '.join(sorted(lacking)) or 'what it needs'}"
