"""The commands that lead on from a report that had no room for everything."""

from __future__ import annotations

from judge.model.report import Report
from judge.model.summary import Stop
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Line, Listing, Prose, Span, plain
from judge.reports.rerun import RerunWords


def next_step_blocks(report: Report) -> list[Block]:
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
    options = "Add --report report.html for a page to explore"
    if any(one.submission for problem in report.run.problems for one in problem.solutions):
        options += ", or --grade-sheet grades.csv for the grades"
    text = f"{options}. With --reuse, nothing runs twice."
    return [*blocks, Prose([plain(text)], attached=True) if blocks else Prose([_step(text)])]


def _step(text: str) -> Line:
    return [Span("NEXT", "strong"), Span(f"  {text}")]
