"""The shapes of graphs: a skeleton, other edges to fill it up, and an order of the vertices."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from random import Random

Edge = tuple[int, int]  # Its lower vertex comes first, so no graph has a directed cycle.
Edges = Callable[[Random, int], Iterable[Edge]]  # On this many vertices.
Numbering = Callable[[Random, list[Edge], int], list[Edge]]


def _tree(parent: Callable[[Random, int, int], int]) -> Edges:
    return lambda random, size: ((parent(random, at, size), at) for at in range(1, size))


random_tree = _tree(lambda random, at, size: int(random.random() * at))


def _grid(random: Random, size: int) -> Iterator[Edge]:
    """The edges of a spanning tree come first."""
    width = math.isqrt(size)
    yield from ((at - 1 if at % width else at - width, at) for at in range(1, size))
    yield from ((at - width, at) for at in range(width, size) if at % width)


SKELETONS: dict[str, Edges] = {
    "a path": _tree(lambda random, at, size: at - 1),
    "a star": _tree(lambda random, at, size: 0),
    "a caterpillar": _tree(lambda random, at, size: max(at - 2 + at % 2, 0)),
    "a broom": _tree(lambda random, at, size: min(at - 1, size // 2)),
    "a binary tree": _tree(lambda random, at, size: (at - 1) // 2),
    "long paths from one vertex": _tree(lambda random, at, size: max(at - math.isqrt(size), 0)),
    "a deep tree": _tree(lambda random, at, size: max(at - random.randint(1, 5), 0)),
    "a grid": _grid,
}


def _clique(random: Random, size: int) -> Iterator[Edge]:
    return ((low, high) for high in range(size) for low in range(high))


def _cliques(width: int) -> Edges:
    return lambda random, size: (
        (low, high) for high in range(size) for low in range(high - high % width, high)
    )


FILLINGS: dict[str, Edges] = {
    "a clique": _clique,
    "edges between near vertices": lambda random, size: (
        (low, high) for high in range(size) for low in range(max(high - 2, 0), high)
    ),
    "a few vertices joined to all": lambda random, size: (
        (low, high) for low in range(size) for high in range(low + 1, size)
    ),
    "separate cliques of 4": _cliques(4),
    "separate cliques of 20": _cliques(20),
}


def shuffled(random: Random, edges: list[Edge], size: int) -> list[Edge]:
    """The first vertex stays, as it is often the root."""
    labels = [0, *random.sample(range(1, size), size - 1)]
    random.shuffle(edges)
    return [(labels[a], labels[b]) for a, b in edges]


NUMBERINGS: dict[str, Numbering] = {
    "in order": lambda random, edges, size: edges,
    "listed backwards": lambda random, edges, size: edges[::-1],
    "numbered backwards": lambda random, edges, size: [(-a % size, -b % size) for a, b in edges],
}


def simple_graph(random: Random, size: int, count: int, parts: Iterable[Edges]) -> list[Edge]:
    """Take `count` different edges from the parts, and then random ones. There must be as many."""
    found: dict[Edge, None] = {}
    is_dense = 6 * count > size * size
    for edge in chain(*(part(random, size) for part in parts), _any(random, size, is_dense)):
        if len(found) == count:
            break
        found[edge] = None
    return list(islice(found, count))


def _any(random: Random, size: int, is_dense: bool) -> Iterator[Edge]:
    if is_dense:  # Drawing would seldom find a free pair.
        every = list(_clique(random, size))
        random.shuffle(every)
        yield from every
    while not is_dense and size > 1:
        a, b = int(random.random() * size), int(random.random() * size)
        if a != b:
            yield (a, b) if a < b else (b, a)
