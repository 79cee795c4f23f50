"""The row of pots, by a 32-entry table that a rolling window of five bits indexes.

Brent's method finds the cycle while it keeps only two rows: the current one, and a landmark that
is moved up whenever the generation is a power of two.

A program: it prints the part that JUDGE_PART names, or both when that is not set.
"""

from __future__ import annotations

import os
import sys

Pots = bytes  # A byte a pot: 1 is a plant.
Table = bytes  # The next state of a window's middle pot, for each window.

BUDGET = 10_000_000  # Pots rolled through the window in the search for a cycle.
GENERATIONS = {"1": 20, "2": 50_000_000_000}
BIT = {".": 0, "#": 1}
WINDOW = 0b11111
EMPTY = b"\0"


def roll(table: Table, pots: Pots) -> Pots:
    """The next generation, which starts two pots further left and ends two further right."""
    window, grown = 0, bytearray()
    for pot in pots + EMPTY * 4:
        window = (window << 1 | pot) & WINDOW
        grown.append(table[window])
    return bytes(grown)


def step(table: Table, origin: int, pots: Pots) -> tuple[int, Pots]:
    """The next generation from its first plant to its last, after the number of its first pot."""
    grown = roll(table, pots).rstrip(EMPTY)
    cropped = grown.lstrip(EMPTY)
    return origin - 2 + len(grown) - len(cropped), cropped


def evolve(table: Table, pots: Pots, goal: int) -> tuple[int, Pots]:
    """Generation number goal, after the number of its first pot."""
    now = origin = rolled = 0
    landmark, landmark_time, landmark_origin = pots, now, origin
    while now < goal:
        rolled += len(pots) + 4
        if rolled > BUDGET:
            raise RuntimeError(f"gave up: found no cycle within the budget of {BUDGET:,} pots")
        now, (origin, pots) = now + 1, step(table, origin, pots)
        if pots == landmark:
            laps, leftover = divmod(goal - now, now - landmark_time)
            origin += laps * (origin - landmark_origin)
            for _ in range(leftover):
                origin, pots = step(table, origin, pots)
            break
        if now & (now - 1) == 0:
            landmark, landmark_time, landmark_origin = pots, now, origin
    return origin, pots


def sum_after(text: str, generations: int) -> int:
    """The sum of the planted pots' numbers after so many generations."""
    origin, pots = evolve(*load(text), generations)
    return sum(number * pot for number, pot in enumerate(pots, origin))


def load(text: str) -> tuple[Table, Pots]:
    """The table, and the first generation."""
    lines = filter(None, map(str.strip, text.split("\n")))
    opening = next(lines, "")
    marks = opening.removeprefix("initial state:")
    if marks == opening or marks.lstrip().strip("#."):
        raise ValueError(f"malformed initial state: {opening!r}")
    entries = set(map(entry, lines))
    if (0, 1) in entries:
        raise ValueError("endless plants would grow from '..... => #'")
    for window in range(WINDOW + 1):
        if {(window, 0), (window, 1)} <= entries:
            pattern = "".join(".#"[int(digit)] for digit in f"{window:05b}")
            raise ValueError(f"notes contradict each other: {pattern} gives both # and .")
    table = bytes((window, 1) in entries for window in range(WINDOW + 1))
    return table, bytes(BIT[mark] for mark in marks.lstrip())


def entry(note: str) -> tuple[int, int]:
    """A note as a window and its outcome."""
    if note.replace("#", ".") != "..... => .":
        raise ValueError(f"malformed note: {note!r}")
    return sum(BIT[note[i]] << (4 - i) for i in range(5)), BIT[note[-1]]


def main() -> None:
    part = os.environ.get("JUDGE_PART")
    if part and part not in GENERATIONS:
        sys.exit(f"JUDGE_PART must be 1 or 2, not {part!r}")
    text = sys.stdin.read()
    try:
        for generations in [GENERATIONS[part]] if part else GENERATIONS.values():
            print(sum_after(text, generations))
    except (ValueError, RuntimeError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
