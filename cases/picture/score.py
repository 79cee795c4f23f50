"""The score is the number of cells that differ from the picture, after one turn of Life."""

from __future__ import annotations


def check(input: str, output: str, expected: str) -> int | str:
    picture, start = input.split()[2:], output.split()
    if list(map(len, start)) != list(map(len, picture)) or set("".join(start)) - set(".O"):
        return f"the output must be {len(picture)} rows of {len(picture[0])} cells, each . or O"
    wrong = 0
    for y, row in enumerate(picture):
        for x, wanted in enumerate(row):
            block = "".join(near[max(x - 1, 0) : x + 2] for near in start[max(y - 1, 0) : y + 2])
            lives = block.count("O") == 3 or (block.count("O") == 4 and start[y][x] == "O")
            wrong += lives != (wanted == "O")
    return wrong
