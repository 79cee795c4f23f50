"""Mutation analysis: sharing the time between building mutants, the cases, and new inputs."""

from __future__ import annotations

import math
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from itertools import count, groupby, takewhile
from operator import attrgetter

from judge.execution.threads import in_parallel
from judge.input_spec.shrink.text import size_of
from judge.model.verdict import Verdict
from judge.search.audit.kills import Kill, KillFinder
from judge.search.audit.mutant_runs import Mutant, Mutants
from judge.search.audit.new_inputs import NewInputs
from judge.search.audit.subject import Subject
from judge.search.budget import Budget, TimeShares
from judge.search.inputs import Answer, ExpectedRun
from judge.search.mutants.change import Mistake
from judge.search.mutants.syntax import SCRIPTS
from judge.units import MB

_LARGEST_BATCH = 200
_FIRST_SLICE_SECONDS = 0.3  # For one mutant on the cases. Each further slice is twice as long.
_SAMPLED = 10  # An ordinary input is tried on this many mutants, and on all if it kills one.
_SAMPLE_SECONDS, _ALL_SECONDS = 0.3, 1.5
_FIRST_INPUTS = 8  # These are the smallest, so every mutant is tried on them.
_SHRINK_SECONDS, _MOST_SHRINKING = 0.4, 0.2  # For each survivor, and as a share of the time.
_IDLE_SECONDS = 0.02
_SECONDS_TO_START = 0.005
_BACKLOG_INPUTS, _BACKLOG_BYTES = 1000, 20 * MB
_NEED_LARGE = (Mistake.NARROWER_TYPE, Mistake.MISSING_MODULO)
_Task = Callable[[], object]


class _Work(Enum):
    CASES = auto()  # With the builds that hold many mutants.
    LONE_BUILDS = auto()
    INPUTS = auto()


_SHARES = {_Work.CASES: 8, _Work.LONE_BUILDS: 1, _Work.INPUTS: 3}


