"""An ordinary input from the generator, in which an attack fills the variables that suit it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from judge.input_spec.generate.drawing import range_of
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.input_edits import cells
from judge.input_spec.generate.style import PLAIN, Spread, Style
from judge.input_spec.language.checking import objection, violation
from judge.input_spec.language.description import Variable
from judge.input_spec.language.expressions import Values
from judge.input_spec.language.format_tree import copied, holders, write
from judge.search.attacks.targets import Kind, Targets

_TRIES = 3
# For each name, the numbers or lengths to choose from, as far as its bounds allow.
Wishes = Mapping[str, tuple[int, ...]]


class Unfit(Exception):
    """The problem's constraints leave no room for an attack."""


class Draft:
    def __init__(self, targets: Targets, size: int, seed: int, is_control: bool = False) -> None:
        """A *control* is as like the attack as it can be, but without what does the harm."""
        self.targets, self.size, self.is_control = targets, size, is_control
        self.random, self._seed = Random(seed), seed
        self.values: Values = {}
        self.colliding: tuple[str, ...] = ()  # Strings that do the harm wherever they are.
        self._filled: dict[Variable, list[Any]] = {}

    def start(
        self,
        wishes: Wishes | None = None,
        first: Kind | None = None,
        spreads: Sequence[Spread] = PLAIN,
        size: int | None = None,
    ) -> None:
        """Let the generator make the input. The queries of the kind `first` come first."""
        wished = tuple((wishes or {}).items())
        # Most attacks can share one ordinary input, which is slow to make if it is large.
        seed = self._seed if any(len(options) > 1 for _, options in wished) else 0
        made = _ordinary(self.targets.generator, size or self.size, wished, spreads, seed)
        if made is None:
            raise Unfit
        self.values = copied(made)
        if first:
            *outer, key = first.rows.slot.scope
            for holder in holders(self.values, tuple(outer)):
                holder[key].sort(key=lambda row: row[first.key] != first.value)

    def bounds(self, variable: Variable) -> tuple[int, int]:
        tests = self.targets.description.tests
        first_test = self.values[tests.key][:1] if tests else []
        return range_of(variable, self.values | (first_test[0] if first_test else {}))

    def items(self, variable: Variable) -> list[Any]:
        return [holder[key] for holder, key in cells(self.values, variable)]

    def put(self, variable: Variable, items: Iterable[Any]) -> None:
        for (holder, key), item in zip(cells(self.values, variable), items, strict=False):
            holder[key] = item
        self._filled[variable] = self.items(variable)

    def rows(self, *variables: Variable) -> list[Values]:
        """List the lines that have all of these variables."""
        rows = holders(self.values, variables[0].slot.scope)
        names = {variable.name for variable in variables}
        return [row for row in rows if names <= row.keys()]

    def put_rows(self, variables: Sequence[Variable], tuples: Iterable[Sequence[int]]) -> None:
        names = [variable.name for variable in variables]
        for row, items in zip(self.rows(*variables), tuples, strict=False):
            row.update(zip(names, items, strict=True))
        self._filled |= {variable: self.items(variable) for variable in variables}

    def text(self) -> bytes:
        """Write the input. The generator mends what depends on the filled variables."""
        generator = self.targets.generator
        if violation(generator.description, self.values):
            style = generator.style(self.random, self.size, True, PLAIN)
            mended = generator.attempt(style, self.values) if self._filled else None
            self.values = mended or {}
            if not mended or any(self.items(own) != old for own, old in self._filled.items()):
                raise Unfit
        text = write(generator.description.format_tree, self.values)
        # Only reading checks that a word fits its pattern.
        if any(own.pattern for own in self._filled) and objection(generator.description, text):
            raise Unfit
        return text


# One way to make an attack. It fills a draft, and says in plain words what it put there.
Fill = Callable[[Draft], str]


@lru_cache(1)
def _ordinary(
    generator: InputGenerator,
    size: int,
    wishes: tuple[tuple[str, tuple[int, ...]], ...],
    spreads: Sequence[Spread],
    seed: int,
) -> Values | None:
    random = Random(seed)
    for _ in range(_TRIES):
        style = _Wishful(random, generator.sizes, size, generator.vocabulary, True, spreads)
        style.wishes = dict(wishes)
        if (values := generator.attempt(style)) is not None:
            return values
    return None


class _Wishful(Style):
    wishes: Wishes

    @property
    def may_be_sampled(self) -> bool:
        return all(name in self._sizes.names and len(own) == 1 for name, own in self.wishes.items())

    def _wished(self, variable: Variable, low: int, high: int) -> int:
        options = self.wishes[variable.name]
        fitting = [option for option in options if low <= option <= high]
        return self.random.choice(fitting) if fitting else min(max(options[0], low), high)

    def number(self, variable: Variable, low: int, high: int, known: Values) -> int:
        if variable.name in self.wishes:
            return self._wished(variable, low, high)
        return super().number(variable, low, high, known)

    def column(self, variable: Variable, low: int, high: int, count: int) -> list[int] | None:
        return None if variable.name in self.wishes else super().column(variable, low, high, count)

    def word(self, variable: Variable, shortest: int, longest: int, known: Values) -> str:
        if variable.name in self.wishes:
            shortest = longest = self._wished(variable, shortest, longest)
        return super().word(variable, shortest, longest, known)
