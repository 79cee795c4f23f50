"""A problem's results as data for the page, within a size that still opens at once."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from judge.model.frame import Animations, Frame
from judge.model.result import Basis, Excerpt, Result
from judge.reports.diff_view import is_grid
from judge.reports.matrix_view import verdict_style
from judge.reports.overview import Overview, TableRow
from judge.reports.page.document import Item, compact
from judge.reports.text import escape, escape_lines

_DETAIL_BYTES = 1_500_000
_FRAME_BYTES = 1_000_000
_BRIEF = 40  # Bytes of each text, once the room for details is used up.


class _Room:
    def __init__(self, size: int) -> None:
        self._left = size

    def takes(self, value: object) -> bool:
        self._left -= len(compact(value).encode()) if self._left > 0 else 0
        return self._left > 0


def matrices(overviews: Sequence[Overview], animations: Animations) -> list[Item]:
    """Make each problem's matrix. Unexpected failures get room first, and then declared ones."""
    rows_of = {overview: list(overview.rows()) for overview in overviews}
    rows = [(overview, row) for overview in overviews for row in rows_of[overview]]
    room, data = _Room(_DETAIL_BYTES), {}
    for overview, row in sorted(rows, key=lambda pair: _urgency(*pair)):
        full = _row(overview, row, True)
        data[id(row)] = full if room.takes(full) else _row(overview, row, False)
    room = _Room(_FRAME_BYTES)
    packed = {
        key: animation
        for key, frames in animations.items()
        if room.takes(animation := _packed(frames))
    }
    return [
        {
            "type": "matrix",
            "name": escape(overview.problem.name),
            "solutions": [escape(solution.name) for solution in overview.problem.solutions],
            "rows": [data[id(row)] for row in rows_of[overview]],
            "animations": {
                escape(case): animation
                for (problem, case), animation in packed.items()
                if problem == overview.problem.name and animation
            },
        }
        for overview in overviews
    ]


def _urgency(overview: Overview, row: TableRow) -> tuple[bool, bool]:
    results = row.cells.values()
    return not any(map(overview.is_unexpected, results)), not any(r.verdict.failed for r in results)


def _row(overview: Overview, row: TableRow, full: bool) -> Item:
    results = (row.cells.get(solution.name) for solution in overview.problem.solutions)
    item: Item = {
        "case": escape(row.case.name),
        "limit": row.case.time_limit * 1000,
        "cells": [result and _cell(overview, row, result, full) for result in results],
    }
    if row.part:
        item["part"] = row.part
    if not full:
        return item | {"input": _brief(row.case.input), "brief": 1}
    text = escape_lines(row.case.input) + ("…" if row.case.input_clipped else "")
    return item | {"input": text, "place": escape(row.case.place)}


def _cell(overview: Overview, row: TableRow, result: Result, full: bool) -> list[object]:
    """The verdict, its style, CPU ms, KiB, and the texts."""
    style = verdict_style(result.verdict, overview.is_unexpected(result))
    figures = [
        result.verdict,
        style,
        round(result.cpu_ms, 1) if result.ran else None,
        result.memory_kib,
    ]
    texts = {"message": result.message, "output": result.output}
    if not full:
        return [*figures, {name: _brief(text) for name, text in texts.items() if text}]
    texts |= {"stderr": result.stderr, "conversation": "\n".join(result.conversation)}
    if result.answer_line not in (None, result.answer):
        texts["taken"] = result.answer_line or ""
    texts["why"] = overview.explanations.get(result.key, "")
    if result.verdict.failed and overview.can_rerun:
        texts["again"] = overview.rerun_command(row, [result])
    details: Item = {name: escape_lines(text) for name, text in texts.items() if text}
    if difference := result.difference:
        standard = "majority" if result.basis is Basis.VOTE else result.basis.value
        sides = [_side(difference.expected, standard), _side(difference.actual, "actual")]
        details["diff"] = {"sides": sides, "grid": is_grid(difference)}
    return [*figures, details]


def _side(text: Excerpt, label: str) -> Item:
    lead = "…" if text.first_column > 1 else ""
    lines = [lead + escape(line) for line in text.lines]
    return {
        "label": label,
        "lines": lines,
        "first": text.first_line,
        "total": text.total_lines,
        "at": text.line,
    }


def _brief(text: str) -> str:
    shown = escape_lines(text[:_BRIEF])
    while len(compact(shown).encode()) > _BRIEF:
        shown = shown[: len(shown) * 3 // 4]
    return shown if shown == escape_lines(text[: _BRIEF + 1]) else shown + "…"


def _packed(frames: Sequence[Frame]) -> list[tuple[str, str, bool]]:
    """Pack each frame as a caption, a text, and whether that extends the previous frame."""
    packed = []
    for previous, frame in pairwise([None, *frames]):
        assert frame
        added = frame.added_to(previous)
        text = frame.text if added is None else added
        packed.append((escape(frame.caption), escape_lines(text), added is not None))
    return packed
