"""Each run as data for the page. Its texts get room by how much a reader will want them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from judge.judging.outputs import SHOWN
from judge.model.attachments import MOST_FRAMES, Attachments, Frame
from judge.model.result import Basis, Difference, Result
from judge.model.verdict import Verdict
from judge.reports.blocks import Span
from judge.reports.html.document import Item, spans_of
from judge.reports.html.store import Store, as_json
from judge.reports.overview import Overview, TableRow, needs_voters
from judge.reports.text import escape, escape_lines
from judge.reports.views.diff import Side, sides_of, standard_of
from judge.reports.views.failure import message_lines
from judge.reports.views.matrix import time_of, verdict_style
from judge.reports.views.scores import show_score, show_share
from judge.units import MB, count, show_bytes, show_limit

_ROOM_FOR_DETAILS = 3 * MB
_ROOM_FOR_WHOLE_TEXTS = 4 * MB
_ROOM_FOR_FRAMES = 1 * MB
Text = tuple[int, bool] | None  # Its number in the store, and whether it is whole.


class _Urgency(IntEnum):
    LINKED = 0  # A solution's first failure, or its slowest run.
    UNEXPECTED = 1
    DECLARED = 2
    PASSED = 3


class Runs:
    def __init__(self, store: Store, attachments: Attachments) -> None:
        self._attachments = attachments
        self._details = store.room(_ROOM_FOR_DETAILS)
        self._whole_texts = store.room(_ROOM_FOR_WHOLE_TEXTS)
        self._frames = store.room(_ROOM_FOR_FRAMES)

    def rows_of(self, overviews: Sequence[Overview]) -> list[list[Item]]:
        """Make the rows of each problem."""
        rows = [[_bare_row(overview, row) for row in overview.rows()] for overview in overviews]
        for urgency in _Urgency:
            for overview, own in zip(overviews, rows, strict=True):
                for row, item in zip(overview.rows(), own, strict=True):
                    self._fill(overview, row, item, urgency)
        return rows

    def _fill(self, overview: Overview, row: TableRow, item: Item, urgency: _Urgency) -> None:
        for result, cell in zip(_in_columns(overview, row), item["cells"], strict=True):
            if result and _urgency(overview, result) is urgency:
                whole = self._attachments.outputs.get(result.key)
                is_cut = result.output.endswith("…") and len(result.output) > SHOWN // 4
                details = None if self._details.is_full else as_json(_details(overview, result))
                cell += [
                    details and self._details.add(details),
                    self._text(whole, result.output, is_cut),
                ]
                if "input" not in item:
                    item |= self._texts_of_row(overview, row)

    def _texts_of_row(self, overview: Overview, row: TableRow) -> Item:
        kept, problem, case = self._attachments, overview.problem.name, row.case
        whole = kept.inputs.get((problem, case.name))
        texts: Item = {"input": self._text(whole, case.input, case.input_clipped)}
        expected = kept.expected.get((problem, case.name, row.part))
        has_only_scores = overview.problem.objective and not expected
        if expected is not None and not has_only_scores:
            start = expected[:SHOWN].decode(errors="ignore")
            texts["expected"] = self._text(expected, start, len(expected) > SHOWN)
        elif not has_only_scores and any(
            result.verdict is Verdict.AC or result.difference for result in row.cells.values()
        ):
            texts["expected"] = None
        if (frames := kept.frames.get((problem, case.name))) and not self._frames.is_full:
            texts["frames"] = self._frames.add(as_json(_packed(frames)))
        return texts

    def _text(self, whole: bytes | None, start: str, is_cut: bool) -> Text:
        if whole is not None and (number := self._whole_texts.add(whole)) is not None:
            return number, True
        start = start.removesuffix("…") if is_cut else start
        number = self._details.add(start.encode(errors="backslashreplace"))
        return None if number is None else (number, not is_cut)


def _in_columns(overview: Overview, row: TableRow) -> Iterator[Result | None]:
    return map(row.cells.get, overview.summaries)


def _urgency(overview: Overview, result: Result) -> _Urgency:
    profile = overview.profiles[result.solution]
    linked = profile.first_failure, profile.first_declared_failure, profile.slowest
    if any(neighbour and neighbour.case == result.case for neighbour in linked):
        return _Urgency.LINKED
    if overview.is_unexpected(result):
        return _Urgency.UNEXPECTED
    return _Urgency.DECLARED if result.verdict.failed else _Urgency.PASSED


def _bare_row(overview: Overview, row: TableRow) -> Item:
    case, bases = row.case, [result.basis for result in row.cells.values()]
    return {
        "case": escape(case.name),
        "part": row.part,
        "words": overview.rerun.for_row(case.name, row.part),
        "limit": (case.time_limit * 1000, show_limit(case.time_limit)),
        "place": escape(case.place),
        "isPersonal": case.is_personal,
        "standard": standard_of(Basis.REFERENCE if Basis.REFERENCE in bases else bases[0]),
        "cells": [result and _bare_cell(overview, result) for result in _in_columns(overview, row)],
    } | _scores(overview, row)


def _scores(overview: Overview, row: TableRow) -> Item:
    """Give each solution's score as words, and its relative score as a number and as words."""
    if not (objective := overview.problem.objective):
        return {}
    best = overview.best_score(row)

    def described(score: float | None) -> tuple[str, float, str] | None:
        share = objective.relative(score, best)
        return None if score is None else (show_score(score), share, show_share(share))

    scores = [result and described(result.score) for result in _in_columns(overview, row)]
    return {"best": show_score(best), "scores": scores}


