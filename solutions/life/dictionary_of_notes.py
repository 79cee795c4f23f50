"""Custom Game of Life, by a dictionary from each 3x3 neighbourhood to its centre's next state."""

from __future__ import annotations

import sys
from itertools import product

Picture = list[str]  # Rows of "." and "O".
Neighbourhood = str  # Three rows of three cells, run together; the centre is at index 4.
Notes = dict[Neighbourhood, str]


def write_notes(survival: str, birth: str) -> Notes:
    """A note for every possible neighbourhood."""

    def outcome(cells: Neighbourhood) -> str:
        digits = survival if cells[4] == "O" else birth
        around = cells[:4] + cells[5:]
        return ".O"[int(digits[around.count("O")])]

    return {cells: outcome(cells) for cells in map("".join, product(".O", repeat=9))}


def framed(picture: Picture) -> Picture:
    """The picture in a frame of dead cells, so that the edges need no special case."""
    blank = "." * len(picture[0])
    return [f".{row}." for row in (blank, *picture, blank)]


def neighbourhoods(above: str, row: str, below: str) -> list[Neighbourhood]:
    """The neighbourhood of each cell in a framed row."""
    return [above[x : x + 3] + row[x : x + 3] + below[x : x + 3] for x in range(len(row) - 2)]


def redraw(picture: Picture, notes: Notes) -> Picture:
    """The next picture."""
    rows = framed(picture)
    return [
        "".join(notes[cells] for cells in neighbourhoods(*rows[y : y + 3]))
        for y in range(len(picture))
    ]


def main() -> None:
    _height, _width, turns, survival, birth, *picture = sys.stdin.read().split()
    notes = write_notes(survival, birth)
    for _ in range(int(turns)):
        picture = redraw(picture, notes)
    print(*picture, sep="\n")


if __name__ == "__main__":
    main()
