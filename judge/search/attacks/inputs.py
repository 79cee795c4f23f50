"""The source of inputs that tries, once, each attack that the tested solutions suggest."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from random import Random

from judge.input_spec.generate.generator import FULL_SIZE
from judge.search.attacks.code import Code
from judge.search.attacks.recipe import Recipe
from judge.search.attacks.solutions import tested_codes
from judge.search.attacks.table import ATTACKS, Attack
from judge.search.attacks.targets import Targets
from judge.search.inputs import Input, RatedGenerator, Trust
from judge.search.mix import Mix, TimedSource
from judge.search.oracle import Oracle

_QUERIES = 1000  # Enough for some to point at colliding strings.
# The first size is quick to make and to run, and most attacks need no more.
_SIZES = (50_000, 200_000, FULL_SIZE)
_FIRST_SHARE, _LATER_SHARE = 12, 4


class AttackInputs:
    def __init__(self, oracle: Oracle, mix: Mix) -> None:
        self._oracle, self._mix = oracle, mix
        self._waiting: dict[RatedGenerator, deque[Recipe]] = {}
        self._lock = threading.Lock()
        self.size = 0  # Of the latest attack.

    @cached_property
    def _codes(self) -> Mapping[str, Code]:
        return tested_codes(self._oracle)

    def _descriptions(self) -> list[RatedGenerator]:
        """They change while a validator is asked for the real bounds."""
        scalable = enumerate(self._mix.scalable)
        found = [own for at, (own, has_real_bounds) in scalable if has_real_bounds or not at]
        return found or list(filter(None, [self._mix.description]))

    @property
    def is_exhausted(self) -> bool:
        return not any(self._waiting.get(own, True) for own in self._descriptions())

    def next(self, random: Random, number: int) -> Input | None:
        with self._lock:
            descriptions = self._descriptions()
            for own in (own for own in descriptions if own not in self._waiting):
                self._waiting[own] = deque(
                    filter(self._is_useful, recipes(own, self._codes, random))
                )
            if not (queues := [self._waiting[own] for own in descriptions if self._waiting[own]]):
                return None
            recipe = min(queues, key=lambda queue: queue[0].size).popleft()
            self.size = recipe.size
            return recipe.make()

    def _is_useful(self, recipe: Recipe) -> bool:
        """A search for slow inputs compares no answers, and a timeout on a guess proves little."""
        if self._mix.is_for_timing:
            return not recipe.attack.needs_answer
        return recipe.attack.needs_answer or recipe.description.trust is not Trust.GUESSED


class TimedAttacks(TimedSource):
    """The attacks' place in a mix. They get much of the time, until each has had one try."""

    is_urgent = True

    def __init__(self, oracle: Oracle, mix: Mix) -> None:
        self._attacks = AttackInputs(oracle, mix)
        super().__init__("attack", 1, self._attacks, is_large=mix.is_for_timing, may_be_slow=True)

    @property
    def share(self) -> float:
        return super().share * (_FIRST_SHARE if self._attacks.size <= _SIZES[0] else _LATER_SHARE)

    @property
    def is_exhausted(self) -> bool:
        return self._attacks.is_exhausted


def recipes(
    description: RatedGenerator, codes: Mapping[str, Code], random: Random
) -> Iterator[Recipe]:
    """Yield the attacks on answers, and then those on time, at growing sizes.

    `codes` are the sources of the tested solutions, by name.
    """
    targets = Targets(description)
    suggested = {
        attack: frozenset(name for name, code in codes.items() if attack.is_suggested_by(code))
        for attack in ATTACKS
    }

    def of(attack: Attack, size: int) -> Iterator[Recipe]:
        names = suggested[attack]
        for name in sorted(names)[: None if attack.reads_constants else 1]:
            for fill in attack.fills(codes[name], targets):
                yield Recipe(attack, fill, description, size, random.getrandbits(32), names)

    for attack in (attack for attack in ATTACKS if attack.needs_answer):
        yield from of(attack, _QUERIES)
    most_tests = (targets.most(name, 1) for name in description.sizes.tests)
    largest = max(description.sizes.largest(), *most_tests, 1)
    for size in sorted({min(size, largest) for size in _SIZES}):
        for attack in (attack for attack in ATTACKS if not attack.needs_answer):
            yield from of(attack, size)