def _bare_cell(overview: Overview, result: Result) -> list[object]:
    """Give a verdict, its style, and its time and memory, each as a number and as words."""
    style = verdict_style(result.verdict, overview.is_unexpected(result))
    cpu_ms = round(result.cpu_ms, 1) if result.wall_ms else None
    memory = show_bytes(result.memory_kib * 1024) if result.memory_kib else ""
    return [result.verdict, style, cpu_ms, time_of(result), result.memory_kib, memory]


def _details(overview: Overview, result: Result) -> Item:
    details = {
        "message": escape_lines("\n".join(message_lines(result))),
        "why": escape_lines(overview.explanations.get(result.key, "")),
        "diff": result.difference and _diff(result.difference, result.basis),
        "taken": result.answer_line != result.answer and result.answer_line,
        "conversation": "\n".join(result.conversation),
        "stderr": result.stderr,
        "isStderrCut": len(result.stderr) >= SHOWN,
        "worker": escape(result.worker),
        "needsVoters": needs_voters(result),
    }
    return {name: value for name, value in details.items() if value}


@lru_cache(maxsize=1000)
def _diff(difference: Difference, basis: Basis) -> list[Item]:
    return list(map(_side, sides_of(difference, basis)))


def _side(side: Side) -> Item:
    text = side.text
    numbers = range(text.first_line, text.first_line + len(text.lines))
    lead = [Span("…", "faint")] if text.first_column > 1 else []
    blank = {piece.line for piece in side.marks if not piece.text}
    lines = [[Span("(blank)", "mark")] if n in blank else lead + side.spans(n) for n in numbers]
    if text.line > text.total_lines or not lines:
        lines.append([side.ending()])
    extent = []
    if len(numbers) < text.total_lines:
        extent.append(f"{count(len(numbers), 'line')} of {text.total_lines:,}")
    if lead:
        extent.append(f"from column {text.first_column:,}")
    return {
        "label": side.label + (f" ({', '.join(extent)})" if extent else ""),
        "first": text.first_line,
        "total": text.total_lines,
        "lines": list(map(spans_of, lines)),
        "at": (text.line, text.column - text.first_column),
    }


def _packed(frames: Sequence[Frame]) -> Item:
    """Pack each frame as a caption, a text, and whether that extends the previous frame."""
    packed = []
    for previous, frame in pairwise([None, *frames]):
        assert frame
        added = frame.added_to(previous)
        text = frame.text if added is None else added
        packed.append((escape(frame.caption), escape_lines(text), added is not None))
    return {"frames": packed, "mayGoOn": len(frames) == MOST_FRAMES}
