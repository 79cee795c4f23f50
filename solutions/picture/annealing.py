"""Simulated annealing: switch random cells, and accept a worse grid less and less often."""

from __future__ import annotations

import math
import random

STEPS_FOR_EACH_CELL = 250  # Steps, and not seconds, so that the score is the same on any machine.
HOTTEST, COLDEST = 0.8, 0.15
SELF = 10  # A cell's tally is its live neighbours, plus this if it is alive itself.
LIVING_TALLIES = (3, SELF + 2, SELF + 3)


def main() -> None:
    height, width = map(int, input().split())
    picture = "".join(input().strip() for _ in range(height))
    cells = range(height * width)
    # For each cell: the tallies that it is part of, and by how much.
    effects = [
        [
            (y * width + x, SELF if y * width + x == cell else 1)
            for y in range(max(cell // width - 1, 0), min(cell // width + 2, height))
            for x in range(max(cell % width - 1, 0), min(cell % width + 2, width))
        ]
        for cell in cells
    ]
    is_wrong = [
        [(tally in LIVING_TALLIES) != (mark == "O") for tally in range(SELF + 9)]
        for mark in picture
    ]
    tallies, chance = [0 for _ in cells], random.Random(1).random
    steps = STEPS_FOR_EACH_CELL * len(cells)
    for step in range(steps):
        cell = int(chance() * len(cells))
        sign, rise = -1 if tallies[cell] >= SELF else 1, 0
        for near, amount in effects[cell]:
            rise += is_wrong[near][tallies[near] + sign * amount] - is_wrong[near][tallies[near]]
        heat = HOTTEST + (COLDEST - HOTTEST) * step / steps
        if rise <= 0 or chance() < math.exp(-rise / heat):
            for near, amount in effects[cell]:
                tallies[near] += sign * amount
    start = "".join("O" if tally >= SELF else "." for tally in tallies)
    for y in range(height):
        print(start[y * width : (y + 1) * width])


if __name__ == "__main__":
    main()