class MutationAnalysis:
    def __init__(self, subject: Subject, mutants: Mutants, inputs: NewInputs) -> None:
        self.mutants, self.inputs, self._session = mutants, inputs, inputs.oracle.session
        self.finder = KillFinder(mutants, inputs, subject)
        self.kills: dict[Mutant, Kill] = {}  # By new inputs.
        self.inputs_tried = 0
        self._screening, self._backlog = _Screening(mutants, subject.suite), _Backlog()
        self._alive: dict[Mutant, None] = {}  # Nothing has killed these so far.
        self._caught_up: set[Mutant] = set()
        self._first_inputs: list[Answer] = []
        self._behaviours: set[object] = set()
        self._is_script = subject.grammar in SCRIPTS
        self._lock = threading.Lock()
        self._tasks: dict[_Work, deque[_Task]] = {work: deque() for work in _Work}
        self._waiting_files: deque[list[Mutant]] = deque()  # The main file comes first.
        self._running: Counter[_Work] = Counter()  # Tasks, which may add more.
        self._shares: TimeShares[_Work] = TimeShares()
        self._is_overtime = self._has_all_inputs = False
        self._deadline = self._seconds = 0.0
        self._searching = Budget(0)  # It ends early enough to leave time for shrinking.

    def run(self, budget: Budget, overtime: float) -> None:
        """Work within a budget, and up to `overtime` seconds more on untried mutants."""
        self._deadline, self._seconds = budget.deadline, budget.seconds_left
        by_file = groupby(self.mutants.all, attrgetter("file"))
        self._waiting_files += (list(own) for _, own in by_file)
        in_parallel(self._session, self._step, self._steps())
        self._has_all_inputs = self.inputs.has_run_out  # Later inputs meet only a few mutants.
        if overtime and self._is_behind():
            self._deadline += overtime
            self._is_overtime = True
            steps = takewhile(lambda _: self._is_behind(), self._steps())
            in_parallel(self._session, self._step, steps)
            self._deadline = min(self._deadline, time.monotonic() + self._shrinking_seconds)
        self._shrink_all()

    def is_screened(self, mutant: Mutant) -> bool:
        """Whether it ran until a case killed it, or on all of them."""
        return self._screening.is_done(mutant)

    def survivors(self) -> dict[Mutant, Kill]:
        """Give the mutants that pass every case, and that a new input kills."""
        kills = [*self.kills.items()]
        return {m: kill for m, kill in kills if m.killed_by is None and self.is_screened(m)}

    def barely_tried(self) -> int:
        """Count the mutants that nothing killed, and that met few of the inputs there could be."""
        wanted = min(_FIRST_INPUTS, self.inputs_tried) if self._has_all_inputs else _FIRST_INPUTS
        return sum(self.is_screened(m) and m.tries < wanted for m in [*self._alive])

    def _is_behind(self) -> bool:
        untried = (m for m in self.mutants.all if not m.is_broken and not self.is_screened(m))
        return any(untried) or (self.barely_tried() > 0 and self.inputs_tried >= _FIRST_INPUTS)

    @property
    def _shrinking_seconds(self) -> float:
        return min(_SHRINK_SECONDS * len(self.kills), _MOST_SHRINKING * self._seconds)

    def _steps(self) -> Iterator[int]:
        for number in count():
            self._searching.deadline = self._deadline - self._shrinking_seconds
            if self._searching.is_spent() or not self._has_work():
                return
            yield number

    def _has_work(self) -> bool:
        with self._lock:
            busy = {work for work in _Work if self._running[work] or self._tasks[work]}
            if not self._alive:
                busy.discard(_Work.INPUTS)  # No mutant is left to try a new input on.
            return bool(busy or self._waiting_files) or self._wants_inputs()

    def _makes_inputs(self) -> bool:
        return not (self._is_overtime or self.inputs.has_run_out)

    def _wants_inputs(self) -> bool:
        return bool(self._alive) if self._makes_inputs() else self._backlog.has_any([*self._alive])

    def _step(self, _: int) -> None:
        """Do a piece of the work that is furthest behind its share of the time."""
        with self._lock:
            if self._waiting_files and not (self._tasks[_Work.CASES] or self._running[_Work.CASES]):
                self._queue_builds(self._waiting_files.popleft())
            ready = [work for work in _Work if self._tasks[work]]
            ready += [_Work.INPUTS] if self._wants_inputs() or not ready else []
            work = self._shares.furthest_behind({work: _SHARES[work] for work in ready})
            task = self._tasks[work].popleft() if self._tasks[work] else self._input_task()
            self._running[work] += task is not None
        with self._shares.timing(work):
            (task or partial(time.sleep, _IDLE_SECONDS))()
        with self._lock:
            self._running[work] -= task is not None
        killed = sum(mutant.killed_by is not None for mutant in self.mutants.all)
        counts = f"{killed:,} killed, {len(self.survivors()):,} survived"
        activity = f"{len(self.mutants.all):,} changes: {counts}; new inputs:"
        self._session.observer.progress(activity, self.inputs_tried, None)

    def _input_task(self) -> _Task | None:
        if self._makes_inputs():
            return partial(self.inputs.try_next, self._kills_any, self._searching)
        pair = self._backlog.take([*self._alive])
        return partial(self._kills, *pair) if pair else None

    def _queue_builds(self, of_one_file: Sequence[Mutant]) -> None:
        by_promise = sorted(of_one_file, key=lambda mutant: list(Mistake).index(mutant.change.kind))
        shared = [mutant for mutant in of_one_file if mutant.change.switch]
        batches = (shared[at : at + _LARGEST_BATCH] for at in range(0, len(shared), _LARGEST_BATCH))
        self._tasks[_Work.CASES] += (partial(self._build, batch) for batch in batches)
        lone = (partial(self._build, [m]) for m in by_promise if not m.change.switch)
        self._tasks[_Work.CASES if self._is_script else _Work.LONE_BUILDS] += lone

    def _build(self, group: Sequence[Mutant]) -> None:
        if len(group) == 1:
            self.mutants.build_alone(group[0])
        else:
            for left in filter(None, self.mutants.build_together(group)):
                work = _Work.CASES if len(left) > 1 else _Work.LONE_BUILDS
                self._tasks[work].append(partial(self._build, left))
        screenings = [partial(self._screen, m, _FIRST_SLICE_SECONDS) for m in group if m.program]
        self._tasks[_Work.CASES].extendleft(screenings)

    def _screen(self, mutant: Mutant, seconds: float) -> None:
        if not self.is_screened(mutant):
            self._screening.run(mutant, min(time.monotonic() + seconds, self._deadline))
        if mutant.killed_by is not None:
            self._alive.pop(mutant, None)
            return
        if not self.is_screened(mutant):
            self._tasks[_Work.CASES].append(partial(self._screen, mutant, 2 * seconds))
        if mutant.timed_out_at is None and mutant not in self._caught_up:
            self._catch_up(mutant)

    def _catch_up(self, mutant: Mutant) -> None:
        """Try the inputs that came before a mutant was built, and have been of use."""
        killing = (kill.answer for kill in [*self.kills.values()])
        useful = dict.fromkeys((*self._first_inputs, *killing))
        self._caught_up.add(mutant)
        self._alive[mutant], budget = None, Budget.of(_SAMPLE_SECONDS)
        for answer in sorted(useful, key=lambda own: len(own.input.text)):
            if budget.is_spent() or self._kills(answer, mutant):
                return

    def _kills_any(self, answer: Answer) -> bool:
        """Try a new input on the mutants that have had the fewest. This is the search's `fails`."""
        is_large = answer.input.is_large
        with self._lock:
            self.inputs_tried += 1
            is_novel = answer.behaviour not in self._behaviours
            self._behaviours.add(answer.behaviour)
        self._backlog.add(answer)
        if is_first := not is_large and len(self._first_inputs) < _FIRST_INPUTS:
            self._first_inputs.append(answer)

        def turn(mutant: Mutant) -> float:
            if not is_large:
                return mutant.tries
            return (mutant.large_tries + 1) / (6 if mutant.change.kind in _NEED_LARGE else 1)

        for_sample, for_all, has_killed = Budget.of(_SAMPLE_SECONDS), Budget.of(_ALL_SECONDS), False
        for at, mutant in enumerate(sorted([*self._alive], key=turn)):
            tries_all = has_killed or is_first or (is_novel and not is_large)
            is_enough = not tries_all and (at >= _SAMPLED or for_sample.is_spent())
            if is_enough or for_all.is_spent() or self._searching.is_spent():
                break
            has_killed |= self._kills(answer, mutant)
        return has_killed

    def _kills(self, answer: Answer, mutant: Mutant) -> bool:
        if mutant not in self._alive:
            return False
        self._backlog.remove(answer, mutant)
        mutant.tries += 1
        mutant.large_tries += answer.input.is_large
        if not (kill := self.finder.confirmed(mutant, answer)):
            return False
        self._alive.pop(mutant, None)
        if not self.is_screened(mutant):
            self._screening.run(mutant, self._deadline)
        if mutant.killed_by is None:
            self.kills.setdefault(mutant, kill)
            self.inputs.corpus.favour(kill.text)
            self._searching.deadline = self._deadline - self._shrinking_seconds
        return True

    def _shrink_all(self) -> None:
        """Shrink the smallest inputs first. What comes of one often kills the next mutant too."""
        waiting = sorted(self.survivors(), key=lambda mutant: len(self.kills[mutant].text))
        small: dict[bytes, Answer] = {}

        def shrink(at: int) -> None:
            self._session.observer.progress("shrinking", at, len(waiting))
            mutant, left = waiting[at], self._deadline - time.monotonic()
            seconds = left * self._session.settings.jobs / (len(waiting) - at + 1)
            kill, budget, for_reuse = self.kills[mutant], Budget.of(seconds), Budget.of(seconds / 2)
            for text in sorted([*small], key=size_of):
                if len(text) >= len(kill.text) or for_reuse.is_spent():
                    break
                kill = self.finder.confirmed(mutant, small[text]) or kill
            self.kills[mutant] = kill = self.finder.shrunk(mutant, kill, budget)
            small[kill.text] = kill.answer

        in_parallel(self._session, shrink, range(len(waiting)))


