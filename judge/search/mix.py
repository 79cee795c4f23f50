"""Which sources a search draws its inputs from, and how they share the time.

Without a generator, inputs come from a description: the user's, one that a validator corrects, or a
guess. A guess goes through stages, from the narrowest to the widest.
"""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import NamedTuple

from judge import log
from judge.errors import JudgeError
from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator
from judge.input_spec.generate.style import LOW_SPREAD
from judge.input_spec.infer.guess import Guess, Widening
from judge.input_spec.infer.probing import Prober
from judge.input_spec.infer.samples import refuse_large_samples
from judge.input_spec.language.description import Description
from judge.input_spec.language.format_tree import write
from judge.search.budget import Budget, OutOfTime, TimeShares
from judge.search.corpus import Corpus
from judge.search.describing import Describer, is_saved_guess
from judge.search.input_sources import (
    KnownInputs,
    RandomInputs,
    SmallestInputs,
    TextMutations,
    ValueMutations,
)
from judge.search.inputs import Answer, Input, InputSource, Reply, TooSlow
from judge.search.oracle import Oracle
from judge.search.triage import LEAST_SECONDS
from judge.units import count

_ROUNDS_BEFORE_LARGE = 100
_ROUNDS_A_STAGE = 600
_MOST_MISSES = 60
_DEPOSIT_SECONDS = 0.5  # Charged while a large input is tried, so that few threads do so at once.
_TRUSTED_AFTER = 12  # Valid inputs in a row.
_SPOT_CHECKS = 0.1
_NO_SAMPLE_HINT = (
    "Add a sample with `judge add`, or describe the input with `input_format` and `constraints`,"
    " or give --generator FILE."
)


class TimedSource:
    """A source's place in the mix. Its share of the time follows how its inputs have fared."""

    def __init__(
        self, name: str, share: float, source: InputSource, is_large: bool = False
    ) -> None:
        self.name, self.source, self.is_large, self._share = name, source, is_large, share
        self._misses = 0
        self._valid = self._invalid = self._valid_in_a_row = 0
        self._answered = self._too_slow = 0.0

    @property
    def share(self) -> float:
        """It shrinks if the validator refuses most of the inputs."""
        valid_part = (self._valid + 1) / (self._valid + self._invalid + 1)
        return self._share * max(min(2 * valid_part, 1), 0.1)

    @property
    def is_exhausted(self) -> bool:
        return self._misses >= _MOST_MISSES

    def note_novelty(self, is_new: bool) -> None:
        self._misses = 0 if is_new else self._misses + 1

    def needs_validation(self, random: Random) -> bool:
        """A validator often takes longer than the solutions, so a good source gets spot checks."""
        return self._valid_in_a_row < _TRUSTED_AFTER or random.random() <= _SPOT_CHECKS

    def note_validity(self, is_valid: bool) -> None:
        self._valid += is_valid
        self._invalid += not is_valid
        self._valid_in_a_row = self._valid_in_a_row + 1 if is_valid else 0

    def asks_reference(self) -> bool:
        """Decide whether to ask. A reference that is mostly too slow is asked only now and then."""
        if is_hopeless := self._too_slow > self._answered + 1:
            self._answered += 0.1
        return not is_hopeless

    def note_reference(self, is_too_slow: bool) -> None:
        self._too_slow += is_too_slow
        self._answered += not is_too_slow


class Stage(NamedTuple):
    timed_sources: list[TimedSource]
    description: InputGenerator | None  # What a finding is shrunk by.


def described_sources(description: InputGenerator, corpus: Corpus) -> list[TimedSource]:
    """List the sources that need a description, with their shares of the time."""
    sized = partial(RandomInputs, description)
    return [
        TimedSource("smallest", 1.2, SmallestInputs(description)),
        TimedSource("low", 2, sized(3, 16, spreads=LOW_SPREAD)),
        TimedSource("small", 2, sized(2, 16)),
        TimedSource("changed", 3, ValueMutations(description, corpus)),
        TimedSource("medium", 2, sized(16, 2000, full_chance=0.5)),
        TimedSource("largest", 7, sized(FULL_SIZE, FULL_SIZE, full_chance=1), is_large=True),
    ]


