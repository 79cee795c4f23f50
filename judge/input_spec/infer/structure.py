"""Searching for the formats that fit all of the samples. The simplest comes first.

Each shape has a cost, which is lower for the shapes that are usual in contests. A beam search adds
one shape at a time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from judge.input_spec.infer.shapes import (
    FORMS,
    Block,
    Count,
    Cursor,
    LineShape,
    Ramp,
    Shape,
    TaggedLine,
    Words,
    consume,
    is_numeric,
    numbers_in,
)

_LONGEST_OUTLINE = 8
_MOST_REPEATS = 3
_MOST_OUTLINES = 20_000
_COUNTS_ON_A_LINE = 4


class _Repeat(NamedTuple):
    """As many lines as a word says, plus `offset`. The word is on an earlier single line."""

    line: int
    word: int
    offset: int


Outline = tuple[_Repeat | None, ...]  # None is a single line.
Split = list[list[Sequence[Words]]]  # The tests of each sample.


def splits(samples: Sequence[Sequence[Words]]) -> Iterator[Split]:
    """Yield each way to cut all of the samples into their tests, the simplest first.

    This looks only at how many lines a test has. What is on the lines is found afterwards, from all
    of the tests at once, which leaves much less to chance than the first test alone.
    """
    if not all(len(lines[0]) == 1 and _count(lines[0][0]) for lines in samples):
        return
    outlines: list[Outline] = [(None,)]
    seen = set()
    for outline in outlines:  # It grows meanwhile, so that short outlines come first.
        split = [_tests(outline, lines) for lines in samples]
        if (
            all(split)
            and (key := tuple(len(test) for tests in split for test in tests)) not in seen
        ):
            seen.add(key)
            yield split
        if len(outline) < _LONGEST_OUTLINE and len(outlines) < _MOST_OUTLINES:
            outlines += _longer(outline, samples)


def _longer(outline: Outline, samples: Sequence[Sequence[Words]]) -> Iterator[Outline]:
    firsts = [_follow(outline, lines, 1) for lines in samples]
    if not all(firsts):
        return
    yield (*outline, None)
    singles = firsts[0][1] if firsts[0] and sum(map(bool, outline)) < _MOST_REPEATS else []
    for line, words in enumerate(singles):
        # Counts are on the first line, or else alone just before what they count.
        if not any(singles[:line]) or (len(words) == 1 and line == len(singles) - 1):
            for word in range(min(len(words), _COUNTS_ON_A_LINE)):
                yield from ((*outline, _Repeat(line, word, offset)) for offset in (0, -1))


def _tests(outline: Outline, lines: Sequence[Words]) -> list[Sequence[Words]]:
    tests, start = [], 1
    for _ in range(_count(lines[0][0]) or 0):
        if (followed := _follow(outline, lines, start)) is None:
            return []
        tests.append(lines[start : followed[0]])
        start = followed[0]
    return tests if start >= len(lines) else []


def _follow(outline: Outline, lines: Sequence[Words], at: int) -> tuple[int, list[Words]] | None:
    """Give the end of the test that starts at a line, and its single lines."""
    singles: list[Words] = []
    for step in outline:
        if step is None:
            singles += lines[at : at + 1] or [()]
            at += 1
        else:
            words = singles[step.line]
            count = _count(words[step.word]) if step.word < len(words) else None
            if count is None or count + step.offset < 0:
                return None
            at += count + step.offset
        # An empty line after each test is missing after the last.
        if at > len(lines) and at > len(lines) + (step is None and _is_parted(outline, lines)):
            return None
    return at, singles


def _is_parted(outline: Outline, lines: Sequence[Words]) -> bool:
    return len(outline) > 1 and bool(lines[1:] and lines[1]) and not all(lines)


def _count(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 8 else None


_BEAM = (14, 5, 3)  # By depth.
_MOST_SHAPES = (12, 8, 3)
_MOST_FIELDS = 10
_MOST_KINDS = 8
_MOST_FIXED = 30
_MOST_STEPS = 40_000  # The lines that one search looks at, besides a few passes over them all.
_STEPS_A_SHAPE = 60
_MOST_SPLITS = 6
_MOST_TESTS = 30
_MOST_COST = 30
_MARGIN = 1
# Lines that these count are taken as two lists, which may each have rules of their own.
_SPLITTABLE = [form for form in FORMS if form.text in ("{0}+1", "2*{0}")]
_RAMPS = [
    Ramp(step, first, falls) for falls in (False, True) for step, first in ((1, 1), (1, 2), (2, 1))
]
_SENTINELS = {"0", "-1", "END", "end", "*", "#", "."}


class _Partial(NamedTuple):
    cost: float
    shapes: tuple[Shape, ...]
    cursors: list[Cursor]
    used: frozenset[int]  # The fields that are counts already.


def formats_that_fit(
    samples: Sequence[Sequence[Words]], likely_counts: set[int], answers_each: bool
) -> list[tuple[Shape, ...]]:
    """List the formats that fit.

    `likely_counts` holds the positions of the first line's fields that a program loops over.
    `answers_each` says that the answers have a line for each item that the first number counts.
    """
    cursors = [Cursor(lines) for lines in samples]
    costs: dict[tuple[Shape, ...], float] = {}
    for split in islice(splits(samples), _MOST_SPLITS):
        is_parted = any(own[:-1] for own in split) and not any(
            t[-1] for own in split for t in own[:-1]
        )
        bodies = (
            test[:-1] if is_parted and not test[-1] else test for own in split for test in own
        )
        tests = [Cursor(test, known=(None,)) for test in bodies][:_MOST_TESTS]
        odds = 1.3 - 2 * answers_each + 2 * (len(tests) == len(samples))
        budget = min(costs.values(), default=_MOST_COST) + _MARGIN - odds
        for body in _Search(set(), nests=False).whole(tests, 1, budget):
            shapes = LineShape(1), Block(Count(0, FORMS[0]), body.shapes)
            if is_parted and body.shapes[-1] != LineShape(0):
                shapes = LineShape(1), Block(Count(0, FORMS[0]), (*body.shapes, LineShape(0)))
            costs[shapes] = odds + body.cost + _mixture(body.shapes, tests)
    for nests in (False, True):  # A format with no nesting is quick to find, and bounds the cost.
        budget = min(costs.values(), default=_MOST_COST) + _MARGIN
        for partial in _Search(likely_counts, nests).whole(cursors, 0, budget):
            cost = (
                partial.cost
                + 0.8 * len(likely_counts - partial.used)
                + _mixture(partial.shapes, cursors)
            )
            costs[partial.shapes] = min(cost, costs.get(partial.shapes, cost))
    return sorted(costs, key=costs.__getitem__)


def _mixture(shapes: Sequence[Shape], cursors: Sequence[Cursor]) -> float:
    """Give a cost for each variable that seems to hold values of different sorts."""
    kinds: dict[object, set[str]] = defaultdict(set)
    for cursor in cursors:
        consume(shapes, cursor, lambda path, at, words: kinds[path, at].update(words))
    return 4.0 * sum(map(_is_mixed, kinds.values())) + 2.5 * _splits_a_list([*kinds.values()])


def _splits_a_list(variables: Sequence[set[str]]) -> bool:
    """Whether a variable of single words has one that is also a line of free text elsewhere."""
    texts = [words for words in variables if any(" " in word for word in words)]
    lines = {line for words in texts for line in words if not is_numeric(line)}
    return any(words & lines for words in variables if words not in texts)


def _is_mixed(words: set[str]) -> bool:
    """Rows of a grid such as `1234` and `.1.2` are all words, though some look like numbers."""
    others = [word for word in words if not is_numeric(word)]
    is_grid = any(letter.isdigit() for word in others for letter in word) and all(
        len(word) in set(map(len, others)) for word in words
    )
    return 0 < len(others) < len(words) and not is_grid


def _fixed_lines(cursors: Sequence[Cursor]) -> int:
    """Count the lines from here that look alike, if that is the same number in every sample."""

    def look(line: Words) -> tuple[int, int]:
        return len(line), len(line[0]) if len(line) == 1 and is_grid else 0

    is_grid = all(len(cursor.line) == 1 and len(cursor.line[0]) > 2 for cursor in cursors) and any(
        not is_numeric(line[0]) for c in cursors for line in c.lines[c.at : c.at + 3] if line
    )
    is_grid = (
        is_grid
        and len({len(c.line[0]) for c in cursors}) == 1
        and all(len(set(map(look, c.lines[c.at : c.at + 3]))) == 1 for c in cursors)
    )
    counts = {
        len(list(takewhile(look(c.line).__eq__, map(look, c.lines[c.at : c.at + _MOST_FIXED + 1]))))
        for c in cursors
    }
    count, words = max(counts), len(cursors[0].line)
    # A few single numbers are seldom of one kind. One sample seldom shows that a count is fixed.
    fewest = 3 if is_grid or words > 1 else 5
    is_square = count == (len(cursors[0].line[0]) if is_grid else words)
    is_shown = len(counts) == 1 and (len(cursors) > 1 or is_square)
    # The first of the lines may rather be the one that counts the others.
    is_shown &= count < 5 or not all({count, count - 1} & set(numbers_in(c.line)) for c in cursors)
    return count if words and is_shown and fewest <= count <= _MOST_FIXED else 0


def _are_queries(lines: Sequence[Words]) -> bool:
    """Whether lines of one length start with their kind, as `1 i x` and `2 l r` do."""
    firsts = [line[0] for line in lines]
    kinds = sorted(set(firsts))
    if len(kinds) < 2 or len(lines) < 2 * len(kinds) or firsts == sorted(firsts):
        return False
    if not any(map(is_numeric, kinds)):
        return len(kinds) <= 4 and len(lines[0]) > 2
    is_numbered = "".join(kinds) in ("01", "12", "012", "123", "0123")
    seconds = [number for line in lines for number in numbers_in(line[1:3]) if number is not None]
    # The first ends of a few edges can look like kinds, but an edge is seldom a loop.
    beyond = 1 if any(line[0] == line[1] for line in lines) else 3
    return is_numbered and len(lines[0]) > 2 and max(seconds, default=0) > int(kinds[-1]) + beyond


class _Search:
    def __init__(self, likely_counts: set[int], nests: bool) -> None:
        self._likely, self._nests = likely_counts, nests
        self._steps = self._top = 0

    def whole(self, cursors: list[Cursor], depth: int, budget: float) -> list[_Partial]:
        """List the sequences of shapes that take all of the lines at these cursors."""
        self._steps = -30 * sum(cursor.lines_left for cursor in cursors)
        self._top = depth
        found = self.prefixes(cursors, frozenset(), depth, budget)
        return [
            partial for partial in found if not any(cursor.lines_left for cursor in partial.cursors)
        ]

    def prefixes(
        self, cursors: list[Cursor], used: frozenset[int], depth: int, budget: float
    ) -> list[_Partial]:
        """List the sequences of shapes that fit at these cursors, wherever they end."""
        total = sum(cursor.lines_left for cursor in cursors) or 1
        beam, found = [_Partial(0, (), cursors, used)], []

        def promise(partial: _Partial) -> float:
            left = sum(cursor.lines_left for cursor in partial.cursors)
            return partial.cost + (0 if depth > self._top else 5 * left / total)

        for _ in range(_MOST_SHAPES[depth]):
            longer = [
                step
                for partial in beam
                for step in self._longer(partial, depth, budget - partial.cost)
            ]
            longer.sort(key=promise)
            ends: dict[object, list[_Partial]] = defaultdict(list)
            for extended in longer:
                ends[tuple(cursor.at for cursor in extended.cursors)].append(extended)
            kept = sorted(
                (partial for alike in ends.values() for partial in alike[:3]), key=promise
            )
            found += kept[: 2 * _BEAM[depth]] if depth > self._top else kept
            beam = [partial for partial in kept if any(c.lines_left for c in partial.cursors)][
                : _BEAM[depth]
            ]
        return found

    def _longer(self, partial: _Partial, depth: int, budget: float) -> Iterator[_Partial]:
        self._steps += _STEPS_A_SHAPE
        if self._steps > _MOST_STEPS:
            return
        options = [
            *self._rows(partial.cursors, partial.used),
            *self._blocks(partial, depth, budget),
        ]
        last = partial.shapes[-1] if partial.shapes else None
        if isinstance(last, LineShape) and isinstance(last.tail, Count) and last.tail.form.cost:
            options.append((1.1, last, partial.used))  # An odd length is no surprise a second time.
        for cost, shape, used in (option for option in options if option[0] <= budget):
            moved = []
            for cursor in partial.cursors:
                if self._steps > _MOST_STEPS or (past := consume([shape], cursor)) is None:
                    break
                self._steps += past.at - cursor.at
                moved.append(past)
            else:
                known = len(moved[0].known)
                counts = frozenset(source for source in used if source < known)
                yield _Partial(partial.cost + cost, (*partial.shapes, shape), moved, counts)

    def _counts(self, known: int, used: frozenset[int]) -> Iterator[tuple[float, Count]]:
        for source in range(known):
            # Among equals, the earliest field that counts nothing yet is the likeliest.
            cost = 0.01 * source + 0.28 * (source in used)
            is_likely = source in self._likely and source not in used
            for factor in range(max(source + 1, known - 3), known):
                yield cost + 1.2, Count(source, FORMS[0], factor)
            for form in FORMS:
                yield cost + form.cost - 0.4 * (is_likely and form.cost < 0.8), Count(source, form)

    def _rows(
        self, cursors: Sequence[Cursor], used: frozenset[int], counter: int | None = None
    ) -> Iterator[tuple[float, Shape, frozenset[int]]]:
        """Yield the shapes that fit the line at every cursor. `counter` counts those lines."""
        lines = [cursor.line for cursor in cursors]
        lengths = {len(line) for line in lines}
        shortest, longest = min(lengths), max(lengths)
        if shortest == longest <= _MOST_FIELDS:
            words = sum(not is_numeric(word) for word in lines[0])
            is_prose = words > 1 and len(lines) < 3  # Such lines may be alike by chance.
            cost = 0.7 + 0.3 * longest + 0.6 * max(longest - 4, 0) + 0.4 * words * is_prose
            yield cost, LineShape(longest), used
        elif shortest == longest and len(lines) > 1:
            yield 3.4, LineShape(0, longest), used
        for fields in range(min(shortest, 3) + 1):
            tails = [line[fields:] for line in lines]
            if not any(tails):
                break
            known = [
                c.known + numbers_in(line[:fields]) for c, line in zip(cursors, lines, strict=True)
            ]
            are_numbers = {is_numeric(word) for tail in tails for word in tail}
            doubt = (
                0.6 * fields
                + (0.3 if max(map(len, tails)) == 1 else 0)
                + (not any(are_numbers)) * 0.3
            )
            for cost, count in self._counts(len(known[0]), used):
                if all(
                    count.among(own) == len(tail) for own, tail in zip(known, tails, strict=True)
                ):
                    # Short repeated lines of one length are usually fields, such as edges.
                    is_odd = counter is not None and (count.source in used or longest <= 3)
                    odds = 0.5 * is_odd + (0.5 if fields and shortest == longest else 0)
                    odds += 0.5 if fields and count.source < len(cursors[0].known) else 0
                    # A count that is 2 in every sample says little.
                    is_steady = shortest == longest <= 3
                    odds += 0.5 * (
                        is_steady and (count.source > 1 or (len(lines) > 1 and counter is None))
                    )
                    yield 1 + cost + doubt + odds, LineShape(fields, count), used | {count.source}
            if all(tails) and fields < 2:
                yield 3.6 + doubt + 0.3 * min(len(lines), 20), LineShape(fields, "words"), used
                if False in are_numbers:
                    numbers = sum(is_numeric(word) for tail in tails for word in tail)
                    yield 2.6 + doubt + 1.5 * min(numbers, 8), LineShape(fields, "text"), used
        if counter is not None and all(lines):
            kinds = sorted({(line[0], len(line) - 1) for line in lines})
            is_keyed = len(dict(kinds)) == len(kinds) <= min(_MOST_KINDS, len(lines) - 1)
            is_keyed &= len({is_numeric(key) for key, _ in kinds}) == 1
            if is_keyed and len(lengths) > 1 and longest <= _MOST_FIELDS:
                has_words = any(not is_numeric(word) for line in lines for word in line[1:])
                yield 1.4 + 0.25 * len(kinds) + 1.2 * has_words, TaggedLine(tuple(kinds)), used
            elif is_keyed and 1 < longest <= _MOST_FIELDS and _are_queries(lines):
                yield (
                    0.6 + 0.3 * longest + 0.6 * max(longest - 4, 0),
                    TaggedLine(tuple(kinds)),
                    used,
                )

    def _blocks(
        self, partial: _Partial, depth: int, budget: float
    ) -> Iterator[tuple[float, Shape, frozenset[int]]]:
        if depth + 1 >= len(_BEAM) or budget < 1:
            return
        bodies: dict[tuple[bool, ...], list[_Partial]] = {}
        for cost, count, lengths in self._extents(partial, depth):
            source = count.source if isinstance(count, Count) else -1
            used = partial.used | {source}
            each = [
                cursor._replace(at=cursor.at + offset, row=(offset, length))
                for cursor, length in zip(partial.cursors, lengths, strict=True)
                for offset in range(min(length, 60))
            ]
            self._steps += len(each)
            if not each or self._steps > _MOST_STEPS:
                continue
            cost += 0.5 if max(lengths) == 1 else 0
            for own, row, inner in self._rows(each, used, source):
                yield cost + own, Block(count, (row,)), inner
            for ramp in _RAMPS if isinstance(count, Count) and max(lengths) > 1 else ():
                if all(len(c.line) == ramp.at(*c.row) and is_numeric(c.line[0]) for c in each):
                    yield (
                        cost + 1.5 + 0.8 * (max(lengths) < 3),
                        Block(count, (LineShape(0, ramp),)),
                        used,
                    )
            present = tuple(map(bool, lengths))
            if (
                not self._nests
                or isinstance(count, int)
                or budget - cost < 2
                or (isinstance(count, Count) and count.form.cost)
            ):
                continue
            if present not in bodies:
                firsts = [
                    cursor for cursor, has in zip(partial.cursors, present, strict=True) if has
                ]
                bodies[present] = self.prefixes(firsts, partial.used, depth + 1, budget)
            for body in bodies[present]:
                if len(set(body.shapes)) > 1:
                    # Groups of lines usually follow a lone count of tests.
                    odds = 0.9 * (len(partial.cursors[0].known) > 1)
                    odds += 0.5 * (source in body.used and source not in partial.used)
                    yield cost + body.cost + odds, Block(count, body.shapes), used | body.used

    def _extents(
        self, partial: _Partial, depth: int
    ) -> Iterator[tuple[float, Count | int | Words | None, list[int]]]:
        """Yield the ways in which a repeat may end, with the most items in each sample."""
        cursors = partial.cursors
        for cost, count in self._counts(len(cursors[0].known), partial.used):
            if count.form in _SPLITTABLE or count.factor is not None:
                continue
            lengths = [count.among(cursor.known) for cursor in cursors]
            if all(0 <= n <= c.lines_left for n, c in zip(lengths, cursors, strict=True)):
                yield 0.3 + cost, count, lengths
        if fixed := _fixed_lines(cursors):
            yield 1 if len(cursors[0].line[0]) == fixed > 3 else 2.3, fixed, [fixed] * len(cursors)
        if not depth:
            left = [cursor.lines_left for cursor in cursors]
            yield 4.8, None, left
            lasts = {cursor.lines[-1] if cursor.lines_left else () for cursor in cursors}
            if len(lasts) == 1 and (last := lasts.pop()) and _SENTINELS.issuperset(last):
                yield 2, last, [n - 1 for n in left]