class _Screening:
    """Runs the problem's own cases on a mutant, the likeliest to kill it first."""

    def __init__(self, mutants: Mutants, suite: Sequence[ExpectedRun]) -> None:
        self._mutants, self._suite = mutants, suite
        self._runs: Counter[int] = Counter()
        self._kills: Counter[int] = Counter()
        self._last_on_line: dict[int, int] = {}

    def is_done(self, mutant: Mutant) -> bool:
        return mutant.killed_by is not None or len(mutant.passed) == len(self._suite)

    def run(self, mutant: Mutant, deadline: float) -> None:
        """Run the cases that are left, until one kills the mutant or the time is up.

        A busy machine can cause a timeout. So the first one only ends this call, and the next call
        starts with the same case.
        """
        line = mutant.change.line

        def promise(at: int) -> float:
            if at == mutant.timed_out_at:
                return math.inf
            chance = (self._kills[at] + 1) / (self._runs[at] + 2)
            chance += at == self._last_on_line.get(line)
            return chance / (self._suite[at].seconds + _SECONDS_TO_START)

        for at in sorted(set(range(len(self._suite))) - mutant.passed, key=promise, reverse=True):
            self._runs[at] += 1
            failure = self._mutants.failure(mutant, self._suite[at])
            is_timeout = failure is not None and failure.verdict is Verdict.TLE
            if is_timeout and mutant.timed_out_at != at:
                mutant.timed_out_at = at
                return
            mutant.timed_out_at = at if is_timeout else None
            if failure:
                self._kills[at] += 1
                self._last_on_line[line], mutant.killed_by = at, self._suite[at].case.name
                return
            mutant.passed.add(at)
            if time.monotonic() > deadline:
                return


