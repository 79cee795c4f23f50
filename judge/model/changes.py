"""How a run differs from a baseline."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from judge.model.objective import Lead
from judge.model.verdict import Verdict


class ChangeKind(StrEnum):
    NEWLY_FAILING = "newly failing"
    STILL_FAILING = "still failing"
    FIXED = "fixed"
    OUTPUT_CHANGED = "output changed"
    NEW = "new"
    GONE = "gone"


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    problem: str
    solution: str
    case: str
    part: int | None
    before: Verdict | None
    after: Verdict | None


@dataclass(frozen=True)
class ScoreChange:
    problem: str
    solution: str
    lead: Lead  # Over the same solution in the baseline.
    leads: dict[str, float]  # By input, so that shards can be joined.


@dataclass(frozen=True)
class Changes:
    baseline: str
    items: tuple[Change, ...]
    already_unmet: tuple[str, ...]  # problem/solution, where a declaration did not hold then.
    scores: tuple[ScoreChange, ...] = ()
    other_scorers: tuple[str, ...] = ()  # The problems whose checker has changed since.
