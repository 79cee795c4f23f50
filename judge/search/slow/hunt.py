"""How the climb takes part in a stress test: with a share of the time, or with all of it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from judge.assessment.finding import Reach
from judge.judging.generator import Generator
from judge.model.gaps import Gap, GapKind
from judge.model.verdict import Verdict
from judge.planning.plan import Plan
from judge.search.budget import Budget
from judge.search.engine import Fails
from judge.search.inputs import Answer, Input, InputSource, RatedGenerator, Trust
from judge.search.mix import Mix, TimedSource
from judge.search.oracle import Oracle
from judge.search.slow.climb import Climb
from judge.search.slow.families import Described, Family, Generated
from judge.search.slow.slowest import Slowest
from judge.units import show_bytes

_MODEST_SHARE, _WHOLE_SHARE = 3.5, 20
_LATEST_COUNTS_SECONDS = 10
_NEAR_THE_BOUNDS = 0.5
_MARGIN = 1.25  # A run that ends within this many limits may pass the next time.
_GENERATOR_IS_LARGE = 100_000  # Bytes.


class _ClimbSource(TimedSource):
    def __init__(self, climb: Climb, source: InputSource, share: float) -> None:
        super().__init__("slowest", share, source, is_large=True)
        self._climb = climb

    @property
    def is_exhausted(self) -> bool:
        return self._climb.is_exhausted


class Screened:
    """Runs the climb's inputs on the tested solutions alone, and passes on those that fail.

    The others are no rounds, since no answer is compared.
    """

    def __init__(self, oracle: Oracle, climb: Climb, slowest: Slowest) -> None:
        self._oracle, self._climb, self._slowest = oracle, climb, slowest
        selection = replace(oracle.plan.selection, solutions=slowest.tested)
        self._plan = Plan(selection.with_reference(None), oracle.session.state)
        self.has_open_timeout = False  # The last input that it passed on timed out.

    def next(self, random: Random, number: int) -> Input | None:
        if (given := self._climb.next(random, number)) is None:
            return None
        reply = self._oracle.answer(given, self._plan, compares=False)
        if not isinstance(reply, Answer):
            return None
        self.has_open_timeout = False
        if not reply.symptoms:
            self._climb.note(reply)
            self._slowest.note(reply)
        elif self._oracle.is_accepted(given.text):
            self.has_open_timeout = _is_timeout(reply)
            return given
        return None


class Hunt:
    """It keeps the slowest run of any search, and gives a mix the inputs of a climb."""

    def __init__(
        self, oracle: Oracle, mix: Mix | None, seed: int, counts_after: float = math.inf
    ) -> None:
        """A share of the time is too little to pay for a build that counts."""
        self._oracle, self._mix = oracle, mix
        self.slowest = Slowest(oracle, mix.samples if mix else ())
        self._described: dict[RatedGenerator, Described] = {}
        self.climb = Climb(oracle, self._families, seed, counts_after)
        self._screened: Screened | None = None

    def join(self) -> None:
        if self._mix:
            self._screened = Screened(self._oracle, self.climb, self.slowest)
            self._mix.add(_ClimbSource(self.climb, self._screened, _MODEST_SHARE))

    def watching(self, fails: Fails, budget: Budget) -> Fails:
        def watched(answer: Answer) -> bool:
            self.slowest.note(answer)
            return fails(answer)

        return watched

    def last_resort(self, fails: Fails) -> Answer | None:
        """Give a failure that did not end the search."""
        return None

    def _families(self) -> Sequence[Family]:
        """A timeout on a guess proves nothing, so it is not worth a share of the time."""
        return [own for own in self._of_the_mix() if own.rated.trust is not Trust.GUESSED]

    def _of_the_mix(self) -> Iterator[Described]:
        for rated, has_real_bounds in self._mix.scalable if self._mix else ():
            if rated not in self._described:
                self._described.setdefault(rated, Described(rated, has_real_bounds))
            yield self._described[rated]

    def _share_reached(self) -> float | None:
        """Give the largest input's size as a share of the bounds, if those are known."""
        bounded = (family for family in self._families() if family.has_real_bounds)
        return max((self.climb.reached.get(own, (0, 0))[0] for own in bounded), default=None)

    @property
    def reach(self) -> Reach:
        if (share := self._share_reached()) is None:
            return Reach.UNKNOWN
        # Other sources make large inputs too. Their sizes are known only in bytes.
        known = [own for family, own in self.climb.reached.items() if family.has_real_bounds]
        if known and self._screened:
            highest, its_bytes = max(known)
            share = max(share, highest * self.slowest.most_bytes / max(its_bytes, 1))
        if share >= _NEAR_THE_BOUNDS:
            return Reach.BOUNDS
        return Reach.FAR_BELOW if known or not self._screened else Reach.UNKNOWN

    def gaps(self, is_cut_short: bool) -> Iterator[Gap]:
        if is_cut_short and self._screened and self._screened.has_open_timeout:
            text = "time was up before a timeout was confirmed"
            yield Gap(GapKind.WEAK_SEARCH, text, "Run it again with --slow.")


