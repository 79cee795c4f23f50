"""The answers that were recorded, and why others were not."""

from __future__ import annotations

from judge.documents.writing import word
from judge.formats.loaded import RECORDED_FILE
from judge.model.recording import RecordedProblem, RecordReport
from judge.reports.blocks import Block, Line, Prose, Span, Style, Table, plain, say
from judge.reports.text import cut, escape
from judge.units import count

_WIDEST_ANSWER = 28
_MOST_MISSING = 5


def record_blocks(report: RecordReport, has_layout: bool) -> list[Block]:
    problems = report.problems
    parts = sorted({part for one in problems for part in one.shown}, key=lambda part: part or 0)
    rows = [
        [plain(one.name), _status(one)]
        + [plain(cut(escape(one.shown.get(part, "")), _WIDEST_ANSWER)) for part in parts]
        for one in problems
    ]
    headers = ["problem", "result", *(f"part {part}" if part else "answer" for part in parts)]
    blocks: list[Block] = [Table(headers, rows)] if rows else []
    for one in problems:
        blocks += [_entry("NOT RECORDED", "bad", one, text) for text in one.refusals]
        blocks += [_entry("NOTE", "note", one, text) for text in one.remarks]
    missing = [_entry("SKIP", "faint", one, text) for one in problems for text in one.missing]
    blocks += (
        [Prose([line for one in missing[:_MOST_MISSING] for line in one.lines])] if missing else []
    )
    if len(missing) > _MOST_MISSING:
        blocks.append(say(f"… and {len(missing) - _MOST_MISSING:,} more.", "faint"))
    if guarded := [one.name for one in problems if one.has_output_digest]:
        text = (
            "Where no line was plainly the answer, a digest of the whole output was saved."
            f" So `judge run` still fails if the output changes, for: {', '.join(guarded)}."
        )
        blocks.append(say(text))
    if has_layout and (failing := [word(one.name) for one in problems if one.will_fail]):
        lead = (
            "`judge run` fails until those are mended. To leave them out, add them to judge.yaml:"
        )
        blocks.append(Prose([plain(lead), plain(f"ignore: [{', '.join(failing)}]", "strong")]))
    return [*blocks, Prose([_conclusion(report)])]


def _status(problem: RecordedProblem) -> Line:
    if problem.has_output_digest:
        return plain("output recorded", "note")
    if problem.refusals:
        return plain("partly recorded" if problem.new else "NOT RECORDED", "bad")
    if problem.missing and not problem.shown:
        return plain("only examples" if problem.new or problem.kept else "skipped", "faint")
    if problem.new:
        return plain("recorded", "good")
    return plain("unchanged") if problem.kept else plain("no answer", "faint")


def _entry(lead: str, style: Style, problem: RecordedProblem, text: str) -> Prose:
    first, *rest = text.split("\n")
    title = [Span(lead, style), Span("  "), Span(problem.name, "strong"), Span(f": {first}")]
    return Prose([title, *(plain(f"  {line}") for line in rest)])


def _conclusion(report: RecordReport) -> Line:
    new, kept = sum(one.new for one in report.problems), sum(one.kept for one in report.problems)
    text = (
        f"  saved {count(new, 'answer')} in {RECORDED_FILE}" if new else "  no new answer was saved"
    )
    figures = {
        "already known": kept,
        "with an answer that was not recorded": sum(bool(one.refusals) for one in report.problems),
        "skipped": sum(bool(one.missing) for one in report.problems),
        "without a sure answer": sum(one.open_examples for one in report.problems),
    }
    nouns = ("answer", "problem", "problem", "example")
    counts = [
        f"{count(number, noun)} {fate}"
        for noun, (fate, number) in zip(nouns, figures.items(), strict=True)
        if number
    ]
    lead = {0: "OK", 1: "INCOMPLETE", 2: "NOTHING RECORDED", 130: "INTERRUPTED"}[report.exit_status]
    summary = Span(f" ({', '.join(counts)})" if counts else "", "faint")
    return [Span(lead, "bad" if report.exit_status else "good"), Span(text), summary]
