"""What becomes of a Life pattern, with the world as the set of its live cells."""

from __future__ import annotations

import sys
from collections import Counter

Cell = tuple[int, int]  # Right, and down.
World = frozenset[Cell]


def neighbours(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def next_generation(world: World) -> World:
    """Born with three neighbours; survives with two or three."""
    counts = Counter(near for cell in world for near in neighbours(cell))
    return frozenset(cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in world))


def corner(world: World) -> Cell:
    return min(x for x, _ in world), min(y for _, y in world)


def shape(world: World) -> World:
    """The world, moved so that its corner is the origin."""
    left, top = corner(world)
    return frozenset((x - left, y - top) for x, y in world)


def kind(period: int, dx: int, dy: int) -> str:
    if dx or dy:
        return f"spaceship period {period} moves {dx} {dy}"
    return "still life" if period == 1 else f"oscillator period {period}"


def fate(world: World, generations: int) -> str:
    seen: dict[World, tuple[int, Cell]] = {}
    for now in range(generations + 1):
        if not world:
            return f"dies at {now}"
        x, y = corner(world)
        then, (old_x, old_y) = seen.setdefault(shape(world), (now, (x, y)))
        if then < now:
            return f"{kind(now - then, x - old_x, y - old_y)} from {then}"
        world = next_generation(world)
    return "unsettled"


if __name__ == "__main__":
    limit, *rows = sys.stdin.read().splitlines()
    alive = ((x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "O")
    print(fate(frozenset(alive), int(limit)))
