"""What a search learns from profiled runs of its solutions."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from judge.content import Bytes
from judge.deadlines import check_time
from judge.judging.profiling import Profile, Profiler
from judge.sandbox.execution import Aborted
from judge.search.guidance.coverage import Coverage
from judge.search.inputs import Answer, Input
from judge.search.oracle import CASE_NAME, Oracle

_MOST_PROGRAMS = 3
_MOST_WAITING = 100
_MOST_SAMPLES, _CHANCE_OF_A_SAMPLE = 10, 0.15
_PROFILE_SECONDS = 0.5
_FIRST_SECONDS = 0.01
_WIND_UP_SECONDS = 2


class Guide:
    def __init__(self, oracle: Oracle, samples: Sequence[bytes]) -> None:
        self._oracle = oracle
        self.profilers: list[Profiler] = []  # Those that have been built.
        self.constants: list[int] = []  # What the programs have compared with.
        self._coverage = Coverage()
        self._samples = [own for own in samples if not Input(own).is_large][:_MOST_SAMPLES]
        self._new_samples = [*self._samples]
        self._waiting: deque[bytes] = deque(maxlen=_MOST_WAITING)
        # Inputs that were made from kept ones. They are the likeliest to show something new.
        self._children: deque[bytes] = deque(maxlen=_MOST_WAITING)
        self._expected: set[int] = set()  # Hashes of children that have not had their round.
        self._answered: set[int] = set()
        # By program, so that one which is slow, or has no more to show, is seldom asked.
        self._finds, self._seconds = [0] * _MOST_PROGRAMS, [0.0] * _MOST_PROGRAMS
        self._builder: threading.Thread | None = None

    def start(self, on_ready: Callable[[], None]) -> None:
        """Build in the background. `on_ready` is called once some program can be profiled."""
        self._builder = threading.Thread(
            target=self._build, args=[on_ready], name="guide", daemon=True
        )
        self._builder.start()

    def stop(self) -> None:
        """End a build that is under way. No other run may be, as it would end too."""
        pool = self._oracle.session.pool
        if self._builder and self._builder.is_alive():
            was_aborted = pool.aborted
            pool.abort()
            self._builder.join(_WIND_UP_SECONDS)
            if not was_aborted:
                pool.resume()

    def _build(self, on_ready: Callable[[], None]) -> None:
        plan, reference = self._oracle.plan, self._oracle.problem.reference
        tested = [solution for solution in plan.selection.solutions if solution != reference]
        solutions = [*tested[: _MOST_PROGRAMS - bool(reference)], *filter(None, [reference])]
        case, part = plan.problem.new_case(CASE_NAME, Bytes()), plan.selection.parts[-1]
        with suppress(Aborted):
            for solution in solutions:
                profiler = Profiler.of_job(self._oracle.session, plan.job(solution, case, part))
                if profiler.prepare():
                    self.profilers.append(profiler)
                    if len(self.profilers) == 1:
                        on_ready()

    def expect(self, text: bytes) -> None:
        """Let an input be profiled before others, once it is known to have an answer."""
        if hash(text) in self._answered:
            self._children.append(text)
        else:
            self._expected.add(hash(text))

    def note(self, answer: Answer) -> None:
        """Let an input that has been judged wait for its profile. This runs nothing."""
        if answer.is_quick and not answer.input.is_large and not answer.symptoms:
            self._answered.add(key := hash(answer.input.text))
            (self._children if key in self._expected else self._waiting).append(answer.input.text)

    def profile(self, profiler: Profiler, text: bytes) -> Profile | None:
        """It is None if the run took too long."""
        check_time()
        profile = profiler.profile(text, _PROFILE_SECONDS)
        return None if profile is None or profile.is_cut_short else profile

    def parent(self, random: Random) -> bytes | None:
        """Choose an input to change."""
        if self._new_samples or self._coverage.is_empty:
            self.learn()
        # A sample often shows the heart of a problem, which few random inputs reach.
        if self._samples and random.random() < _CHANCE_OF_A_SAMPLE:
            return random.choice(self._samples)
        return self._coverage.parent(random)

    def learn(self) -> None:
        """Profile a few of the inputs that wait."""
        for texts in (self._children, self._new_samples or self._waiting):
            with suppress(IndexError):
                self._learn(texts.pop())

    def is_promising(self, text: bytes, random: Random) -> bool:
        """Whether one of the programs does something new. A slow run is new too."""
        programs = range(len(self.profilers))
        yields = [
            (self._finds[own] + 1) / (self._seconds[own] + _FIRST_SECONDS) for own in programs
        ]
        (program,) = random.choices(programs, yields)
        profile = self.profile(self.profilers[program], text)
        is_new = profile is None or self._coverage.is_new(program, profile)
        self._finds[program] += profile is not None and is_new
        self._seconds[program] += profile.seconds if profile else _PROFILE_SECONDS
        return is_new

    def has_been_equal(self, profiler: Profiler, location: int) -> bool:
        return self._coverage.has_been_equal(self.profilers.index(profiler), location)

    def _learn(self, text: bytes) -> None:
        profiles = [self.profile(profiler, text) for profiler in [*self.profilers]]
        self._coverage.add(text, profiles)
        constants = (profile.constants for profile in profiles if profile)
        self.constants = sorted(set(self.constants).union(*constants))
