"""Stands in for advent-of-code-data: the data is the case's input, and nothing is submitted."""

import os
import sys

_submitted: "list[object]" = []


def get_data(*_: object, **__: object) -> str:
    """Read without moving standard input, which the script may want as well."""
    return os.pread(0, os.fstat(0).st_size, 0).decode("utf-8", "replace").rstrip("\r\n")


def submit(answer: object, part: object = None, *_: object, **__: object) -> None:
    _submitted.append(answer)
    print(f"Part {part or len(_submitted)}: {answer}")


class Puzzle:
    examples = ()

    def __init__(self, *_: object, **__: object) -> None:
        vars(self)["input_data"] = get_data()

    def __setattr__(self, name: str, value: object) -> None:
        vars(self)[name] = value
        if name in ("answer_a", "answer_b"):
            submit(value, name[-1])


def __getattr__(name: str) -> object:
    if name == "numbers":
        import re

        rows = [list(map(int, re.findall(r"-?\d+", line))) for line in data.splitlines()]
        return [row[0] for row in rows] if all(len(row) == 1 for row in rows) else rows
    raise AttributeError(f"the judge's stand-in for aocd has no '{name}'")


data = get_data()
lines = data.splitlines()
puzzle = Puzzle()
models = get = post = sys.modules[__name__]
sys.modules.update({f"{__name__}.{part}": models for part in ("models", "get", "post")})
