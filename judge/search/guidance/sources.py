"""When the guided sources join a stress test, and with what shares of its time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from judge.search.guidance.answers import LargeAnswers
from judge.search.guidance.boundaries import Boundaries
from judge.search.guidance.guide import Guide
from judge.search.guidance.mutations import ComparedConstants, CoveredMutations
from judge.search.inputs import Answer
from judge.search.mix import Mix, TimedSource
from judge.search.oracle import Oracle

# Most bugs show before this, and need no second build.
_FIRST_ROUNDS, _FIRST_SECONDS = 100, 1
_FEWEST_ROUNDS, _MOST_SECONDS = 30, 3  # For slow rounds.
_PROFILED_SOURCES = (
    ("covered", 3, CoveredMutations),
    ("boundary", 4, Boundaries),
    ("constant", 0.7, ComparedConstants),
)
_SHARE_OF_LARGE_ANSWERS = 2.5
OnAnswer = Callable[[Answer], None]


@contextmanager
def guided(oracle: Oracle, mix: Mix | None, on_answer: OnAnswer) -> Iterator[OnAnswer]:
    """Guide a mix by the rounds that are given to the function which this yields."""
    if mix is None or mix.is_for_timing:
        yield on_answer
        return
    guidance = _Guidance(oracle, mix)

    def note(answer: Answer) -> None:
        on_answer(answer)
        guidance.note(answer)

    try:
        yield note
    finally:
        guidance.stop()


class _Guidance:
    def __init__(self, oracle: Oracle, mix: Mix) -> None:
        self._mix, self._guide = mix, Guide(oracle, mix.samples)
        self._large_answers = LargeAnswers(mix.descriptions)
        self._rounds, self._began = count(1), time.monotonic()
        self._added: list[TimedSource] = []
        self._start = threading.Lock()  # The thread that starts the guidance keeps it.

    def note(self, answer: Answer) -> None:
        """Learn from a round. This is quick, since profiles are made in the sources' own time."""
        self._guide.note(answer)
        self._large_answers.note(answer)
        rounds, seconds = next(self._rounds), time.monotonic() - self._began
        if rounds.bit_count() == 1:  # Each time that the rounds have doubled.
            for timed in self._added:
                timed.note_novelty(True)  # One that had run out may have new parents by now.
        is_due = rounds >= _FIRST_ROUNDS and seconds >= _FIRST_SECONDS
        is_due |= rounds >= _FEWEST_ROUNDS and seconds >= _MOST_SECONDS
        if is_due and self._mix.descriptions() and self._start.acquire(blocking=False):
            self._add(TimedSource("large answer", _SHARE_OF_LARGE_ANSWERS, self._large_answers))
            self._guide.start(self._add_profiled_sources)

    def stop(self) -> None:
        self._start.acquire(blocking=False)
        self._guide.stop()

    def _add_profiled_sources(self) -> None:
        for name, share, kind in _PROFILED_SOURCES:
            self._add(TimedSource(name, share, kind(self._guide, self._mix.descriptions)))

    def _add(self, timed: TimedSource) -> None:
        self._added.append(timed)
        self._mix.add(timed)
