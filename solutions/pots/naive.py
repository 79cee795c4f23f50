"""The row of pots, as a set of planted pot numbers, with the notes scanned in turn.

The notes read the same everywhere, so once a shape comes back, the row repeats itself for ever,
moved along by the same distance each time. This looks through its history for that shape.
"""

from __future__ import annotations

Plants = set[int]  # The numbers of the pots that have a plant.
Note = tuple[str, str]  # A pattern of five pots, and what the middle one becomes.
Shape = tuple[int, ...]  # Each plant's distance from the leftmost.

BUDGET = 300_000  # Pots examined.
GLANCES_PER_POT = 25  # A glance at an old shape is about this much cheaper than examining a pot.


def part1(text: str) -> int:
    return sum_after(text, 20)


def part2(text: str) -> int:
    return sum_after(text, 50_000_000_000)


def sum_after(text: str, generations: int) -> int:
    """The sum of the planted pots' numbers after so many generations."""
    plants, notes = parse(text)
    shapes: list[Shape] = []
    lefts: list[int] = []
    work = 0
    for now in range(generations):
        if not plants:
            break
        left, form = min(plants), shape(plants)
        if form in shapes:
            then = shapes.index(form)
            laps, extra = divmod(generations - then, now - then)
            final_left = lefts[then + extra] + laps * (left - lefts[then])
            return sum(final_left + distance for distance in shapes[then + extra])
        shapes.append(form)
        lefts.append(left)
        work += len(reach(plants)) + len(shapes) // GLANCES_PER_POT
        if work > BUDGET:
            raise RuntimeError(f"gave up: no shape came back within the budget of {BUDGET:,} pots")
        plants = {pot for pot in reach(plants) if has_plant_next(view(plants, pot), notes)}
    return sum(plants)


def shape(plants: Plants) -> Shape:
    """What the plants look like, wherever they are."""
    left = min(plants)
    return tuple(pot - left for pot in sorted(plants))


def reach(plants: Plants) -> range:
    """The pots that could have a plant in the next generation."""
    return range(min(plants) - 2, max(plants) + 3)


def view(plants: Plants, pot: int) -> str:
    """A pot and the two on each side."""
    return "".join(["#" if near in plants else "." for near in range(pot - 2, pot + 3)])


def has_plant_next(pots: str, notes: list[Note]) -> bool:
    """Whether the note that matches these five pots, if there is one, gives a plant."""
    for pattern, result in notes:
        if pattern == pots:
            return result == "#"
    return False


def parse(text: str) -> tuple[Plants, list[Note]]:
    """The first plants, and the notes."""
    first, *rest = [line.strip() for line in text.splitlines() if line.strip()] or [""]
    label, colon, row = first.partition(":")
    if label + colon != "initial state:" or not is_pots(row.strip()):
        raise ValueError(f"malformed initial state: {first!r}")
    notes: list[Note] = []
    for line in rest:
        pattern, _, result = line.partition(" => ")
        if len(pattern) != 5 or len(result) != 1 or not is_pots(pattern + result):
            raise ValueError(f"malformed note: {line!r}")
        if (pattern, result) not in notes:
            notes.append((pattern, result))
    for pattern, result in notes:
        if result == "#" and (pattern, ".") in notes:
            raise ValueError(f"the notes for {pattern} contradict each other")
    if has_plant_next(".....", notes):
        raise ValueError("the note '..... => #' gives endless plants")
    return {pot for pot, mark in enumerate(row.strip()) if mark == "#"}, notes


def is_pots(marks: str) -> bool:
    return all(mark in "#." for mark in marks)
