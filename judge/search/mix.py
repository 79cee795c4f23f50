"""Which sources a search draws its inputs from, and how they share the time.

Without a generator, inputs come from a description: the user's, the statement's, one that a
validator corrects, or a guess. What is unsure is tried at several widths side by side, so that
a habit of the samples never keeps the search from an input.
"""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import zip_longest
from operator import attrgetter
from random import Random
from typing import NamedTuple

from judge import log
from judge.deadlines import OutOfTime
from judge.errors import JudgeError
from judge.input_spec.from_statement.layout import Unread
from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator
from judge.input_spec.generate.style import LOW_SPREAD
from judge.input_spec.infer.guess import Guess, Widening
from judge.input_spec.infer.probing import Prober
from judge.input_spec.infer.samples import refuse_large_samples
from judge.input_spec.infer.stretch import StretchGauge
from judge.input_spec.language.checking import objection
from judge.input_spec.language.description import Description
from judge.input_spec.language.extension import extended
from judge.input_spec.language.format_tree import write
from judge.model.gaps import Gap
from judge.search.budget import Budget, TimeShares
from judge.search.corpus import Corpus
from judge.search.describing import Describer, is_saved_guess, trust_in
from judge.search.input_sources import (
    GrowingInputs,
    KnownInputs,
    Neighbours,
    RandomInputs,
    SmallestInputs,
    TextMutations,
    ValueMutations,
)
from judge.search.inputs import Answer, Input, InputSource, RatedGenerator, Reply, TooSlow, Trust
from judge.search.loosening import chance_rules, in_any_order, loosened, open_ended, widened
from judge.search.oracle import Oracle
from judge.search.triage import LEAST_SECONDS
from judge.units import count

_ROUNDS_BEFORE_SLOW, _ROUNDS_BEFORE_LARGE = 30, 100
_SMALL_ROUNDS = 400
_SHARE_OF_PROBING = 0.3  # For each of its two steps, in a search for slow inputs.
_LONGEST_GUESSED = 200_000  # For timing, where no bound is known.
_FIRST_LARGE_SIZE = 21_000
_WAITING_SHARE = 0.5  # Of a large input's expected time, which the small ones get before it.
_MOST_SHOWN_RULES = 8
_MOST_MISSES = 60
_DEPOSIT_SECONDS = 0.5  # Charged while a large input is tried, so that few threads do so at once.
_TRUSTED_AFTER = 12  # Valid inputs in a row.
_SPOT_CHECKS = 0.1
_SHARE_OF_NEIGHBOURS = 6
_LIKELY_RULE = 0.4
_NO_SAMPLE_HINT = (
    "Add a sample with `judge add`, or describe the input with `input_format` and `constraints`,"
    " or give --generator FILE."
)


class TimedSource:
    """A source's place in the mix. Its share of the time follows how its inputs have fared."""

    is_urgent = False  # Though it may be slow, it waits only for the very first rounds.

    def __init__(
        self,
        name: str,
        share: float,
        source: InputSource,
        is_large: bool = False,
        may_be_slow: bool = False,
    ) -> None:
        self.name, self.source, self.is_large, self._share = name, source, is_large, share
        self.may_be_slow = may_be_slow
        self.description: RatedGenerator | None = None  # What a finding is shrunk by.
        self.expected_seconds = 0.0  # For its next input.
        self._misses = 0
        self._valid = self._invalid = self._valid_in_a_row = 0
        self._answered = self._too_slow = 0.0

    @property
    def share(self) -> float:
        """It shrinks if the validator, or else the reference, refuses most of the inputs."""
        valid_part = (self._valid + 1) / (self._valid + self._invalid + 1)
        return self._share * max(min(2 * valid_part, 1), 0.1)

    @property
    def is_exhausted(self) -> bool:
        return self._misses >= _MOST_MISSES

    def note_seconds(self, seconds: float) -> None:
        if isinstance(self.source, GrowingInputs):
            self.expected_seconds = seconds * self.source.growth * _WAITING_SHARE

    def note_answer(self, answer: Answer) -> None:
        """A source may learn from how its input fared."""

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


class Width(NamedTuple):
    """The sources that follow one description."""

    timed_sources: list[TimedSource]
    description: RatedGenerator | None  # What a finding is shrunk by.

    def with_large_values(self) -> Width:
        for timed in self.timed_sources:
            timed.may_be_slow = True  # One large number can take as long as a long list.
        return self


