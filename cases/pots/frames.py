"""The generations, stacked under a ruler of pot numbers, a page at a time."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

PAGE = 21  # So that the first page ends with part 1's answer.


class Generation(NamedTuple):
    number: int
    left: int  # The number of its first planted pot.
    shape: str
    total: int
    change: int
    repeat: str  # Said once, where a shape first comes back.


def generations(text: str) -> Iterator[Generation]:
    first, *notes = text.splitlines()
    growing = {note.split()[0] for note in notes if note.strip().endswith("=> #")}
    row, left, last_total = first.split()[-1], 0, 0
    seen: dict[str, tuple[int, int]] | None = {}
    for number in count():
        shape = row.strip(".")
        left = left + row.index("#") if shape else 0
        total = sum(pot for pot, state in enumerate(shape, left) if state == "#")
        repeat = ""
        if seen is not None:
            then, old_left = seen.setdefault(shape, (number, left))
            if then < number:
                repeat = f"repeats {then}: period {number - then}, drift {left - old_left:+}"
                seen = None
        yield Generation(number, left, shape, total, total - last_total, repeat)
        padded = f"....{shape}...."
        row = "".join(".#"[padded[at : at + 5] in growing] for at in range(len(padded) - 4))
        left, last_total = left - 2, total


def frames(text: str) -> Iterator[tuple[str, str]]:
    history, repeat = generations(text), ""
    while page := list(islice(history, PAGE)):
        start = (min(one.left for one in page) - 1) // 5 * 5
        end = max(one.left + len(one.shape) for one in page) + 1
        stride = 5 if max(len(str(start)), len(str(end))) < 5 else 10
        ruler = "".join(f"{pot:<{stride}}" for pot in range(start, end, stride))
        digits = max(6, *(len(str(one.total)) + 1 for one in page))
        lines = [f"{'gen':>5} {'sum':>{digits}} {'change':>{digits}}   {ruler}"]
        for one in page:
            pots = ("." * (one.left - start) + one.shape).ljust(end - start, ".")
            change = f"{one.change:+}" if one.number else ""
            figures = f"{one.number:>5} {one.total:>{digits}} {change:>{digits}}"
            lines.append(
                f"{figures} * {pots}  {one.repeat}" if one.repeat else f"{figures}   {pots}"
            )
            repeat = f"; * {one.number} {one.repeat}" if one.repeat else repeat
            yield f"generation {one.number}, sum {one.total}{repeat}", "\n".join(lines)
