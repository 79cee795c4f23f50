"""Sharing an audit's time between building changes, running the cases, and trying new inputs."""

from __future__ import annotations

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from itertools import count, groupby, takewhile
from operator import attrgetter

from judge.execution.runner import Runner
from judge.execution.threads import in_parallel
from judge.input_spec.shrink.text import size_of
from judge.search.audit.backlog import Backlog
from judge.search.audit.inputs import Inputs, Probe
from judge.search.audit.mutants import Mutant, Mutants
from judge.search.audit.pool import ProbePool
from judge.search.audit.proofs import Prover, Witness
from judge.search.audit.screening import Screening
from judge.search.audit.subject import Subject
from judge.search.mutants.change import Kind
from judge.search.mutants.syntax import SCRIPTS

_LARGEST_BATCH = 200
_FIRST_SLICE_SECONDS = 0.3  # For one change on the cases. Each further slice is twice as long.
_SAMPLED = 10  # An ordinary input is tried on this many changes, and on all if it catches one.
_SAMPLE_SECONDS, _ALL_SECONDS = 0.3, 1.5
_FIRST_INPUTS = 8  # These are the smallest, so every change is tried on them.
_SHRINK_SECONDS, _MOST_SHRINKING = 0.4, 0.2  # For each survivor, and as a share of the time.
_IDLE_SECONDS = 0.02
_NEED_LARGE = (Kind.NARROWER_TYPE, Kind.MISSING_MODULO)
Task = Callable[[], object]


class _Work(Enum):
    CASES = auto()  # With the builds that hold many changes.
    LONE_BUILDS = auto()
    INPUTS = auto()


_SHARES = {_Work.CASES: 8, _Work.LONE_BUILDS: 1, _Work.INPUTS: 3}