class FullHunt(Hunt):
    """Each trial is a round. Only a clear timeout ends the search, and other failures wait."""

    def __init__(
        self,
        oracle: Oracle,
        mix: Mix | None,
        seed: int,
        generator: Generator | None,
        size: int | None,
        seconds: float,
    ) -> None:
        super().__init__(oracle, mix, seed, min(seconds / 4, _LATEST_COUNTS_SECONDS))
        self._generated: list[Generated] = []
        if generator and size is not None:
            self._generated = [Generated.up_to(oracle, generator, size)]
        elif generator:
            self._generated = Generated.at_any_size(oracle, generator, may_guess=mix is None)
        self._waiting: Answer | None = None
        self._has_clear_timeout = False  # On an input that may be invalid.

    def join(self) -> None:
        if self._mix:
            self._mix.add(_ClimbSource(self.climb, self.climb, _WHOLE_SHARE))

    def _families(self) -> Sequence[Family]:
        return [*self._of_the_mix(), *self._generated]

    def watching(self, fails: Fails, budget: Budget) -> Fails:
        def watched(answer: Answer) -> bool:
            oracle, given = self._oracle, answer.input
            if answer.symptoms and not oracle.is_accepted(given.text):
                return False
            self.slowest.note(answer)
            if answer.symptoms:
                self._waiting = max(filter(None, (self._waiting, answer)), key=_worth)
            if _is_timeout(answer):
                seconds = _MARGIN * answer.case.limits.time
                again = oracle.answer(given, answer.plan, seconds=seconds)
                if not isinstance(again, Answer) or _is_timeout(again):
                    if not given.is_validated:
                        budget.end()  # One nearer to the samples would not time out.
                        self._has_clear_timeout = True
                    return fails(answer)
                answer = again
            self.climb.note(answer)
            return False

        return watched

    def last_resort(self, fails: Fails) -> Answer | None:
        if not (waiting := self._waiting):
            return None
        is_outdone = self._has_clear_timeout and not waiting.input.is_validated
        return waiting if not is_outdone and fails(waiting) else None

    def gaps(self, is_cut_short: bool) -> Iterator[Gap]:
        yield Gap(None, "whether the answers are right, since --slow checks none")
        weak, largest = GapKind.WEAK_SEARCH, show_bytes(self.slowest.most_bytes)
        if self.reach is Reach.FAR_BELOW:
            text = f"the search stayed far below the bounds; its largest input had {largest}"
            step = "Give a longer --time, or a generator of large inputs with its --size."
            yield Gap(weak, text, step)
        elif self.reach is Reach.UNKNOWN and self._generated:
            is_large = self.slowest.most_bytes >= _GENERATOR_IS_LARGE
            text = f"inputs larger than {largest}, as the problem's bounds are not known"
            step = "Give the generator's largest --size, or --statement FILE."
            yield Gap(None if is_large else weak, text, step)
        elif self.reach is Reach.UNKNOWN:
            text = f"the problem's bounds are not known; the largest input had {largest}"
            step = "Give --statement FILE, or correct what `judge describe` saves with --save."
            yield Gap(weak, text, step)


def _is_timeout(answer: Answer) -> bool:
    return any(symptom.verdict is Verdict.TLE for symptom in answer.symptoms)


def _worth(failure: Answer) -> tuple[bool, bool, int]:
    """Rank failures: a sure one, then a timeout with the most room, or else the shortest input."""
    given, is_timeout = failure.input, _is_timeout(failure)
    return given.is_validated, is_timeout, len(given.text) * (1 if is_timeout else -1)
