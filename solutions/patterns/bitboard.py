"""What becomes of a Life pattern, with each row an integer whose cells are counted at once."""

from __future__ import annotations

Rows = tuple[int, ...]  # Bit k of a row is the cell k to the right.


def next_row(above: int, row: int, below: int) -> int:
    """Add the eight shifted rows, bit by bit. A count that reaches four is only ever too many."""
    ones = twos = crowded = 0
    for line in (above << 1, above, above >> 1, row << 1, row >> 1, below << 1, below, below >> 1):
        carry = ones & line
        ones ^= line
        crowded |= twos & carry
        twos ^= carry
    return twos & ~crowded & (ones | row)


def step(rows: Rows) -> Rows:
    """The next generation, on a board that is one cell larger on every side."""
    padded = (0, 0, *(row << 1 for row in rows), 0, 0)
    return tuple(map(next_row, padded, padded[1:], padded[2:]))


def trim(rows: Rows) -> tuple[Rows, int, int]:
    """Without its empty border, and how much of that was on the left and on top."""
    used = [y for y, row in enumerate(rows) if row]
    left = min((row & -row).bit_length() for row in rows if row) - 1
    return tuple(row >> left for row in rows[used[0] : used[-1] + 1]), left, used[0]


def classify(rows: Rows, limit: int) -> str:
    history: dict[Rows, tuple[int, int, int]] = {}
    x = y = 0
    for generation in range(limit + 1):
        if not any(rows):
            return f"dies at {generation}"
        rows, left, top = trim(rows)
        x, y = x + left, y + top
        if rows in history:
            first, first_x, first_y = history[rows]
            period = generation - first
            if (x, y) != (first_x, first_y):
                return f"spaceship period {period} moves {x - first_x} {y - first_y} from {first}"
            if period > 1:
                return f"oscillator period {period} from {first}"
            return f"still life from {first}"
        history[rows] = generation, x, y
        rows, x, y = step(rows), x - 1, y - 1
    return "unsettled"


def solve(text: str) -> str:
    limit, _, drawing = text.partition("\n")
    digits = drawing.translate(str.maketrans(".O", "01", "\r \t"))
    return classify(tuple(int(line[::-1] or "0", 2) for line in digits.split("\n")), int(limit))
