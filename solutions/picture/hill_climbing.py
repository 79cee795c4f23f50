"""Switch one cell, or two neighbouring cells, for as long as that helps."""

from __future__ import annotations

Cell = tuple[int, int]


def around(cell: Cell) -> list[Cell]:
    """A cell and its eight neighbours."""
    return [(cell[0] + dy, cell[1] + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def errors_near(changed: set[Cell], alive: set[Cell], wanted: dict[Cell, bool]) -> int:
    """Count the cells near these that will differ from the picture."""
    errors = 0
    for cell in wanted.keys() & {near for one in changed for near in around(one)}:
        count = len(alive.intersection(around(cell)))
        errors += (count == 3 or (count == 4 and cell in alive)) != wanted[cell]
    return errors


def main() -> None:
    height, width = map(int, input().split())
    wanted = {(y, x): mark == "O" for y in range(height) for x, mark in enumerate(input().strip())}
    # One live cell alone changes nothing, so the climb starts from every third row of the picture.
    alive = {(y, x) for y, x in wanted if wanted[y, x] and y % 3 == 1}
    moves = [{(y, x), (y + dy, x + dx)} for y, x in wanted for dy, dx in ((0, 0), (0, 1), (1, 0))]
    has_improved = True
    while has_improved:
        has_improved = False
        for move in (one for one in moves if one <= wanted.keys()):
            if errors_near(move, alive ^ move, wanted) < errors_near(move, alive, wanted):
                alive ^= move
                has_improved = True
    for y in range(height):
        print("".join("O" if (y, x) in alive else "." for x in range(width)))


if __name__ == "__main__":
    main()
