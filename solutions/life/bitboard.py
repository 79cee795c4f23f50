"""Custom Game of Life, with the whole grid in one integer and all its cells counted at once.

Each row is followed by a guard bit that stays 0, so a sideways shift cannot wrap into another row.
"""

from __future__ import annotations

import sys

Board = int  # One bit a cell, in reading order from the most significant.
Tally = list[Board]  # A 4-bit counter for each cell, sliced: tally[i] holds bit i of them all.


def neighbours(board: Board, stride: int) -> list[Board]:
    """The board moved one cell in each of the eight directions."""
    distances = (1, stride - 1, stride, stride + 1)
    return [board << d for d in distances] + [board >> d for d in distances]


def add_up(boards: list[Board]) -> Tally:
    """For each cell, how many of the boards have it; by a ripple of half adders."""
    tally = [0, 0, 0, 0]
    for carry in boards:
        for i, plane in enumerate(tally):
            tally[i], carry = plane ^ carry, plane & carry
    return tally


def exactly(count: int, tally: Tally) -> Board:
    """The cells whose counter equals count."""
    cells = ~0
    for i, plane in enumerate(tally):
        cells &= plane if count >> i & 1 else ~plane
    return cells


def allowed(digits: str, tally: Tally) -> Board:
    """The cells whose counter picks a 1 from the digits."""
    # A cell has only one count, so this sum never carries: it is a union.
    return sum(exactly(count, tally) for count, digit in enumerate(digits) if digit == "1")


def tick(board: Board, inside: Board, stride: int, survival: str, birth: str) -> Board:
    """The board one turn later."""
    tally = add_up(neighbours(board, stride))
    return inside & ((board & allowed(survival, tally)) | (~board & allowed(birth, tally)))


def pack(rows: list[str]) -> Board:
    """Rows of text as a board."""
    return int("".join(row + "." for row in rows).translate(str.maketrans(".O", "01")), 2)


def unpack(board: Board, height: int, stride: int) -> list[str]:
    """A board as rows of text."""
    cells = f"{board:0{height * stride}b}".translate(str.maketrans("01", ".O"))
    return [cells[start : start + stride - 1] for start in range(0, len(cells), stride)]


def main() -> None:
    words = sys.stdin.read().split()
    height, width, turns = map(int, words[:3])
    survival, birth = words[3:5]
    board, inside, stride = pack(words[5:]), pack(["O" * width] * height), width + 1
    for _ in range(turns):
        board = tick(board, inside, stride, survival, birth)
    sys.stdout.writelines(row + "\n" for row in unpack(board, height, stride))


if __name__ == "__main__":
    main()
