"""generate.py SEED [SIZE]: a row of SIZE pots, and notes under which it settles."""

import random
import sys

PATTERNS = [f"{bits:05b}".replace("0", ".").replace("1", "#") for bits in range(1, 32)]


def settles(row: str, notes: list[str]) -> bool:
    """Whether a shape comes back soon, before the row has grown much."""
    growing, widest = set(notes), len(row) + 60
    seen: set[str] = set()
    shape = row.strip(".")
    while shape not in seen and len(shape) <= widest and len(seen) < 300:
        seen.add(shape)
        padded = f"....{shape}...."
        windows = (padded[at : at + 5] for at in range(len(padded) - 4))
        shape = "".join("#" if window in growing else "." for window in windows).strip(".")
    return shape in seen


random.seed(int(sys.argv[1]))
pots = max(int(sys.argv[2]), 1) if len(sys.argv) > 2 else random.randint(1, 40)
row = "".join(random.choice(".#") for _ in range(pots))
notes = list(dict.fromkeys(random.choice(PATTERNS) for _ in range(random.randint(1, 24))))
while not settles(row, notes):  # With no notes at all, every plant dies.
    notes.pop()

print(f"initial state: {row}\n")
for pattern in sorted(notes):
    print(f"{pattern} => #")
