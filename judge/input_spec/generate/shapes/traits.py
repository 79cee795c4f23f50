"""The ways in which the inputs of a description can differ. A shape settles some of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise, zip_longest
from random import Random
from typing import Any, NamedTuple

from judge.input_spec.generate.shapes import graphs, lists, words
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.language.description import GRAPH_PROPERTIES, Description, Variable
from judge.input_spec.language.format_tree import Line, nodes_of

_MOST_KINDS, _MOST_LETTERS = 6, 4
_SEEDS = 1 << 30


class Aspect(Enum):
    REPETITION = auto()
    SKELETON = auto()
    SPELLING = auto()
    SPREAD = auto()  # Of the items of a list.
    VALUE = auto()  # Of a single number.
    ORDER = auto()
    TESTS = auto()
    KINDS = auto()  # Of lines, or of the few values that a number may have.
    NUMBERING = auto()
    FILLING = auto()
    LIKENESS = auto()
    LETTER = auto()  # The one that a spelling favours.
    COUNT = auto()
    PACKING = auto()  # Of distinct values.


class Trait(NamedTuple):
    aspect: Aspect
    subject: str  # A variable, the key of a line, or `GRAPHS` or `DISTINCT`.


GRAPHS, DISTINCT = "#graphs", "#distinct"  # A chooser is not told which of these it makes.


class Shape(NamedTuple):
    """A trait that is left out is plain: counts are full, and values are random."""

    seed: int
    options: frozenset[tuple[Trait, str]] = frozenset()


# Each gives a kind, from how far its list has come. None is any kind.
Mixture = Callable[[Random, float], int | None]
_TESTS: dict[str, Callable[[int], int]] = {
    "many small tests": lambda most: most,
    "tests of middle size": math.isqrt,
}
# Each gives the values to choose from, given all that there are and how many are needed.
_PACKINGS: dict[str, Callable[[range, int], range]] = {
    "the lowest values": lambda allowed, count: allowed[:count],
    "the highest values": lambda allowed, count: allowed[-count:],
}


def _mixtures(names: Sequence[str]) -> dict[str, Mixture]:
    def of_kind(kind: int, name: str) -> list[tuple[str, Mixture]]:
        other = (kind + 1) % len(names)
        return [
            (f"first {name}", lambda random, done: kind if done <= 0.5 else other),
            (f"nearly all {name}", lambda random, done: kind if random.random() < 0.95 else None),
            (f"only {name}", lambda random, done: kind),
        ]

    each = (of_kind(kind, name) for kind, name in enumerate(names[:_MOST_KINDS]))
    return dict(option for alike in zip(*each, strict=True) for option in alike)


class Traits:
    def __init__(self, description: Description, sizes: Sizes) -> None:
        self.options: dict[Trait, Mapping[str, Any]] = {}
        self.titles: dict[str, str] = {}  # For the subjects that are not variables.
        self.counts = set(sizes.tests)  # An item that is only bounded by a count is not one.
        shaped: set[str] = set()
        for rule in description.properties:
            is_graph = rule.kind in GRAPH_PROPERTIES
            if is_graph or (rule.kind in ("distinct", "permutation") and len(rule.names) == 1):
                shaped.update(
                    name for name in rule.names if not description.variables[name].pattern
                )
                self.titles.setdefault(GRAPHS if is_graph else DISTINCT, " ".join(rule.names))
        if GRAPHS in self.titles:
            self._add(GRAPHS, SKELETON=graphs.SKELETONS, NUMBERING=graphs.NUMBERINGS)
            if not any(rule.kind in ("tree", "forest") for rule in description.properties):
                self._add(GRAPHS, FILLING=graphs.FILLINGS)
        if DISTINCT in self.titles:
            self._add(DISTINCT, ORDER=lists.ORDERS, PACKING=_PACKINGS)
        for variable in description.variables.values():
            if variable.name not in shaped:
                self._add_variable(variable, description, sizes)
        for line in nodes_of(description.format_tree):
            if isinstance(line, Line) and len(line.kinds) > 1:
                self.titles[line.key] = "lines"
                starts = description.slots[line.key].first_words
                named = zip_longest(line.kinds, starts, fillvalue="")
                kinds = [f"kind {start or at}" for at, (_, start) in enumerate(named, 1)]
                self._add(line.key, KINDS=_mixtures(kinds))

        self._edge_lists = list(self._as_edges(description))

    def _as_edges(self, description: Description) -> Iterator[frozenset[tuple[Trait, str]]]:
        """Two lists with one range may be edges, though no rule says so. Make a path and a star."""
        for first, second in pairwise(description.variables.values()):
            ends = [Trait(Aspect.REPETITION, own.name) for own in (first, second)]
            limits = [{bound.limit for bound in own.upper} for own in (first, second)]
            is_pair = first.slot.scope == second.slot.scope and limits[0] & limits[1]
            if is_pair and all(end in self.options for end in ends):
                ahead = ends[1], lists.ONE_AHEAD
                yield frozenset([(ends[0], lists.CONSECUTIVE), ahead])
                yield frozenset([(ends[0], lists.ALL_EQUAL), ahead])
                return

    def _add(self, subject: str, **tables: Mapping[str, Any]) -> None:
        self.options |= {Trait(Aspect[key], subject): own for key, own in tables.items() if own}

    def _add_variable(self, variable: Variable, description: Description, sizes: Sizes) -> None:
        name, slot = variable.name, variable.slot
        is_list = bool(slot.array) or any(not description.slots[k].are_tests for k in slot.scope)
        if variable.pattern:
            letters = variable.pattern.alphabet[1:_MOST_LETTERS]
            favoured = {f"starting from {letter!r}": at for at, letter in enumerate(letters, 1)}
            self._add(name, SPELLING=words.SPELLINGS, LETTER=favoured)
            self._add(name, LIKENESS=words.LIKENESSES if is_list else {})
            self._add(name, COUNT={} if variable.pattern.names else lists.COUNTS)
        elif variable.choices:
            self._add(name, KINDS=_mixtures(list(map(str, variable.choices))))
        elif name in sizes.tests:
            self._add(name, TESTS=_TESTS)
        elif name in sizes.names and (name in description.counts or not is_list):
            self.counts.add(name)
            self._add(name, COUNT=lists.COUNTS)
        elif is_list:
            self._add(name, SPREAD=lists.SPREADS, ORDER=lists.ORDERS)
            self._add(name, REPETITION=lists.REPETITIONS)
        else:
            self._add(name, VALUE=lists.SPREADS)

    def usual(self, seed: int) -> Iterator[Shape]:
        """Yield the plain shape, and then each option for all traits that have it."""
        yield Shape(seed)
        yield from (Shape(seed, options) for options in self._edge_lists)
        by_aspect = (
            dict.fromkeys(
                (aspect, label)
                for trait, own in self.options.items()
                for label in own
                if trait.aspect is aspect
            )
            for aspect in Aspect
        )
        for aspect, label in filter(None, (o for alike in zip_longest(*by_aspect) for o in alike)):
            traits = (t for t, own in self.options.items() if t.aspect is aspect and label in own)
            options = {trait: label for trait in traits}
            if aspect is Aspect.LETTER:  # Random letters favour none.
                options |= {
                    Trait(Aspect.SPELLING, trait.subject): words.ONE_LETTER for trait in options
                }
            yield Shape(seed, frozenset(options.items()))

    def varied(self, shape: Shape, mate: Shape, random: Random) -> Shape:
        """Change a few traits, take some from the mate, or start anew."""
        options, traits, way = dict(_in_order(shape)), list(self.options), random.random()
        if way < 0.1 or not traits:
            return shape._replace(seed=random.randrange(_SEEDS))
        if way < 0.25 and mate.options - shape.options:
            options |= {trait: label for trait, label in _in_order(mate) if random.random() < 0.7}
        elif way < 0.35 and options:
            del options[random.choice(list(options))]
        elif way < 0.5:
            chosen = (t for t in traits if random.random() < (0.4, 0.15)[t.aspect is Aspect.COUNT])
            options = {trait: self._any_option(trait, random) for trait in chosen}
            shape = Shape(random.randrange(_SEEDS))
        else:
            for trait in random.choices(traits, k=random.choice((1, 1, 2, 3))):
                options[trait] = self._any_option(trait, random)
        return shape._replace(options=frozenset(options.items()))

    def _any_option(self, trait: Trait, random: Random) -> str:
        labels = list(self.options[trait])
        return labels[int(len(labels) * random.random() ** 1.7)]


def _in_order(shape: Shape) -> list[tuple[Trait, str]]:
    return sorted(shape.options, key=lambda own: (own[0].subject, own[0].aspect.value))
