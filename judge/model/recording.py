"""What came of recording the answers to a problem."""

from __future__ import annotations

from dataclasses import dataclass, field

from judge.model.problem import Part


@dataclass
class RecordedProblem:
    name: str
    new: int = 0  # Answers that were saved now,
    kept: int = 0  # and those that were already known.
    has_output_digest: bool = False  # A whole output is guarded, for lack of a sure answer.
    shown: dict[Part, str] = field(default_factory=dict)  # The answers to its main input.
    refusals: list[str] = field(default_factory=list)  # Why an answer was not saved.
    remarks: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # Why a case or a solution could not be run.
    open_examples: int = 0  # Those that got no answer.
    will_fail: bool = False  # A run will fail on it, until a solution is mended.


@dataclass(frozen=True)
class RecordReport:
    problems: tuple[RecordedProblem, ...]
    interrupted: bool = False

    @property
    def exit_status(self) -> int:
        if self.interrupted:
            return 130
        if any(one.refusals for one in self.problems):
            return 1
        return 0 if any(one.new or one.kept for one in self.problems) else 2
