"""What makes an input from a shape and a size: a description, or the problem's generator."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple, Protocol

from judge.input_spec.generate.shapes.making import ShapeMaker
from judge.input_spec.generate.shapes.traits import Shape
from judge.judging.generator import Generator, GeneratorFailure
from judge.search.inputs import GeneratorRun, Input, RatedGenerator
from judge.search.oracle import Oracle

_STEP, _MOST_SIZES, _LEAST_SIZE = 8, 5, 30
_MOST_VALUES = 4_000_000
_USUAL_SIZE = 100  # A stress test gives a generator sizes up to this.
_GUESSED_SIZES = (10, _USUAL_SIZE, 1000, 10**4, 10**5, 2 * 10**5)
_ITS_OWN_SIZE = 0


class Made(NamedTuple):
    input: Input  # The validators have not been asked yet.
    reach: float = 0  # Its size, as a share of the largest that is allowed.


class Family(Protocol):
    sizes: list[int]  # To try at first, the smallest first.
    has_real_bounds: bool  # Whether its largest size is known to be the problem's.
    description: RatedGenerator | None

    def usual(self, seed: int) -> Iterator[Shape]:
        """Yield the shapes to try first, starting with the plain one."""

    def varied(self, shape: Shape, mate: Shape, random: Random) -> Shape: ...

    def make(self, shape: Shape, size: int) -> Made | None: ...


def _ladder(top: int) -> list[int]:
    lower = (top // _STEP**down for down in range(1, _MOST_SIZES))
    return sorted({top, *(size for size in lower if size >= _LEAST_SIZE)})


class Described:
    def __init__(
        self, description: RatedGenerator, has_real_bounds: bool, predicted: int | None = None
    ) -> None:
        """`predicted` is a size that the inputs need not exceed."""
        self.description: RatedGenerator | None = description
        self.rated, self._maker = description, ShapeMaker(description, predicted is not None)
        self._largest = self._maker.extent.largest
        self.has_real_bounds = has_real_bounds and self._maker.extent.is_bounded
        top = min(self._largest, predicted or _MOST_VALUES, _MOST_VALUES)
        self.sizes = _ladder(predicted if predicted and self._maker.scales_numbers else top)

    def usual(self, seed: int) -> Iterator[Shape]:
        return self._maker.traits.usual(seed)

    def varied(self, shape: Shape, mate: Shape, random: Random) -> Shape:
        return self._maker.traits.varied(shape, mate, random)

    def make(self, shape: Shape, size: int) -> Made | None:
        if (shaped := self._maker.make(shape, size)) is None:
            return None
        given = replace(self.rated.input(shaped.text), shape=shaped.name)
        return Made(given, min(shaped.size / self._largest, 1))


class Generated:
    """A generator's shapes are its seeds, as many generators first draw the kind of input."""

    description: RatedGenerator | None = None

    def __init__(
        self, oracle: Oracle, generator: Generator, sizes: list[int], sure_size: int
    ) -> None:
        """Up to `sure_size`, the generator promises valid inputs."""
        self._oracle, self._generator, self._sure_size = oracle, generator, sure_size
        self.sizes, self.has_real_bounds = sizes, False

    @classmethod
    def up_to(cls, oracle: Oracle, generator: Generator, size: int) -> Generated:
        """Make inputs of the size that the user has given, and smaller ones."""
        family = cls(oracle, generator, _ladder(max(size, 1)), size)
        family.has_real_bounds = True
        return family

    @classmethod
    def at_any_size(cls, oracle: Oracle, generator: Generator, may_guess: bool) -> list[Generated]:
        """Sizes beyond the usual ones are tried if something checks them, or with `may_guess`."""
        families = [cls(oracle, generator, [_ITS_OWN_SIZE], _ITS_OWN_SIZE)]
        if (may_guess or oracle.problem.is_validated) and _heeds_size(generator):
            sure_size = _USUAL_SIZE if generator.call.arguments else 0
            families.append(cls(oracle, generator, list(_GUESSED_SIZES), sure_size))
        return families

    def usual(self, seed: int) -> Iterator[Shape]:
        return map(Shape, count(seed))

    def varied(self, shape: Shape, mate: Shape, random: Random) -> Shape:
        return Shape(random.randrange(10**9))

    def make(self, shape: Shape, size: int) -> Made | None:
        """Raises GeneratorFailure, but not at a size that it never promised to take."""
        oracle, generator, seed = self._oracle, self._generator, shape.seed
        is_promised = size in (self._sure_size, _ITS_OWN_SIZE)
        try:
            text = generator.generate(seed, size or None)
        except GeneratorFailure:
            if is_promised:
                raise
            return None
        origin = GeneratorRun(generator, seed, generator.size_for(seed, size or None))
        given = Input(
            text,
            is_validated=size <= self._sure_size or oracle.problem.is_validated,
            origin=origin,
            shape=origin.command,
        )
        if not oracle.is_valid(text):
            if is_promised and (refusal := oracle.refusal(given)):
                raise GeneratorFailure(f"{refusal.message}\nThe input is from {origin.command}.")
            return None
        return Made(given, size / self.sizes[-1] if self.has_real_bounds else 0)


def _heeds_size(generator: Generator) -> bool:
    try:
        sizes = _GUESSED_SIZES[:2] if generator.call.takes_size else ()
        return len({generator.generate(1, size) for size in sizes}) > 1
    except GeneratorFailure:  # It never promised to take a size.
        return False
