"""The executor turns jobs into attempts, and validates inputs, with the result store in between.

Every verdict comes from here. Only `--explain` runs a job by itself, to look into a verdict.
"""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from judge import log
from judge.execution.reuse import (
    ResultCache,
    description_text,
    digests_of,
    is_unchanged,
    result_cache,
)
from judge.execution.store import Stored
from judge.execution.threads import in_parallel
from judge.judging.case_runner import judge_job
from judge.judging.job import Attempt, Job
from judge.judging.session import Session
from judge.judging.validation import input_fault, runnable_validators
from judge.model.problem import Case, Problem, Solution, Source
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox.execution import Trace

Tag = TypeVar("Tag")
Decide = Callable[[Tag], Attempt | None]  # Gives the outcome of a job that need not run after all.
_QUICK_MS = 20
_QUICK_IN_A_ROW = 10


class Executor:
    builds_here = True  # So building ahead of the runs is of use.

    def __init__(self, session: Session, cache: ResultCache | None = None) -> None:
        """Without a `cache`, only what belongs to generated cases is stored and reused."""
        self.session = session
        self.cache = cache
        self._generated_cache = cache
        self._retrying = threading.Lock()
        self._slow_when_alone: set[tuple[str, Source]] = set()
        self._far_too_slow: set[tuple[str, Source]] = set()

    def open_generated_cache(self) -> ResultCache:
        """Give the cache for generated cases, which even a command without a `cache` keeps."""
        if self._generated_cache is None:
            self._generated_cache = self.session.resources.enter_context(result_cache(self.session))
        return self._generated_cache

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
        return cache is not None and any(cache.find(cache.identify(kind)) for kind in kinds)

    def store(self, job: Job, attempt: Attempt) -> None:
        """Store what was made elsewhere of a job from `recall`."""
        log.info("%s: %s on %s", job, attempt.outcome.verdict, attempt.outcome.worker)
        self._note_overrun(job, attempt.outcome)
        self._save(job, attempt)

    def forget(self, solution: Solution) -> None:
        """Drop what is known of a solution that will not run again."""
        self._slow_when_alone.discard((solution.name, solution.source))
        self.session.forget(solution.source)

    def validate(self, problem: Problem, case: Case, is_generated: bool = False) -> str | None:
        """Say what is wrong with a case's input. It is None for a valid input."""
        validators = runnable_validators(self.session, problem.validators)
        cache = self._generated_cache if is_generated else self.cache if validators else None
        if cache is None:
            return input_fault(self.session, problem.description, validators, case)
        programs = [cache.fingerprints.of_tool(validator.source) for validator in validators]
        calls = [
            (own.valid_status, own.usual_arguments, digests_of(own.files)) for own in validators
        ]
        given = case.input.digest(), digests_of(case.files), case.validator_arguments
        key = cache.key(programs, "validation", description_text(problem), calls, given)
        is_reused = is_generated or cache.reuses
        if is_reused and cache.get(key):
            return None
        with self.session.tracing() if is_reused else nullcontext() as trace:
            fault = input_fault(self.session, problem.description, validators, case)
        cache.put(key, Stored() if not fault and is_unchanged(case) else None, programs, trace)
        return fault

    def recall(self, job: Job) -> tuple[Job, Attempt | None]:
        """Give a job its digest, and find its outcome if stored ones are to be reused."""
        if (cache := self._cache_for(job)) is None:
            return job, None
        job = cache.identify(job)
        if job.later:
            job = replace(job, later=tuple(map(cache.identify, job.later)))
        if not self._is_reused(job) or (stored := cache.find(job)) is None:
            return job, None
        if job.later:
            stored = stored._replace(later=tuple(map(cache.find, job.later)))
            if None in stored.later:
                return job, None
        if stored.outcome.reason is Reason.NO_OVERRUN and _solution(job) not in self._far_too_slow:
            return job, None
        self._note_overrun(job, stored.outcome)
        log.info("%s: %s, reused", job, stored.outcome.verdict)
        return job, stored

    def _cache_for(self, job: Job) -> ResultCache | None:
        return self._generated_cache if job.kept_as else self.cache

    def _is_reused(self, job: Job) -> bool:
        """Whether a stored outcome may replace this job. If none does, the job is traced."""
        return bool(job.digest and (job.kept_as or (self.cache and self.cache.reuses)))

    def _execute(self, job: Job) -> Attempt:
        log.debug("starting %s", job)
        with self.session.tracing() if self._is_reused(job) else nullcontext() as trace:
            attempt = self._with_overrun(job) if job.solution.overrun != 1 else self._confirmed(job)
        self._save(job, attempt, trace)
        log.info("%s: %s", job, attempt.outcome.verdict)  # From here on, a resumed run has it.
        if not job.later:
            return attempt
        # A later part needs a run of its own if this one says nothing of it.
        later = (made or self._execute(own) for own, made in zip_longest(job.later, attempt.later))
        return attempt._replace(later=tuple(later))

    def _save(self, job: Job, attempt: Attempt, trace: Trace | None = None) -> None:
        if cache := self._cache_for(job):
            for own, made in zip((job, *job.later), attempt.all, strict=False):
                if made:
                    cache.save(own, made, trace)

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
                if any(
                    part_attempt and part_attempt.outcome.verdict is Verdict.TLE
                    for part_attempt in attempt.all
                ):
                    self._slow_when_alone.add(_solution(job))
        return attempt


def _solution(job: Job) -> tuple[str, Source]:
    return job.solution.name, job.solution.source


def executor_for(
    cluster: str | None, session: Session, cache: ResultCache | None = None
) -> AbstractContextManager[Executor]:
    if cluster is None:
        return nullcontext(Executor(session, cache))
    from judge.execution.cluster.connection import on_cluster

    return on_cluster(cluster, session, cache)
