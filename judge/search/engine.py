"""The search: rounds that make an input, ask the oracle, and test whether it fails.

A command brings its own `fails`. For `stress` that means a solution fails, and for `audit` that a
mutant does.
"""

from __future__ import annotations

import itertools
import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from judge.deadlines import OutOfTime, stopping_when
from judge.execution.threads import in_parallel
from judge.judging.generator import GeneratorFailure
from judge.model.gaps import Gap, GapKind
from judge.search.budget import CONFIRMING_SECONDS, Budget, finishes
from judge.search.corpus import Corpus
from judge.search.inputs import Answer, Input, InputSource, Invalid, Reply, TooSlow
from judge.search.mix import Mix, TimedSource
from judge.search.oracle import Oracle, Progress
from judge.search.triage import Request, Triage
from judge.units import show_seconds

_MOST_TRIES = 3000  # To make one input that is new, valid and answered.
_MOST_REPEATS = 300  # Useless inputs in a row, after which a generator has no more.
_REPEATS_OF_ALL = 3  # If each input has come this often, a generator has no other.
_MOST_UNDECIDED = 30
_LEAST_GRACE, _MOST_GRACE = 1, 20  # Seconds, for the rounds that have begun when the time is up.
_LONG_RUN_SECONDS = 1
_SECONDS_IF_IT_MAY_BE_SLOW = 2
_UNCONFIRMED = "time was up before a failure was confirmed"
_LONGER_TIME = "Give a longer --time, or the problem's real --time-limit."
Fails = Callable[[Answer], bool]


@dataclass(frozen=True)
class Sources:
    """Where the inputs come from. A generator and a mix take turns, round by round."""

    corpus: Corpus
    generator: InputSource | None = None
    mix: Mix | None = None
    # Every input of the generator counts, even a repeat. One that cannot be judged is an error.
    is_strict: bool = False
    is_wanted: Callable[[Input], bool] = lambda _: True  # Asked before an input of the mix is run.
    may_be_slow: Callable[[Input], bool] = lambda _: False  # A timeout on it would prove nothing.


class _Played(NamedTuple):
    reply: Reply
    ends_search: bool


