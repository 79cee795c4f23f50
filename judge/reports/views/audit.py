"""The report of an audit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from judge.content import decode
from judge.model.audit import AuditReport, Counterexample, MutantResult, MutantStatus
from judge.model.gaps import Status
from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Span, plain, say
from judge.reports.renderers.json_report import document
from judge.reports.renderers.renderings import Renderings
from judge.reports.text import cut, escape, names_within
from judge.reports.views.failure import brief_evidence, quoted
from judge.reports.views.gaps import gap_fields, gap_lines, open_kinds, status_span
from judge.units import count, show_bytes, show_seconds

_MOST_LINES = 8  # Of the source, that are shown with their survivors.
_MOST_ON_A_LINE = 3
_MOST_LISTED = 8
_INPUT_LINES = 6
_LARGEST_IN_JSON = 1 << 16
_UNKNOWN = {
    True: "no case catches these, and no input has shown them to be bugs",
    False: "there was no time to run all of the cases on these",
}


def of_audit(report: AuditReport, everything: bool) -> Renderings:
    return Renderings(
        lambda width: audit_blocks(report, width, everything), {".json": lambda: audit_json(report)}
    )


def audit_blocks(report: AuditReport, width: int, everything: bool) -> list[Block]:
    helpers = {mutant.file for mutant in report.mutants} - {report.source}
    files = report.source + (f" and {count(len(helpers), 'helper file')}" if helpers else "")
    blocks: list[Block] = [Heading(f"{report.problem}: changes to {files}")]
    blocks += _survivor_blocks(report, width, everything)
    for is_tried, title in _UNKNOWN.items() if everything else ():
        if unknown := [
            mutant_result
            for mutant_result in _having(report, MutantStatus.UNKNOWN)
            if mutant_result.is_tried == is_tried
        ]:
            lines = [
                plain(cut(escape(f"{_place(report, m)}: {m.change}"), width - 2)) for m in unknown
            ]
            blocks += [Prose([[Span("UNKNOWN", "faint"), Span(f"  {title}")]]), Listing(lines)]
    if failure := report.own_failure:
        text = f"  {report.solution} itself differs from the reference, and no case shows it"
        blocks += [
            Prose([[Span("WRONG", "bad"), Span(text)]]),
            Listing(_failure_lines(failure, width)),
        ]
    if weaknesses := list(_weaknesses(report, None if everything else _MOST_LISTED)):
        blocks.append(Prose(weaknesses))
    return [*blocks, Prose([*_advice(report), *gap_lines(report.gaps), _closing(report)])]


def _place(report: AuditReport, mutant: MutantResult) -> str:
    return f"line {mutant.line}" + (f" of {mutant.file}" if mutant.file != report.source else "")


def _having(report: AuditReport, status: MutantStatus) -> list[MutantResult]:
    return [mutant for mutant in report.mutants if mutant.status is status]


def _survivor_blocks(report: AuditReport, width: int, everything: bool) -> list[Block]:
    by_line: dict[str, list[MutantResult]] = {}
    for mutant in (survivors := _having(report, MutantStatus.SURVIVED)):
        by_line.setdefault(_place(report, mutant), []).append(mutant)
    blocks: list[Block] = []
    shown = 0
    for place, own in list(by_line.items())[: None if everything else _MOST_LINES]:
        line = report.lines[own[0].file][own[0].line - 1]
        code = cut(escape(" ".join(line.split())), max(width - len(place) - 16, 20))
        blocks.append(
            Prose([[Span("SURVIVED", "bad"), Span(f"  {place}: "), Span(code, "strong")]])
        )
        own = own if everything else own[:_MOST_ON_A_LINE]
        shown += len(own)
        for mutant in own:
            assert mutant.counterexample
            title = [Span(mutant.change), Span(f" ({mutant.kind})", "faint")]
            lines = [
                [Span("  "), *line] for line in _failure_lines(mutant.counterexample, width - 2)
            ]
            blocks += [Prose([title], attached=True), Listing(lines)]
    if left_out := len(survivors) - shown:
        blocks.append(say(f"… {count(left_out, 'more survivor')}; --verbose shows all.", "faint"))
    return blocks


def _failure_lines(failure: Counterexample, width: int) -> list[Line]:
    outcome, text = failure.outcome, decode(failure.input[:2000])
    where = f" in part {failure.part}" if failure.part else ""
    what = escape(outcome.message.partition("\n")[0])
    label = "input" if len(failure.input) <= 2000 else f"input of {show_bytes(len(failure.input))}"
    lines = quoted(label, text, width - 2, _INPUT_LINES, clipped=len(failure.input) > 2000)
    lines.append([Span(outcome.verdict, "bad"), Span(cut(f"{where}: {what}", width - 8))])
    return lines + brief_evidence(outcome, width - 2)


def _weaknesses(report: AuditReport, most: int | None) -> Iterator[Line]:
    left = report.still_unreached
    bounds = [
        f"no case reaches {title}"
        if left is None or title in left
        else f"a new case reaches {title}"
        for title in report.unreached_bounds
    ]
    duplicates = [f"these cases have one input: {names_within(g, 70)}" for g in report.duplicates]
    groups = {"BOUND": bounds, "DUPLICATE": duplicates, "CHECKER": report.checker_faults}
    for label, texts in groups.items():
        yield from _listed(label, texts, most)


def _listed(label: str, texts: Sequence[str], most: int | None) -> Iterator[Line]:
    yield from ([Span(label, "note"), Span(f"  {text}")] for text in texts[:most])
    if left_out := len(texts) - len(texts[:most]):
        yield plain(f"… {left_out:,} more; --verbose shows all.", "faint")


def _advice(report: AuditReport) -> Iterator[Line]:
    survivors = _having(report, MutantStatus.SURVIVED)
    if report.saved:
        caught = sum(mutant_result.case is not None for mutant_result in survivors)
        which = (
            f" They catch {caught:,} of {count(len(survivors), 'survivor')}." if survivors else ""
        )
        yield plain(f"Saved {count(len(report.saved), 'case')} in {report.saved_to}.{which}")
    yield from map(plain, report.notes)
    if report.unconfirmed:
        yield plain("--fix saves no input that may be invalid.")
    elif report.still_unreached is None and (survivors or report.unreached_bounds):
        yield plain("--fix saves cases for these.")


def _closing(report: AuditReport) -> Line:
    counts, total = report.counts, count(len(report.mutants), "change")
    text = f"{counts[MutantStatus.SURVIVED]:,} of {total} survived {count(report.cases, 'case')}"
    if report.unconfirmed:
        text += ", if those inputs are valid"
    if report.own_failure:
        text = f"{report.solution} is wrong, and {text}"
    if report.exit_status is Status.UNSURE:
        text += f", but not all was checked: {open_kinds(report.gaps)}"
    figures = [
        f"{counts[literal]:,} {literal}" for literal in (MutantStatus.KILLED, MutantStatus.UNKNOWN)
    ]
    figures += [count(len(report.warnings), "warning")] if report.warnings else []
    effort = f"{count(report.inputs, 'new input')}, in {show_seconds(report.seconds)}"
    return [
        status_span(report.exit_status),
        Span(f"  {text}"),
        Span(f" ({', '.join(figures)}; {effort})", "faint"),
    ]


def audit_json(report: AuditReport) -> Iterator[str]:
    fields = {
        "problem": report.problem,
        "solution": report.solution,
        "source": report.source,
        "mutants": [
            {
                "line": mutant.line,
                "change": mutant.change,
                "status": mutant.status,
                "kind": mutant.kind,
            }
            | {
                "file": mutant.file,
                "tried": mutant.is_tried,
                "case": mutant.case,
                **_failure_fields(mutant.counterexample),
            }
            for mutant in report.mutants
        ],
        "unreached_bounds": report.unreached_bounds,
        "duplicates": report.duplicates,
        "checker": report.checker_faults,
        "own_failure": report.own_failure and _failure_fields(report.own_failure),
        "saved": report.saved,
        "saved_to": report.saved_to,
        "inputs": report.inputs,
        "warnings": report.warnings,
    }
    return document("audit", report.exit_status is Status.OK, fields | gap_fields(report.gaps))


def _failure_fields(failure: Counterexample | None) -> dict[str, object]:
    if failure is None:
        return {"input": None}
    return {
        "input": decode(failure.input[:_LARGEST_IN_JSON]),
        "input_clipped": len(failure.input) > _LARGEST_IN_JSON,
        "vouched": failure.is_validated,
        "part": failure.part,
        "verdict": failure.outcome.verdict,
        "message": failure.outcome.message,
    }
