"""Expected and actual, with the first difference marked in a way that needs no colour."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from judge.judging.checkers.excerpts import is_whole
from judge.model.result import Basis, Difference, Excerpt
from judge.reports.blocks import Line, Span, plain
from judge.reports.text import cut, escape, width_of
from judge.units import count, show_bytes

if TYPE_CHECKING:
    from judge.judging.checkers.marks import Piece

_GUTTER = 4
_TALLEST = 12  # Lines of a text that is not a grid.
_STANDARDS = {Basis.EXPECTED: "expected", Basis.REFERENCE: "reference", Basis.VOTE: "majority"}


class Side(NamedTuple):
    label: str
    text: Excerpt
    marks: Sequence[Piece]

    def marked(self, number: int) -> set[int]:
        """Give the places in one line that the checker rejects."""
        own = (piece for piece in self.marks if piece.line == number)
        return {at for piece in own for at in range(piece.start, piece.start + len(piece.text))}

    def spans(self, number: int, start: int = 0, end: int | None = None) -> list[Span]:
        line, marked = self.text.lines[number - self.text.first_line], self.marked(number)
        runs = groupby(range(len(line))[start:end], marked.__contains__)
        return [Span("".join(line[at] for at in run), "mark" if bad else "") for bad, run in runs]

    def ending(self) -> Span:
        return Span("(end of output)" if self.text.size else "(nothing)", "faint")


def standard_of(basis: Basis) -> str:
    """Name what an output is compared with."""
    return _STANDARDS[basis]


def sides_of(difference: Difference, basis: Basis) -> tuple[Side, Side]:
    from judge.judging.checkers.marks import marks_of

    marks = marks_of(difference)
    return (
        Side(standard_of(basis), difference.expected, marks.expected),
        Side("actual", difference.actual, marks.actual),
    )


def diff_lines(difference: Difference, basis: Basis, width: int, most: int = 0) -> list[Line]:
    """Lay out a difference. If it would take more than `most` lines, only one line is compared."""
    sides = sides_of(difference, basis)
    lines = _in_full(*sides, width)
    if not most or len(lines) <= most:
        return lines
    return _one_line(sides, width) if all(side.text.line for side in sides) else []


def _in_full(expected: Side, actual: Side, width: int) -> list[Line]:
    rows = _grid_rows(expected, actual)
    if rows and 3 * (max(len(expected.text.lines[0]), 9) + _GUTTER) <= width:
        return _grids(expected, actual, rows)
    if expected.text.total_lines <= 1 and actual.text.total_lines <= 1:
        return _one_line((expected, actual), width)
    left, right = _panel(expected, width), _panel(actual, width)
    left_width = max(map(_width, left)) + _GUTTER
    if left_width + max(map(_width, right)) > width:
        return left + right
    return [
        [*a, Span(" " * (left_width - _width(a))), *b]
        for a, b in zip_longest(left, right, fillvalue=())
    ]


def _one_line(sides: Sequence[Side], width: int) -> list[Line]:
    margin = max(len(side.label) for side in sides) + 2
    is_short = max(side.text.total_lines for side in sides) <= 1
    lines: list[Line] = []
    for side in sides:
        number = 1 if is_short else side.text.line
        row, caret = _row(side, number, width - margin)
        lines.append([Span(side.label.ljust(margin), "faint"), *row])
    return lines + ([plain(" " * (margin + caret) + "^", "bad")] if caret is not None else [])


def _grid_rows(expected: Side, actual: Side) -> int:
    """Count the rows, if both texts are whole rectangles of one shape, drawn with few symbols."""
    wanted, got = (
        "\n".join(side.text.lines).rstrip("\n").split("\n") for side in (expected, actual)
    )
    is_grid = (
        is_whole(expected.text)
        and is_whole(actual.text)
        and len(wanted) == len(got) > 1
        and all(len(r) == len(wanted[0]) and r.isascii() and r.isprintable() for r in wanted + got)
        and len(set("".join(wanted))) <= 4
        and any(mark.text for mark in actual.marks)
    )
    return len(wanted) if is_grid else 0


def _grids(expected: Side, actual: Side, rows: int) -> list[Line]:
    size = len(expected.text.lines[0])
    column = max(size, len(expected.label), len(actual.label)) + _GUTTER
    gap = Span(" " * (column - size))
    lines: list[Line] = []
    wrong = 0
    for number, wanted in enumerate(expected.text.lines[:rows], start=1):
        marked = actual.marked(number)
        wrong += len(marked)
        marks = [Span("x", "bad") if at in marked else Span("-", "faint") for at in range(size)]
        lines.append([Span(wanted), gap, *actual.spans(number), gap, *marks])
    header = expected.label.ljust(column) + actual.label.ljust(column)
    return [plain(f"{header}{count(wrong, 'cell')} off", "faint"), *lines]


def _panel(side: Side, width: int) -> list[Line]:
    text, label = side.text, side.label
    first, last = text.first_line, text.first_line + len(text.lines) - 1
    if len(text.lines) > _TALLEST:
        first = max(first, min(text.line, last) - _TALLEST // 2)
        last = min(last, first + _TALLEST - 1)
    left_out = text.total_lines - (last - first + 1)
    if left_out or text.first_column > 1:
        label += f" ({count(text.total_lines, 'line')}, {show_bytes(text.size)})"
    lines = [plain(label, "faint")]
    if first > 1:
        lines.append(plain(f"… {count(first - 1, 'line')} above", "faint"))
    digits = len(str(max(last, text.line)))
    for number in range(first, max(last, min(text.line, last + 1)) + 1):
        row, caret = _row(side, number, width - digits - 3)
        lines.append([Span(f"{number:>{digits}} | ", "faint"), *row])
        if caret is not None:
            lines.append(plain(" " * (digits + 3 + caret) + "^", "bad"))
    if last < text.total_lines:
        lines.append(plain(f"… {count(text.total_lines - last, 'line')} below", "faint"))
    return lines


def _row(side: Side, number: int, width: int) -> tuple[Line, int | None]:
    """Show one line, shifted so that the column of the first difference is visible.

    Also give the caret's place, if it has one.
    """
    text = side.text
    if number > text.total_lines:
        return [side.ending()], None
    row = text.lines[number - text.first_line]
    at, start = max(text.column - text.first_column, 0), 0
    while start < at and width_of(escape(row[start:at])) > (width // 2 if start else width - 8):
        start += 1
    lead = "…" if start > 0 or text.first_column > 1 else ""
    shown = _cut_line([Span(lead), *side.spans(number, start)], width)
    return shown, width_of(lead + escape(row[start:at])) if number == text.line else None


def _cut_line(line: Line, width: int) -> Line:
    rest = cut("".join(escape(span.text) for span in line), width)
    shown = []
    for text, style in line:
        size = len(escape(text))
        shown.append(Span(rest[:size], style))
        rest = rest[size:]
    return shown


def _width(line: Line) -> int:
    return sum(width_of(span.text) for span in line)
