"""Choosing a slow input or two, and a way to store each that takes little room."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple

from judge.content import as_case_text
from judge.deadlines import OutOfTime, stopping_when
from judge.formats.packed_input import printing_script
from judge.judging.generator import Generator, GeneratorFailure, InputMaker
from judge.model.generation import SEED_FILE, GeneratorCall, Recipe
from judge.model.problem import Source
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.attacks.solutions import codes_of
from judge.search.attacks.waiting import Waiting, recipes
from judge.search.audit.new_inputs import NewInputs
from judge.search.audit.subject import Subject
from judge.search.budget import Budget, TimeShares
from judge.search.inputs import Answer, Input
from judge.search.slow.climb import Climb
from judge.search.slow.families import Described, Family, Generated
from judge.units import MB

_SHARES = {False: 2, True: 1}  # By whether the input is an attack.
_SHARE_OF_SEARCHING = 0.75  # The rest is for checking and packing the slowest inputs.
_MOST_TRIES = 1000
_KEPT_OF_A_SIZE = 3
_NOISE_SECONDS, _LEAST_SECONDS = 0.03, 1
_LARGEST_PLAIN, _LARGEST_INPUT = 20_000, 20 * MB
_MOST_STORED = 400_000  # Bytes, for an input and its answer.


class SlowCase(NamedTuple):
    answer: Answer
    # What prints its input: a new script, or the problem's generator. None stores the text.
    generator: bytes | GeneratorCall | None = None
    stores_answer: bool = True  # If not, the reference gives it.


class _Timed(NamedTuple):
    seconds: float
    input: Input


class SlowCases:
    def __init__(
        self, selection: Selection, subject: Subject, inputs: NewInputs, seed: int
    ) -> None:
        self._problem, self._subject, self._inputs = selection.problem, subject, inputs
        self._oracle, self._seed = inputs.oracle, seed
        # A package's cases are saved outside it, where its reference is not known.
        self._has_reference = bool(self._problem.reference and not selection.read_only_folder)
        alone = subject.plan.selection.with_reference(None)
        self._plan = Plan(alone, self._oracle.session.state, inputs.patience)
        self._timed: dict[tuple[bool, int], list[_Timed]] = {}  # By kind and size.

    def choices(self, budget: Budget, least_seconds: float) -> Iterator[SlowCase]:
        """Yield the slowest shape and the slowest attack that can be stored."""
        searching = Budget.of(_SHARE_OF_SEARCHING * budget.seconds_left)
        with suppress(OutOfTime, GeneratorFailure), stopping_when(searching.is_spent):
            self._search(searching)
        is_late = Budget.of(max(budget.seconds_left, _LEAST_SECONDS)).is_spent
        for kind in _SHARES:
            timed = (own for key, kept in self._timed.items() if key[0] == kind for own in kept)
            for tried, (seconds, given) in enumerate(sorted(timed, key=_slowness, reverse=True)):
                if seconds < least_seconds or (tried >= _KEPT_OF_A_SIZE and is_late()):
                    break
                if case := self._storable(given):
                    yield case
                    break

    def _search(self, budget: Budget) -> None:
        random, families = Random(self._seed), self._families()
        climb, attacks = Climb(self._oracle, lambda: families, self._seed), self._attacks(random)
        shares: TimeShares[bool] = TimeShares()
        for number in count():
            is_live = {False: not climb.is_exhausted, True: bool(attacks)}
            live = {kind: share for kind, share in _SHARES.items() if is_live[kind]}
            if not live or number == _MOST_TRIES or budget.is_spent():
                return
            with shares.timing(is_attack := shares.furthest_behind(live)):
                given = attacks.pop().make() if is_attack else climb.next(random, number)
                if not (answer := given and self._run(given)):
                    continue
                if recipe := answer.input.recipe:
                    attacks.note(recipe, max(own.cpu_ms for own in answer.results))
                else:
                    climb.note(answer)
            self._oracle.session.observer.progress("looking for slow inputs:", number, None)

    def _families(self) -> Sequence[Family]:
        families: list[Family] = [Described(*own) for own in self._inputs.scalable[-1:]]
        if call := self._problem.generator:
            generator = Generator(self._oracle.session, call)
            families += Generated.at_any_size(self._oracle, generator, may_guess=False)
        return families

    def _attacks(self, random: Random) -> Waiting:
        """A wrong solution's source counts too, as it shows what the cases should catch."""
        solutions = {own.name: own for own in (self._subject.solution, *self._problem.solutions)}
        suggested = (
            recipe
            for description, _ in self._inputs.scalable[-1:]
            for recipe in recipes(description, codes_of(self._oracle, solutions.values()), random)
        )
        return Waiting(recipe for recipe in suggested if not recipe.attack.needs_answer)

    def _run(self, given: Input) -> Answer | None:
        """Time the solution alone, and keep the input if it is among the slowest of its size."""
        answer = self._oracle.answer(given, self._plan, compares=False)
        if not isinstance(answer, Answer) or not answer.results:
            return None
        seconds = max(result.cpu_ms for result in answer.results) / 1000
        is_sure = given.is_validated or bool(given.recipe)  # An attack fits a trusted description.
        is_notable = given.is_large or seconds > 2 * self._subject.quickest.seconds + _NOISE_SECONDS
        if is_sure and self._inputs.is_near_limit(given, seconds):
            return answer
        if is_sure and is_notable and not answer.symptoms:
            kept = self._timed.setdefault((bool(given.recipe), len(given.text).bit_length()), [])
            kept.append(_Timed(seconds, replace(given, is_validated=True)))
            kept[:] = sorted(kept, key=_slowness)[-_KEPT_OF_A_SIZE:]
        return answer

    def _storable(self, given: Input) -> SlowCase | None:
        text, room = given.text, _MOST_STORED
        if len(text) > _LARGEST_INPUT or as_case_text(text).data != text:
            return None
        generator = None
        if len(text) > _LARGEST_PLAIN:
            if not (generator := self._call_for(given) or printing_script(text, room)):
                return None
            room -= len(generator) if isinstance(generator, bytes) else 0
        if not (answer := self._oracle.is_valid(text) and self._inputs.answered(given)):
            return None
        if any(map(self._subject.has_case_like, answer.expected_runs)):
            return None
        fits = (
            sum(len(own.read()) for own in answer.expected_runs[0].case.expected.values()) <= room
        )
        # A stored answer would be wrong once the user edits the generator.
        if fits and not isinstance(generator, GeneratorCall):
            return SlowCase(answer, generator)
        references = (row.reference for row in answer.rows if row.reference)
        seconds = max((own.cpu_ms / 1000 for own in references), default=0)
        is_answered = self._has_reference and seconds <= self._inputs.most_seconds
        return SlowCase(answer, generator, stores_answer=False) if is_answered else None

    def _call_for(self, given: Input) -> GeneratorCall | None:
        """Give the call of the problem's generator that a case can make to get this input."""
        if not (self._has_reference and (origin := given.origin)):
            return None
        own = origin.generator.call
        if own.files or own.has(SEED_FILE):
            return None
        arguments = tuple(own.arguments_for(origin.seed, origin.size))
        call = GeneratorCall(Source(own.source.path), arguments)
        with suppress(GeneratorFailure):
            if InputMaker(self._oracle.session).make(self._problem, Recipe(call, 1)) == given.text:
                return call
        return None


def _slowness(timed: _Timed) -> tuple[int, int]:
    """Of times that differ only by noise, the larger input wins."""
    return int(timed.seconds / _NOISE_SECONDS), len(timed.input.text)
