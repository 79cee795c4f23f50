"""Which attack comes next. Each is tried at a modest size, and then at larger ones."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

from judge.input_spec.generate.generator import FULL_SIZE
from judge.search.attacks.code import Code
from judge.search.attacks.recipe import Recipe
from judge.search.attacks.table import ATTACKS
from judge.search.attacks.targets import Targets
from judge.search.inputs import RatedGenerator

_QUERIES = 1000  # Enough for some to point at colliding strings.
# The first size is quick to make and to run, and most attacks need no more.
_SIZES = (50_000, 200_000, FULL_SIZE)
_STANDS_OUT = 3  # Times the quickest attack of the same size.
_NOISE_MS = 10


def recipes(
    description: RatedGenerator, codes: Mapping[str, Code], random: Random
) -> Iterator[Recipe]:
    """Yield the attacks that the sources of these solutions suggest, at their first size."""
    targets, first_size = Targets(description), _sizes(description)[0]
    for attack in ATTACKS:
        names = frozenset(name for name, code in codes.items() if attack.is_suggested_by(code))
        size = _QUERIES if attack.needs_answer else first_size
        for name in sorted(names)[: None if attack.reads_constants else 1]:
            for fill in attack.fills(codes[name], targets):
                yield Recipe(attack, fill, description, size, random.getrandbits(32), names)


def _sizes(description: RatedGenerator) -> list[int]:
    most_tests = (Targets(description).most(name, 1) for name in description.sizes.tests)
    largest = max(description.sizes.largest(), *most_tests, 1)
    return sorted({min(size, largest) for size in _SIZES})


class _Tried(NamedTuple):
    recipe: Recipe
    cpu_ms: float
    next_size: int


class Waiting:
    def __init__(self, new: Iterable[Recipe]) -> None:
        self._new, self._tried = deque(new), list[_Tried]()
        self._quickest: dict[int, float] = {}  # By size.

    def __bool__(self) -> bool:
        return bool(self._new or self._tried)

    @property
    def is_promising(self) -> bool:
        """Whether some attack is still untried, or has slowed a solution down."""
        return bool(self._new) or any(map(self._stands_out, self._tried))

    def pop(self) -> Recipe:
        best = max(self._tried, key=self._worth, default=None)
        if not best or (self._new and not self._stands_out(best)):
            return self._new.popleft()
        self._tried.remove(best)
        return replace(best.recipe, size=best.next_size)

    def note(self, recipe: Recipe, cpu_ms: float) -> None:
        self._quickest[recipe.size] = min(cpu_ms, self._quickest.get(recipe.size, cpu_ms))
        larger = [size for size in _sizes(recipe.description) if size > recipe.size]
        if larger and not recipe.attack.needs_answer:
            self._tried.append(_Tried(recipe, cpu_ms, larger[0]))

    def _stands_out(self, tried: _Tried) -> bool:
        return tried.cpu_ms >= _STANDS_OUT * max(self._quickest[tried.recipe.size], _NOISE_MS)

    def _worth(self, tried: _Tried) -> tuple[bool, int, float]:
        return self._stands_out(tried), -tried.next_size, tried.cpu_ms