class Hunt:
    def __init__(
        self,
        runner: Runner,
        subject: Subject,
        mutants: Mutants,
        all_: Sequence[Mutant],
        seed: int,
        seconds: float,
    ) -> None:
        self._session, self._mutants, self._all = runner.session, mutants, all_
        self.screening = Screening(mutants, subject.suite)
        self.inputs = Inputs(runner, subject, seed, seconds, self._try_input)
        self.prover = Prover(mutants, self.inputs, subject)
        self.pool = ProbePool(seed)
        self.witnesses: dict[Mutant, Witness] = {}
        self._open: dict[Mutant, None] = {}  # Nothing has caught these so far.
        self._caught_up: set[Mutant] = set()
        self._first_inputs: list[Probe] = []
        self._backlog = Backlog()
        self._is_script = subject.grammar in SCRIPTS
        self._lock = threading.Lock()
        self._tasks: dict[_Work, deque[Task]] = {work: deque() for work in _Work}
        self._waiting_files: deque[list[Mutant]] = deque()  # The main file comes first.
        self._running: Counter[_Work] = Counter()  # Tasks, which may add more.
        self._seconds = dict.fromkeys(_Work, 0.0)
        self._has_inputs = True
        self._is_exhausted = False  # The inputs ran out before the time did.
        self._deadline = self._budget = 0.0

    def run(self, deadline: float, overtime: float) -> None:
        """Work until the deadline, and up to `overtime` seconds more on untried changes."""
        self._deadline, self._budget = deadline, deadline - time.monotonic()
        self._waiting_files += (list(own) for _, own in groupby(self._all, attrgetter("file")))
        in_parallel(self._session, self._step, self._steps())
        if overtime and self._is_behind():
            self._deadline += overtime
            self._has_inputs = False  # The inputs so far will do.
            steps = takewhile(lambda _: self._is_behind(), self._steps())
            in_parallel(self._session, self._step, steps)
            self._deadline = min(self._deadline, time.monotonic() + self._shrinking_seconds)
        self._shrink_all()

    def _queue_builds(self, of_one_file: Sequence[Mutant]) -> None:
        by_promise = sorted(of_one_file, key=lambda one: list(Kind).index(one.change.kind))
        shared = [one for one in of_one_file if one.change.switch]
        batches = (shared[at : at + _LARGEST_BATCH] for at in range(0, len(shared), _LARGEST_BATCH))
        self._tasks[_Work.CASES] += (partial(self._build, batch) for batch in batches)
        lone = (partial(self._build, [one]) for one in by_promise if not one.change.switch)
        self._tasks[_Work.CASES if self._is_script else _Work.LONE_BUILDS] += lone

    def survivors(self) -> dict[Mutant, Witness]:
        found = self.witnesses.items()
        return {m: w for m, w in found if m.killed_by is None and self.screening.is_done(m)}

    def barely_tried(self) -> int:
        """Count the changes that nothing caught, and that met few of the inputs there could be."""
        wanted = min(_FIRST_INPUTS, self.pool.seen) if self._is_exhausted else _FIRST_INPUTS
        return sum(self.screening.is_done(m) and m.tries < wanted for m in [*self._open])

    def _is_behind(self) -> bool:
        untried = (m for m in self._all if not m.is_broken and not self.screening.is_done(m))
        return any(untried) or (self.barely_tried() > 0 and self.pool.seen >= _FIRST_INPUTS)

    @property
    def _shrinking_seconds(self) -> float:
        return min(_SHRINK_SECONDS * len(self.witnesses), _MOST_SHRINKING * self._budget)

    @property
    def _search_ends(self) -> float:
        return self._deadline - self._shrinking_seconds

    def _steps(self) -> Iterator[int]:
        for number in count():
            if time.monotonic() > self._search_ends or not self._has_work:
                return
            yield number

    @property
    def _has_work(self) -> bool:
        with self._lock:
            busy = {work for work in _Work if self._running[work] or self._tasks[work]}
            if not self._open:
                busy.discard(_Work.INPUTS)  # No change is left to try a new input on.
            return bool(busy or self._waiting_files) or self._wants_inputs

    @property
    def _wants_inputs(self) -> bool:
        return bool(self._open) if self._has_inputs else self._backlog.has_any([*self._open])

    def _step(self, _: int) -> None:
        """Do a piece of the work that is furthest behind its share of the time."""
        started = time.monotonic()
        with self._lock:
            if self._waiting_files and not (self._tasks[_Work.CASES] or self._running[_Work.CASES]):
                self._queue_builds(self._waiting_files.popleft())
            ready = [work for work in _Work if self._tasks[work]]
            ready += [_Work.INPUTS] if self._wants_inputs or not ready else []
            work = min(ready, key=lambda one: self._seconds[one] / _SHARES[one])
            task = self._tasks[work].popleft() if self._tasks[work] else self._input_task()
            self._running[work] += task is not None
        if task:
            task()
        else:
            time.sleep(_IDLE_SECONDS)
        with self._lock:
            self._seconds[work] += time.monotonic() - started
            self._running[work] -= task is not None
        self._show_progress()

    def _input_task(self) -> Task | None:
        if self._has_inputs:
            return self._make_input
        pair = self._backlog.take([*self._open])
        return partial(self._catches, *pair) if pair else None

    def _make_input(self) -> None:
        if not self.inputs.make_one(self._search_ends):
            self._has_inputs = False
            self._is_exhausted |= time.monotonic() < self._search_ends

    def _show_progress(self) -> None:
        caught = sum(one.killed_by is not None for one in self._all)
        activity = (
            f"{len(self._all):,} changes: {caught:,} caught, {len(self.survivors()):,} survived;"
        )
        self._session.observer.progress(f"{activity} new inputs:", self.pool.seen, None)

    def _build(self, group: Sequence[Mutant]) -> None:
        if len(group) == 1:
            self._mutants.build_alone(group[0])
        else:
            for left in filter(None, self._mutants.build_together(group)):
                work = _Work.CASES if len(left) > 1 else _Work.LONE_BUILDS
                self._tasks[work].append(partial(self._build, left))
        built = [one for one in group if one.program]
        screenings = [partial(self._screen, one, _FIRST_SLICE_SECONDS) for one in built]
        self._tasks[_Work.CASES].extendleft(screenings)

    def _screen(self, mutant: Mutant, seconds: float) -> None:
        if not self.screening.is_done(mutant):
            self.screening.run(mutant, min(time.monotonic() + seconds, self._deadline))
        if mutant.killed_by is not None:
            self._open.pop(mutant, None)
            return
        if not self.screening.is_done(mutant):
            self._tasks[_Work.CASES].append(partial(self._screen, mutant, 2 * seconds))
        if mutant.timed_out_at is None and mutant not in self._caught_up:
            self._catch_up(mutant)

    def _catch_up(self, mutant: Mutant) -> None:
        """Try the inputs that came before a change was built, and have been of use."""
        useful = dict.fromkeys(
            (*self._first_inputs, *(w.probe for w in [*self.witnesses.values()]))
        )
        self._caught_up.add(mutant)
        self._open[mutant], deadline = None, time.monotonic() + _SAMPLE_SECONDS
        for probe in sorted(useful, key=lambda one: len(one.text)):
            if time.monotonic() > deadline or self._catches(probe, mutant):
                return

    def _try_input(self, probe: Probe) -> None:
        is_new = self.pool.add(probe)
        self._backlog.add(probe)
        if is_first := not probe.is_large and len(self._first_inputs) < _FIRST_INPUTS:
            self._first_inputs.append(probe)

        def turn(mutant: Mutant) -> float:
            if not probe.is_large:
                return mutant.tries
            return (mutant.large_tries + 1) / (6 if mutant.change.kind in _NEED_LARGE else 1)

        started, tries_all = time.monotonic(), is_first or (is_new and not probe.is_large)
        for at, mutant in enumerate(sorted([*self._open], key=turn)):
            now = time.monotonic()
            is_enough = at >= _SAMPLED or now > started + _SAMPLE_SECONDS
            if now > min(started + _ALL_SECONDS, self._search_ends) or (
                is_enough and not tries_all
            ):
                return
            tries_all |= self._catches(probe, mutant)

    def _catches(self, probe: Probe, mutant: Mutant) -> bool:
        if mutant not in self._open:
            return False
        self._backlog.remove(probe, mutant)
        mutant.tries += 1
        mutant.large_tries += probe.is_large
        if not (witness := self.prover.witness(mutant, probe)):
            return False
        self._open.pop(mutant, None)
        if not self.screening.is_done(mutant):
            self.screening.run(mutant, self._deadline)
        if mutant.killed_by is None:
            self.witnesses.setdefault(mutant, witness)
            self.inputs.favour(probe)
        return True

    def _shrink_all(self) -> None:
        """Shrink the smallest proofs first. What comes of one often serves for the next."""
        waiting = sorted(self.survivors(), key=lambda one: len(self.witnesses[one].probe.text))
        small: dict[bytes, Probe] = {}

        def shrink(at: int) -> None:
            self._session.observer.progress("shrinking", at, len(waiting))
            mutant, now = waiting[at], time.monotonic()
            share = (self._deadline - now) * self._session.settings.jobs / (len(waiting) - at + 1)
            witness = self.witnesses[mutant]
            for probe in sorted([*small.values()], key=lambda one: size_of(one.text)):
                if len(probe.text) >= len(witness.probe.text) or time.monotonic() > now + share / 2:
                    break
                witness = self.prover.witness(mutant, probe) or witness
            self.witnesses[mutant] = witness = self.prover.shrunk(mutant, witness, now + share)
            small[witness.probe.text] = witness.probe

        in_parallel(self._session, shrink, range(len(waiting)))
