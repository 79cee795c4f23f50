"""The commands that lead on from a report: to repeat a run, or to see what had no room."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.assessment.report import Report
from judge.model.summary import ProblemSummary, Stop
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Line, Listing, Prose, Span, plain
from judge.reports.text import shell_command


class RerunWords:
    """A command has three pieces: for the problem, for some solutions, and for a row."""

    def __init__(self, problem: ProblemSummary) -> None:
        self._arguments = problem.rerun_arguments
        self._solutions = {solution.name: solution for solution in problem.solutions}
        self.start = shell_command(["judge", "run", *problem.rerun_arguments])

    @property
    def exists(self) -> bool:
        """Whether a command selects its runs again. None does for a stress test's input."""
        others = (
            solution.selector != name or solution.submission
            for name, solution in self._solutions.items()
        )
        return bool(self._arguments) or any(others)

    def for_solutions(self, names: Sequence[str]) -> str:
        chosen = [self._solutions[name] for name in names]
        submissions = [solution.submission for solution in chosen if solution.submission]
        selectors = [submission.collection for submission in submissions]
        is_everyone = len(chosen) == len(self._solutions) > 1
        selectors += [
            solution.selector for solution in chosen if not (is_everyone and solution.submission)
        ]
        return shell_command(
            word for fromkey in dict.fromkeys(selectors) for word in ("-s", fromkey)
        )

    def for_row(self, case: str, part: int | None) -> str:
        words = [] if "--input" in self._arguments else ["-k", case]
        return shell_command(words + (["--part", str(part)] if part else []))

    def command(self, names: Sequence[str], row: str = "") -> str:
        return " ".join(filter(None, (self.start, self.for_solutions(names), row)))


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
        report.failing, key=lambda solution: (not solution.unexpected[Verdict.JE], not solution.ran)
    ):
        first = failing[0]
        problem = next(problem for problem in report.run.problems if problem.name == first.problem)
        command = RerunWords(problem).command([first.solution])
        blocks += [
            Prose([_step("To see one solution in full, name it:")]),
            Listing([plain(command)]),
        ]
    page, sheet = written
    steps = [f"Open {page} to explore." if page else "For a page, add --report report.html."]
    if sheet or any(
        solution.submission for own in report.run.problems for solution in own.solutions
    ):
        steps += [
            f"The grades are in {sheet}." if sheet else "For grades, add --grade-sheet FILE.csv."
        ]
    text = " ".join([*steps, "With --reuse, nothing runs twice."])
    return [*blocks, Prose([plain(text)], attached=True) if blocks else Prose([_step(text)])]


def _step(text: str) -> Line:
    return [Span("NEXT", "strong"), Span(f"  {text}")]