def described_sources(
    description: InputGenerator, corpus: Corpus, first_large_size: int
) -> list[TimedSource]:
    """List the sources that need a description, with their shares of the time."""
    sized = partial(RandomInputs, description)
    return [
        TimedSource("smallest", 1.2, SmallestInputs(description)),
        TimedSource("low", 2, sized(3, 16, spreads=LOW_SPREAD)),
        TimedSource("small", 2, sized(2, 16)),
        TimedSource("changed", 3, ValueMutations(description, corpus)),
        TimedSource("medium", 2, sized(16, 2000, full_chance=0.5), may_be_slow=True),
        TimedSource("largest", 7, GrowingInputs(description, first_large_size), is_large=True),
    ]


class Schedule:
    """Shares the time among the sources of all widths, which come with the narrowest first."""

    def __init__(self, widths: list[Width], seconds: float, small_rounds: int = 0) -> None:
        """Up to `small_rounds` are played on small inputs first, if they are quick."""
        self._small_rounds = small_rounds
        self.shares: TimeShares[TimedSource] = TimeShares()
        self._seconds, self._started = seconds, 0.0
        self._added: list[TimedSource] = []
        self.replace(widths)

    def add(self, timed: TimedSource) -> None:
        self._added.append(timed)

    def replace(self, widths: list[Width]) -> None:
        for width in widths:
            for timed in width.timed_sources:
                timed.description = timed.description or width.description
        # The order decides the first turns, in which each width must come soon.
        by_kind = zip_longest(*(width.timed_sources for width in widths))
        self._sources = [timed for alike in by_kind for timed in alike if timed]
        self.widths = widths

    def next(self, rounds: int, now: float, most_rounds: int | None = None) -> TimedSource | None:
        """Give the source that is furthest behind its share. `rounds` have been played so far."""
        self._started = self._started or now
        live = [timed for timed in (*self._sources, *self._added) if not timed.is_exhausted]
        # Most bugs show on small inputs, and one larger input can take all the time.
        spent = (now - self._started) / self._seconds
        played = rounds / (most_rounds or math.inf)
        is_first = rounds < _ROUNDS_BEFORE_SLOW and max(spent, played) < 1 / 2
        urgent = [t for t in live if t.is_urgent and not (t.is_large or is_first)]
        is_first |= rounds < self._small_rounds and max(spent, played) < 1 / 6
        is_early = is_first or (rounds < _ROUNDS_BEFORE_LARGE and spent < 1 / 10)
        ready = [t for t in live if not (is_early if t.is_large else is_first and t.may_be_slow)]
        ready += urgent
        shares = {
            timed: timed.share * (len(self.widths) if timed in self._added else 1)
            for timed in ready or live
        }
        expected = attrgetter("expected_seconds")
        return self.shares.furthest_behind(shares, expected) if shares else None


@dataclass(frozen=True)
class MixOptions:
    seconds: float = math.inf
    # The inputs will be taken for right, so a guess that nothing checks stays near the samples.
    is_cautious: bool = False
    corpus_room: int = 0
    is_for_timing: bool = False  # Then it has no sources that look for wrong answers.


