"""What came of recording the answers to a problem."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from judge.model.gaps import Gap, GapKind, Status, allowing, counted_gap, status_of
from judge.model.problem import Part

# What happened to the problems with each kind of gap, and the step that would settle it.
_FATES = {
    GapKind.MISSING_INPUT: (
        "with a missing input",
        "Put the input where it is missing, and record again.",
    ),
    GapKind.MISSING_LANGUAGE: (
        "with a solution whose language cannot run here",
        "Install the language. `judge doctor` shows what is missing.",
    ),
    GapKind.MISSING_ANSWER: (
        "with a part that nothing guards",
        "If a line holds the answer, point to it with the solution's `answer` setting, and record"
        " again. To leave a problem out, add it to `ignore` in judge.yaml.",
    ),
    GapKind.DOUBTFUL_ANSWER: (
        "with a solution that will pass with a doubt",
        "Give the solution an `answer` setting that matches only its answers.",
    ),
}


@dataclass
class RecordedProblem:
    name: str
    allow: frozenset[GapKind] = frozenset()
    new: int = 0  # Answers that were saved now.
    kept: int = 0  # Answers that were already known.
    new_outputs: int = 0
    deleted: int = 0
    has_output_digest: bool = False  # A whole output is guarded, for lack of a sure answer.
    shown: dict[Part, str] = field(default_factory=dict)  # The answers to its main input.
    refusals: list[str] = field(default_factory=list)  # What failed, or conflicts.
    remarks: list[str] = field(default_factory=list)
    # The causes of all that stays unguarded.
    open: defaultdict[GapKind, list[str]] = field(default_factory=lambda: defaultdict(list))
    open_examples: int = 0  # Those that got no answer.
    will_fail: bool = False  # A run will fail on it, until a solution is mended.

    @property
    def is_guarded_at_all(self) -> bool:
        return bool(self.new or self.kept or self.has_output_digest)


@dataclass(frozen=True)
class RecordReport:
    problems: tuple[RecordedProblem, ...]
    other_gaps: tuple[Gap, ...] = ()  # Those of the project's files, with `allow` applied.
    interrupted: bool = False

    @property
    def gaps(self) -> list[Gap]:
        gaps = list(self.other_gaps)
        for kind, (fate, step) in _FATES.items():
            affected = [problem for problem in self.problems if kind in problem.open]
            for allowed in ((), (kind,)):
                names = [
                    recorded_problem.name
                    for recorded_problem in affected
                    if (kind in recorded_problem.allow) == bool(allowed)
                ]
                gap = counted_gap(kind, len(names), "problem", fate, names, step)
                gaps += allowing([gap], allowed) if names else ()
        return gaps

    @property
    def status(self) -> Status:
        failed = any(problem.refusals for problem in self.problems)
        had_work = failed or any(
            problem.is_guarded_at_all or problem.deleted or GapKind.MISSING_ANSWER in problem.open
            for problem in self.problems
        )
        return status_of(
            self.gaps, interrupted=self.interrupted, broken=not had_work, failed=failed
        )