class Search:
    def __init__(self, oracle: Oracle, sources: Sources, seed: int) -> None:
        self.oracle, self.sources = oracle, sources
        # The earliest round that failed or could not be judged, however many jobs there are.
        self.found: Reply | None = None
        self.has_run_out = False  # Of inputs, before its time was up.
        self.is_cut_short = False  # Some rounds were stopped at the end of the time.
        self.unfinished: list[Gap] = []  # For the stopped rounds that might have failed.
        self._seed, self._numbers = seed, itertools.count()
        mix = sources.mix
        self._triage = Triage(oracle, mix.samples, not mix.is_for_timing) if mix else None
        self._lock = threading.Lock()
        self._found_in = 0
        self._seen: set[int] = set()  # Hashes, also of the inputs that were discarded.
        self._judged: dict[int, int] = {}  # Each finished round's input, hashed.
        self._mixed_rounds = self._repeats = 0
        self._first_refused: bytes | None = None
        self._undecided: dict[int, Invalid] = {}  # Rounds that await the checker, by number.
        self._open: dict[int, Progress] = {}  # By round.
        self._is_too_late: Callable[[], bool] = lambda: False

    def run(self, fails: Fails, budget: Budget, on_answer: Callable[[Answer], None]) -> None:
        """Play rounds on all cores until something is `found`, which Ctrl-C does not lose."""
        session = self.oracle.session
        grace = min(max(budget.seconds_left / 2, _LEAST_GRACE), _MOST_GRACE)
        cutoff = budget.deadline + grace
        if budget.final < math.inf:  # The checks after the search need some time too.
            cutoff = min(cutoff, (budget.deadline + budget.final) / 2)
        stopped: list[Progress] = []
        # An input that is still being made would come too late, unless it is the first.
        self._is_too_late = lambda: self.is_cut_short or bool(self._judged and budget.is_spent())

        def is_late() -> bool:
            stopped[:] = self._open.values()
            is_confirming = any(map(self._may_be_finding, stopped))
            end = min(cutoff + CONFIRMING_SECONDS, budget.final) if is_confirming else cutoff
            self.is_cut_short = budget.now() >= end
            return self.is_cut_short

        def goes_on(number: int) -> bool:
            may_wait = not self._undecided or (
                len(self._undecided) < _MOST_UNDECIDED
                and not self.oracle.runner.consensus.working_checkers
            )
            is_over = self.found or self.has_run_out or number == budget.rounds
            return (number == 0 or not budget.is_spent()) and may_wait and not is_over

        def play(number: int) -> None:
            played = None
            with suppress(OutOfTime), stopping_when(lambda: self.is_cut_short):
                played = self._play(number, fails, budget)
            if played:
                if isinstance(reply := played.reply, Answer):
                    on_answer(reply)
                if isinstance(reply, Invalid) and reply.awaits_checker:
                    self._undecided[number] = reply
                elif played.ends_search:
                    self._record(number, reply)
                    budget.end()
            session.observer.progress("rounds", len(self._judged), budget.rounds)

        numbers = itertools.takewhile(goes_on, self._numbers)
        try:
            finishes(session, lambda: in_parallel(session, play, numbers), is_late)
        finally:
            budget.end()
        if self.is_cut_short:
            self.unfinished = list(self._unfinished(stopped))
        if self._undecided and not finishes(
            session, lambda: self._decide(fails), budget.is_overdue
        ):
            self.unfinished.append(Gap(GapKind.WEAK_SEARCH, _UNCONFIRMED, _LONGER_TIME))

    def _decide(self, fails: Fails) -> None:
        """Judge the first round that awaits the checker, which by now works or never does."""
        number = min(self._undecided)
        given = self._undecided[number].input
        assert given
        reply = self.oracle.answer(given)
        if not isinstance(reply, Answer) or fails(reply):
            self._record(number, reply)

    def settle_for(self, answer: Answer | None) -> None:
        """Take a failure that did not end the search, if no other did. All rounds count then."""
        if answer:
            self._record(next(self._numbers), answer)

    def step(self, fails: Fails, budget: Budget) -> None:
        """Play one round in the calling thread, for a command that has other work too."""
        self._play(next(self._numbers), fails, budget)

    def _play(self, number: int, fails: Fails, budget: Budget) -> _Played | None:
        random, played = Random(f"{self._seed} {number}"), None
        generator = self.sources.generator if self._repeats < _MOST_REPEATS else None
        try:
            if (mix := self.sources.mix) and (number % 2 or not generator):
                played = self._play_mixed(mix, number, random, fails, budget)
            if generator and not played:
                played = self._play_generated(generator, number, random, fails)
        finally:
            self._open.pop(number, None)
        if played and played.reply.input:
            self._judged[number] = hash(played.reply.input.text)
        self.has_run_out |= not (played or generator or budget.is_spent())
        return played

    def _play_generated(
        self, generator: InputSource, number: int, random: Random, fails: Fails
    ) -> _Played | None:
        oracle, is_strict = self.oracle, self.sources.is_strict
        try:
            given = generator.next(random, number)
        except GeneratorFailure as failure:
            return _Played(Invalid(None, str(failure)), True)
        reply: Reply | None = None
        if given and (is_strict or self._is_new(given.text)):
            refusal = oracle.refusal(given) if is_strict else None
            reply = refusal or oracle.answer(given, progress=self._progress(number))
        if not isinstance(reply, Answer):
            self._repeats += not is_strict
            return _Played(reply, True) if reply and is_strict else None
        self._repeats = 0
        self.sources.corpus.add(reply, random)
        return _Played(reply, fails(reply))

    def _play_mixed(
        self, mix: Mix, number: int, random: Random, fails: Fails, budget: Budget
    ) -> _Played | None:
        for tried in range(_MOST_TRIES):
            if (number or tried) and (budget.is_spent() or self.oracle.session.pool.aborted):
                break
            with mix.turn(self._mixed_rounds, budget) as timed:
                if timed is None:
                    break
                if played := self._try(mix, timed, number, random, fails, budget):
                    return played
        return None

    def _try(
        self,
        mix: Mix,
        timed: TimedSource,
        number: int,
        random: Random,
        fails: Fails,
        budget: Budget,
    ) -> _Played | None:
        """Judge one input of a source. It is None if that is old, invalid or not answered."""
        assert self._triage
        description, given = timed.description or mix.description, None
        # A source may run the solutions itself, and such a run too may be cut short.
        watched = self.oracle.watched(lambda: self._progress(number))
        with suppress(OutOfTime), stopping_when(self._is_too_late), watched:
            given = timed.source.next(random, number)
        if given and not given.is_validated and budget.is_spent():
            return None  # It must not count as seen, or the search might claim to have tried all.
        timed.note_novelty(is_new := given is not None and self._is_new(given.text))
        if not (given and is_new):
            return None
        is_settled = given.is_validated or not self.oracle.validators
        is_unchecked = not is_settled and not timed.needs_validation(random)
        if not (is_settled or is_unchecked or self._is_accepted(given.text, timed)):
            return None
        given = mix.completed(given, description)
        if not self.sources.is_wanted(given):
            return None
        asks_reference = mix.asks_reference(timed, given)
        progress = self._progress(number)
        seconds = _SECONDS_IF_IT_MAY_BE_SLOW if self.sources.may_be_slow(given) else None
        request = Request(given, timed.is_large or given.is_large, asks_reference, seconds)
        reply = self._triage.answer(request, progress, budget)
        mix.note_reply(timed, reply, asks_reference)
        if isinstance(reply, TooSlow):
            reply = reply.uncompared
        if not isinstance(reply, Answer):
            return reply and _Played(reply, True)
        self._mixed_rounds += 1
        self.sources.corpus.add(reply, random)
        has_failed = fails(reply)
        if has_failed and is_unchecked and not self._is_accepted(given.text, timed):
            return None
        return _Played(reply, has_failed)

    def _is_new(self, text: bytes) -> bool:
        with self._lock:
            is_new = hash(text) not in self._seen
            self._seen.add(hash(text))
        return is_new

    def _is_accepted(self, text: bytes, timed: TimedSource) -> bool:
        timed.note_validity(is_accepted := self.oracle.is_accepted(text))
        if not is_accepted and self._first_refused is None:
            self._first_refused = text
        return is_accepted

    def _progress(self, number: int) -> Progress:
        self._open[number] = progress = Progress()
        return progress

    def _record(self, number: int, reply: Reply) -> None:
        with self._lock:
            if self.found is None or number < self._found_in:
                self.found, self._found_in = reply, number

    def _may_be_finding(self, progress: Progress) -> bool:
        """A run that is past its limit may have timed out already, and be on its second try."""
        return progress.may_be_finding or progress.seconds >= self.oracle.problem.limits.time

    def _unfinished(self, stopped: list[Progress]) -> Iterator[Gap]:
        for progress in stopped:
            name, seconds = progress.running[0] if progress.running else "", progress.seconds
            if seconds >= min(_LONG_RUN_SECONDS, self.oracle.problem.limits.time):
                text = f"{name} had run for {show_seconds(seconds)} on an input when time was up"
                if not (progress.input and self.sources.may_be_slow(progress.input)):
                    yield Gap(GapKind.WEAK_SEARCH, text, _LONGER_TIME)
                    continue
                yield Gap(None, f"{text}. That input is far beyond the samples")
            if progress.may_be_finding:
                yield Gap(GapKind.WEAK_SEARCH, _UNCONFIRMED, _LONGER_TIME)

    def rounds_by_input(self) -> Counter[int]:
        """Count the rounds up to the finding, by the hash of their input."""
        last = self._found_in if self.found else float("inf")
        return Counter(text for number, text in [*self._judged.items()] if number <= last)

    def first_discarded(self) -> Invalid | TooSlow | None:
        """Say why an input that the judge made up could not be judged."""
        if self._triage and self._triage.first_unanswered:
            return self._triage.first_unanswered
        refused = self._first_refused
        return None if refused is None else self.oracle.refusal(Input(refused))

    def has_tried_everything(self) -> bool:
        if mix := self.sources.mix:
            return mix.is_covered_by(self._seen)
        return min(self.rounds_by_input().values(), default=0) >= _REPEATS_OF_ALL

    def gaps(self, rounds: int) -> Iterator[Gap]:
        """Say which inputs were discarded that should have been judged."""
        return self._triage.gaps(rounds) if self._triage else iter(())