class Schedule:
    """Goes through the stages in order. In each, the sources share the time."""

    def __init__(self, stages: list[Stage], seconds: float) -> None:
        self.shares: TimeShares[TimedSource] = TimeShares()
        self._stages, self._seconds = stages, seconds
        self._stage_seconds = seconds / (len(stages) + 1)
        self._lock = threading.Lock()
        self._started = self._stage_started = 0.0
        self._first_round = 0  # Of this stage.

    @property
    def stage(self) -> Stage:
        return self._stages[0]

    def replace(self, stage: Stage) -> None:
        with self._lock:
            self._stages = [stage]

    def next(self, rounds: int) -> TimedSource | None:
        """Give the source that is furthest behind its share. `rounds` have been played so far."""
        with self._lock:
            now = time.monotonic()
            if not self._started:
                self._started = self._stage_started = now
            while True:
                live = [timed for timed in self.stage.timed_sources if not timed.is_exhausted]
                is_spent = rounds - self._first_round >= _ROUNDS_A_STAGE
                is_spent |= now - self._stage_started > self._stage_seconds
                if len(self._stages) == 1 or (live and not is_spent):
                    break
                self._stages = self._stages[1:]
                self._first_round, self._stage_started = rounds, now
        # Most bugs show on small inputs, and those are quick to try.
        is_early = rounds < _ROUNDS_BEFORE_LARGE and now - self._started < self._seconds / 10
        ready = [timed for timed in live if not (timed.is_large and is_early)] or live
        return (
            self.shares.furthest_behind({timed: timed.share for timed in ready}) if ready else None
        )


@dataclass(frozen=True)
class MixOptions:
    seconds: float = math.inf
    # The inputs will be taken for right, so a guess that nothing checks stays near the samples.
    is_cautious: bool = False
    corpus_room: int = 0


