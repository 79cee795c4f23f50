"""The grid, turn by turn, under the case's own rule."""

from collections.abc import Iterator


def frames(text: str) -> Iterator[tuple[str, str]]:
    _, _, turns, survival, birth, *grid = text.split()
    born, survives = ("".join(str(n) for n in range(9) if r[n] == "1") for r in (birth, survival))

    def fate(y: int, x: int) -> str:
        block = "".join(row[max(x - 1, 0) : x + 2] for row in grid[max(y - 1, 0) : y + 2])
        alive = grid[y][x] == "O"
        return ".O"[int((survival if alive else birth)[block.count("O") - alive])]

    for turn in range(int(turns) + 1):
        living = "".join(grid).count("O")
        caption = f"turn {turn} of {turns}, {living} alive, rule B{born}/S{survives}"
        yield caption, "\n".join(" ".join(row) for row in grid)
        grid = ["".join(fate(y, x) for x in range(len(row))) for y, row in enumerate(grid)]
