"""A job: one solution on one part of one case, as plain data that can be sent anywhere."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from judge.content import Content
from judge.model.problem import Case, Checker, Part, Solution, Source
from judge.model.result import Basis, Outcome
from judge.model.verdict import Verdict, permits
from judge.sandbox.policy import FilePolicy


class Rules(Struct, frozen=True):
    """What a problem says about judging, apart from its cases and solutions."""

    parts: tuple[Part, ...] = (None,)
    interactor: Checker | None = None
    passes: int = 1  # At most.
    is_interactive: bool = False
    checker_sees_solution: bool = False
    has_reference: bool = False
    policy: FilePolicy = FilePolicy()
    # These are not a solution's own inputs, even if they are near it.
    case_files: tuple[Path, ...] = ()
    # By the name of the case. A job's own case may hold only a copy of the text.
    answer_files: Mapping[str, Path] = {}


class Job(Struct, frozen=True):
    solution: Solution
    case: Case  # It holds the input, the answer, the limits and the checker.
    part: Part = None
    rules: Rules = Rules()
    is_last_part: bool = True  # No later part of this case is judged.
    later: tuple[Job, ...] = ()  # The jobs for later parts, which its one run may answer too.
    is_later: bool = False  # It is one of those.
    # Set for the reference on a generated case, whose answer is kept even without `--reuse`.
    kept_as: str = ""
    # Of all that the outcome depends on. A job without one is neither stored nor reused.
    digest: str | None = None

    def __str__(self) -> str:
        part = f" part {self.part}" if self.part else ""
        return f"{self.solution.name} on {self.case.name}{part}"

    @property
    def basis(self) -> Basis:
        return basis_of(self.case)

    @property
    def tools(self) -> tuple[Source, ...]:
        """The programs that check it, or that talk to it."""
        interactor = self.rules.interactor
        return *self.case.checker.sources, *(interactor.sources if interactor else ())

    @property
    def prints_every_part(self) -> bool:
        return len(self.rules.parts) > 1 and not self.solution.knows_part

    @property
    def goes_on_to_other_parts(self) -> bool:
        return self.prints_every_part and self.part != self.rules.parts[-1]

    def permits(self, verdict: Verdict) -> bool:
        return permits(self.solution.expectations, self.case.name, verdict)


class Evidence(NamedTuple):
    """What a script's run shows about a part with no known answer, for `judge record`."""

    run_failed: bool = False  # The run failed after it had printed this answer.
    is_absent: bool = False  # It printed nothing for this part.
    objection: str = ""  # Why the answer may be no answer, though the choice of its line is clear.
    output_digest: str | None = None  # Of the whole output, on a day's real input.


class Attempt(NamedTuple):
    """A job's outcome, with what the judge needs only while it works."""

    outcome: Outcome
    answer: Content | None = None  # Kept if there was nothing yet to compare it with.
    borderline: bool = False  # It timed out, and a busy machine may be the cause.
    later: tuple[Attempt | None, ...] = ()  # For the job's later parts. None needs its own run.
    evidence: Evidence = Evidence()
    output: Content | None = None  # Kept for a page, if the outcome does not have all of it.

    @property
    def all(self) -> tuple[Attempt | None, ...]:
        return self, *self.later


def basis_of(case: Case) -> Basis:
    return Basis.EXPECTED if case.is_checked else Basis.VOTE
