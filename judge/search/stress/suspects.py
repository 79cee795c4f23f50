"""Failures on inputs that may be invalid. The search goes on, for one more like the samples.

How unlike the samples an input is decides only which failure is shown. One is set aside only if the
reference cannot handle its input, or if it is a timeout at a size that nothing asks for.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from judge.input_spec.infer.stretch import Departure, risk_of
from judge.input_spec.language.reading import Invalid, read
from judge.model.gaps import Gap, GapKind
from judge.model.verdict import Verdict
from judge.search.budget import Budget
from judge.search.inputs import Answer, Input, Trust
from judge.search.mix import Mix
from judge.search.oracle import TOO_SLOW, Oracle
from judge.search.stress.signs import Signs
from judge.units import show_limit

_STRONG_SIGN = 0.8
_ROUNDS_TO_SET_ASIDE = 50  # The solutions must agree on this many other inputs.
_WORTH_ALL_TIME = 0.4  # With less risk, the search for a better input gets less time.
_MOST_SECONDS = 60
_REMEMBERED = 8  # Inputs. One round asks about its input several times.
_TOLERANCE = 0.03
_FAR_BEYOND = 0.2
_LARGE_NUMBER = re.compile(rb"(?<![.0-9])[0-9]{5}")
_TOO_LARGE = Departure(
    "it is far beyond the samples, and the real limits are not known", 0.9, excuses=True
)
_UNKNOWN_FORMAT = Departure("it is a sample with some changes, since the format is not known", 0.3)


class Stretch(NamedTuple):
    departures: list[Departure]  # The riskiest first.

    @property
    def risk(self) -> float:
        return risk_of(self.departures)

    @property
    def lasting_risk(self) -> float:
        """The part that shrinking is unlikely to remove."""
        return risk_of(own for own in self.departures if not own.is_growth)

    @property
    def growth(self) -> float:
        return risk_of(own for own in self.departures if own.is_growth)

    @property
    def excuse(self) -> Departure | None:
        return next((own for own in self.departures if own.excuses), None)

    def is_within(self, other: Stretch) -> bool:
        is_lower = self.risk <= other.risk + _TOLERANCE
        return is_lower and self.lasting_risk <= other.lasting_risk + _TOLERANCE


class Suspect(NamedTuple):
    answer: Answer
    stretch: Stretch


class Suspects:
    def __init__(self, oracle: Oracle, mix: Mix, refused: Collection[bytes] = ()) -> None:
        """`refused` are inputs that the user has called invalid."""
        self._oracle, self._mix, self.refused = oracle, mix, refused
        self._lock = threading.Lock()
        self._least: Suspect | None = None
        self._least_lasting: Suspect | None = None  # It may be large, and better once it is shrunk.
        self._set_aside: dict[str, Suspect] = {}  # By the reason.
        self._misread: tuple[Answer, Departure] | None = None
        self._agreed = 0
        self.stretch_of = lru_cache(_REMEMBERED)(self._stretch_of)
        self._slow_at = 1.0  # The least growth at which a timeout was set aside.

    @cached_property
    def _signs(self) -> Signs:
        return Signs(self._oracle, self._mix.samples)

    def _stretch_of(self, given: Input) -> Stretch:
        """Compare an input with the samples. It runs no program."""
        if not given.description or not (gauge := self._mix.gauge):
            return Stretch([_UNKNOWN_FORMAT])
        try:
            return Stretch(gauge.departures(read(given.description.description, given.text)))
        except Invalid:
            return Stretch([_UNKNOWN_FORMAT])

    def with_signs(self, answer: Answer, stretch: Stretch) -> Stretch:
        departures = [*stretch.departures, *self._signs.of(answer)]
        return Stretch(sorted(departures, key=lambda departure: -departure.risk))

    def stretch_of_failure(self, answer: Answer) -> Stretch:
        """Give what was found out about a failure that this has kept."""
        kept = (self._least, self._least_lasting, *self._set_aside.values())
        return next(own.stretch for own in kept if own and own.answer is answer)

    def sign_of_misreading(self, answer: Answer) -> Departure | None:
        """Give a strong sign that an input is invalid, though the statement seems to allow it."""
        description = answer.input.description
        if not description or description.trust is not Trust.STATED:
            return None
        signs = () if answer.input.text in self._mix.samples else self._signs.of(answer)
        return next((sign for sign in signs if sign.risk >= _STRONG_SIGN), None)

    def is_worth_running(self, given: Input) -> bool:
        if given.is_validated:
            return True
        if given.text in self.refused:
            return False
        if self._slow_at < 1 and _is_big(given) and self.stretch_of(given).growth >= self._slow_at:
            return False
        return not self._least or given.is_large or self._is_better(self.stretch_of(given))

    def may_be_slow(self, given: Input) -> bool:
        """Whether a right solution may time out, as nothing says that inputs can be so large."""
        is_guessed = given.description is not None and given.description.trust is Trust.GUESSED
        if given.is_validated or not is_guessed or not self._oracle.problem.reference:
            return False
        return _is_big(given) and self.stretch_of(given).growth >= _FAR_BEYOND

    def ends_search(self, answer: Answer, budget: Budget) -> bool:
        """Take note of a round. A failure that may have a better input only shortens the budget."""
        self._agreed += not answer.symptoms
        if not answer.symptoms:
            return False
        if answer.input.is_validated:
            if sign := self.sign_of_misreading(answer):
                self._misread = self._misread or (answer, sign)
            return sign is None
        stretch = self.stretch_of(answer.input)
        is_timeout = all(symptom.verdict in TOO_SLOW for symptom in answer.symptoms)
        if is_timeout and self.may_be_slow(answer.input):
            self._slow_at = min(self._slow_at, stretch.growth)
            stretch = Stretch([_TOO_LARGE, *stretch.departures])
        elif not self._is_better(stretch):
            return False
        if not stretch.excuse:
            stretch = self.with_signs(answer, stretch)
        with self._lock:
            self._keep(Suspect(answer, stretch), budget)
        return False

    def _is_better(self, stretch: Stretch) -> bool:
        least, lasting = self._least, self._least_lasting
        if not least or not lasting:
            return True
        return stretch.risk < least.stretch.risk or _lasting(stretch) < _lasting(lasting.stretch)

    def _keep(self, suspect: Suspect, budget: Budget) -> None:
        stretch = suspect.stretch
        rules = [departure.rule for departure in stretch.departures if departure.rule]
        if stretch.excuse:
            reason = stretch.excuse.text
            known = self._set_aside.get(reason)
            if not known or len(suspect.answer.input.text) < len(known.answer.input.text):
                self._set_aside[reason] = suspect
            if not self._least:
                self._mix.look_near(suspect.answer.input, rules)
            return
        if not self._is_better(stretch):
            return
        self._mix.look_near(suspect.answer.input, rules)
        if not self._least_lasting or _lasting(stretch) < _lasting(self._least_lasting.stretch):
            self._least_lasting = suspect
        if not self._least or stretch.risk < self._least.stretch.risk:
            self._least = suspect
            seconds = min(self._mix.seconds, _MOST_SECONDS) * stretch.risk / _WORTH_ALL_TIME
            if stretch.risk < _WORTH_ALL_TIME:
                budget.deadline = min(budget.deadline, budget.now() + seconds)

    def likeliest(self) -> list[Answer]:
        """List the failures that are worth shrinking and showing."""
        if self._least and self._least_lasting:
            others = [] if self._least_lasting is self._least else [self._least_lasting]
            return [own.answer for own in (self._least, *others)]
        if self._agreed < _ROUNDS_TO_SET_ASIDE:
            # A run on a far larger input was cut short, so it is no finding.
            kept = (own for own in self._set_aside.values() if own.stretch.excuse != _TOO_LARGE)
            by_risk = sorted(kept, key=lambda own: own.stretch.risk)
            return [own.answer for own in by_risk[:1]]
        return []

    def gaps(self) -> Iterator[Gap]:
        for reason, (answer, _) in self._set_aside.items():
            text = f"{_failure(answer)}. That is set aside, because {reason}"
            yield Gap(None, text, label="set aside")
        if self._misread:
            answer, sign = self._misread
            text = f"{_failure(answer)}. The statement seems to allow that, but {sign.text}"
            step = "Correct the reference, or add the rule that this breaks to `extra_constraints`."
            yield Gap(GapKind.UNCONFIRMED_INPUT, text, step)


def _is_big(given: Input) -> bool:
    """Whether its size can explain a timeout. On a few small numbers, a program rather hangs."""
    return given.is_large or bool(_LARGE_NUMBER.search(given.text))


def _failure(answer: Answer) -> str:
    symptom, limit = answer.symptoms[0], show_limit(answer.case.limits.time)
    fate = f"needs over {limit}" if symptom.verdict is Verdict.TLE else f"gets {symptom.verdict}"
    return f"{symptom.solution} {fate} on the input {answer.input.quoted}"


def _lasting(stretch: Stretch) -> tuple[float, float]:
    return stretch.lasting_risk, stretch.risk