class _Backlog:
    """The new inputs that each mutant has not met yet.

    While inputs keep coming, each gets a short time, and so meets only some mutants. If they run
    out, the time that is left goes to the pairs that were left out.
    """

    def __init__(self) -> None:
        self._answers: dict[Answer, None] = {}
        self._met: defaultdict[Mutant, set[Answer]] = defaultdict(set)
        self._lock, self._bytes = threading.Lock(), 0

    def add(self, answer: Answer) -> None:
        with self._lock:
            if len(self._answers) < _BACKLOG_INPUTS and self._bytes < _BACKLOG_BYTES:
                self._answers[answer] = None
                self._bytes += len(answer.input.text)

    def remove(self, answer: Answer, mutant: Mutant) -> None:
        with self._lock:
            if answer in self._answers:
                self._met[mutant].add(answer)

    def has_any(self, mutants: Iterable[Mutant]) -> bool:
        with self._lock:
            return any(len(self._met[mutant]) < len(self._answers) for mutant in mutants)

    def take(self, mutants: Iterable[Mutant]) -> tuple[Answer, Mutant] | None:
        """Remove a pair, for the mutant that has met the fewest inputs."""
        with self._lock:
            mutant = min(mutants, key=lambda own: len(self._met[own]), default=None)
            if mutant is None or len(met := self._met[mutant]) == len(self._answers):
                return None
            answer = next(unmet for unmet in self._answers if unmet not in met)
            met.add(answer)
            return answer, mutant
