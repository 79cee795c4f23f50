"""The executor that sends jobs to a cluster. What no worker can judge, it judges here."""

from __future__ import annotations

import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import Empty, Queue

from msgspec import structs

from judge.content import Bytes
from judge.errors import short_path
from judge.execution.cluster.batching import Item, Series
from judge.execution.cluster.bundles import NotPortable
from judge.execution.cluster.connection import Client, connected
from judge.execution.cluster.dispatcher import Dispatcher, Finished
from judge.execution.cluster.requirements import processor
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
_REVIEW_SECONDS = 0.25
_WINDOW = 2000  # Jobs that are taken but not finished, at least and for each ten cores.
_BYTES_OF_A_JOB = 32 * KB  # A case that is held in memory counts as more jobs.
_MOST_NOTES = 5
Task = Callable[[], None]


@contextmanager
def on_cluster(address: str, session: Session, cache: ResultCache | None) -> Iterator[Executor]:
    """Connect, and wait for the workers. At the end, nothing of this judge's runs on them."""
    with connected(address, session.settings.jobs) as client:
        executor = ClusterExecutor(client, session, cache)
        try:
            executor.dispatcher.roster.open()
            yield executor
        finally:
            executor.dispatcher.roster.close()


class ClusterExecutor(Executor):
    builds_here = False

    def __init__(self, client: Client, session: Session, cache: ResultCache | None) -> None:
        super().__init__(session, cache)
        self.dispatcher = Dispatcher(client, session, self._on_finished, self._on_returned)
        programs = self.dispatcher.programs
        # It runs nothing. It finds and stores the workers' results, whose digests differ.
        self._stored = Executor(session, cache and ResultCache(cache.store, programs, cache.reuses))
        self._series: dict[int, dict[object, Series]] = {}  # By solution, and then by tools.
        # For this machine's threads. With several readers, a SimpleQueue can miss its timeout.
        self._tasks: Queue[Task] = Queue()
        self._noted: set[str] = set()
        self._lock = threading.Lock()
        self._open_jobs = self._open_weight = 0
        self._reviewed_at = 0.0

    def run_all(
        self,
        jobs: Iterable[tuple[Tag, Job]],
        deliver: Callable[[Tag, Attempt], None],
        look_ahead: bool = True,
        decide: Decide[Tag] | None = None,
    ) -> None:
        """Run jobs on the workers. A few thousand at most are taken from `jobs` ahead of time."""
        self.dispatcher.stops_at_failure = not look_ahead
        self.dispatcher.review()
        is_over = threading.Event()
        feed = partial(self._feed, jobs, deliver, decide or _undecided, is_over)
        (feeder := threading.Thread(target=feed, name="feeder", daemon=True)).start()

        def steps() -> Iterator[None]:
            while feeder.is_alive() or self._open_jobs or not self._tasks.empty():
                yield

        try:
            in_parallel(self.session, self._do_next_task, steps())
        finally:
            is_over.set()
            feeder.join(1)
            self.dispatcher.clear()
            self._tasks, self._open_jobs, self._open_weight = Queue(), 0, 0

    def is_stored(self, job: Job) -> bool:
        travels = not self._series_of(job).stays_because
        return (travels and self._stored.is_stored(job)) or super().is_stored(job)

    def forget(self, solution: Solution) -> None:
        super().forget(solution)
        homes = {m for one in self._series.pop(id(solution), {}).values() for m in one.homes}
        if part := self.dispatcher.programs.forget(solution):
            for member in homes:
                member.forgotten.append(part.name)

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
                series = self._series_of(given)
                job, stored = (given, None) if series.stays_because else self._stored.recall(given)
                if is_over.is_set():
                    return
                if stored:
                    deliver(tag, stored)
                    continue
                weight = 1 if job.case is last_case else 1 + _size(job.case) // _BYTES_OF_A_JOB
                last_case, calls = job.case, (partial(deliver, tag), partial(decide, tag))
                self._count(1, weight)
                self.dispatcher.add(Item(job, series, *calls, weight, time.monotonic()))
                while self._is_full() and not is_over.wait(_POLL_SECONDS):
                    pass
        except BaseException as error:
            self._tasks.put(partial(_raise, error))

    def _is_full(self) -> bool:
        cores = self.dispatcher.cores
        return self._open_jobs > 4 * cores and self._open_weight > _WINDOW * max(cores / 10, 1)

    def _count(self, jobs: int, weight: int) -> None:
        with self._lock:
            self._open_jobs += jobs
            self._open_weight += weight

    def _series_of(self, job: Job) -> Series:
        own = self._series.setdefault(id(job.solution), {})
        if (key := (id(job.rules), job.tools)) not in own:
            try:
                own[key] = Series(self.dispatcher.programs.needs_of(job))
            except NotPortable as reason:
                own[key] = Series(frozenset(), stays_because=str(reason))
        return own[key]

    def _do_next_task(self, _: None) -> None:
        if time.monotonic() - self._reviewed_at > _REVIEW_SECONDS:
            self._reviewed_at = time.monotonic()
            self.dispatcher.roster.check()
            self.dispatcher.review()
        turns.give_up()
        try:
            task = self._tasks.get(timeout=_POLL_SECONDS)
        except Empty:
            return
        turns.take()
        task()

    def _on_finished(self, finished: Finished) -> None:
        def store_and_deliver() -> None:
            for item, attempt in finished:
                if attempt.outcome.worker:
                    self._stored.store(item.job, attempt)
                self._deliver(item, attempt)

        self._tasks.put(store_and_deliver)

    def _on_returned(self, item: Item, reason: str) -> None:
        def judge_and_deliver() -> None:
            if attempt := item.decide() or self._judge_here(item, reason):
                self._deliver(item, attempt)

        self._tasks.put(judge_and_deliver)

    def _deliver(self, item: Item, attempt: Attempt) -> None:
        item.deliver(attempt)
        self._count(-1, -item.weight)

    def _judge_here(self, item: Item, reason: str) -> Attempt | None:
        """It is None if this machine cannot do better, and the job has gone back to the workers."""
        job, remote = item.job, item.doubted
        if job.solution.source.untrusted:
            return remote or _not_judged(job, reason)
        attempt = self.run(structs.replace(job, digest=None))
        if attempt.outcome.reason is Reason.NO_TOOLCHAIN and self.dispatcher.takes_back(item):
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
        later=tuple(one and _from_here(one) for one in attempt.later),
    )


def _size(case: Case) -> int:
    texts = case.input, *case.expected.values()
    return sum(len(text.data) for text in texts if isinstance(text, Bytes))


def _undecided(_: object) -> None:
    return None


def _raise(error: BaseException) -> None:
    raise error
