"""Custom Game of Life, by a 512-entry table that a sliding window of nine bits indexes.

The window holds three columns of three bits. Moving right shifts one column in and one out.
"""

from __future__ import annotations

import sys

Bits = list[int]  # A row of cells: 1 is alive.
Table = list[int]  # The next state of a window's centre, for each window.

WINDOW = 0b111_111_111
CENTRE = 0b000_010_000


def tabulate(survives: Bits, born: Bits) -> Table:
    """The rule, worked out once for every window."""
    return [
        (survives if window & CENTRE else born)[f"{window & ~CENTRE:b}".count("1")]
        for window in range(WINDOW + 1)
    ]


def slide(table: Table, above: Bits, row: Bits, below: Bits) -> Bits:
    """The next state of a row."""
    columns = [above[x] << 2 | cell << 1 | below[x] for x, cell in enumerate(row)]
    window, result = columns[0], []
    for column in [*columns[1:], 0]:  # The last column to come in lies outside the grid.
        window = (window << 3 | column) & WINDOW
        result.append(table[window])
    return result


def sweep(table: Table, rows: list[Bits]) -> list[Bits]:
    """The next state of every row."""
    outside = [0] * len(rows[0])
    stack = [outside, *rows, outside]
    return [slide(table, stack[y], row, stack[y + 2]) for y, row in enumerate(rows)]


def bits(line: str) -> Bits:
    """A line of the rule or of the grid: both are rows of yes and no."""
    return [int(character in "1O") for character in line.strip()]


def main() -> None:
    header, *lines = sys.stdin
    height, _width, turns = (int(number) for number in header.split())
    survives, born, *rows = map(bits, lines[: 2 + height])
    table = tabulate(survives, born)
    for _ in range(turns):
        rows = sweep(table, rows)
    for row in rows:
        print("".join(".O"[cell] for cell in row))


if __name__ == "__main__":
    main()