class Mix:
    def __init__(self, oracle: Oracle, options: MixOptions) -> None:
        self._oracle, self._problem, self._options = oracle, oracle.problem, options
        self._describer = describer = Describer(oracle)
        self.samples = describer.texts
        self.corpus = Corpus(self.samples, options.corpus_room)
        self.guess: Guess | None = None  # All that held in the samples, if nothing validates.
        self._is_validated = bool(self._problem.description or oracle.validators)
        self._known = KnownInputs(self.samples)
        self._timed_known = TimedSource("known", 1, self._known)
        self._prober: Prober | None = None
        self._probings: deque[tuple[int, Callable[[], None]]] = deque()  # Each after some rounds.
        self._probing_lock = threading.Lock()
        self._probing_budget = Budget.of(None)
        self._schedule = Schedule(list(self._stages()), options.seconds)

    @property
    def description(self) -> InputGenerator | None:
        """The best one so far."""
        return self._schedule.stage.description

    def _stages(self) -> Iterator[Stage]:
        describer, note = self._describer, self._oracle.session.observer.note
        is_cautious = self._options.is_cautious
        seconds_to_guess = self._options.seconds / (4 if is_cautious else 2)
        if declared := self._problem.description:
            InputGenerator(declared).check_satisfiable()
            yield self._stage(declared)
        elif found := describer.from_checktestdata():
            note(f"The inputs follow {found[1].name}.")
            yield self._stage(found[0])
        elif not self.samples:
            refuse_large_samples(self._problem)
            cause = f"{self._problem.name} has no generator, and no sample to learn its input from"
            raise JudgeError(cause, hint=_NO_SAMPLE_HINT)
        elif (guess := describer.guess(seconds=seconds_to_guess)) is None:
            note("The input's format is not known, so the judge only changes the samples a little.")
            yield self._stage(None)
        else:
            note(f"The input's format is guessed from {count(len(self.samples), 'sample')}.")
            if self._is_validated:
                self._prober = describer.prober(guess, self._probe)
                self._probings.append((len(self.samples), self._prober.learn))
                self._probings.append((_ROUNDS_BEFORE_LARGE, self._prober.learn_sizes))
            else:
                self.guess = guess
            for widening in [Widening.LONGER] if self._is_validated or is_cautious else Widening:
                wide = guess.widened(widening)
                small = wide if is_cautious and not self._is_validated else wide.shrinkable()
                yield self._stage(wide.description(), small.description())

    def _stage(
        self, description: Description | None, shrinkable: Description | None = None
    ) -> Stage:
        timed_sources, shrunk_by = [], None
        if description:
            vocabulary = self._describer.vocabulary(description)
            timed_sources = described_sources(InputGenerator(description, vocabulary), self.corpus)
            shrunk_by = InputGenerator(shrinkable or description, vocabulary)
        if not description or (self._oracle.validators and not self._problem.description):
            edits = TextMutations(self.corpus, self.samples, is_cautious=not self._is_validated)
            timed_sources.append(TimedSource("edited", 1, edits))
        return Stage(timed_sources, shrunk_by)

    @contextmanager
    def turn(self, rounds: int, budget: Budget) -> Iterator[TimedSource | None]:
        """Choose the next source, and charge it the block's time. None means that all ran out."""
        self._ask_validator(rounds, budget, is_urgent=False)
        while not (
            timed := self._timed_known if self._known.waiting else self._schedule.next(rounds)
        ):
            if not self._probings:
                yield None
                return
            self._ask_validator(rounds, budget, is_urgent=True)
        started = time.monotonic()
        with self._schedule.shares.timing(timed, _DEPOSIT_SECONDS * timed.is_large):
            yield timed
        log.debug("%s inputs took %.3fs", timed.name, time.monotonic() - started)

    def completed(self, given: Input, description: InputGenerator | None) -> Input:
        """Add what the mix knows of a new input, which the validators will be asked about."""
        is_validated = given.is_validated or self._is_validated
        return replace(given, is_validated=is_validated, description=description)

    def note_reply(self, timed: TimedSource, reply: Reply | None, asked_reference: bool) -> None:
        if asked_reference and reply:
            is_too_slow = isinstance(reply, TooSlow)
            if is_too_slow or (isinstance(reply, Answer) and reply.plan.problem.reference):
                timed.note_reference(is_too_slow)
        elif isinstance(reply, TooSlow):
            # Or else an input that is not even run would be the cheapest to make.
            self._schedule.shares.charge(timed, LEAST_SECONDS)

    def _ask_validator(self, rounds: int, budget: Budget, is_urgent: bool) -> None:
        """Let one thread probe the validator for the true bounds, while the others go on."""
        prober = self._prober
        if not prober or not self._probings or not self._probing_lock.acquire(blocking=is_urgent):
            return
        try:
            if self._probings and (is_urgent or rounds >= self._probings[0][0]):
                self._probing_budget = budget
                with suppress(OutOfTime):
                    self._probings[0][1]()
                stage = self._stage(prober.guess.description())
                if (hopeful := prober.hopeful()) != prober.guess:
                    stage.timed_sources.extend(self._stage(hopeful.description()).timed_sources)
                self._schedule.replace(stage)
                self._probings.popleft()
        finally:
            self._probing_lock.release()

    def _probe(self, text: bytes) -> bool:
        self._probing_budget.check()
        if is_valid := self._oracle.is_accepted(text):
            self._known.waiting.append(text)  # An input at a bound is a good test too.
        return is_valid

    def warnings(self) -> Iterator[str]:
        """Say why inputs that have shown nothing may be too easy."""
        if not self._is_validated:
            yield (
                "the inputs were guessed from the samples, so they may not reach the problem's real"
                " limits. To give those, use `judge describe` with --save, and correct that"
            )
        if is_saved_guess(self._problem.description):
            yield (
                "the saved description is still the judge's guess, so the inputs may not reach the"
                " problem's real limits. Correct it from the statement"
            )

    def is_covered_by(self, hashes: Container[int]) -> bool:
        """Whether these are all inputs that the user's description, or the validator, allows."""
        if any(self.warnings()) or len(self._probings) > 1 or not self.description:
            return False
        inputs, format_tree = self.description.smallest(), self.description.description.format_tree
        try:
            while hash(write(format_tree, next(inputs))) in hashes:
                pass
        except StopIteration as end:
            return bool(end.value)
        return False
