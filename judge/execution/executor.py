"""The executor. Every job of every command goes through it, and comes back as an attempt."""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from judge import log
from judge.execution.reuse import ResultCache
from judge.execution.threads import in_parallel
from judge.judging.case_runner import judge_job
from judge.judging.job import Attempt, Job
from judge.judging.session import Session
from judge.judging.validation import departure, objection, runnable_validators
from judge.model.problem import Case, Problem, Solution, Source
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict

Tag = TypeVar("Tag")
Decide = Callable[[Tag], Attempt | None]  # Gives the outcome of a job that need not run after all.
_QUICK_MS = 20
_QUICK_IN_A_ROW = 10


class Executor:
    builds_here = True  # So building ahead of the runs is of use.

    def __init__(self, session: Session, cache: ResultCache | None = None) -> None:
        """Without a `cache`, no outcome is stored or reused."""
        self.session = session
        self.cache = cache
        self._retrying = threading.Lock()
        self._slow_when_alone: set[tuple[str, Source]] = set()
        self._far_too_slow: set[tuple[str, Source]] = set()

    def run(self, job: Job) -> Attempt:
        """Run one job in the calling thread."""
        job, stored = self.recall(job)
        return stored or self._execute(job)

    def run_all(
        self,
        jobs: Iterable[tuple[Tag, Job]],
        deliver: Callable[[Tag, Attempt], None],
        look_ahead: bool = True,
        decide: Decide[Tag] | None = None,
    ) -> None:
        """Run jobs in parallel. Each is taken from `jobs` only when it is about to start.

        With one slot and quick jobs, the judge's own work would take as long as the programs'. So
        with `look_ahead` it prepares the next job, and checks the last one, while a program runs.
        `decide` is for executors that take jobs long before they start.
        """
        quick_in_a_row = 0

        def execute(tagged: tuple[Tag, Job]) -> None:
            nonlocal quick_in_a_row
            attempt = self._execute(tagged[1])
            quick_in_a_row = quick_in_a_row + 1 if attempt.outcome.wall_ms < _QUICK_MS else 0
            deliver(tagged[0], attempt)

        def are_quick() -> bool:
            return quick_in_a_row >= _QUICK_IN_A_ROW

        def not_stored() -> Iterator[tuple[Tag, Job]]:
            for tag, given in jobs:
                job, stored = self.recall(given)
                if stored:
                    deliver(tag, stored)
                else:
                    yield tag, job

        look_ahead = look_ahead and self.session.slots.queues
        in_parallel(self.session, execute, not_stored(), are_quick if look_ahead else None)

    def is_stored(self, job: Job) -> bool:
        """Whether the job has a stored outcome that still holds, of its own or of a shared run."""
        cache, kinds = self.cache, (job, replace(job, is_later=True))
        return cache is not None and any(cache.find(cache.identify(one)) for one in kinds)

    def store(self, job: Job, attempt: Attempt) -> None:
        """Store what was made elsewhere of a job from `recall`."""
        log.info("%s: %s on %s", job, attempt.outcome.verdict, attempt.outcome.worker)
        self._note_overrun(job, attempt.outcome)
        for own, made in zip((job, *job.later), attempt.all, strict=True):
            if self.cache and made:
                self.cache.save(own, made)

    def forget(self, solution: Solution) -> None:
        """Drop what is known of a solution that will not run again."""
        self._slow_when_alone.discard((solution.name, solution.source))
        self.session.forget(solution.source)

    def validate(self, problem: Problem, case: Case) -> str | None:
        """Say what is wrong with a case's input. It is None for a valid input."""
        if problem.description and (fault := departure(problem.description, case)):
            return fault
        if not (validators := runnable_validators(self.session, problem.validators)):
            return None
        cache = self.cache
        if cache is None or (digest := cache.validation_digest(validators, case)) is None:
            return objection(self.session, validators, case)
        if cache.reuses and cache.is_valid(digest):
            return None
        if (fault := objection(self.session, validators, case)) is None:
            cache.save_valid(digest, validators, case)
        else:
            cache.store.forget(digest)
        return fault

    def recall(self, job: Job) -> tuple[Job, Attempt | None]:
        """Give a job its digest, and find its outcome if stored ones are to be reused."""
        if self.cache is None:
            return job, None
        job = self.cache.identify(job)
        if job.later:
            job = replace(job, later=tuple(map(self.cache.identify, job.later)))
        if not self.cache.reuses or (stored := self.cache.find(job)) is None:
            return job, None
        if job.later:
            stored = stored._replace(later=tuple(map(self.cache.find, job.later)))
            if None in stored.later:
                return job, None
        if stored.outcome.reason is Reason.NO_OVERRUN and _solution(job) not in self._far_too_slow:
            return job, None
        self._note_overrun(job, stored.outcome)
        log.info("%s: %s, reused", job, stored.outcome.verdict)
        return job, stored

    def _execute(self, job: Job) -> Attempt:
        log.debug("starting %s", job)
        attempt = self._with_overrun(job) if job.solution.overrun != 1 else self._confirmed(job)
        if self.cache:
            self.cache.save(job, attempt)
        log.info("%s: %s", job, attempt.outcome.verdict)
        if not job.later:
            return attempt
        later = [self._settle_later(*pair) for pair in zip_longest(job.later, attempt.later)]
        return attempt._replace(later=tuple(later))

    def _settle_later(self, job: Job, shared: Attempt | None) -> Attempt:
        """Store what an earlier part's run says of this part, or else run this part itself."""
        if shared is None:
            return self._execute(job)
        if self.cache:
            self.cache.save(job, shared)
        return shared

    def _with_overrun(self, job: Job) -> Attempt:
        """Let a solution that must be too slow run past its limit, to see how slow it is.

        That is needed only until it has once used all of the extra time.
        """
        if _solution(job) in self._far_too_slow:
            attempt = self._confirmed(job)
            if attempt.outcome.verdict is Verdict.TLE and attempt.outcome.reason is None:
                return Attempt(replace(attempt.outcome, reason=Reason.NO_OVERRUN))
            return attempt
        limits = dataclasses.replace(job.case.limits, overrun=job.solution.overrun)
        attempt = self._confirmed(replace(job, case=dataclasses.replace(job.case, limits=limits)))
        self._note_overrun(job, attempt.outcome)
        return attempt

    def _note_overrun(self, job: Job, outcome: Outcome) -> None:
        if outcome.cpu_ms > 1000 * job.case.limits.time * job.solution.overrun:
            requirements = (rule for rule in job.solution.expectations if rule.required)
            if all(rule.cases is None for rule in requirements):
                self._far_too_slow.add(_solution(job))

    def _confirmed(self, job: Job) -> Attempt:
        """Run a job, and again alone if a busy machine may have caused a timeout.

        Once a solution has timed out with the machine to itself, its timeouts are believed.
        """
        attempt = judge_job(self.session, job)
        if not attempt.borderline or job.permits(Verdict.TLE):
            return attempt
        with self._retrying:
            if _solution(job) not in self._slow_when_alone:
                log.info("%s timed out, so it is run again alone", job)
                attempt = judge_job(self.session, job, alone=True)
                if any(one and one.outcome.verdict is Verdict.TLE for one in attempt.all):
                    self._slow_when_alone.add(_solution(job))
        return attempt


def _solution(job: Job) -> tuple[str, Source]:
    return job.solution.name, job.solution.source


def executor_for(
    cluster: str | None, session: Session, cache: ResultCache | None = None
) -> AbstractContextManager[Executor]:
    if cluster is None:
        return nullcontext(Executor(session, cache))
    from judge.execution.cluster.executor import on_cluster

    return on_cluster(cluster, session, cache)
