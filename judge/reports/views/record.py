"""The answers that were recorded, and why others were not."""

from __future__ import annotations

from judge.formats.loaded import RECORDED_FILE
from judge.model.gaps import GapKind, Status
from judge.model.recording import RecordedProblem, RecordReport
from judge.reports.blocks import Block, Line, Prose, Span, Style, Table, plain, say
from judge.reports.text import cut, escape
from judge.reports.views.gaps import gap_lines, open_kinds, status_span
from judge.units import count
from judge.yaml_io.writing import word

_WIDEST_ANSWER = 28
_MOST_MISSING = 5
_SKIPS = (GapKind.MISSING_INPUT, GapKind.MISSING_LANGUAGE)
_LEADS = {GapKind.MISSING_ANSWER: "NOT RECORDED", GapKind.DOUBTFUL_ANSWER: "DOUBTFUL"}


def record_blocks(report: RecordReport, has_judge_yaml: bool) -> list[Block]:
    problems = report.problems
    parts = sorted(
        {part for problem in problems for part in problem.shown}, key=lambda part: part or 0
    )
    rows = [
        [plain(problem.name), _status(problem)]
        + [plain(cut(escape(problem.shown.get(part, "")), _WIDEST_ANSWER)) for part in parts]
        for problem in problems
    ]
    headers = ["problem", "result", *(f"part {part}" if part else "answer" for part in parts)]
    blocks: list[Block] = [Table(headers, rows)] if rows else []
    for recorded_problem in problems:
        blocks += [
            _entry("NOT RECORDED", "bad", recorded_problem, text)
            for text in recorded_problem.refusals
        ]
        for kind, lead in _LEADS.items():
            blocks += [
                _entry(lead, "note", recorded_problem, text)
                for text in recorded_problem.open.get(kind, ())
            ]
        blocks += [
            _entry("NOTE", "note", recorded_problem, text) for text in recorded_problem.remarks
        ]
    missing = [
        _entry("SKIP", "faint", problem, text) for problem in problems for text in _skips(problem)
    ]
    blocks += (
        [Prose([line for prose in missing[:_MOST_MISSING] for line in prose.lines])]
        if missing
        else []
    )
    if len(missing) > _MOST_MISSING:
        blocks.append(say(f"… and {len(missing) - _MOST_MISSING:,} more.", "faint"))
    if guarded := [problem.name for problem in problems if problem.has_output_digest]:
        text = (
            "Where no line was plainly the answer, a digest of the whole output was saved."
            f" So `judge run` still fails if the output changes, for: {', '.join(guarded)}."
        )
        blocks.append(say(text))
    if has_judge_yaml and (
        failing := [word(problem.name) for problem in problems if problem.will_fail]
    ):
        lead = (
            "`judge run` fails until those are mended. To leave them out, add them to judge.yaml:"
        )
        blocks.append(Prose([plain(lead), plain(f"ignore: [{', '.join(failing)}]", "strong")]))
    return [*blocks, Prose([*gap_lines(report.gaps), _conclusion(report)])]


def _skips(problem: RecordedProblem) -> list[str]:
    return [text for kind in _SKIPS for text in problem.open.get(kind, ())]


def _status(problem: RecordedProblem) -> Line:
    if problem.refusals or GapKind.MISSING_ANSWER in problem.open:
        text = "partly recorded" if problem.new or problem.new_outputs else "NOT RECORDED"
        return plain(text, "bad" if problem.refusals else "note")
    if problem.has_output_digest:
        return plain("output recorded", "note")
    if problem.deleted:
        return plain("answer deleted", "note")
    if _skips(problem) and not problem.shown:
        return plain("only examples" if problem.new or problem.kept else "skipped", "faint")
    if problem.new:
        return plain("recorded", "good")
    return plain("unchanged") if problem.kept else plain("no answer", "faint")


def _entry(lead: str, style: Style, problem: RecordedProblem, text: str) -> Prose:
    first, *rest = text.split("\n")
    title = [Span(lead, style), Span("  "), Span(problem.name, "strong"), Span(f": {first}")]
    return Prose([title, *(plain(f"  {line}") for line in rest)])


def _conclusion(report: RecordReport) -> Line:
    problems, status = report.problems, report.status
    saved = {
        "answer": sum(problem.new for problem in problems),
        "output": sum(problem.new_outputs for problem in problems),
    }
    amounts = " and ".join(count(number, noun) for noun, number in saved.items() if number)
    text = f"  saved {amounts} in {RECORDED_FILE}" if amounts else "  no new answer was saved"
    if deleted := sum(problem.deleted for problem in problems):
        text += f"; deleted {count(deleted, 'answer')}"
    figures = [
        (sum(problem.kept for problem in problems), "answer", "already known"),
        (sum(bool(problem.refusals) for problem in problems), "problem", "failed"),
        (sum(problem.open_examples for problem in problems), "example", "without a sure answer"),
    ]
    counts = [f"{count(number, noun)} {fate}" for number, noun, fate in figures if number]
    counts += [open_kinds(report.gaps)] if status is Status.UNSURE else []
    lead = Span("NOTHING RECORDED", "bad") if status is Status.NOT_JUDGED else status_span(status)
    return [lead, Span(text), Span(f" ({', '.join(counts)})" if counts else "", "faint")]
