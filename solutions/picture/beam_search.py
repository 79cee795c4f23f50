"""Beam search: choose the cells in reading order, and keep only the best partial grids."""

from __future__ import annotations

BEAM = 200


def main() -> None:
    height, width = map(int, input().split())
    picture = [input().strip() for _ in range(height)]
    # A grid is one integer, with the newest cell in bit 0. A dead column ends each row, and a dead
    # row ends the grid. A new cell is the last one that its upper left neighbour depends on.
    stride = width + 1
    centre = 1 << (stride + 1)
    block = 7 | 7 << stride | 7 << 2 * stride
    recent = (1 << (2 * stride + 2)) - 1  # The cells that can still matter.
    beam = [(0, 0)]  # Errors, and the grid.
    for y in range(height + 1):
        for x in range(stride):
            choices = (0, 1) if y < height and x < width else (0,)
            best: dict[int, tuple[int, int]] = {}
            for errors, old in beam:
                for cell in choices:
                    grid, wrong = old << 1 | cell, False
                    if x and y:
                        count = bin(grid & block).count("1")
                        lives = count == 3 or (count == 4 and grid & centre > 0)
                        wrong = lives != (picture[y - 1][x - 1] == "O")
                    candidate = errors + wrong, grid
                    best[grid & recent] = min(best.get(grid & recent, candidate), candidate)
            beam = sorted(best.values())[:BEAM]
    bits = format(beam[0][1], f"0{(height + 1) * stride}b")
    for y in range(height):
        print(bits[y * stride : y * stride + width].replace("0", ".").replace("1", "O"))


if __name__ == "__main__":
    main()
