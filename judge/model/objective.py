"""Problems in which the best score wins: their goal, and how their solutions stand."""

from __future__ import annotations

from enum import StrEnum

from judge.data_class import DataClass


class Objective(StrEnum):
    MINIMIZE = "minimize"
    MAXIMIZE = "maximize"

    def best(self, *scores: float | None) -> float | None:
        choose = min if self is Objective.MINIMIZE else max
        return choose((score for score in scores if score is not None), default=None)

    def lead(self, score: float | None, other: float | None) -> float:
        """Say how far a score is ahead of another, as a share of the larger one, from -1 to 1.

        An output with no score is as far behind as one can be.
        """
        if score == other:
            return 0.0
        if score is None or other is None:
            return -1.0 if score is None else 1.0
        larger = max(abs(score), abs(other))
        share = max(min((score - other) / larger, 1.0), -1.0)
        return -share if self is Objective.MINIMIZE else share

    def relative(self, score: float | None, best: float | None) -> float:
        """Rate a score from 0 to 1. For positive ones, that is the smaller over the larger."""
        return 0.0 if score is None else 1 + self.lead(score, best)


class Advantage(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    TIE = "tie"


class Lead(DataClass, frozen=True):
    """The mean lead of one solution over another on the same cases, with its interval."""

    mean: float
    low: float
    high: float
    verdict: Advantage
    cases: int


class Standing(DataClass, frozen=True):
    solution: str
    relative: float  # The mean over the cases, in which one with no score counts as 0.
    total: float | None  # None if a case has no score, which would flatter it under `minimize`.
    wins: int  # The cases on which no other solution of this run is better.
    records: int  # The cases on which it has set a new best score.


class Standings(DataClass, frozen=True):
    ranking: tuple[Standing, ...]  # From the best.
    leads: dict[tuple[str, str], Lead]  # Of the higher one in the ranking, over the lower one.
    cases: int

    def of(self, solution: str) -> Standing:
        return next(standing for standing in self.ranking if standing.solution == solution)
