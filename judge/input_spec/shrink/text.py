"""Shrinking an input as text, when nothing is known of how it was made.

Most cuts give invalid inputs, so the test must include a validator. A cut is also tried with a
number that might count the removed items lowered in step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator


def size_of(text: bytes) -> tuple[int, int]:
    """Measure an input by its words first, and then by its bytes."""
    return len(text.split()), len(text)


Rows = list[list[bytes]]
_COUNTS_TRIED = 4


def shrink_text(text: bytes, fails: Callable[[bytes], bool]) -> None:
    """Shrink a text. `fails` is called for every smaller text, and must keep the best one."""
    # Splitting at single spaces keeps all other whitespace as it was.
    rows = [line.split(b" ") for line in text.removesuffix(b"\n").split(b"\n")]
    ending = b"\n" if text.endswith(b"\n") else b""

    def attempt(candidates: Iterator[Rows]) -> bool:
        nonlocal rows, text
        for candidate in candidates:
            joined = b"\n".join(map(b" ".join, candidate)) + ending
            if size_of(joined) < size_of(text) and fails(joined):
                rows, text = candidate, joined
                return True
        return False

    while any(attempt(cuts(rows)) for cuts in (_line_cuts, _word_cuts, _letter_cuts, _lowerings)):
        pass


def spans(length: int) -> Iterator[tuple[int, int]]:
    """Yield halves, then quarters, and so on down to single items. Later spans come first."""
    size = 1 << max((length - 1).bit_length() - 1, 0)
    while size:
        for start in reversed(range(0, length, size)):
            yield start, min(start + size, length)
        size //= 2


def _line_cuts(rows: Rows) -> Iterator[Rows]:
    for start, end in spans(len(rows)):
        kept = rows[:start] + rows[end:]
        yield from _with_a_count_lowered(kept, start, end - start, (end - start).__le__)


def _word_cuts(rows: Rows) -> Iterator[Rows]:
    return _cuts_within(rows, [len(row) for row in rows], lambda row, a, b: row[:a] + row[b:])


def _letter_cuts(rows: Rows) -> Iterator[Rows]:
    lengths = [len(row[0]) if len(row) == 1 else 0 for row in rows]
    return _cuts_within(rows, lengths, lambda row, a, b: [row[0][:a] + row[0][b:]])


def _cuts_within(
    rows: Rows, lengths: list[int], cut: Callable[[list[bytes], int, int], list[bytes]]
) -> Iterator[Rows]:
    """Cut the same columns from all rows of one length, as in a grid, or cut from one row."""
    for length in sorted(set(lengths) - {0, 1}, reverse=True):
        alike = [at for at, own in enumerate(lengths) if own == length]
        groups = [alike, alike[1:], *([at] for at in alike[:8])]
        for group in map(set, dict.fromkeys(tuple(group) for group in groups if group)):
            for start, end in spans(length):
                kept = [cut(row, start, end) if at in group else row for at, row in enumerate(rows)]
                yield from _with_a_count_lowered(kept, min(group) + 1, end - start, length.__eq__)


def _with_a_count_lowered(
    rows: Rows, before: int, by: int, could_count: Callable[[int], bool]
) -> Iterator[Rows]:
    """Yield a cut text with one count lowered to match, and finally with none lowered.

    The counts that are tried are those nearest the top, and those nearest the cut.
    """
    lines = dict.fromkeys((*range(min(before, 2)), *range(max(before - 2, 0), before)))
    places = [
        (line, at)
        for line in lines
        if line < len(rows)
        for at, word in enumerate(rows[line][:_COUNTS_TRIED])
        if word.isdigit() and len(word) < 10 and could_count(int(word))
    ]
    for line, at in places[:_COUNTS_TRIED]:
        yield _replaced(rows, line, at, int(rows[line][at]) - by)
    yield rows


def _lowerings(rows: Rows) -> Iterator[Rows]:
    numbers = [
        (line, at, word)
        for line, row in enumerate(rows)
        for at, word in enumerate(row)
        if word.removeprefix(b"-").isdigit() and 1 < len(word) < 30
    ]
    for line, at, word in numbers:
        for simpler in (0, 1, 2, int(word[:-1].rstrip(b"-") or 0)):
            yield _replaced(rows, line, at, simpler)
            yield [[b"%d" % simpler if own == word else own for own in row] for row in rows]


def _replaced(rows: Rows, line: int, at: int, number: int) -> Rows:
    row = [*rows[line][:at], b"%d" % number, *rows[line][at + 1 :]]
    return [*rows[:line], row, *rows[line + 1 :]]
