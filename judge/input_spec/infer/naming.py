"""Writing a guessed format as an `input_format`, with a name for each variable."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count

from judge.input_spec.infer.shapes import (
    Block,
    Count,
    Cursor,
    LineShape,
    Ramp,
    Shape,
    TaggedLine,
    Words,
    consume,
    is_number,
)
from judge.input_spec.language.notation import RESERVED

_COUNTS, _ARRAYS, _FIELDS, _ENDS, _WORDS = "nmkq", "abcd", "xyzw", "uvwz", "stpr"
_TEST_COUNTS = ("t", "tc", "tt", "tests", "cases", "test", "testcases")
Path = tuple[int, ...]


class Naming:
    def __init__(
        self,
        shapes: Sequence[Shape],
        samples: Sequence[Sequence[Words]],
        first_names: Sequence[str],
        answer_lines: Sequence[int | None],
    ) -> None:
        self.words: dict[str, list[str]] = {}  # Each variable's values in the samples.
        self.texts: set[str] = set()  # The variables that take the rest of their line.
        self._found: dict[tuple[Path, object], list[str]] = defaultdict(list)
        for lines in samples:
            consume(
                shapes, Cursor(lines), lambda path, at, words: self._found[path, at].extend(words)
            )
        self._counts = set(_count_places(shapes, (), []))
        head = shapes[0]
        is_named = isinstance(head, LineShape) and len(first_names) >= head.fields
        self._first_names = (
            list(first_names[: head.fields]) if is_named and isinstance(head, LineShape) else []
        )
        self._has_tests = _has_tests(shapes, samples, self._first_names, answer_lines)
        if self._has_tests and isinstance(head, LineShape):
            self._first_names = ["t"]
        self.input_format = "".join(f"{line}\n" for line in self._lines(shapes, (), []))

    def _lines(
        self, shapes: Sequence[Shape], path: Path, known: list[str], rows: str = ""
    ) -> Iterator[str]:
        """`rows` is the count of the block that holds these shapes."""
        for index, shape in enumerate(shapes):
            own = (*path, index)
            if isinstance(shape, LineShape):
                yield self._row(shape, own, known, rows)
            elif isinstance(shape, TaggedLine):
                yield " | ".join(
                    " ".join(
                        [
                            _literal(key),
                            *(self._name(own, (key, at), _FIELDS) for at in range(size)),
                        ]
                    )
                    for key, size in shape.fields
                )
            else:
                noun = "tests" if self._has_tests and not path else "lines"
                counted = ""
                if isinstance(shape.count, Count | int):
                    header = f"{(counted := _counted(shape.count, known))} {noun}:"
                else:
                    end = f'"{" ".join(shape.count)}"' if shape.count else "end"
                    header = f"{self._name(own, 'count', _COUNTS)} {noun} until {end}:"
                body = list(self._lines(shape.body, own, list(known), counted))
                yield from (
                    [f"{header} {body[0]}"]
                    if len(body) == 1
                    else [header, *(f"  {inner_line}" for inner_line in body)]
                )

    def _row(self, row: LineShape, path: Path, known: list[str], rows: str) -> str:
        columns = [self._found[path, at] for at in range(row.fields)]
        words = []
        for at, column in enumerate(columns):
            is_fixed = len(set(column)) == 1 and row.fields > 1 and '"' not in column[0]
            is_label = (
                ":" in "".join(c[0][-1] for c in columns[at:-1] if c) or not column[0][0].isalnum()
            )
            is_label = is_label or (
                path == (0,)
                and len(column) > 1
                and column[0].isalpha()
                and at < row.fields - 1
                and bool(self._counts)
            )
            if (
                is_fixed
                and is_label
                and not is_number(column[0])
                and (len(column) > 2 or at < row.fields - 1)
            ):
                words.append(_literal(column[0]))
                known.append("")
                continue
            is_pair = len(path) > 1 + self._has_tests and row.fields > 1 and len(column) > 1
            is_count = (path, at) in self._counts or (path == (0,) and at < 2 and self._counts)
            is_count = is_count or (
                not at and (path, 1) in self._counts and len(path) <= 1 + self._has_tests
            )
            pool = _COUNTS if is_count else _ENDS if is_pair else _FIELDS
            wanted = self._first_names[at] if path == (0,) and self._first_names else ""
            known.append(self._name(path, at, pool, wanted))
            words.append(known[-1])
        if row.tail == "text":
            words.append(self._name(path, None, _WORDS))
            self.texts.add(words[-1])
        elif row.tail:
            length = _counted(row.tail, known) if isinstance(row.tail, Count | int) else ""
            length = _ramp(row.tail, rows) if isinstance(row.tail, Ramp) else length
            words.append(f"{self._name(path, None, _ARRAYS)}[{length}]")
        return " ".join(words) or '""'

    def _name(self, path: Path, place: object, pool: str, wanted: str = "") -> str:
        column = self._found[path, place]
        pool = pool if all(map(is_number, column)) else _WORDS
        names = chain(pool, "efgh", (f"{pool[0]}{number}" for number in count(2)))
        taken = {*self.words, *RESERVED}
        is_free = wanted and wanted not in taken
        name = (
            wanted
            if is_free
            else next(n for n in names if n not in taken and n not in self._first_names)
        )
        self.words[name] = column
        return name


def _literal(word: str) -> str:
    return word if word.isascii() and word.isdigit() else f'"{word}"'


def _ramp(ramp: Ramp, rows: str) -> str:
    term, constant = "i", ramp.first - ramp.step
    if ramp.is_falling:
        found = re.fullmatch(r"(.*?)([-+][0-9])?", rows)
        assert found
        term, constant = f"{found[1]}-i", ramp.first + ramp.step * int(found[2] or 0)
    if ramp.step > 1:
        term = f"{ramp.step}*({term})" if ramp.is_falling else f"{ramp.step}*{term}"
    return f"{term}{constant:+}" if constant else term


def _counted(count: Count | int, known: Sequence[str]) -> str:
    if isinstance(count, int):
        return str(count)
    factor = "" if count.factor is None else f"*{known[count.factor]}"
    return count.form.text.format(known[count.source]) + factor


def _count_places(
    shapes: Sequence[Shape], path: Path, known: list[tuple[Path, int]]
) -> Iterator[tuple[Path, int]]:
    for index, shape in enumerate(shapes):
        if isinstance(shape, LineShape):
            known += [((*path, index), at) for at in range(shape.fields)]
            if isinstance(shape.tail, Count):
                yield known[shape.tail.source]
                yield known[shape.tail.factor or shape.tail.source]
        elif isinstance(shape, Block):
            if isinstance(shape.count, Count):
                yield known[shape.count.source]
            yield from _count_places(shape.body, (*path, index), list(known))


def _has_tests(
    shapes: Sequence[Shape],
    samples: Sequence[Sequence[Words]],
    first_names: Sequence[str],
    answer_lines: Sequence[int | None],
) -> bool:
    """Whether the input is only a list of items, and each has an answer of its own."""
    block = shapes[-1]
    if not isinstance(block, Block) or tuple(shapes[:-1]) not in ((), (LineShape(1),)):
        return False
    if isinstance(block.count, int) or any(
        isinstance(getattr(s, "tail", None), Ramp) for s in block.body
    ):
        return False
    if len(shapes) == 1 or not isinstance(block.count, Count):
        return len(shapes) == 1 and len(block.body) > 1 and block.body[-1] != LineShape(0)
    counts = [int(lines[0][0]) for lines in samples]
    if block.count.form.cost or any(0 in _sources(shape) for shape in block.body):
        return False
    if block.body == (LineShape(1),) and all(map(_is_square, samples)):
        return False
    if block.body == (LineShape(2),) and all(map(_are_vertices, samples)) and max(counts) > 2:
        return False
    if any(lines is not None and lines < n for lines, n in zip(answer_lines, counts, strict=True)):
        return False
    return len(block.body) > 1 or not first_names or first_names[0] in _TEST_COUNTS


def _is_square(lines: Sequence[Words]) -> bool:
    """Whether a number is followed by a grid of letters with that many rows and columns."""
    return len(lines) > 2 and all(len(row[0]) == len(lines) - 1 for row in lines[1:])


def _are_vertices(lines: Sequence[Words]) -> bool:
    """Whether the numbers after the first go from 1 to about that number."""
    words = {word for line in lines[1:] for word in line}
    return words <= set(map(str, range(1, len(lines)))) and len(words) >= len(lines) - 2


def _sources(shape: Shape) -> Iterator[int]:
    count = (
        shape.tail
        if isinstance(shape, LineShape)
        else shape.count
        if isinstance(shape, Block)
        else None
    )
    if isinstance(count, Count):
        yield count.source
    for inner in shape.body if isinstance(shape, Block) else ():
        yield from _sources(inner)
