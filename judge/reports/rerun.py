"""The command that makes some runs of a problem again."""

from __future__ import annotations

from collections.abc import Sequence

from judge.model.summary import ProblemSummary
from judge.reports.text import shell_command


class RerunWords:
    """A command has three pieces: for the problem, for some solutions, and for a row."""

    def __init__(self, problem: ProblemSummary) -> None:
        self._arguments = problem.rerun_arguments
        self._solutions = {one.name: one for one in problem.solutions}
        self.start = shell_command(["judge", "run", *problem.rerun_arguments])

    @property
    def exists(self) -> bool:
        """Whether a command selects its runs again. None does for a stress test's input."""
        others = (one.selector != name or one.submission for name, one in self._solutions.items())
        return bool(self._arguments) or any(others)

    def for_solutions(self, names: Sequence[str]) -> str:
        chosen = [self._solutions[name] for name in names]
        submissions = [one.submission for one in chosen if one.submission]
        selectors = [one.collection for one in submissions]
        is_everyone = len(chosen) == len(self._solutions) > 1
        selectors += [one.selector for one in chosen if not (is_everyone and one.submission)]
        return shell_command(word for one in dict.fromkeys(selectors) for word in ("-s", one))

    def for_row(self, case: str, part: int | None) -> str:
        words = [] if "--input" in self._arguments else ["-k", case]
        return shell_command(words + (["--part", str(part)] if part else []))

    def command(self, names: Sequence[str], row: str = "") -> str:
        return " ".join(filter(None, (self.start, self.for_solutions(names), row)))
