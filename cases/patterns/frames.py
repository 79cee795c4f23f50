"""The pattern, in a view that follows it. Crosses are fixed on the plane, to show its motion."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

Cells = set[complex]
AROUND = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
WIDTH, HEIGHT, MARGIN = 39, 21, 2


def follow(start: int, size: int, used: list[int]) -> int:
    """Move the view no further than it takes to keep the pattern in it, or else centre it."""
    least, most = max(used) + MARGIN + 1 - size, min(used) - MARGIN
    return min(max(start, least), most) if least <= most else (least + most) // 2


def picture(cells: Cells, left: int, top: int) -> str:
    def symbol(x: int, y: int) -> str:
        return "O" if complex(x, y) in cells else "+" if x % 10 == y % 10 == 0 else "."

    columns = range(left, left + WIDTH)
    return "\n".join(" ".join(symbol(x, y) for x in columns) for y in range(top, top + HEIGHT))


def verdict(period: int, move: complex, since: int) -> str:
    if move:
        return f"spaceship period {period} moves {move.real:.0f} {move.imag:.0f} from {since}"
    return f"oscillator period {period} from {since}" if period > 1 else f"still life from {since}"


def frames(text: str) -> Iterator[tuple[str, str]]:
    limit, *rows = text.splitlines()
    cells = {complex(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "O"}
    left, top = (max(map(len, rows), default=0) - WIDTH) // 2, (len(rows) - HEIGHT) // 2
    seen: dict[frozenset[complex], tuple[int, complex]] = {}
    outcome = ""
    for generation in count():
        caption = f"generation {generation}, population {len(cells)}"
        if not cells:
            yield f"{caption}: dies at {generation}", picture(cells, left, top)
            return
        xs, ys = [int(cell.real) for cell in cells], [int(cell.imag) for cell in cells]
        left, top = follow(left, WIDTH, xs), follow(top, HEIGHT, ys)
        if not outcome:
            corner = complex(min(xs), min(ys))
            shape = frozenset(cell - corner for cell in cells)
            since, old_corner = seen.setdefault(shape, (generation, corner))
            if since < generation:
                outcome = ": " + verdict(generation - since, corner - old_corner, since)
            elif generation >= int(limit):
                outcome = f": unsettled after {generation}"
        yield caption + outcome, picture(cells, left, top)
        counts = Counter(cell + step for cell in cells for step in AROUND)
        cells = {cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in cells)}
