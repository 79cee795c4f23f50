"""One failure, with all that is needed to understand it and to run it again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from judge.judging.outputs import SHOWN
from judge.model.result import OPEN_MISMATCHES, Outcome, Reason, Result, ResultKey, row_title
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Line, Listing, Prose, Span, plain
from judge.reports.failure_kinds import FailureKind
from judge.reports.overview import Failure, Overview
from judge.reports.text import cut, escape, own_paths
from judge.reports.views.diff import diff_lines
from judge.units import count

_BRIEF_LINES = 7
_INPUT_LINES = 12
_STDERR_LINES = 10
_COMPILER_LINES = 25
_ALL_LINES = 200
_UNREAD_INPUT = (
    "It never read its input. If it opens a file by name, add --input-file NAME."
    ' If it takes the name of the file as an argument, set `args: "{input}"`.'
)


def failure_blocks(overview: Overview, failure: Failure, width: int) -> list[Block]:
    first, case = failure.results[0], failure.row.case
    names = ", ".join(result.solution for result in failure.results)
    is_open = first.reason in OPEN_MISMATCHES
    lead = Span("MAY BE RIGHT", "note") if is_open else Span(first.verdict, "bad")
    title = [lead, Span("  "), Span(names, "strong")]
    width -= 2
    if first.verdict is Verdict.CE:
        message = quoted("compiler", own_paths(first.message), width, _COMPILER_LINES, wrap=True)
        return [Prose([[*title, Span(" does not compile")]]), Listing(message)]
    if first.reason in (Reason.NO_TOOLCHAIN, Reason.MISSING_DEPENDENCY):
        return [Prose([[*title, Span(" could not be judged")]]), message_block(first)]
    title.append(Span(f" on {failure.row.title}"))
    if first.verdict is Verdict.JE and not first.ran:
        title[2:] = [Span(case.name, "strong"), Span(" could not be judged")]
    if case.place:
        title.append(Span(f"  (case from {case.place})", "faint"))
    if first.worker:
        title.append(Span(f"  ran on {first.worker}", "faint"))
    lines = quoted("input", case.input, width, _INPUT_LINES, clipped=case.input_clipped)
    lines = ([] if case.is_personal else lines) + evidence(first, width)
    lines.append(
        [Span("again: ", "faint"), Span(overview.rerun_command(failure.row, failure.results))]
    )
    blocks: list[Block] = [Prose([title]), message_block(first), Listing(lines)]
    if failure.stands_for:
        blocks.append(Prose(list(map(_other_rows, failure.stands_for)), attached=True))
    return blocks + explained(failure.results, overview.explanations, width)


def explained(
    results: Iterable[Result], explanations: Mapping[ResultKey, str], width: int
) -> list[Block]:
    blocks: list[Block] = []
    for result in results:
        if text := explanations.get(result.key):
            blocks += [explanation_heading(result), *explanation_blocks(text, width)]
    return blocks


def _other_rows(kind: FailureKind) -> Line:
    first, named, others = kind.smallest, kind.other_rows, kind.total - 1
    rest = f" and {others - len(named):,} more" if others > len(named) else ""
    return [
        Span(f"That is the smallest. {first.solution} also gets {first.verdict} on ", "faint"),
        Span(f"{', '.join(named)}{rest}"),
        Span("; --verbose shows all.", "faint"),
    ]


def explanation_heading(result: Result) -> Prose:
    where = row_title(result.case, result.part)
    return Prose(
        [[Span("WHY", "note"), Span(f"  {result.solution} gets {result.verdict} on {where}")]]
    )


def explanation_blocks(text: str, width: int) -> list[Block]:
    """Lay out an explanation. Its lines that start with a space are quoted from a source."""
    return [
        Listing([plain(cut(escape(line.expandtabs(4)), width - 2), "strong")])
        if line.startswith(" ")
        else Prose([plain(line)], attached=True)
        for line in text.split("\n")
    ]


def remark_blocks(result: Result, width: int) -> list[Block]:
    """Show what a run that passed wrote to standard error, and its conversation."""
    if not (lines := [*_conversation(result, width - 2), *_stderr(result, width - 2, _ALL_LINES)]):
        return []
    where = f" on {row_title(result.case, result.part)}"
    title = [Span(result.verdict, "good"), Span("  "), Span(result.solution, "strong"), Span(where)]
    return [Prose([title]), Listing(lines)]


def message_block(result: Result) -> Prose:
    return Prose(list(map(plain, message_lines(result, _STDERR_LINES))), True)


def message_lines(result: Result, most: int | None = None) -> list[str]:
    lines = own_paths(result.message).split("\n")[:most]
    if result.input_unread and result.verdict in (Verdict.WA, Verdict.DIFF):
        lines.append(_UNREAD_INPUT)
    return lines


def evidence(result: Result, width: int) -> list[Line]:
    """What a solution printed, against what it should have."""
    lines: list[Line] = []
    if result.answer_line is not None and result.answer_line != result.answer:
        lines.append(
            [Span("taken from: ", "faint"), Span(cut(escape(result.answer_line), width - 12))]
        )
    lines += _conversation(result, width)
    if result.difference:
        lines += diff_lines(result.difference, result.basis, width)
    elif result.output and not result.conversation:
        lines += quoted("output", result.output, width, _INPUT_LINES)
    return lines + _stderr(result, width, _STDERR_LINES)


def brief_evidence(outcome: Outcome, width: int) -> list[Line]:
    """Give the difference, or the exception."""
    if outcome.verdict is Verdict.RE and (stderr := own_paths(outcome.stderr).strip()):
        rows = stderr.split("\n")
        named = (row for row in reversed(rows) if re.search("Error|Exception|panic|what", row))
        return [[Span("stderr  ", "faint"), Span(cut(escape(next(named, rows[-1])), width - 8))]]
    difference = outcome.difference
    return diff_lines(difference, outcome.basis, width, _BRIEF_LINES) if difference else []


def _conversation(result: Result, width: int) -> list[Line]:
    text = "\n".join(result.conversation)
    return quoted("the end of the conversation", text, width, 20) if text else []


def _stderr(result: Result, width: int, most: int) -> list[Line]:
    if not result.stderr.strip():
        return []
    rows = own_paths(result.stderr).rstrip().split("\n")
    is_whole = len(rows) <= most and len(result.stderr) < SHOWN
    label = "stderr" if is_whole else "the end of stderr"
    return quoted(label, "\n".join(rows[-most:]), width, most, wrap=True)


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
        lines += [[Span("| ", "margin"), Span(piece)] for piece in pieces]
    if clipped:
        lines.append(plain("… and more", "faint"))
    elif len(rows) > most:
        lines.append(plain(f"… {count(len(rows) - most, 'more line')}", "faint"))
    return lines
