"""Random trees and graphs, in the shapes that break solutions. Vertices count from 0."""

from __future__ import annotations

from collections.abc import Callable, Collection
from random import Random

Edge = tuple[int, int]
# Each gives the parent of a vertex, among the vertices before it.
_TREES: list[Callable[[Random, int, int], int]] = [
    lambda random, vertex, size: vertex - 1,  # A path.
    lambda random, vertex, size: 0,  # A star.
    lambda random, vertex, size: (vertex - 1) // 2,  # A binary tree.
    lambda random, vertex, size: random.randrange(vertex),
    lambda random, vertex, size: random.randrange(vertex),
    lambda random, vertex, size: max(vertex - random.randint(1, 3), 0),  # A deep tree.
    lambda random, vertex, size: min(vertex - 1, size // 2),  # A broom.
    lambda random, vertex, size: vertex - 1 if vertex <= size // 2 else vertex - size // 2 - 1,
]


def edges(random: Random, size: int, count: int, kinds: Collection[str]) -> list[Edge] | None:
    """Make `count` edges on `size` vertices. It is None if they cannot have these properties."""
    is_spanning = "tree" in kinds or "connected" in kinds
    is_simple = "simple" in kinds
    if (
        size < 1
        or (is_spanning and count < size - 1)
        or (is_simple and count > size * (size - 1) // 2)
    ):
        return None
    used = size if is_spanning else min(size, 2 * count + 2)
    found: list[Edge] = []
    if is_spanning or random.random() < 0.3:
        parent = random.choice(_TREES)
        found = [(parent(random, vertex, used), vertex) for vertex in range(1, used)][:count]
    elif random.random() < 0.4:
        found = _cliques(random, used, count)
    seen = set(found)
    if (
        is_simple and 3 * count > used * used // 2
    ):  # Drawing at random would seldom find a free pair.
        free = [(a, b) for b in range(used) for a in range(b) if (a, b) not in seen]
        found += random.sample(free, count - len(found))
    while len(found) < count:
        low, high = sorted((random.randrange(used), random.randrange(used)))
        if not is_simple or (low != high and (low, high) not in seen):
            seen.add((low, high))
            found.append((low, high))
    if random.random() < 0.6:
        labels = random.sample(range(min(size, 10**9)), used)
        found = [(labels[a], labels[b]) for a, b in found]
        random.shuffle(found)
    return found


def _cliques(random: Random, size: int, count: int) -> list[Edge]:
    """Fill separate groups of vertices with all of their edges."""
    found: list[Edge] = []
    start = 0
    while len(found) < count and start < size - 1:
        largest = int((1 + (1 + 8 * (count - len(found))) ** 0.5) / 2)
        end = min(start + random.choice((largest, random.randint(2, largest))), size)
        found += [(a, b) for b in range(start, end) for a in range(start, b)]
        start = end
    return found
