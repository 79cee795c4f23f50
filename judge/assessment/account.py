"""Holding a run's results against all that the user's files promise."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from judge.model.changes import ChangeKind, Changes
from judge.model.gaps import Gap, GapKind, allowing, counted_gap
from judge.model.result import Caveat, Reason
from judge.model.verdict import Verdict

if TYPE_CHECKING:
    from judge.assessment.report import Report, SolutionResult


class Shortfall(NamedTuple):
    """One way in which a run can prove less than was asked of it."""

    kind: GapKind | None
    fate: str  # What happened to such runs.
    step: str = ""
    label: str = ""


SHORTFALLS: dict[Reason | Caveat, Shortfall] = {
    Reason.SETTINGS: Shortfall(None, "skipped, as the settings say"),
    # These two come after a failure: one that fails the run, or one that the user declared.
    Reason.NOTHING_TO_JUDGE: Shortfall(None, "skipped, because the entry has nothing to judge"),
    Reason.GAVE_UP: Shortfall(None, "given up after too many timeouts"),
    Reason.MISSING_INPUT: Shortfall(
        GapKind.MISSING_INPUT,
        "skipped, because the input file is missing",
        "Put the input in its place. `judge run -v` names the file.",
    ),
    Reason.NO_FUNCTION: Shortfall(
        GapKind.MISSING_SOLUTION,
        "skipped, because the part's function is missing",
        "Define the function, or give the solution the setting `part`.",
    ),
    Reason.NO_TOOLCHAIN: Shortfall(
        GapKind.MISSING_LANGUAGE,
        "skipped, because the language cannot run here",
        "Install the language. `judge doctor` shows what is missing.",
    ),
    Reason.MAY_BE_RIGHT: Shortfall(
        GapKind.MISSING_CHECKER,
        "with another output, where the statement says that several are right",
        "Write a checker, and name it with --checker. If only one output is right, give"
        " `--checker lines`.",
        "may be right",
    ),
    Reason.MISREAD_EXAMPLE: Shortfall(
        GapKind.DOUBTFUL_FILE,
        "that failed on an example which the judge may have misread",
        "Compare the example with the problem's page, and correct it in the statement's file.",
        "may be right",
    ),
    Caveat.UNWRITTEN_PART: Shortfall(None, "skipped, because the part has no function or answer"),
    Caveat.UNRECORDED: Shortfall(
        GapKind.MISSING_ANSWER,
        "with no recorded answer",
        "If today's answers are right, save them with `judge record`.",
        "not recorded",
    ),
    Caveat.OTHER_INPUT: Shortfall(
        GapKind.DOUBTFUL_ANSWER,
        "whose answer may be for another input",
        "Make the solution read the case's input, or set `input_file`.",
    ),
    Caveat.UNCOMPARED: Shortfall(
        GapKind.MISSING_ANSWER,
        "with nothing to compare the output with",
        "Add the expected output, or name a trusted solution with --reference.",
        "not compared",
    ),
    Caveat.DOUBTFUL: Shortfall(
        GapKind.DOUBTFUL_ANSWER,
        "passed with a doubt",
        "The warning says what the doubt is. `judge run -v` shows the output.",
        "doubtful",
    ),
    Caveat.INPUT_UNREAD: Shortfall(None, "that never read the input", label="without reading"),
}


class Account:
    """What a run left unchecked."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._allowed = {problem.name: problem.allow for problem in report.run.problems}
        changes = report.changes.items if report.changes else ()
        self._with_new_outputs = {
            (change.problem, change.solution)
            for change in changes
            if change.kind is not ChangeKind.GONE and change.after is Verdict.RAN
        }
        self._has_several = (
            len({*self._allowed, *(not_run.problem for not_run in report.run.not_run)}) > 1
        )

    def is_settled(self, solution: SolutionResult) -> bool:
        """Whether none of a solution's own runs leaves a gap open."""
        return all(self._accepts(kind, solution) for kind in solution.open_kinds)

    def _accepts(self, kind: GapKind | None, solution: SolutionResult) -> bool:
        if kind in solution.allow:
            return True
        # A baseline stands in for the expected outputs, as long as the outputs stay the same.
        has_baseline = kind is GapKind.MISSING_ANSWER and self._report.changes is not None
        return has_baseline and (solution.problem, solution.solution) not in self._with_new_outputs

    def gaps(self) -> Iterator[Gap]:
        run = self._report.run
        for cause, shortfall in SHORTFALLS.items():
            yield from self._runs_with(cause, shortfall)
        yield from self._unread_inputs()
        # Ctrl-C and --fail-fast give another status. --failed and --watch are the user's choice.
        if runs := sum(not_run.runs for not_run in run.not_run):
            names = self._names((not_run.problem, not_run.solution) for not_run in run.not_run)
            yield counted_gap(None, runs, "run", "not made", names, label="not run")
        if changes := self._report.changes:
            yield from self._against_baseline(changes)
        yield from run.gaps

    def _runs_with(self, cause: Reason | Caveat, shortfall: Shortfall) -> Iterator[Gap]:
        kind, fate, step, label = shortfall
        for is_allowed in (False, True):
            affected = [
                solution
                for solution in self._report.solutions
                if solution.unchecked[cause] and self._accepts(kind, solution) == is_allowed
            ]
            if runs := sum(solution.unchecked[cause] for solution in affected):
                names = self._names((solution.problem, solution.solution) for solution in affected)
                gap = counted_gap(kind, runs, "run", fate, names, step, label)
                yield structs.replace(gap, allowed=is_allowed)

    def _unread_inputs(self) -> Iterator[Gap]:
        """A doubt about an entry's files is known before the run, and has its gap from then."""
        kind = GapKind.DOUBTFUL_ANSWER
        if names := self._names(
            (solution.problem, solution.solution)
            for solution in self._report.solutions
            if solution.is_in_doubt and solution.doubt and solution.doubt.kind is kind
        ):
            fate = "that failed without reading the input"
            step = (
                "Look at where each wants its input. The settings `input_file` and `args` give it."
            )
            yield counted_gap(kind, len(names), "submission", fate, names, step)

    def _against_baseline(self, changes: Changes) -> Iterator[Gap]:
        if gone := [
            (change.problem, change.solution)
            for change in changes.items
            if change.kind is ChangeKind.GONE
        ]:
            fate = "in the baseline and not here"
            yield counted_gap(None, len(gone), "run", fate, self._names(gone), label="gone")
        if new := [
            (score.problem, score.solution) for score in changes.scores if not score.lead.cases
        ]:
            fate, label = "with no score in the baseline to compare with", "without a baseline"
            yield counted_gap(None, len(new), "solution", fate, self._names(new), label=label)
        for problem in changes.other_scorers:
            text = (
                f"the checker of {problem} has changed since the baseline,"
                " so its scores may not be comparable"
            )
            step = "Make the baseline again with today's checker."
            gap = Gap(GapKind.UNLIKE_RUNS, text, step, label="with a changed checker")
            yield from allowing([gap], self._allowed.get(problem, ()))

    def _names(self, solutions: Iterable[tuple[str, str]]) -> list[str]:
        named = ("/".join(pair) if self._has_several else pair[1] for pair in solutions)
        return list(dict.fromkeys(named))
