"""Ranking the solutions of a problem with an objective, from their scores on each case."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from judge.model.objective import Lead, Objective, Standing, Standings
from judge.model.result import Reason, Result
from judge.model.summary import CaseSummary
from judge.model.verdict import Verdict
from judge.stats.score_leads import mean_lead

_MOST_IN_ALL_PAIRS = 12


def best_known(objective: Objective, case: CaseSummary, row: Iterable[Result]) -> float | None:
    return objective.best(case.best_score, *(result.score for result in row))


class Scoreboard:
    def __init__(self, objective: Objective, solutions: Sequence[str]) -> None:
        self._objective = objective
        # By the number of the row. A run that says nothing about its solution is left out.
        self._scores: dict[str, dict[int, float | None]] = {name: {} for name in solutions}
        self._bests: list[float | None] = []
        self._first_rows: dict[str, int] = {}  # A repeated case is no new evidence.
        self._wins: Counter[str] = Counter()
        self._records: Counter[str] = Counter()

    def add(self, case: CaseSummary, row: Sequence[Result]) -> None:
        if not (judged := list(filter(_is_judged, row))):
            return
        number, best = len(self._bests), best_known(self._objective, case, row)
        self._bests.append(best)
        self._first_rows.setdefault(case.score_key, number)
        winning = self._objective.best(*(result.score for result in row))
        for result in judged:
            self._scores[result.solution][number] = result.score
            if result.score is not None and result.score == winning:
                self._wins[result.solution] += 1
                self._records[result.solution] += case.best_score not in (None, best)

    def standings(self) -> Standings:
        ranking = sorted(map(self._standing, self._scores), key=self._rank)
        names = [standing.solution for standing in ranking if self._scores[standing.solution]]
        pairs = combinations(names, 2) if len(names) <= _MOST_IN_ALL_PAIRS else pairwise(names)
        # The scores chose which are neighbours, so the risk is shared among all pairs.
        scoring = {name for name in names if set(self._scores[name].values()) != {None}}
        compared = (pair for pair in pairs if not scoring.isdisjoint(pair))
        leads = {pair: self._lead(*pair, math.comb(len(names), 2)) for pair in compared}
        return Standings(tuple(ranking), leads, len(self._bests))

    def _standing(self, name: str) -> Standing:
        scores = {at: score for at, score in self._scores[name].items() if score is not None}
        shares = (self._objective.relative(score, self._bests[at]) for at, score in scores.items())
        relative = math.fsum(shares) / max(len(self._bests), 1)
        total = math.fsum(scores.values()) if scores and len(scores) == len(self._bests) else None
        return Standing(name, relative, total, self._wins[name], self._records[name])

    def _rank(self, standing: Standing) -> tuple[float, int, float]:
        """Break a tie by the cases that have a score, and then by their sum."""
        scores = [value for value in self._scores[standing.solution].values() if value is not None]
        sign = 1 if self._objective is Objective.MINIMIZE else -1
        return -standing.relative, -len(scores), sign * math.fsum(scores)

    def _lead(self, first: str, second: str, comparisons: int) -> Lead:
        a, b = self._scores[first], self._scores[second]
        common = (at for at in self._first_rows.values() if at in a and at in b)
        return mean_lead([self._objective.lead(a[at], b[at]) for at in common], comparisons)


def _is_judged(result: Result) -> bool:
    return result.verdict not in (Verdict.SKIP, Verdict.JE) or result.reason is Reason.GAVE_UP
