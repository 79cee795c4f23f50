"""How a run differs from a baseline."""

from __future__ import annotations

from enum import StrEnum

from judge.data_class import DataClass
from judge.model.objective import Lead
from judge.model.verdict import Verdict


class ChangeKind(StrEnum):
    NEWLY_FAILING = "newly failing"
    STILL_FAILING = "still failing"
    FIXED = "fixed"
    OUTPUT_CHANGED = "output changed"
    NEW = "new"
    GONE = "gone"


class Change(DataClass, frozen=True):
    kind: ChangeKind
    problem: str
    solution: str
    case: str
    part: int | None
    before: Verdict | None
    after: Verdict | None


class ScoreChange(DataClass, frozen=True):
    problem: str
    solution: str
    lead: Lead  # Over the same solution in the baseline.
    leads: dict[str, float]  # By input, so that shards can be joined.


class Changes(DataClass, frozen=True):
    baseline: str
    items: tuple[Change, ...]
    already_unmet: tuple[str, ...]  # problem/solution, where a declaration did not hold then.
    scores: tuple[ScoreChange, ...] = ()
    other_scorers: tuple[str, ...] = ()  # The problems whose checker has changed since.
