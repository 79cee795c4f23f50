"""The row of pots, as a string that knows its leftmost pot, and a dictionary of notes.

A second dictionary remembers each string seen. When one comes back, whole cycles are skipped.
"""

from __future__ import annotations

import re

Notes = dict[str, str]  # From five pots to the middle one's next state.
Row = tuple[int, str]  # The number of the first plant's pot, and the pots from it to the last.

BUDGET = 5_000_000  # Pots looked up in the search for a cycle.
PADDING = "...."  # A new plant can be two pots out, and its pattern reaches two more.


def part1(text: str) -> int:
    return sum_after(text, 20)


def part2(text: str) -> int:
    return sum_after(text, 50_000_000_000)


def sum_after(text: str, generations: int) -> int:
    """The sum of the planted pots' numbers after so many generations."""
    left, pots = fast_forward(*read(text), generations)
    return sum(number for number, pot in enumerate(pots, left) if pot == "#")


def fast_forward(row: Row, notes: Notes, remaining: int) -> Row:
    """The row once the remaining generations have passed."""
    seen: dict[str, tuple[int, int]] = {}  # For each shape: generations remaining, leftmost pot.
    lookups = 0
    while remaining:
        left, pots = row
        if pots in seen:
            remained, old_left = seen[pots]
            cycles, remaining = divmod(remaining, remained - remaining)
            return run((left + cycles * (left - old_left), pots), notes, remaining)
        seen[pots] = remaining, left
        lookups += len(pots) + len(PADDING)
        if lookups > BUDGET:
            raise RuntimeError(f"gave up: no shape seen twice in the budget of {BUDGET:,} pots")
        row, remaining = grow(row, notes), remaining - 1
    return row


def run(row: Row, notes: Notes, generations: int) -> Row:
    """The row after a few generations, taken one by one."""
    for _ in range(generations):
        row = grow(row, notes)
    return row


def grow(row: Row, notes: Notes) -> Row:
    """The row one generation later."""
    left, pots = row
    padded = PADDING + pots + PADDING
    grown = [notes.get(padded[i : i + 5], ".") for i in range(len(padded) - 4)]
    return trim(left - 2, "".join(grown))


def trim(left: int, pots: str) -> Row:
    """Drop the empty pots at both ends, so that equal shapes are equal strings."""
    return left + max(pots.find("#"), 0), pots.strip(".")


def read(text: str) -> tuple[Row, Notes]:
    """The first row, and the notes."""
    heading, *lines = re.split(r"\n\s*", text.strip())
    (pots,) = fields(r"initial state:\s*([#.]*)", heading, "initial state")
    notes: Notes = {}
    for line in lines:
        pattern, outcome = fields(r"([#.]{5}) => ([#.])", line, "note")
        if notes.setdefault(pattern, outcome) != outcome:
            raise ValueError(f"two notes contradict each other about {pattern}")
    if notes.get(".....") == "#":
        raise ValueError("'..... => #' would fill the row with endless plants")
    return trim(0, pots), notes


def fields(syntax: str, line: str, what: str) -> tuple[str, ...]:
    """The groups in a line that must match the syntax."""
    if match := re.fullmatch(syntax, line.rstrip()):
        return match.groups()
    raise ValueError(f"malformed {what}: {line.rstrip()!r}")
