"""Folding the words of a line, and the lines of a block, into loops.

One rule serves both. A loop is a run of pieces that are alike but for one index, which goes up.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from judge.input_spec.from_statement.blocks.indexes import ONE, Sum, is_symbol, sum_of
from judge.input_spec.from_statement.blocks.words import BadBlock, Dots, Lines, Word

POSITION = "#"  # In a count, it stands for the position in the loop around it, from 1.
_LONGEST_PERIOD = 12
_MOST_DOTS = 60


@dataclass(frozen=True)
class Row:
    items: tuple[Unit, ...]
    line: int


@dataclass(frozen=True)
class Loop:
    body: tuple[Unit, ...]  # The first of its pieces: words, or else rows.
    count: Sum | None
    first: int | None = 1  # The first index, if it is a number and the indexes go up.
    is_glued: bool = False  # No space is between its pieces.


Unit = Word | Dots | Row | Loop
Piece = Sequence[Unit]
Step = tuple[str, str]  # The index of one piece, and that of a later one.
_NO_STEP = ("", "")
# It tells if words with this base, written this many times with no dots, are one list.
IsList = Callable[[str, int], bool]


def folded(lines: Lines, keys: Collection[str], is_list: IsList) -> tuple[Unit, ...]:
    """Give rows and loops of rows, with no dots left. It may raise BadBlock."""
    if sum(isinstance(word, Dots) for _, words in lines for word in words) > _MOST_DOTS:
        raise BadBlock(f"a block may have dots in {_MOST_DOTS} places")
    folder = _Folder(keys, is_list)
    rows: list[Unit] = [
        words[0]
        if len(words) == 1 and isinstance(words[0], Dots)
        else Row(folder.fold(list(words)), number)
        for number, words in lines
    ]
    return folder.fold(rows)


def words_in(units: Piece) -> Iterator[Word]:
    for unit in units:
        if isinstance(unit, Word):
            yield unit
        elif not isinstance(unit, Dots):
            yield from words_in(_inside(unit))


def has_rows(unit: Unit) -> bool:
    return isinstance(unit, Row) or (isinstance(unit, Loop) and has_rows(unit.body[0]))


def line_of(unit: Unit) -> int:
    if isinstance(unit, Loop):
        return line_of(unit.body[0])
    return 0 if isinstance(unit, Word) else unit.line


def _inside(unit: Row | Loop) -> tuple[Unit, ...]:
    return unit.items if isinstance(unit, Row) else unit.body


class _Folder:
    def __init__(self, keys: Collection[str], is_list: IsList) -> None:
        self._keys, self._is_list = keys, is_list

    def fold(self, units: list[Unit]) -> tuple[Unit, ...]:
        while places := [at for at, unit in enumerate(units) if isinstance(unit, Dots)]:
            ways = (self._closed, self._misprinted, self._open)
            if not any(way(units, at) for way in ways for at in places):
                raise BadBlock("it is not clear what the dots repeat", line_of(units[places[0]]))
        return self._without_dots(units)

    def _closed(self, units: list[Unit], at: int) -> bool:
        """Fold the dots between two pieces that are alike."""
        for size in range(1, min(at, _LONGEST_PERIOD) + 1):
            before, after = units[at - size : at], units[at + 1 : at + 1 + size]
            if step := _step(before, after):
                self._fold_around(units, at, size, step)
                return True
        return False

    def _misprinted(self, units: list[Unit], at: int) -> bool:
        """Fold the dots between two rows of which only some words are alike."""
        before, after = units[max(at - 1, 0)], units[min(at + 1, len(units) - 1)]
        if not (isinstance(before, Row) and isinstance(after, Row)):
            return False
        pairs = list(zip(before.items, after.items, strict=False))
        steps = [step for one, other in pairs if (step := _step([one], [other])) and any(step)]
        if len(before.items) != len(after.items) or 2 * len(steps) < len(pairs):
            return False
        items = (
            replace(other, base=one.base)
            if isinstance(one, Word) and isinstance(other, Word)
            else other
            for one, other in pairs
        )
        units[at + 1] = replace(after, items=tuple(items))
        return self._closed(units, at)

    def _open(self, units: list[Unit], at: int) -> bool:
        """Fold dots that no last piece follows."""
        if not at or isinstance(units[at - 1], Dots):
            return False
        sizes = range(1, min(at // 2, _LONGEST_PERIOD) + 1)
        size = next((n for n in sizes if _step(units[at - 2 * n : at - n], units[at - n : at])), 1)
        start = self._start(units, at - size, size)
        first, last = units[start : start + size], units[at - size : at]
        if start == at - size and has_rows(first[0]):
            last = _with_next_index(first)
        loop = self._loop(first, last, self._is_glued(units, start, at, size))
        units[start : at + 1] = [replace(loop, count=None)]
        return True

    def _fold_around(self, units: list[Unit], at: int, size: int, step: Step) -> None:
        start, end = self._start(units, at - size, size), at + 1 + size
        while True:
            last = units[end - size : end]
            # More dots may follow a piece from the middle, as in `a_1 ... a_i ... a_n`.
            skip = int(
                step[1] not in self._keys and isinstance(units[end:][:1] and units[end], Dots)
            )
            following = _step(last, units[end + skip : end + skip + size])
            if not following or following[0] != step[1] or not (skip or self._is_next(following)):
                break
            end, step = end + skip + size, following
        is_glued = self._is_glued(units, start, at, size)
        units[start:end] = [self._loop(units[start : start + size], last, is_glued)]

    def _start(self, units: list[Unit], start: int, size: int) -> int:
        while start >= size:
            step = _step(units[start - size : start], units[start : start + size])
            if not step or not (step == _NO_STEP or self._is_next(step)):
                break
            start -= size
        return start

    def _is_glued(self, units: list[Unit], start: int, at: int, size: int) -> bool:
        shown = units[start + size : start + size + 1] if start + size < at else units[at : at + 2]
        return all(isinstance(unit, Word | Dots) and unit.is_glued for unit in shown)

    def _sum(self, index: str) -> Sum:
        return sum_of(index, self._keys)

    def _is_next(self, step: Step) -> bool:
        return self._sum(step[1]).minus(self._sum(step[0])) == ONE

    def _without_dots(self, units: list[Unit]) -> tuple[Unit, ...]:
        """Fold the pieces that are all written out, such as `a_1 a_2 a_3`."""
        for size in range(1, 5 if units and has_rows(units[0]) else 2):
            start = 0
            while start + 2 * size <= len(units):
                end = self._end_of_run(units, start, size)
                if self._is_one_list(units[start:end], size):
                    is_glued = self._is_glued(units, start, end, size)
                    loop = self._loop(
                        units[start : start + size], units[end - size : end], is_glued
                    )
                    units[start:end] = [loop]
                    start += 1
                else:
                    start = max(start + 1, end - size)
        return tuple(units)

    def _end_of_run(self, units: list[Unit], start: int, size: int) -> int:
        end = start + size
        while step := _step(units[end - size : end], units[end : end + size]):
            if not self._is_next(step):
                # The dots were left out, as in `a_1 a_2 a_n`.
                symbols = list(filter(is_symbol, self._sum(step[1]).tokens()))
                is_last = end - start > size and symbols and symbols[0] in self._keys
                return end + size if is_last and step[0].isdecimal() else end
            end += size
        return end

    def _is_one_list(self, run: Piece, size: int) -> bool:
        words = list(words_in(run))
        if len(run) == size:
            return False
        return any(
            len(word.indexes) > 1 or word.running or self._is_list(word.base, len(run) // size)
            for word in words
        ) or (isinstance(run[1], Word) and run[1].is_glued)

    def _loop(self, first: Piece, last: Piece, is_glued: bool) -> Loop:
        step = _step(first, last) or _NO_STEP
        low, high = map(self._sum, step)
        top, bottom = low.constant, high.constant
        if is_falling := bottom is not None and (top is None or top > bottom):
            low, high = high, low
        span = high.minus(low)
        body = [self._merged(one, other, span) for one, other in zip(first, last, strict=True)]
        if step == _NO_STEP:
            return Loop(self._without_dots(body), None, 1, is_glued)
        start = None if is_falling else low.constant
        return Loop(self._without_dots(body), span.plus(ONE), start, is_glued)

    def _merged(self, first: Unit, last: Unit, span: Sum) -> Unit:
        """Make one unit that stands for the first, the last and all between them."""
        if isinstance(first, Word) and isinstance(last, Word):
            running = first.running | last.running | set(_changes(first, last))
            return replace(first, running=running)
        if isinstance(first, Row) and isinstance(last, Row):
            pairs = zip(first.items, last.items, strict=True)
            return replace(first, items=tuple(self._merged(*pair, span) for pair in pairs))
        one, other = _as_loop(first), _as_loop(last)
        count = one.count
        if count is not None and other.count is not None and span.terms:
            growth = other.count.minus(count)
            for slope in (1, -1, 2, -2):  # The rows of a triangle.
                if not growth.plus(span, -slope).terms:
                    count = count.plus(Sum.of(1, POSITION).minus(ONE), slope)
        pairs = zip(one.body, other.body, strict=True)
        body = tuple(self._merged(*pair, span) for pair in pairs)
        return replace(one if first is one else other, body=body, count=count)


def _as_loop(unit: Unit) -> Loop:
    return unit if isinstance(unit, Loop) else Loop((unit,), ONE)


def _with_next_index(piece: Piece) -> list[Unit]:
    """Imagine the piece that the dots after `a_1 b_1` stand for."""
    return [
        replace(unit, items=tuple(_with_next_index(unit.items)))
        if isinstance(unit, Row)
        else replace(unit, indexes=(str(int(unit.indexes[0]) + 1), *unit.indexes[1:]))
        if isinstance(unit, Word) and unit.indexes[:1] in (("0",), ("1",))
        else unit
        for unit in piece
    ]


def _step(one: Piece, other: Piece) -> Step | None:
    """Give the index that changes between two pieces. It is None if they are not alike."""
    if not _are_alike(one, other, in_row=False):
        return None
    votes: Counter[Step] = Counter()
    for first, last in zip(words_in(one), words_in(other), strict=True):
        steps = {(first.indexes[at], last.indexes[at]) for at in _changes(first, last)}
        if len(steps) > 1:
            return None
        votes.update(steps)
    # Beside `i_1`, the index of `a_{i_1}` changes too.
    return max(votes, key=lambda step: (step[0].isdecimal(), votes[step]), default=_NO_STEP)


def _changes(one: Word, other: Word) -> Iterator[int]:
    for at, (first, last) in enumerate(zip(one.indexes, other.indexes, strict=True)):
        if first != last and at not in one.running | other.running:
            yield at


def _are_alike(one: Piece, other: Piece, in_row: bool) -> bool:
    return len(one) == len(other) and all(
        _is_like(first, last, in_row) for first, last in zip(one, other, strict=True)
    )


def _is_like(one: Unit, other: Unit, in_row: bool) -> bool:
    if isinstance(one, Dots) or isinstance(other, Dots):
        return False
    if isinstance(one, Word) and isinstance(other, Word):
        return (one.base, len(one.indexes)) == (other.base, len(other.indexes))
    if isinstance(one, Word) or isinstance(other, Word):
        # The shortest row of a triangle has one word.
        return in_row and _are_alike(_as_loop(one).body, _as_loop(other).body, in_row=False)
    is_row = isinstance(one, Row)
    return type(one) is type(other) and _are_alike(_inside(one), _inside(other), is_row)
