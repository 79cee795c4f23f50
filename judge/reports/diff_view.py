"""Expected and actual, with the first difference marked in a way that needs no colour."""

from __future__ import annotations

from itertools import zip_longest

from judge.model.result import Difference, Excerpt
from judge.reports.blocks import Line, Span, plain
from judge.reports.text import cut, escape, width_of
from judge.units import count, show_bytes

_GUTTER = 4
_TALLEST = 12  # Lines of a text that is not a grid.


def diff_lines(difference: Difference, width: int, labels: tuple[str, str]) -> list[Line]:
    expected, actual = difference.expected, difference.actual
    if is_grid(difference) and 3 * (max(len(expected.lines[0]), 9) + _GUTTER) <= width:
        return _grids(expected, actual, labels)
    if expected.total_lines <= 1 and actual.total_lines <= 1:
        margin = max(map(len, labels)) + 2
        lines: list[Line] = []
        for label, text in zip(labels, (expected, actual), strict=True):
            row, caret = _row(text, 1, width - margin, max(expected.column, actual.column))
            lines.append([Span(label.ljust(margin), "faint"), *row])
        return lines + ([plain(" " * (margin + caret) + "^", "bad")] if caret is not None else [])
    left, right = _panel(expected, width, labels[0]), _panel(actual, width, labels[1])
    left_width = max(map(_width, left)) + _GUTTER
    if left_width + max(map(_width, right)) > width:
        return left + right
    return [
        [*a, Span(" " * (left_width - _width(a))), *b]
        for a, b in zip_longest(left, right, fillvalue=())
    ]


def is_grid(difference: Difference) -> bool:
    """Whether both texts are whole rectangles of the same shape, drawn with few symbols."""
    texts = difference.expected, difference.actual
    rows = [row for text in texts for row in text.lines]
    return (
        all(len(text.lines) == text.total_lines == texts[0].total_lines > 1 for text in texts)
        and all(len(row) == len(rows[0]) and row.isascii() and row.isprintable() for row in rows)
        and len(set("".join(texts[0].lines))) <= 4
        and texts[0].lines != texts[1].lines
    )


def _grids(expected: Excerpt, actual: Excerpt, labels: tuple[str, str]) -> list[Line]:
    column = max(len(expected.lines[0]), *map(len, labels)) + _GUTTER
    gap = Span(" " * (column - len(expected.lines[0])))
    lines: list[Line] = []
    wrong = 0
    for wanted, got in zip(expected.lines, actual.lines, strict=True):
        differs = [a != b for a, b in zip(wanted, got, strict=True)]
        wrong += sum(differs)
        cells = [Span(cell, "mark" if bad else "") for cell, bad in zip(got, differs, strict=True)]
        marks = [Span("x", "bad") if bad else Span("-", "faint") for bad in differs]
        lines.append([Span(wanted), gap, *cells, gap, *marks])
    header = "".join(label.ljust(column) for label in labels) + f"{count(wrong, 'cell')} off"
    return [plain(header, "faint"), *lines]


def _panel(text: Excerpt, width: int, label: str) -> list[Line]:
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
        row, caret = _row(text, number, width - digits - 3, text.column)
        lines.append([Span(f"{number:>{digits}} | ", "faint"), *row])
        if caret is not None:
            lines.append(plain(" " * (digits + 3 + caret) + "^", "bad"))
    if last < text.total_lines:
        lines.append(plain(f"… {count(text.total_lines - last, 'line')} below", "faint"))
    return lines


def _row(text: Excerpt, number: int, width: int, column: int) -> tuple[Line, int | None]:
    """Show one line, shifted so that `column` is visible.

    Also give the caret's place, if it has one.
    """
    if number > text.total_lines:
        return plain("(end of output)" if text.size else "(nothing)", "faint"), None
    row, at = text.lines[number - text.first_line], max(column - text.first_column, 0)
    start = 0
    while start < at and width_of(escape(row[start:at])) > (width - 8 if not start else width // 2):
        start += 1
    before = ("…" if start > 0 or text.first_column > 1 else "") + escape(row[start:at])
    after = cut(escape(row[at:]), width - width_of(before))
    if number != text.line:
        return plain(before + after), None
    return [Span(before), Span(after[:1], "mark"), Span(after[1:])], width_of(before)


def _width(line: Line) -> int:
    return sum(width_of(span.text) for span in line)
