"""Keeping the workers busy. Each has a few lanes, and each lane waits for one batch at a time.

Idle lanes poll. If each new job woke them, batches would shrink to one job just when the judge is
the slowest part.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from judge import log
from judge.errors import JudgeError
from judge.execution.cluster.batching import Backlog, Item, Series, batch_seconds
from judge.execution.cluster.connection import Client
from judge.execution.cluster.doubts import Doubt, doubt_about
from judge.execution.cluster.membership import Member, Roster
from judge.execution.cluster.packing import pack_jobs
from judge.execution.cluster.programs import Programs
from judge.execution.cluster.requirements import ISOLATION
from judge.execution.cluster.worker import Batch, Lapsed, Reply
from judge.judging.job import Attempt
from judge.judging.session import Session
from judge.model.verdict import Verdict

_POLL_SECONDS = 0.005
_GRACE_SECONDS = 5  # A batch that is this late is also given to an idle worker.
_PATIENCE = 3  # A batch may take this many times as long as was expected.
_MOST_TRIES = 3
Finished = list[tuple[Item, Attempt]]


@dataclass(eq=False)
class _Flight:
    member: Member
    items: Sequence[Item]
    due: float


class Dispatcher:
    def __init__(
        self,
        client: Client,
        session: Session,
        on_finished: Callable[[Finished], None],
        on_returned: Callable[[Item, str], None],
    ) -> None:
        """`on_returned` gets each job that no worker can judge, and the reason."""
        self.roster = Roster(client, session, self._start_lanes, self._recall_from)
        self.programs = Programs(session, self.roster)
        self.stops_at_failure = False
        self.cores = 1
        self._session = session
        self._on_finished, self._on_returned = on_finished, on_returned
        self._lock = threading.RLock()
        self._backlog = Backlog()
        self._flights: set[_Flight] = set()

    def add(self, item: Item) -> None:
        with self._lock:
            self._enqueue([item], first=False)

    def takes_back(self, item: Item) -> bool:
        """Send a job again whose program failed on the workers. What they say will now stand."""
        with self._lock:
            if not (item.series.unfit or item.series.is_believed) or item.tries >= _MOST_TRIES:
                return False
            item.series.believe()
            item.is_done, item.tries = False, item.tries + 1
            self._enqueue([item])
            return True

    def review(self) -> None:
        """Return the jobs that none of the present workers can take."""
        with self._lock:
            members = self.roster.ready
            self.cores = sum(member.threads for member in members) or 1
            # The one worker that could take them may be on its way back.
            for series in () if self.roster.is_changing else self._backlog.series():
                if any(_may_fit(series, member) for member in members):
                    continue
                if series.unfit:
                    self._give_up_on(series, "it does not work on the workers")
                else:
                    self._return_all(series, _lack(series, members))

    def clear(self) -> None:
        with self._lock:
            for item in (one for flight in self._flights for one in flight.items):
                item.is_done = True
            self._backlog = Backlog()

    def _enqueue(self, items: Iterable[Item], first: bool = True) -> None:
        for item in reversed([one for one in items if not one.is_done]):
            if reason := item.series.stays_because:
                self._return(item, reason)
            else:
                self._backlog.add(item, first)

    def _return(self, item: Item, reason: str) -> None:
        if not item.is_done:
            item.is_done = True
            self._on_returned(item, reason)

    def _return_all(self, series: Series, reason: str) -> None:
        for item in self._backlog.remove(series):
            self._return(item, reason)

    def _give_up_on(self, series: Series, reason: str) -> None:
        if ISOLATION in series.needs:  # It must not run on the judge's machine.
            series.believe()
        else:
            series.stays_because = reason
            self._return_all(series, reason)

    def _start_lanes(self, member: Member) -> None:
        """One lane more than it has cores keeps a batch ready, so that none waits for the judge."""
        for lane in range(member.threads + 1):
            name = f"lane {lane + 1} of {member.name}"
            threading.Thread(target=self._serve, args=[member], name=name, daemon=True).start()

    def _recall_from(self, member: Member) -> None:
        with self._lock:
            self._backlog.forget(member)
            for flight in [one for one in self._flights if one.member is member]:
                self._flights.remove(flight)
                for item in flight.items:
                    item.tries += 1
                    if item.tries > _MOST_TRIES:
                        self._return(item, "each worker that got it was lost")
                self._enqueue(flight.items)

    def _serve(self, member: Member) -> None:
        try:
            while not member.gone.is_set():
                if flight := self._next_flight(member):
                    self._fly(flight)
                else:
                    time.sleep(_POLL_SECONDS * (1 + self.cores / 20))
        except BaseException as error:  # Dask's cancellations are not Exceptions.
            log.info("%s failed: %r", member.name, error)
            self.roster.drop(member, None if isinstance(error, Lapsed) else error)

    def _next_flight(self, member: Member) -> _Flight | None:
        with self._lock:
            now, backlog = time.monotonic(), self._backlog
            is_idle = member.batches < member.threads
            if member.gone.is_set() or (not is_idle and backlog.size <= self.cores):
                return None
            items = backlog.take(member, self.cores, now, is_idle) if backlog.size else []
            if not (items := items or (self._overdue(member, now) if is_idle else [])):
                return None
            seconds = sum(backlog.seconds_for(item.series) for item in items)
            member.batches += 1
            due = now + _GRACE_SECONDS + _PATIENCE * seconds
            self._flights.add(flight := _Flight(member, items, due))
            return flight

    def _overdue(self, member: Member, now: float) -> list[Item]:
        """Find jobs that another worker should have finished. The first result will count."""
        for flight in self._flights:
            if flight.member is not member and flight.due < now:
                items = [one for one in flight.items if not one.is_done and one.series.fits(member)]
                if items:
                    flight.due = float("inf")
                    return items
        return []

    def _fly(self, flight: _Flight) -> None:
        member = flight.member
        decided = [(item, None if item.is_done else item.decide()) for item in flight.items]
        try:
            with self._lock:
                self._finish([(item, attempt) for item, attempt in decided if attempt])
                sent = [item for item in flight.items if not item.is_done]
                jobs, blobs = pack_jobs([item.job for item in sent], self.programs.part_of)
            batch = Batch(jobs, _PATIENCE * batch_seconds(self.cores), self.stops_at_failure)
            reply = member.judge(batch, blobs) if sent else Reply([], [])
        except JudgeError as error:  # A file cannot be read, which is no fault of the worker's.
            with self._lock:
                for item in flight.items:
                    self._return(item, str(error))
            sent, reply = [], Reply([], [])
        for warning in reply.warnings:
            self._session.warn(f"on the worker {member.name}, {warning}")
        with self._lock:
            member.batches -= 1
            if flight in self._flights:
                self._flights.remove(flight)
                self._land(member, sent, reply)

    def _land(self, member: Member, sent: Sequence[Item], reply: Reply) -> None:
        finished: Finished = []
        for item, made in zip(sent, reply.attempts, strict=True):
            if made and not item.is_done:
                self._backlog.learn(item.series, made[1])
                if self._accepts(member, item, made[0]):
                    finished.append((item, made[0]))
        self._finish(finished)
        self._enqueue(sent)

    def _finish(self, finished: Finished) -> None:
        if new := [(item, attempt) for item, attempt in finished if not item.is_done]:
            for item, _ in new:
                item.is_done = True
            self._on_finished(new)

    def _accepts(self, member: Member, item: Item, attempt: Attempt) -> bool:
        """Decide whether a worker's result stands. If not, the job goes on to another place."""
        job, series = item.job, item.series
        language = self.programs.solution(job.solution, job.rules.policy).language
        doubt = doubt_about(job, language, attempt)
        if doubt is None or (doubt is Doubt.PROGRAM and series.is_believed):
            series.has_run = True
            return True
        item.doubted = attempt
        item.tries += doubt is Doubt.ACCIDENT
        if doubt is Doubt.PROGRAM:
            self._doubt_program(member, item, attempt)
        elif doubt is Doubt.FILES:
            self._return(item, f"it may need a file that {member.name} does not have")
        elif item.tries >= _MOST_TRIES:
            self._return(item, f"on {member.name}, {_cause(attempt)}")
        return False

    def _doubt_program(self, member: Member, item: Item, attempt: Attempt) -> None:
        series = item.series
        series.unfit.add(member)
        # Most programs that do not compile are simply wrong, so no more workers try those.
        most = 1 if attempt.outcome.verdict is Verdict.CE else _MOST_TRIES
        is_hopeless = len(series.unfit) >= most and not series.has_run
        if is_hopeless or not any(_may_fit(series, one) for one in self.roster.ready):
            self._give_up_on(series, f"on {member.name}, {_cause(attempt)}")


def _may_fit(series: Series, member: Member) -> bool:
    """Whether a worker can take a series, or has yet to say what it has."""
    lacks = any(member.versions.get(need, "") is None for need in series.needs)
    return member not in series.unfit and not lacks


def _cause(attempt: Attempt) -> str:
    outcome = attempt.outcome
    lines = outcome.stderr.strip().splitlines()[-1:] or outcome.message.splitlines()[:1]
    return f"it gets {outcome.verdict} ({''.join(lines)[:100]})"


def _lack(series: Series, members: Sequence[Member]) -> str:
    lacking = [need.title for need in series.needs if not all(m.has({need}) for m in members)]
    return f"no worker has {' and '.join(sorted(lacking)) or 'what it needs'}"
