"""The commands that lead on from a report that had no room for everything."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from judge.model.report import Report
from judge.model.summary import Stop
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Line, Listing, Prose, Span, plain
from judge.reports.rerun import RerunWords


class Written(NamedTuple):
    """The files that the command writes."""

    page: Path | None = None
    grade_sheet: Path | None = None


NOTHING_WRITTEN = Written()


def next_step_blocks(report: Report, written: Written) -> list[Block]:
    blocks: list[Block] = []
    if report.run.stopped is Stop.INTERRUPTED:
        return [Prose([_step("To go on from here, run the same command with --reuse.")])]
    # One that could not be judged comes first, since it is the user who must mend something.
    if failing := sorted(
        report.failing, key=lambda one: (not one.unexpected[Verdict.JE], not one.ran)
    ):
        first = failing[0]
        problem = next(one for one in report.run.problems if one.name == first.problem)
        command = RerunWords(problem).command([first.solution])
        blocks += [
            Prose([_step("To see one solution in full, name it:")]),
            Listing([plain(command)]),
        ]
    page, sheet = written
    steps = [f"Open {page} to explore." if page else "For a page, add --report report.html."]
    if sheet or any(one.submission for own in report.run.problems for one in own.solutions):
        steps += [
            f"The grades are in {sheet}." if sheet else "For grades, add --grade-sheet FILE.csv."
        ]
    text = " ".join([*steps, "With --reuse, nothing runs twice."])
    return [*blocks, Prose([plain(text)], attached=True) if blocks else Prose([_step(text)])]


def _step(text: str) -> Line:
    return [Span("NEXT", "strong"), Span(f"  {text}")]
