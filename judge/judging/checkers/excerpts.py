"""Cutting a small window out of a text of any size."""

from __future__ import annotations

import re

from judge.content import Content, decode
from judge.judging.checkers.streams import Spot
from judge.model.result import Excerpt

_WHOLE_UP_TO = 40  # Lines; a grid is best seen whole.
_CONTEXT = 3
_WIDEST = 240
_LEFT_OF_MARK = 60
_CONTINUATION = re.compile(rb"[\x80-\xbf]{0,3}")


def excerpt(content: Content, mark: Spot | None) -> Excerpt:
    line, offset = mark or Spot(0, 0)
    left = offset - _LEFT_OF_MARK if offset > _WIDEST - _LEFT_OF_MARK else 0
    near = range(max(line - _CONTEXT, 0), line + _CONTEXT + 1)
    kept, end, size = _collect(content, {*near, *range(_WHOLE_UP_TO)}, left)
    total = end.line + (end.offset > 0)
    shown = range(total) if total <= _WHOLE_UP_TO else range(near.start, min(near.stop, total))
    rows = {number: kept.get(number, b"") for number in shown}
    before_mark = rows.get(line, b"")[: offset - left]
    # A mark inside a character belongs at the character's start.
    while before_mark and _splits(rows[line], len(before_mark)):
        before_mark = before_mark[:-1]
    return Excerpt(
        lines=tuple(_show(row, left) for row in rows.values()),
        first_line=shown.start + 1,
        first_column=left + 1,
        total_lines=total,
        size=size,
        line=line + 1 if mark else 0,
        column=left + len(_show(before_mark, left)) + 1,
    )


def is_cut(line: str) -> bool:
    """Whether a line of an excerpt goes on past what is shown."""
    return line.endswith("…") and len(line.encode()) >= _WIDEST


def is_whole(text: Excerpt) -> bool:
    has_all_lines = len(text.lines) == text.total_lines and text.first_column == 1
    return has_all_lines and not any(map(is_cut, text.lines))


def _splits(row: bytes, at: int) -> bool:
    return decode(row[:at]) + decode(row[at:]) != decode(row)


def _show(row: bytes, left: int) -> str:
    if left and (orphans := _CONTINUATION.match(row)):
        row = row[orphans.end() :]
    if len(row) <= _WIDEST:
        return decode(row)
    cut = next((at for at in range(_WIDEST, _WIDEST - 4, -1) if not _splits(row, at)), _WIDEST)
    return decode(row[:cut]) + "…"


def _collect(content: Content, wanted: set[int], left: int) -> tuple[dict[int, bytes], Spot, int]:
    """Read the wanted lines, from byte `left` on. Also find the text's end and its size."""
    kept: dict[int, bytes] = {}
    spot, size = Spot(0, 0), 0
    for chunk in content.chunks():
        end = spot.after(chunk)
        if here := [number for number in wanted if spot.line <= number <= end.line]:
            rows = chunk.split(b"\n", max(here) - spot.line + 1)
            for number in here:
                skip = left - (spot.offset if number == spot.line else 0)
                piece = rows[number - spot.line][max(skip, 0) : max(skip + _WIDEST + 4, 0)]
                kept[number] = kept.get(number, b"") + piece
        spot, size = end, size + len(chunk)
    return kept, spot, size
