"""One failure, with all that is needed to understand it and to run it again."""

from __future__ import annotations

from judge.model.result import Basis, Reason, Result
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Line, Listing, Prose, Span, plain
from judge.reports.diff_view import diff_lines
from judge.reports.overview import Failure, Overview
from judge.reports.text import cut, escape
from judge.units import count

_INPUT_LINES = 12
_STDERR_LINES = 10
_COMPILER_LINES = 25
_STANDARDS = {Basis.EXPECTED: "expected", Basis.REFERENCE: "reference", Basis.VOTE: "majority"}


def failure_blocks(overview: Overview, failure: Failure, width: int) -> list[Block]:
    first, case = failure.results[0], failure.row.case
    names = ", ".join(result.solution for result in failure.results)
    title = [Span(first.verdict, "bad"), Span("  "), Span(names, "strong")]
    width -= 2
    if first.verdict is Verdict.CE:
        message = quoted("compiler", first.message, width, _COMPILER_LINES, wrap=True)
        return [Prose([[*title, Span(" does not compile")]]), Listing(message)]
    if first.reason is Reason.NO_TOOLCHAIN:
        return [Prose([[*title, Span(" could not be judged")]]), explanation(first)]
    title.append(Span(f" on {failure.row.title}"))
    if first.verdict is Verdict.JE and not first.ran:
        title[2:] = [Span(case.name, "strong"), Span(" could not be judged")]
    if case.place:
        title.append(Span(f"  {case.place}", "faint"))
    lines = quoted("input", case.input, width, _INPUT_LINES, clipped=case.input_clipped)
    lines += evidence(first, width)
    lines.append(
        [Span("again: ", "faint"), Span(overview.rerun_command(failure.row, failure.results))]
    )
    return [Prose([title]), explanation(first), Listing(lines)]


def explanation(result: Result) -> Prose:
    lines = result.message.split("\n")[:_STDERR_LINES]
    if result.input_unread and result.verdict in (Verdict.WA, Verdict.DIFF):
        lines.append('It never read its input. If it wants a path to that, set `args: "{input}"`.')
    return Prose(list(map(plain, lines)), True)


def evidence(result: Result, width: int) -> list[Line]:
    """What a solution printed, against what it should have."""
    lines: list[Line] = []
    if result.answer_line is not None and result.answer_line != result.answer:
        lines.append(
            [Span("taken from: ", "faint"), Span(cut(escape(result.answer_line), width - 12))]
        )
    if result.conversation:
        lines += quoted("the end of the conversation", "\n".join(result.conversation), width, 20)
    if result.difference:
        lines += diff_lines(result.difference, width, (_STANDARDS[result.basis], "actual"))
    elif result.output and not result.conversation:
        lines += quoted("output", result.output, width, _INPUT_LINES)
    if result.stderr.strip():
        rows = result.stderr.rstrip().split("\n")
        label = "stderr" if len(rows) <= _STDERR_LINES else "the end of stderr"
        lines += quoted(label, "\n".join(rows[-_STDERR_LINES:]), width, _STDERR_LINES, wrap=True)
    return lines


def quoted(
    label: str, text: str, width: int, most: int, clipped: bool = False, wrap: bool = False
) -> list[Line]:
    """A labelled text. `wrap` is for messages, whose ends matter and whose columns do not."""
    if not text:
        return [plain(f"{label}: (empty)", "faint")]
    rows = text.removesuffix("\n").split("\n")
    lines = [plain(label, "faint")]
    room = max(width - 2, 10)
    for row in rows[:most]:
        row = escape(row.expandtabs(4) if wrap else row)
        pieces = [cut(row, room)]
        while wrap and len(pieces) < 4 and pieces[-1] != row:
            pieces[-1] = pieces[-1][:-1]
            row = row[len(pieces[-1]) :]
            pieces.append(cut(row, room))
        lines += [[Span("| ", "faint"), Span(piece)] for piece in pieces]
    if clipped:
        lines.append(plain("… and more", "faint"))
    elif len(rows) > most:
        lines.append(plain(f"… {count(len(rows) - most, 'more line')}", "faint"))
    return lines
