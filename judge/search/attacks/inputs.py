"""The attacks as a source of inputs, with its share of a mix."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from functools import cached_property
from random import Random

from judge.search.attacks.code import Code
from judge.search.attacks.recipe import Recipe
from judge.search.attacks.solutions import tested_codes
from judge.search.attacks.waiting import Waiting, recipes
from judge.search.inputs import Answer, Input, RatedGenerator, Trust
from judge.search.mix import Mix, TimedSource
from judge.search.oracle import Oracle

_WEIGHT_IF_PROMISING, _SHARE = 3, 4


class TimedAttacks(TimedSource):
    is_urgent = True

    def __init__(self, oracle: Oracle, mix: Mix) -> None:
        super().__init__("attack", _SHARE, self, is_large=mix.is_for_timing, may_be_slow=True)
        self._oracle, self._mix = oracle, mix
        self._waiting: dict[RatedGenerator, Waiting] = {}
        self._lock = threading.Lock()

    @property
    def share(self) -> float:
        queues = (self._waiting.get(own) for own in self._descriptions())
        is_promising = any(queue is None or queue.is_promising for queue in queues)
        return super().share * (_WEIGHT_IF_PROMISING if is_promising else 1)

    @property
    def is_exhausted(self) -> bool:
        return not any(self._waiting.get(own, True) for own in self._descriptions())

    def next(self, random: Random, number: int) -> Input | None:
        with self._lock:
            descriptions = self._descriptions()
            for own in (own for own in descriptions if own not in self._waiting):
                suggested = recipes(own, self._codes, random)
                self._waiting[own] = Waiting(filter(self._is_useful, suggested))
            queues = filter(None, (self._waiting[own] for own in descriptions))
            queue = max(queues, key=lambda own: own.is_promising, default=None)
            return queue.pop().make() if queue else None

    def note_answer(self, answer: Answer) -> None:
        if (recipe := answer.input.recipe) and not answer.symptoms:
            times = (own.cpu_ms for own in answer.results if own.solution in recipe.solutions)
            self._waiting[recipe.description].note(recipe, max(times, default=0))

    @cached_property
    def _codes(self) -> Mapping[str, Code]:
        return tested_codes(self._oracle)

    def _descriptions(self) -> list[RatedGenerator]:
        """They change while a validator is asked for the real bounds."""
        scalable = enumerate(self._mix.scalable)
        found = [own for at, (own, has_real_bounds) in scalable if has_real_bounds or not at]
        return found or list(filter(None, [self._mix.description]))

    def _is_useful(self, recipe: Recipe) -> bool:
        """A search for slow inputs compares no answers, and a timeout on a guess proves little."""
        if self._mix.is_for_timing:
            return not recipe.attack.needs_answer
        return recipe.attack.needs_answer or recipe.description.trust is not Trust.GUESSED