class Mix:
    def __init__(self, oracle: Oracle, options: MixOptions) -> None:
        self._oracle, self._problem, self._options = oracle, oracle.problem, options
        self._describer = describer = Describer(oracle)
        self.samples = describer.texts
        self.corpus = Corpus(self.samples, options.corpus_room)
        self.seconds = options.seconds
        self.is_for_timing = options.is_for_timing
        # The descriptions to make large inputs by, and whether each has the problem's real bounds.
        self.scalable: list[tuple[RatedGenerator, bool]] = []
        self.unread: tuple[Unread, ...] = ()  # The statement's rules that inputs may break.
        self._unstated: list[str] = []  # Rules from the samples that every input keeps.
        self._guess: Guess | None = None  # All that held in the samples.
        self._stated: RatedGenerator | None = None
        self._neighbours = Neighbours(self.samples)
        self._timed_neighbours: TimedSource | None = None
        self._known = KnownInputs(self.samples)
        self._timed_known = TimedSource("known", 1, self._known)
        self._prober: Prober | None = None
        self._probings: deque[tuple[int, Callable[[], None]]] = deque()  # Each after some rounds.
        self._probing_lock = threading.Lock()
        self._probing_budget, self._has_probed_fully = Budget.of(None), True
        self._too_long = math.inf  # The shortest large input that the reference was too slow for.
        small_rounds = 0 if options.is_cautious else _SMALL_ROUNDS
        self._schedule = Schedule(list(self._widths()), options.seconds, small_rounds)

    @property
    def description(self) -> RatedGenerator | None:
        """The narrowest one so far."""
        return self._schedule.widths[0].description

    @property
    def is_validated(self) -> bool:
        """Whether its inputs are known to be valid."""
        description = self.description
        return bool(self._oracle.validators or (description and description.trust.is_enough))

    @cached_property
    def gauge(self) -> StretchGauge | None:
        """What measures how unlike the samples an input is."""
        if self._stated and (read := self._describer.stated):
            bounded = read.description.variables.keys() - open_ended(read)
            return StretchGauge(self._stated.description, self.samples, bounded)
        description = self._guess.description() if self._guess else self._problem.description
        return StretchGauge(description, self.samples) if description else None

    def _widths(self) -> Iterator[Width]:
        describer, note = self._describer, self._oracle.session.observer.note
        if declared := self._problem.description:
            InputGenerator(declared).check_satisfiable()
            own = describer.generator(declared, trust_in(declared))
            self.scalable = [(own, not is_saved_guess(declared))]
            yield self._width(own)
            return
        if found := describer.from_checktestdata():
            note(f"The inputs follow {found[1].name}.")
            self.scalable = [(own := describer.generator(found[0], Trust.SURE), True)]
            yield self._width(own)
            return
        self._stated = stated = describer.from_statement(is_announced=True)
        if stated and describer.stated:
            self.scalable = [(stated, not open_ended(describer.stated))]
        if stated and not (self._oracle.validators and self.samples):
            yield from self._stated_widths(stated)
        elif self.samples:
            # A validator teaches what the statement does not say, or says in a way that is misread.
            yield from map(self._with_stated_sources, self._guessed_widths())
        else:
            refuse_large_samples(self._problem)
            cause = f"{self._problem.name} has no generator, and no sample to learn its input from"
            raise JudgeError(cause, hint=_NO_SAMPLE_HINT)

    def _stated_widths(self, stated: RatedGenerator) -> Iterator[Width]:
        read = self._describer.stated
        assert read
        is_cautious, is_partial = self._options.is_cautious, stated.trust is Trust.PARTIAL
        self.unread = read.unread if is_partial else ()
        dropped = [] if is_cautious else chance_rules(read)
        loose = self._unsure(lambda: loosened(read)) if dropped else None
        is_open = not is_cautious and bool(open_ended(read))
        wide = self._unsure(lambda: widened(read), Trust.GUESSED) if is_open else None
        unstated = ((wide and rule.wider) or rule.text for rule in read.assumed)
        self._unstated = [rule for rule in unstated if not (loose and rule in dropped)]
        # A rule that was not read may be one that the samples show.
        habits = self.gauge.habits if is_partial and self.gauge else []
        likely = [habit.rule for habit in habits if habit.likelihood >= _LIKELY_RULE]
        if likely and (strict := self._unsure(lambda: extended(read.description, *likely))):
            yield self._width(strict, stated)
            if is_cautious:
                return
        yield self._width(stated)
        if loose:
            yield self._width(loose)
        if wide:
            self.scalable.append((wide, False))
            yield self._width(wide).with_large_values()

    def _unsure(
        self, described: Callable[[], Description], trust: Trust = Trust.PARTIAL
    ) -> RatedGenerator | None:
        """Make a generator for a variant of the statement's rules, if any input keeps them."""
        try:
            generator = self._describer.generator(described(), trust)
            generator.check_satisfiable()
        except JudgeError:
            return None
        return generator

    def _guessed_widths(self) -> Iterator[Width]:
        describer, note = self._describer, self._oracle.session.observer.note
        is_cautious, has_validator = self._options.is_cautious, bool(self._oracle.validators)
        seconds_to_guess = self._options.seconds / (4 if is_cautious else 2)
        self._guess = guess = describer.guess(seconds=seconds_to_guess)
        if guess is None:
            if not self._stated:
                note("The input's format is not known, so the samples are only changed a little.")
            yield self._width(None, self._stated)
            return
        if not self._stated:
            note(f"The input's format is guessed from {count(len(self.samples), 'sample')}.")
        if has_validator:
            self._prober = describer.prober(guess, self._probe)
            after = len(self.samples), _ROUNDS_BEFORE_LARGE
            if self.is_for_timing:  # It needs the bounds at once, unless the statement has them.
                is_stated = any(has_bounds for _, has_bounds in self.scalable)
                after = (_SMALL_ROUNDS if is_stated else len(self.samples),) * 2
            self._probings += zip(
                after, (self._prober.learn, self._prober.learn_sizes), strict=True
            )
        if self.is_for_timing:
            wide = guess.widened(Widening.LONGER if has_validator else Widening.LARGE)
            wide = wide if has_validator else in_any_order(wide).with_longest(_LONGEST_GUESSED)
            self.scalable.append((self._guessed(wide), False))
        for widening in [Widening.LONGER] if has_validator or is_cautious else Widening:
            wide = guess.widened(widening)
            wide = in_any_order(wide) if widening is Widening.LARGE else wide
            small = wide if is_cautious and not has_validator else wide.shrinkable()
            self._unstated = [rule.text for rule in wide.rules]
            width = self._width(self._guessed(wide), self._guessed(small))
            yield width.with_large_values() if widening is Widening.LARGE else width

    def _guessed(self, guess: Guess) -> RatedGenerator:
        return self._describer.generator(guess.description(), Trust.GUESSED)

    def _width(
        self, description: RatedGenerator | None, shrinkable: RatedGenerator | None = None
    ) -> Width:
        timed_sources = self._described_sources(description) if description else []
        has_validator = bool(self._oracle.validators)
        has_edits = has_validator and not (self._problem.description or self.is_for_timing)
        if not description or has_edits:
            edits = TextMutations(self.corpus, self.samples, is_cautious=not has_validator)
            timed_sources.append(TimedSource("edited", 1, edits))
        return Width(timed_sources, shrinkable or description)

    def _described_sources(self, description: InputGenerator) -> list[TimedSource]:
        # One input of the full size can take all the time. A case to keep must have that size.
        size = FULL_SIZE if self._options.is_cautious else _FIRST_LARGE_SIZE
        return [] if self.is_for_timing else described_sources(description, self.corpus, size)

    def _with_stated_sources(self, width: Width) -> Width:
        for timed in self._described_sources(self._stated) if self._stated else ():
            timed.description = self._stated
            width.timed_sources.append(timed)
        return width

    def descriptions(self) -> list[tuple[InputGenerator, RatedGenerator]]:
        """List each one that inputs are made by, with the one that rates and shrinks them."""
        sources = (timed for width in self._schedule.widths for timed in width.timed_sources)
        return [
            (timed.source.description, timed.description)
            for timed in sources
            if isinstance(timed.source, ValueMutations) and timed.description
        ]

    def add(self, timed: TimedSource) -> None:
        self._schedule.add(timed)

    def look_near(self, given: Input, broken_rules: Sequence[str]) -> None:
        """Give some time to inputs like this one, which keep more of these rules."""
        self._neighbours.add(given, broken_rules)
        if not self._timed_neighbours:
            self._timed_neighbours = TimedSource("near", _SHARE_OF_NEIGHBOURS, self._neighbours)
            self._schedule.add(self._timed_neighbours)
        self._timed_neighbours.note_novelty(True)

    @contextmanager
    def turn(self, rounds: int, budget: Budget) -> Iterator[TimedSource | None]:
        """Choose the next source, and charge it the block's time. None means that all ran out."""
        self._ask_validator(rounds, budget, is_urgent=False)
        while not (
            timed := self._timed_known
            if self._known.waiting
            else self._schedule.next(rounds, budget.now(), budget.rounds)
        ):
            if not self._probings:
                yield None
                return
            self._ask_validator(rounds, budget, is_urgent=True)
        started = time.monotonic()
        with self._schedule.shares.timing(
            timed, _DEPOSIT_SECONDS * (timed.is_large or timed.is_urgent)
        ):
            yield timed
        timed.note_seconds(seconds := time.monotonic() - started)
        log.debug("%s inputs took %.3fs", timed.name, seconds)

    def completed(self, given: Input, description: RatedGenerator | None) -> Input:
        """Add what the mix knows of a new input, which the validators will be asked about."""
        description, stated = given.description or description, self._stated
        is_unsure = description and not description.trust.is_enough and not given.is_large
        if is_unsure and stated and stated.trust.is_enough:
            description = description if objection(stated.description, given.text) else stated
        is_sure = self._oracle.validators or (description and description.trust.is_enough)
        is_validated = given.is_validated or bool(is_sure)
        return replace(given, is_validated=is_validated, description=description)

    def asks_reference(self, timed: TimedSource, given: Input) -> bool:
        if given.is_validated and given.recipe and not given.recipe.attack.needs_answer:
            return False  # A brute force would only use up its time first.
        return len(given.text) < self._too_long and timed.asks_reference()

    def note_reply(self, timed: TimedSource, reply: Reply | None, asked_reference: bool) -> None:
        if isinstance(reply, Answer):
            timed.note_answer(reply)
        if not self.is_validated:
            timed.note_validity(reply is not None)
        if asked_reference and reply:
            is_too_slow = isinstance(reply, TooSlow)
            if is_too_slow or (isinstance(reply, Answer) and reply.plan.problem.reference):
                timed.note_reference(is_too_slow)
            if isinstance(reply, TooSlow) and reply.input.is_large and not timed.is_large:
                self._too_long = min(self._too_long, len(reply.input.text))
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
                if self.is_for_timing:  # With one job, the search would wait for all of it.
                    seconds = min(budget.seconds_left, _SHARE_OF_PROBING * self.seconds)
                    self._probing_budget = Budget.of(seconds)
                try:
                    self._probings[0][1]()
                except OutOfTime:
                    self._has_probed_fully = False
                width = self._width(self._guessed(prober.guess))
                scalable = [own for own in self.scalable if own[0] is self._stated]
                is_known = self._has_probed_fully and prober.knows_sizes
                scalable.append((self._guessed(prober.guess), is_known))
                if (hopeful := prober.hopeful()) != prober.guess:
                    width.timed_sources.extend(self._width(self._guessed(hopeful)).timed_sources)
                if not is_known and (boldest := prober.hopeful(FULL_SIZE)) != prober.guess:
                    scalable.append((self._guessed(boldest), False))
                self.scalable = scalable
                self._schedule.replace([self._with_stated_sources(width)])
                self._probings.popleft()
        finally:
            self._probing_lock.release()

    def _probe(self, text: bytes) -> bool:
        self._probing_budget.check()
        is_valid = self._oracle.is_accepted(text)
        if is_valid and (not self.is_for_timing or Input(text).is_large):
            self._known.waiting.append(text)  # An input at a bound is a good test too.
        return is_valid

    def gaps(self) -> Iterator[Gap]:
        """Say which rules narrowed every input, though they are only assumed."""
        if self._unstated and not self._oracle.validators:
            rules = [f"`{rule}`" for rule in self._unstated[:_MOST_SHOWN_RULES]]
            more = len(self._unstated) - len(rules)
            listed = ", ".join(rules) + (f" and {more} more" if more else "")
            yield Gap(None, f"inputs that break a rule which the judge only assumes: {listed}")

    def warnings(self) -> Iterator[str]:
        """Say why inputs that have shown nothing may be too easy."""
        if self.unread:
            # Each extra constraint can stand for one sentence, but not for a missing bound.
            sentences = sum(bool(unread.words) for unread in self.unread)
            settled = min(sentences, len(self._problem.extra_constraints))
            if settled < len(self.unread):
                added = f", and you added only {settled}" if settled else ""
                yield (
                    f"the judge did not understand {count(len(self.unread), 'rule')} of the"
                    f" statement{added}, so the inputs may miss what matters. `judge describe`"
                    " shows what it read"
                )
        elif not self.is_validated and not self._problem.description:
            step = "Correct" if self._problem.statement else "Give --statement FILE, or correct"
            yield (
                "the inputs were guessed from the samples, so they may not reach the problem's real"
                f" limits. {step} what `judge describe` saves with --save"
            )
        if is_saved_guess(self._problem.description):
            yield (
                "the saved description is still the judge's guess, so the inputs may not reach the"
                " problem's real limits. Correct it from the statement"
            )

    def is_covered_by(self, hashes: Container[int]) -> bool:
        """Whether these are all inputs that the user's description, or the validator, allows."""
        widest = self._schedule.widths[-1].description
        if any(self.warnings()) or len(self._probings) > 1 or not widest:
            return False
        inputs, format_tree = widest.smallest(), widest.description.format_tree
        try:
            while hash(write(format_tree, next(inputs))) in hashes:
                pass
        except StopIteration as end:
            return bool(end.value)
        return False
