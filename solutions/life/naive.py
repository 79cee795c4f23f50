"""Custom Game of Life, as the statement tells it: visit each cell and count its neighbours."""

from __future__ import annotations

Grid = list[str]  # Rows of cells, from the top.
Rule = dict[str, str]  # For a cell's state, nine digits: is it alive next, with 0 to 8 neighbours?

ALIVE, DEAD = "O", "."


def live_neighbours(grid: Grid, y: int, x: int) -> int:
    """How many of the cells around (y, x) are inside the grid and alive."""
    count = 0
    for row in range(max(y - 1, 0), min(y + 2, len(grid))):
        for column in range(max(x - 1, 0), min(x + 2, len(grid[row]))):
            if (row, column) != (y, x) and grid[row][column] == ALIVE:
                count += 1
    return count


def fate(rule: Rule, cell: str, neighbours: int) -> str:
    """What a cell becomes."""
    return ALIVE if rule[cell][neighbours] == "1" else DEAD


def turn(grid: Grid, rule: Rule) -> Grid:
    """The grid one turn later."""
    return [
        "".join(fate(rule, cell, live_neighbours(grid, y, x)) for x, cell in enumerate(row))
        for y, row in enumerate(grid)
    ]


def main() -> None:
    height, _width, turns = map(int, input().split())
    rule = {ALIVE: input().strip(), DEAD: input().strip()}
    grid = [input().strip() for _ in range(height)]
    for _ in range(turns):
        grid = turn(grid, rule)
    print("\n".join(grid))


if __name__ == "__main__":
    main()
