"""Giving a run the best scores of earlier runs, and remembering those that it improves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.assessment.collector import digest_of_scorers
from judge.errors import JudgeError, short_path
from judge.formats.best_scores import Best, ProblemBests, by_input, read_bests, save_bests
from judge.judging.session import Session
from judge.model.gaps import Gap, GapKind
from judge.model.objective import Objective
from judge.model.problem import Problem
from judge.model.summary import CaseSummary
from judge.planning.plan import JudgedRow


class BestScores:
    """The best scores of one problem."""

    def __init__(self, session: Session, problem: Problem, objective: Objective, path: Path):
        self._session, self._name, self._objective = session, problem.name, objective
        self._path = path
        self._checker = digest_of_scorers(problem)
        self._saved = read_bests(path, problem.name, objective)
        self._before = by_input(self._saved)
        self._today: dict[str, tuple[float, str]] = {}  # A score and a solution, by case.
        has_changed = bool(self._saved and self._saved.checker != self._checker)
        self._is_in_doubt = has_changed and GapKind.UNLIKE_RUNS not in problem.allow
        if self._is_in_doubt:
            text = f"{problem.name}: the checker has changed since the best scores were saved"
            step = f"If it now gives other scores, delete {short_path(path)}."
            session.add_gap(Gap(GapKind.UNLIKE_RUNS, text, step))

    def add(self, judged: JudgedRow) -> None:
        sure = [result for result in judged.results if not result.doubt]
        if (best := self._objective.best(*(result.score for result in sure))) is not None:
            solution = next(result.solution for result in sure if result.score == best)
            self._today[judged.case.name] = best, solution

    def with_earlier_bests(self, cases: Sequence[CaseSummary]) -> list[CaseSummary]:
        known = self._before
        return [
            replace(case, best_score=known[case.score_key].score)
            if case.score_key in known
            else case
            for case in cases
        ]

    def save(self, cases: Sequence[CaseSummary]) -> Iterator[str]:
        """Save the scores that are better than all before, and yield a note on that."""
        if self._is_in_doubt:  # The file must not mix the scores of two checkers.
            return
        improved = tuple(self._improved(cases))
        if not improved and (not self._saved or self._saved.checker == self._checker):
            return
        try:
            save_bests(
                self._path, self._name, ProblemBests(self._objective, self._checker, improved)
            )
        except (JudgeError, OSError) as error:
            self._session.warn(f"the best scores are not saved: {error}")
        else:
            yield f"The best scores are saved in {short_path(self._path)}, which you can commit."

    def _improved(self, cases: Sequence[CaseSummary]) -> Iterator[Best]:
        for case in (case for case in cases if case.name in self._today):
            score, solution = self._today[case.name]
            old = self._before.get(case.score_key)
            if old is None or self._objective.lead(score, old.score) > 0:
                yield Best(case.name, score, solution, case.score_key)
