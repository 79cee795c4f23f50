"""Deep trees, unions that make a chain, and graphs on which SPFA visits each vertex many times."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, cycle, islice

from judge.input_spec.language.description import Variable
from judge.search.attacks.code import Code
from judge.search.attacks.draft import Draft, Fill, Unfit
from judge.search.attacks.targets import Ends, Kind, Targets

_FEWEST_VERTICES = 100
_LEAST_WEIGHT_RANGE = 100
_GRID_HEIGHT = 8
Parent = Callable[[int, int], int]  # Of a vertex, in a tree of this size.
_DEEP_TREES: dict[str, Parent] = {
    "a path": lambda vertex, size: vertex - 1,
    "a caterpillar, which is a path with a leaf on each vertex": lambda v, _: (v - 1) // 2 * 2,
    "a broom, which is a path with many leaves at its end": lambda v, size: min(v - 1, size // 2),
}
Weighted = tuple[int, int, int]


def deep_trees(code: Code, targets: Targets) -> Iterator[Fill]:
    graphs = [own for own in targets.pairs() if own.is_graph]
    unordered = [own for own in targets.pairs() if own.end.name not in own.start.needs]
    holders: list[Ends | Variable] = [*graphs, *targets.parents, *unordered]
    for holder in holders[:1]:
        for words, parent in _DEEP_TREES.items():
            yield partial(_deep_tree, holder, words, parent)


def _deep_tree(holder: Ends | Variable, words: str, parent: Parent, draft: Draft) -> str:
    def parents(size: int) -> list[int]:
        shallow = map(draft.random.randrange, range(1, size))
        return list(shallow) if draft.is_control else [parent(v, size) for v in range(1, size)]

    if isinstance(holder, Variable):
        draft.start()
        first = draft.bounds(holder)[0]
        draft.put(holder, (first + own for own in parents(len(draft.items(holder)) + 1)))
        return words
    first, size, count = _start(draft, holder, edges_a_vertex=1)
    edges = [(own, vertex) for vertex, own in enumerate(parents(min(size, count + 1)), 1)]
    _put(draft, holder, first, chain(edges, _other_edges(size, edges)))
    return words


def union_chains(code: Code, targets: Targets) -> Iterator[Fill]:
    for ends in targets.pairs()[:2]:
        for kind in targets.kinds(ends.start):
            yield from (partial(_union_chain, ends, kind, turned) for turned in (False, True))


def _union_chain(ends: Ends, kind: Kind | None, is_turned: bool, draft: Draft) -> str:
    """Join each vertex to the next, and then ask about the first one again and again.

    Which of two roots goes on top decides whether that is deep, so the control turns the edges.
    """
    first, size, count = _start(draft, ends, edges_a_vertex=1, kind=kind)
    half = min(size, count) // 2
    links = ((vertex, vertex + 1) for vertex in range(half))
    edges = chain(links, ((0, vertex) for vertex in cycle(range(half + 1, size))))
    if is_turned != draft.is_control:
        _put(draft, ends, first, ((size - 1 - end, size - 1 - start) for start, end in edges))
    else:
        _put(draft, ends, first, edges)
    return "pairs that join the vertices one after another, and then many pairs with the first"


def against_spfa(code: Code, targets: Targets) -> Iterator[Fill]:
    for ends in targets.pairs()[:1]:
        weights = [
            own
            for own in targets.lists
            if own.slot.scope == ends.start.slot.scope and own not in ends and not own.slot.array
            if targets.highest(own) >= _LEAST_WEIGHT_RANGE
        ]
        for weight in weights[:1]:
            yield partial(_weighted, ends, weight, _fan, "a light path with heavy shortcuts")
            yield partial(_weighted, ends, weight, _grid, "a long, narrow grid with uneven weights")


def _weighted(
    ends: Ends,
    weight: Variable,
    make: Callable[[Draft, int, int, int], list[Weighted]],
    words: str,
    draft: Draft,
) -> str:
    first, size, count = _start(draft, ends, edges_a_vertex=2)
    low, heavy = draft.bounds(weight)
    light, used = min(max(low, 1), heavy), min(size, (count + 3) // 2)
    edges = make(draft, used, light, heavy)
    others = _other_edges(size, [edge[:2] for edge in edges])
    edges += [(*edge, heavy) for edge in islice(others, max(count - len(edges), 0))]
    draft.random.shuffle(edges)  # So it does not matter in which order a program keeps them.
    _put(draft, ends, first, (edge[:2] for edge in edges))
    draft.put(weight, (light if draft.is_control else edge[2] for edge in edges))
    targets = draft.targets
    single = (own for own in targets.integers if not targets.is_listed(own))
    terminals = [own for own in single if targets.vertex_counts(own, ends.start)]
    for variable, vertex in zip(terminals, (0, used - 1), strict=False):
        draft.put(variable, [first + vertex])
    return words


def _fan(draft: Draft, size: int, light: int, heavy: int) -> list[Weighted]:
    """Each shortcut from the start is beaten by the one before it, and so by all earlier ones."""
    path = [(vertex - 1, vertex, light) for vertex in range(1, size)]
    return path + [(0, vertex, min(2 * vertex * light, heavy)) for vertex in range(2, size)]


def _grid(draft: Draft, size: int, light: int, heavy: int) -> list[Weighted]:
    across = [(vertex - 1, vertex, light) for vertex in range(size) if vertex % _GRID_HEIGHT]
    along = range(_GRID_HEIGHT, size)
    return across + [(v - _GRID_HEIGHT, v, draft.random.randint(light, heavy)) for v in along]


def _start(
    draft: Draft, ends: Ends, edges_a_vertex: int, kind: Kind | None = None
) -> tuple[int, int, int]:
    """Start a sparse graph. It gives the first vertex, and the numbers of vertices and edges."""
    targets, wishes = draft.targets, {}
    vertices = min(targets.vertex_counts(ends.start, ends.end))
    for edges in {*targets.counts_around(ends.start)[-1:]} - {vertices}:
        most_edges = targets.most(edges, edges_a_vertex * draft.size)
        size = min(draft.size, targets.most(vertices, draft.size), most_edges // edges_a_vertex + 1)
        wishes = {vertices: (size,), edges: (edges_a_vertex * (size - 2) + 1,)}
    draft.start(wishes, kind)
    first, last = draft.bounds(ends.start)[0], draft.bounds(ends.end)[1]
    size, count = last - first + 1, len(draft.rows(ends.start, ends.end))
    if min(size, count) < _FEWEST_VERTICES:
        raise Unfit
    return first, size, count


def _other_edges(size: int, taken: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield new edges between near vertices, for a graph that must have more."""
    known = set(taken)
    every = ((start, start + gap) for gap in range(1, size) for start in range(size - gap))
    yield from (edge for edge in every if edge not in known)


def _put(draft: Draft, ends: Ends, first: int, edges: Iterator[tuple[int, int]]) -> None:
    draft.put_rows(ends[:2], ((first + start, first + end) for start, end in edges))
