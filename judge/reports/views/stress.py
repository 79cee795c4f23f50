"""The report of a stress test."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from judge.assessment.finding import Finding, Reach, SlowestRun, StressReport
from judge.content import decode
from judge.model.gaps import Status
from judge.model.result import Result
from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Span, Table, plain
from judge.reports.renderers.json_report import document, encode_result
from judge.reports.statement_words import readable
from judge.reports.text import cut, escape
from judge.reports.views.failure import evidence, explained, message_block, quoted
from judge.reports.views.gaps import gap_counts, gap_fields, gap_lines, open_kinds, status_span
from judge.reports.views.matrix import verdict_style
from judge.units import count, show_bytes, show_limit, show_seconds

_MOST_BYTES = 20_000
_MOST_ITEMS, _LONGEST_ITEM = 8, 400
_LONGEST_SHAPE = 120
_CAVEATS = {
    Reach.FAR_BELOW: "; far below the bounds",
    Reach.UNKNOWN: "; larger inputs may be allowed",
    Reach.GUESSED: "; only a guessed input",
}


def stress_blocks(report: StressReport, width: int) -> list[Block]:
    blocks: list[Block] = [Heading(f"{report.problem}: {', '.join(report.solutions)}")]
    if report.finding:
        blocks += _finding(report.finding, report.rounds, width)
    elif report.error:
        first, _, rest = report.error.partition("\n")
        blocks.append(Prose([[Span("ERROR", "bad"), Span(f"  {first}")]]))
        blocks += [Listing([plain(line) for line in rest.split("\n")])] if rest else []
    slowest = [_slowest_line(report.slowest)] if report.slowest else []
    return [*blocks, Prose([*slowest, *_conclusion(report)])]


def _slowest_line(run: SlowestRun) -> Line:
    share, limit = run.cpu_ms / 1000 / run.time_limit, f"the {show_limit(run.time_limit)} limit"
    took = f"{show_seconds(run.cpu_ms / 1000)}, {'under 1%' if share < 0.01 else f'{share:.0%}'}"
    took = f"{took} of {limit}"
    if run.timed_out:  # A run on a guessed input may be stopped early, and one may only wait.
        took = f"over {limit}" if share >= 1 else f"stopped after {took}"
    caveat = "" if run.timed_out and run.reach is not Reach.GUESSED else _CAVEATS.get(run.reach, "")
    shape = cut(escape(run.shape), _LONGEST_SHAPE)
    text = f"  {run.solution}: {took}, on {show_bytes(run.input_bytes)} ({shape}){caveat}"
    return [Span("SLOWEST", "note"), Span(text)]


def finding_lead(finding: Finding, rounds: int) -> Prose:
    lead = f"Round {rounds:,}, with seed {finding.seed}, failed"
    if finding.assumed and finding.has_samples and not finding.has_valid_input:
        lead = f"In {count(rounds, 'round')}, this failing input was the most like the samples"
    if len(finding.input) < finding.found_size:
        lead += (
            f". Shrunk from {show_bytes(finding.found_size)} to {show_bytes(len(finding.input))}"
        )
    return Prose([plain(f"{lead}. {finding.remark}".strip())])


def _finding(finding: Finding, rounds: int, width: int) -> list[Block]:
    results = finding.report.results
    has_parts = any(result.part for result in results)
    reference = finding.report.problems[0].summary.reference
    rows = [
        [
            plain(f"{reference} (reference)" if result.solution == reference else result.solution),
            *([plain(str(result.part))] if has_parts else []),
            plain(result.verdict, verdict_style(result.verdict, True)),
            plain(_brief(result, max(width // 2, 20))),
        ]
        for result in results
    ]
    first = next(result for result in results if result.verdict.failed)
    title = [Span(first.verdict, "bad"), Span("  "), Span(first.solution, "strong")]
    return [
        finding_lead(finding, rounds),
        Listing(quoted("input", decode(finding.input[:_MOST_BYTES]), width - 2, 30)),
        Table(["solution", *(["part"] if has_parts else []), "verdict", "output"], rows),
        Prose([[*title, Span(f" on part {first.part}" if first.part else "")]]),
        message_block(first),
        Listing(evidence(first, width - 2)),
        *cause_blocks(finding),
        *explained(results, finding.report.explanations, width),
        *doubt_blocks(finding, width),
    ]


def cause_blocks(finding: Finding) -> list[Block]:
    """Say what is special about the input, and what usually helps."""
    shrunk = " (before shrinking)" * (len(finding.input) < finding.found_size)
    facts = (("SHAPE", finding.shape and finding.shape + shrunk), ("CURE", finding.cure))
    lines: list[Line] = [
        [Span(label, "note"), Span(f"  {escape(text)}")] for label, text in facts if text
    ]
    blocks: list[Block] = [Prose(lines)] if lines else []
    explanations = "\n".join(finding.report.explanations.values())
    for hot in (own for own in finding.hot_lines if own.text.strip() not in explanations):
        where = f"  {hot.file}:{hot.line}: {hot.share:.0%} of the time goes here"
        quote = cut(escape(f"  {hot.line} | {hot.text.strip()}"), _LONGEST_SHAPE)
        blocks += [Prose([[Span("HOT", "note"), Span(where)]]), Listing([plain(quote, "strong")])]
    return blocks


def doubt_blocks(finding: Finding, width: int) -> list[Block]:
    """Say what the user must check before the finding proves a bug, or which input is valid."""
    if finding.valid_input is not None:
        text = (
            "The input above was shrunk by a guess, so it may be invalid. This valid one fails too:"
        )
        valid = decode(finding.valid_input[:_MOST_BYTES])
        return [Prose([plain(text)]), Listing(quoted("valid input", valid, width - 2, 10))]
    if finding.is_validated:
        return []
    unread = list(map(readable, finding.unread))
    lead, lines = Span("CHECK", "note"), list[Line]()
    for title, items in (
        ("that the input keeps these rules, which the judge did not understand", unread),
        ("that the problem allows this input, though", finding.departures),
    ):
        lines += [[lead, Span(f"  {title}:")]] if items else []
        lines += [plain(f"  - {cut(escape(item), _LONGEST_ITEM)}") for item in items[:_MOST_ITEMS]]
        if more := len(items[_MOST_ITEMS:]):
            lines.append(plain(f"  - {more:,} more; `judge describe` shows all", "faint"))
    like = "  that the problem allows this input."
    like += " The samples may not show every rule." * finding.has_samples
    return [Prose(lines or [[lead, Span(like)]])]


def _brief(result: Result, width: int) -> str:
    return cut(escape((result.output if result.answer is None else result.answer).strip()), width)


def _conclusion(report: StressReport) -> list[Line]:
    effort = (
        f"{count(report.rounds, 'round')} ({count(report.distinct, 'distinct input')}) from seed"
        f" {report.first_seed}, in {show_seconds(report.seconds)}"
    )
    finding = report.finding
    if finding is None:
        outcome = "stopped after" if report.error else "no failure in"
        counts = ", ".join(gap_counts(report.gaps, report.warnings))
        closing = [status_span(report.status), Span(f"  {outcome} {effort}")]
        if report.status is Status.UNSURE:
            closing.append(Span(f"; {open_kinds(report.gaps)}"))
        return [
            *gap_lines(report.gaps),
            [*closing, Span(f" ({counts})" if counts else "", "faint")],
        ]
    if finding.doubts:
        steps = [] if finding.saved_to else [gap.step for gap in report.gaps if gap.is_open]
        fate = "sometimes fails" if finding.flaky else "fails"
        kinds = open_kinds(report.gaps) or "allowed"
        closing = [
            status_span(report.status),
            Span(f"  {finding.failing} {fate} on an input that may be invalid ({kinds})"),
            Span(f"; {effort}", "faint"),
        ]
        return [*map(plain, [*steps, *finding.saving_remark.splitlines()]), closing]
    if finding.flaky:
        text = "  the failure did not repeat on the same input, so it was not saved"
        return [[Span("FLAKY", "bad"), Span(text), Span(f"; {effort}", "faint")]]
    closing = [Span("FAILED", "bad"), Span(f"  {finding.failing}"), Span(f"; {effort}", "faint")]
    return [*(plain(line) for line in finding.saving_remark.splitlines()), closing]


def stress_json(report: StressReport) -> Iterator[str]:
    finding = report.finding
    found = finding and {
        "input": decode(finding.input),
        "seed": finding.seed,
        "results": [encode_result(result, finding.report) for result in finding.report.results],
        "saved_to": finding.saved_to,
        "flaky": finding.flaky,
        "vouched": finding.is_validated,
        "assumed": finding.assumed
        and dict(zip(("input_format", "constraints"), finding.assumed, strict=True)),
        "valid_input": None if finding.valid_input is None else decode(finding.valid_input),
        "unread": finding.unread,
        "unlike_samples": finding.departures,
        "remark": finding.remark,
        "shape": finding.shape,
        "cure": finding.cure,
        "hot_lines": [line._asdict() for line in finding.hot_lines],
    }
    fields: dict[str, object] = {
        "rounds": report.rounds,
        "distinct_inputs": report.distinct,
        "finding": found,
    }
    fields["slowest"] = report.slowest and asdict(report.slowest)
    notices = {"warnings": list(report.warnings), **gap_fields(report.gaps)}
    return document(
        "stress", report.status is Status.OK, {**fields, "error": report.error, **notices}
    )
