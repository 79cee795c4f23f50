"""The executor that sends jobs to a cluster. What no worker can judge, it judges here."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from queue import Empty, Queue

from msgspec import structs

from judge.content import Bytes
from judge.errors import short_path
from judge.execution.cluster.batching import JobQueue, PendingJob
from judge.execution.cluster.dispatcher import Dispatcher, Finished
from judge.execution.cluster.membership import Client, Membership, threads_of
from judge.execution.cluster.programs import PackedPrograms
from judge.execution.cluster.requirements import processor
from judge.execution.cluster.worker_faults import returns_to_workers
from judge.execution.executor import Decide, Executor, Tag
from judge.execution.reuse import ResultCache
from judge.execution.threads import in_parallel
from judge.judging.checking import doubted
from judge.judging.job import Attempt, Job
from judge.judging.session import Session
from judge.model.problem import Case, Solution
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox import turns
from judge.units import KB

_POLL_SECONDS = 0.02
_WINDOW = 2000  # Jobs that are taken but not finished, at least and for each ten cores.
_BYTES_OF_A_JOB = 32 * KB  # A case that is held in memory counts as more jobs.
_MOST_NOTES = 5
_Step = Callable[[], None]


class ClusterExecutor(Executor):
    builds_here = False

    def __init__(
        self, client: Client, membership: Membership, session: Session, cache: ResultCache | None
    ) -> None:
        super().__init__(session, cache)
        self._membership = membership
        self._programs = programs = PackedPrograms(session, membership.versions)
        self._dispatcher = Dispatcher(
            client, membership, programs, session.warn, self._on_finished, self._on_returned
        )
        # It runs nothing. It finds and stores the workers' results, whose digests differ.
        self._stored = Executor(session, cache and ResultCache(cache.store, programs, cache.reuses))
        self._queues: dict[int, dict[object, JobQueue]] = {}  # By solution, and then by tools.
        # For this machine's threads. With several readers, a SimpleQueue can miss its timeout.
        self._steps: Queue[_Step] = Queue()
        self._noted: set[str] = set()
        self._lock = threading.Lock()
        self._open_jobs = self._open_weight = 0

    def run_all(
        self,
        jobs: Iterable[tuple[Tag, Job]],
        deliver: Callable[[Tag, Attempt], None],
        look_ahead: bool = True,
        decide: Decide[Tag] | None = None,
    ) -> None:
        """Run jobs on the workers. A few thousand at most are taken from `jobs` ahead of time."""
        self._dispatcher.stops_at_failure = not look_ahead
        is_over = threading.Event()
        feed = partial(self._feed, jobs, deliver, decide or _undecided, is_over)
        (feeder := threading.Thread(target=feed, name="feeder", daemon=True)).start()

        def while_open() -> Iterator[None]:
            while feeder.is_alive() or self._open_jobs or not self._steps.empty():
                yield

        try:
            in_parallel(self.session, self._do_next_step, while_open())
        finally:
            is_over.set()
            feeder.join(1)
            self._dispatcher.clear()
            self._steps, self._open_jobs, self._open_weight = Queue(), 0, 0

    def is_stored(self, job: Job) -> bool:
        is_portable = not self._queue_of(job).local_reason
        return (is_portable and self._stored.is_stored(job)) or super().is_stored(job)

    def forget(self, solution: Solution) -> None:
        super().forget(solution)
        queues = self._queues.pop(id(solution), {}).values()
        if packed := self._programs.forget(solution):
            for member in set().union(*(queue.built_on for queue in queues)):
                member.forgotten.append(packed.name)

    def _feed(
        self,
        jobs: Iterable[tuple[Tag, Job]],
        deliver: Callable[[Tag, Attempt], None],
        decide: Decide[Tag],
        is_over: threading.Event,
    ) -> None:
        last_case = None
        try:
            for tag, given in jobs:
                queue = self._queue_of(given)
                job, stored = (given, None) if queue.local_reason else self._stored.recall(given)
                if is_over.is_set():
                    return
                if stored:
                    deliver(tag, stored)
                    continue
                weight = 1 if job.case is last_case else 1 + _size(job.case) // _BYTES_OF_A_JOB
                last_case, calls = job.case, (partial(deliver, tag), partial(decide, tag))
                self._count(1, weight)
                self._dispatcher.add(PendingJob(job, queue, *calls, weight))
                while self._is_full() and not is_over.wait(_POLL_SECONDS):
                    pass
        except BaseException as error:
            self._steps.put(partial(_raise, error))

    def _is_full(self) -> bool:
        cores = threads_of(self._membership.ready)
        return self._open_jobs > 4 * cores and self._open_weight > _WINDOW * max(cores / 10, 1)

    def _count(self, jobs: int, weight: int) -> None:
        with self._lock:
            self._open_jobs += jobs
            self._open_weight += weight

    def _queue_of(self, job: Job) -> JobQueue:
        own = self._queues.setdefault(id(job.solution), {})
        if (key := (id(job.rules), job.tools)) not in own:
            own[key] = self._programs.queue_for(job)
        return own[key]

    def _do_next_step(self, _: None) -> None:
        self._membership.check()
        turns.give_up()
        try:
            step = self._steps.get(timeout=_POLL_SECONDS)
        except Empty:
            return
        turns.take()
        step()

    def _on_finished(self, finished: Finished) -> None:
        def store_and_deliver() -> None:
            for pending, attempt in finished:
                # Even a plain run reuses a reference's answer, and a worker on this machine may
                # have read a file that was not sent.
                is_sound = not pending.job.kept_as or pending.queue.has_all_files
                if attempt.outcome.worker and is_sound:
                    self._stored.store(pending.job, attempt)
                self._deliver(pending, attempt)

        self._steps.put(store_and_deliver)

    def _on_returned(self, pending: PendingJob, reason: str) -> None:
        def judge_and_deliver() -> None:
            if attempt := pending.decide() or self._judge_here(pending, reason):
                self._deliver(pending, attempt)

        self._steps.put(judge_and_deliver)

    def _deliver(self, pending: PendingJob, attempt: Attempt) -> None:
        pending.deliver(attempt)
        self._count(-1, -pending.weight)

    def _judge_here(self, pending: PendingJob, reason: str) -> Attempt | None:
        """It is None if this machine cannot do better, and the job has gone back to the workers."""
        job, remote = pending.job, pending.doubted
        if job.solution.source.untrusted:
            return remote or _not_judged(job, reason)
        attempt = self.run(structs.replace(job, digest=None))
        if attempt.outcome.reason is Reason.NO_TOOLCHAIN and returns_to_workers(pending):
            self._dispatcher.add(pending)
            return None
        if attempt.outcome.reason is Reason.NO_TOOLCHAIN and remote:
            doubt = f"{reason}, and this machine lacks the tools to check that"
            return remote._replace(outcome=doubted(remote.outcome, doubt))
        is_confirmed = remote and remote.outcome.verdict is attempt.outcome.verdict
        if attempt.outcome.ran and not is_confirmed:
            self._note(f"{short_path(job.solution.path)} runs on this machine, because {reason}.")
        return _from_here(attempt)

    def _note(self, note: str) -> None:
        if note not in self._noted and len(self._noted) <= _MOST_NOTES:
            self._noted.add(note)
            is_last = len(self._noted) > _MOST_NOTES
            self.session.observer.note("More solutions run on this machine." if is_last else note)


def _not_judged(job: Job, reason: str) -> Attempt:
    message = f"untrusted code runs only on workers, but {reason}"
    outcome = Outcome(Verdict.JE, message=message, basis=job.basis, reason=Reason.NO_TOOLCHAIN)
    return Attempt(outcome, later=tuple(Attempt(outcome) for _ in job.later))


def _from_here(attempt: Attempt) -> Attempt:
    name = f"{socket.gethostname()} (the judge)"
    origin = {"worker": name, "machine": processor()} if attempt.outcome.ran else {}
    return attempt._replace(
        outcome=structs.replace(attempt.outcome, **origin),
        later=tuple(part and _from_here(part) for part in attempt.later),
    )


def _size(case: Case) -> int:
    texts = case.input, *case.expected.values()
    return sum(len(text.data) for text in texts if isinstance(text, Bytes))


def _undecided(_: object) -> None:
    return None


def _raise(error: BaseException) -> None:
    raise error
