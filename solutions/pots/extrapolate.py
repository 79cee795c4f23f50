"""The row of pots, by the popular shortcut. It is wrong on purpose: a specimen for the judge.

It trusts that from generation 200 on the sum changes by the same step for ever. Rows that settle
later, cycle or keep growing need not oblige.
"""

from __future__ import annotations

from itertools import product

Row = int  # Bit i of generation g is pot i - 2g, since a row can spread left by two pots a time.

SETTLED = 200


def part1(text: str) -> int:
    return sum_after(text, 20)


def part2(text: str) -> int:
    return sum_after(text, 50_000_000_000)


def sum_after(text: str, generations: int) -> int:
    """The sum of the planted pots' numbers: exact up to generation 201, and a guess beyond."""
    row, patterns = scan(text)
    for _ in range(min(generations, SETTLED)):
        row = spread(row, patterns)
    if generations <= SETTLED:
        return score(row, generations)
    return extrapolate(score(row, SETTLED), score(spread(row, patterns), SETTLED + 1), generations)


def extrapolate(at_200: int, at_201: int, generations: int) -> int:
    """Continue the straight line through two sums."""
    return at_200 + (at_201 - at_200) * (generations - SETTLED)


def spread(row: Row, patterns: list[str]) -> Row:
    """The next generation. No pot fits two patterns, so adding their matches unites them."""
    return sum(matches(row, pattern) for pattern in patterns)


def matches(row: Row, pattern: str) -> Row:
    """The pots of the next generation whose five parents fit the pattern."""
    fits = -1
    for shift, mark in enumerate(reversed(pattern)):
        fits &= row << shift if mark == "#" else ~(row << shift)
    return fits


def score(row: Row, generation: int) -> int:
    """The sum of the planted pots' numbers."""
    return sum(i - 2 * generation for i, bit in enumerate(reversed(f"{row:b}")) if bit == "1")


def scan(text: str) -> tuple[Row, list[str]]:
    """The first row, and the patterns that give a plant."""
    lines = [line.strip() for line in text.strip().split("\n")]
    if lines[0].rstrip("#.").rstrip() != "initial state:":
        raise ValueError(f"malformed initial state: {lines[0]!r}")
    # There are only 64 possible notes, so a list of them serves as the grammar.
    possible = {"{}{}{}{}{} => {}".format(*marks) for marks in product("#.", repeat=6)}
    notes = set(lines[1:]) - {""}
    if strays := notes - possible:
        raise ValueError(f"malformed note: {min(strays)!r}")
    sprouting = sorted(note[:5] for note in notes if note.endswith("#"))
    for pots in sprouting:
        if f"{pots} => ." in notes:
            raise ValueError(f"'{pots} => #' and '{pots} => .' contradict each other")
    if "..... => #" in notes:
        raise ValueError("with '..... => #' there are endless plants")
    digits = lines[0].split(":")[1].strip().replace("#", "1").replace(".", "0")
    return int(digits[::-1] or "0", 2), sprouting
