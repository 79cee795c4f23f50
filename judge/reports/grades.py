"""What one solution has earned. The terminal, the page and the grade sheet all show this."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

from judge.assessment.account import SHORTFALLS
from judge.assessment.report import SolutionResult
from judge.data_class import DataClass
from judge.model.gaps import GapKind
from judge.model.result import OPEN_MISMATCHES, Caveat, Reason
from judge.model.scoring import TOTAL
from judge.model.verdict import Verdict
from judge.reports.overview import Overview, Profile
from judge.units import count

_NOT_ITS_FAULT = (Reason.GAVE_UP, Reason.NO_TOOLCHAIN, Reason.MISSING_INPUT)


class SolutionStatus(StrEnum):
    CORRECT = "correct"
    UNSURE = "unsure"
    RAN = "ran"
    FAILED = "FAILED"
    AS_DECLARED = "as declared"
    UNREFUTED = "unrefuted"
    NOT_JUDGED = "not judged"
    NOTHING_TO_JUDGE = "nothing to judge"
    SKIPPED = "skipped"
    NOT_RUN = "not run"


def solution_status(solution: SolutionResult) -> SolutionStatus:
    if solution.unchecked[Reason.NOTHING_TO_JUDGE]:
        return SolutionStatus.NOTHING_TO_JUDGE
    if not solution.as_declared:
        judge_failed = solution.unexpected.keys() == {Verdict.JE} and not solution.unmet
        if judge_failed:
            return SolutionStatus.NOT_JUDGED
        return SolutionStatus.UNSURE if solution.is_in_doubt else SolutionStatus.FAILED
    if not solution.judged:
        return SolutionStatus.SKIPPED if solution.verdicts else SolutionStatus.NOT_RUN
    if solution.declared_wrong:
        has_failed = any(verdict.failed for verdict in solution.verdicts)
        return SolutionStatus.AS_DECLARED if has_failed else SolutionStatus.UNREFUTED
    if not solution.verdicts[Verdict.AC]:
        return SolutionStatus.RAN
    return SolutionStatus.UNSURE if solution.open_kinds else SolutionStatus.CORRECT


class Grade(DataClass, frozen=True):
    profile: Profile
    status: SolutionStatus
    rows: int  # All that it was to run, also those that it did not.
    points: float  # By the problem's subtasks. Without those, a row that passed is one point.
    most_points: float | None
    doubts: tuple[str, ...]  # Why its points may be wrong. With any, it has no sure score.

    @property
    def name(self) -> str:
        return self.profile.result.solution

    @property
    def passed(self) -> str:
        return f"{self.profile.passed:,}/{self.rows:,}" if self.profile.result.judged else "-"

    @property
    def percent(self) -> float | None:
        """Give its share of the points, rounded down, so that only full marks read as 100."""
        if not self.most_points:
            return None
        return int(1000 * self.points / self.most_points + 1e-6) / 10


def grades_of(overview: Overview) -> list[Grade]:
    """Grade each solution, in the order of the solutions."""
    groups, grades = overview.problem.groups, []
    for name, profile in overview.profiles.items():
        result, not_run = profile.result, overview.runs_not_made[name]
        rows = result.verdicts.total() - result.unchecked[Reason.SETTINGS] + not_run
        points, most = (profile.passed, rows) if not groups else (0.0, groups[-1].best)
        doubts = list(_doubts(overview, result, not_run))
        if standings := overview.result.standings:
            points = round(standings.of(name).relative * standings.cases, 4)
            most = standings.cases
        elif groups and result.scores:
            points = result.scores[TOTAL].points
        elif groups:
            doubts = doubts or ["subtasks are scored only when all of the cases run"]
        submission = overview.summaries[name].submission
        # A run that was stopped may not have come to the entry.
        status = (
            SolutionStatus.NOTHING_TO_JUDGE
            if submission and submission.obstacle
            else solution_status(result)
        )
        grades.append(Grade(profile, status, rows, points, most, tuple(doubts)))
    return grades


def _doubts(overview: Overview, result: SolutionResult, not_run: int) -> Iterator[str]:
    if submission := overview.summaries[result.solution].submission:
        yield from filter(None, [submission.obstacle or (result.doubt and result.doubt.text)])
    if not result.as_declared:
        doubted = (gap for gap in overview.gaps if gap.kind is GapKind.DOUBTFUL_FILE)
        yield from islice((gap.text for gap in doubted if gap.is_open), 1)
    runs = {SHORTFALLS[reason].fate: result.unchecked[reason] for reason in _NOT_ITS_FAULT}
    runs |= {"not made": not_run, "not judged (JE)": result.verdicts[Verdict.JE]}
    for cause in (Caveat.UNCOMPARED, *OPEN_MISMATCHES):
        runs[SHORTFALLS[cause].fate] = result.unchecked[cause]
    yield from (f"{count(number, 'run')} {fate}" for fate, number in runs.items() if number)
    if overview.is_shard:
        yield "this is only one shard of the run"
