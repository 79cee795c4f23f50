"""The picture, and what Life makes of it. So the picture itself is a poor answer."""

from collections.abc import Iterator


def frames(text: str) -> Iterator[tuple[str, str]]:
    picture = text.split()[2:]

    def fate(y: int, x: int) -> str:
        block = "".join(row[max(x - 1, 0) : x + 2] for row in picture[max(y - 1, 0) : y + 2])
        neighbours = block.count("O") - (picture[y][x] == "O")
        return "O" if neighbours == 3 or (neighbours == 2 and picture[y][x] == "O") else "."

    later = ["".join(fate(y, x) for x in range(len(row))) for y, row in enumerate(picture)]
    for caption, grid in (("the picture", picture), ("one turn after the picture itself", later)):
        yield caption, "\n".join(" ".join(row) for row in grid)
