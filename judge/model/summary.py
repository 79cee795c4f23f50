"""What a report keeps of a run, apart from its results. All of it is saved in a JSON report."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct, field

from judge.model.gaps import Gap, GapKind
from judge.model.objective import Objective
from judge.model.problem import Submission, TimeLimitRules
from judge.model.scoring import Group
from judge.model.verdict import ALL_ACCEPTED, Expectation


class CaseSummary(Struct, frozen=True):
    name: str
    index: int
    time_limit: float
    place: str = ""
    input: str = ""  # Its start.
    input_clipped: bool = False
    group: str | None = None
    digest: str = ""  # Of its input.
    size: int = 0  # Of its input, in bytes. It is known only if a solution failed it.
    is_personal: bool = False  # Its input is left out.
    given: str = ""  # A digest of its input with its arguments and variables, if it has any.
    best_score: float | None = None  # Of all earlier runs.

    @property
    def score_key(self) -> str:
        """What must be equal for two scores to be comparable."""
        return self.given or self.digest


class SolutionSummary(Struct, frozen=True):
    name: str
    selector: str = field(name="address")  # What `-s` takes to select it again.
    expectations: tuple[Expectation, ...] = ALL_ACCEPTED
    exhaustive: bool = False
    language: str = ""
    only_part: int | None = None  # It has no result for any other part.
    submission: Submission | None = None


class TimeLimitSummary(Struct, frozen=True):
    rules: TimeLimitRules
    seconds: float
    # If the limit was inferred: the time and the solution of the slowest run that set it.
    inferred_from: tuple[float, str] | None = None


class ProblemSummary(Struct, frozen=True):
    name: str
    title: str
    cases: tuple[CaseSummary, ...]  # Those that have a result.
    solutions: tuple[SolutionSummary, ...]
    complete: bool
    rerun_arguments: tuple[str, ...] = field(name="address")
    reference: str | None = None
    notes: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    grading: tuple[Group, ...] = ()
    interactive: bool = False
    time_limit: TimeLimitSummary | None = None
    in_layout: bool = False  # `judge.yaml` defines it.
    has_visualizer: bool = False
    objective: Objective | None = None
    scorer: str = ""  # With an objective: a digest of the programs that gave the scores.
    allow: frozenset[GapKind] = frozenset()


class Stop(StrEnum):
    """Why a run ended early."""

    INTERRUPTED = "interrupted"
    FAIL_FAST = "stopped at the first failure"


class Shard(Struct, frozen=True):
    index: int  # From 1.
    total: int
    plan: str = ""  # A digest that is the same in all shards of one run.


class NotRun(Struct, frozen=True):
    """Runs of one solution that were chosen, and have no result."""

    problem: str
    solution: str
    runs: int
    stale: int = 0  # Those that are known to have no stored result that still holds.


class RunSummary(Struct, frozen=True):
    """The facts of a run. It holds nothing that can be worked out from the results."""

    problems: tuple[ProblemSummary, ...]
    warnings: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # What the judge could not do.
    stopped: Stop | None = None
    seconds: float = 0.0
    shard: Shard | None = None
    not_run: tuple[NotRun, ...] = ()
    gaps: tuple[Gap, ...] = ()  # Those that no result shows.
    strict: bool = False  # A warning is an error.
    reuse: bool = False  # Stored results were asked for.
