"""Blocks as text for a terminal of a given width."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Span, Table, text_of
from judge.reports.text import cut, cut_middle, escape, width_of

_CODES = {"good": "32", "bad": "1;31", "note": "33", "faint": "2", "strong": "1", "mark": "1;7;31"}
_CODES["margin"] = _CODES["faint"]
_HEADER_WORD = re.compile(r"[^-_./ ]+[-_./]?")
_GAP = 2
_NARROWEST = 8


def render(blocks: Iterable[Block], width: int, colour: bool) -> str:
    painter = _Painter(width, colour)
    lines: list[str] = []
    for block in blocks:
        attached = isinstance(block, Listing) or (isinstance(block, Prose) and block.attached)
        if lines and not attached:
            lines.append("")
        lines += painter.block(block)
    return "".join(line.rstrip(" ") + "\n" for line in lines)


def height(blocks: Iterable[Block], width: int) -> int:
    """Count the lines that blocks take, with the blank line above them."""
    return render(blocks, width, colour=False).count("\n") + 1


class _Painter:
    def __init__(self, width: int, colour: bool) -> None:
        self._width = width
        self._colour = colour

    def block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text):
                yield from self._wrapped([Span(f"== {text}", "strong")], "")
            case Prose(lines, attached):
                for line in lines:
                    yield from self._wrapped(line, "  " if attached else "")
            case Listing(lines):
                yield from ("  " + self._paint(line) for line in lines)
            case Table():
                yield from self._table(block)

    def _paint(self, line: Line) -> str:
        return "".join(
            f"\x1b[{_CODES[style]}m{escape(text)}\x1b[0m"
            if style and self._colour
            else escape(text)
            for text, style in line
            if text
        )

    def _wrapped(self, line: Line, indent: str) -> Iterator[str]:
        current: list[Span] = []
        used = len(indent)
        margin = indent
        for text, style in line:
            for word in re.findall(r"[^ ]+ *| +", escape(text)):
                if current and used + width_of(word.rstrip()) > self._width:
                    yield margin + self._paint(current)
                    current, margin = [], indent + "  "
                    used = len(margin)
                joins = bool(current) and current[-1].style == style
                current.append(Span(current.pop().text + word if joins else word, style))
                used += width_of(word)
        yield margin + self._paint(current)

    def _table(self, table: Table) -> Iterator[str]:
        widths = self._column_widths(table)
        for number, columns in enumerate(self._bands(table, widths)):
            if number:
                yield ""
            headers = [_folded(escape(table.headers[at]), widths[at]) for at in columns]
            depth = max(map(len, headers))
            levels = zip(*([""] * (depth - len(lines)) + lines for lines in headers), strict=True)
            rows: list[list[Line]] = [
                [[Span(text, "strong")] for text in level] for level in levels
            ]
            rows.append([[Span("-" * widths[at], "faint")] for at in columns])
            rows += [[row[at] for at in columns] for row in table.rows]
            for row in rows:
                cells = zip(row, columns, strict=True)
                yield (" " * _GAP).join(
                    self._cell(line, widths[at], at in table.right) for line, at in cells
                )

    def _cell(self, line: Line, width: int, is_right_aligned: bool) -> str:
        """Pad a cell. tabulate could, but importing it takes a tenth of a short run's time."""
        if (used := width_of(escape(text_of(line)))) > width:
            line = _shortened(line, width)
            used = width_of(text_of(line))
        padding = " " * (width - used)
        return padding + self._paint(line) if is_right_aligned else self._paint(line) + padding

    def _column_widths(self, table: Table) -> list[int]:
        """As wide as wanted if that fits; else fold the headers, and then shorten the names."""
        columns = range(len(table.headers))
        cells = [
            max((width_of(escape(text_of(row[at]))) for row in table.rows), default=0)
            for at in columns
        ]
        headers = list(map(escape, table.headers))
        whole = [min(width_of(header), 40) for header in headers]
        words = [min(max(map(width_of, _HEADER_WORD.findall(h) or [""])), 12) for h in headers]
        for heads in (whole, words):
            widths = [max(cells[at], heads[at], 1) for at in columns]
            if (excess := sum(widths) + _GAP * (len(widths) - 1) - self._width) <= 0:
                return widths
        if table.flexible:
            for _ in range(excess):
                widest = max(table.flexible, key=widths.__getitem__)
                widths[widest] = max(widths[widest] - 1, min(widths[widest], _NARROWEST))
            return widths
        widest = max(columns, key=widths.__getitem__)
        if widths[widest] - excess >= 2 * _NARROWEST:
            widths[widest] -= excess
            return widths
        return [min(width, max(self._width // 3, _NARROWEST)) for width in widths]

    def _bands(self, table: Table, widths: list[int]) -> list[list[int]]:
        labels = list(range(table.labels))
        bands = [labels.copy()]
        for at in range(table.labels, len(widths)):
            used = sum(widths[column] + _GAP for column in bands[-1])
            if bands[-1] != labels and used + widths[at] > self._width:
                bands.append(labels.copy())
            bands[-1].append(at)
        return bands


def _shortened(line: Line, width: int) -> Line:
    """Fit a cell in a width. A faint remark at its end gives way first."""
    *start, (remark, style) = (Span(escape(text), style) for text, style in line)
    if start and style == "faint":
        room = width - width_of(text_of(start))
        return [*start, Span(cut(remark, room), style)] if room > 0 else _shortened(start, width)
    text = cut_middle(text_of(start) + remark, width)
    lead = start[0] if start and text.startswith(start[0].text) else Span("")
    return [lead, Span(text.removeprefix(lead.text))]


def _folded(header: str, width: int) -> list[str]:
    """Break after punctuation where there is some."""
    lines = []
    while width_of(header) > width:
        fits = next((at for at in range(width, 0, -1) if width_of(header[:at]) <= width), 1)
        at = max(header.rfind(mark, 0, fits) for mark in "_-./ ") + 1
        at = at if at > fits // 3 else fits
        lines.append(header[:at])
        header = header[at:]
    return [*lines, header]
