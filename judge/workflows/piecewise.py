"""Judging a problem one result at a time, as pytest asks for them. No run is made twice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from judge.assessment.assess import assess
from judge.assessment.recorder import summarise, summarise_case
from judge.assessment.report import Report
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.execution.time_limit import settle_time_limit
from judge.model.problem import Case, Part, Solution
from judge.model.result import Result, ResultKey
from judge.model.summary import CaseSummary, RunSummary, TimeLimitSummary
from judge.planning.plan import JudgedRow, Plan, Row
from judge.planning.selection import Selection


class PiecewiseRun:
    def __init__(self, runner: Runner, selection: Selection) -> None:
        self._runner = runner
        self._selection = selection
        self._time_limit: TimeLimitSummary | None = None
        self._results: dict[ResultKey, Result] = {}
        self._cases: dict[int, CaseSummary] = {}
        self._error: JudgeError | None = None

    def report_on_run(self, solution: Solution, case: Case, part: Part) -> Report:
        """Judge one solution on one part of one case."""
        return self._report([self._rows[case.name, part]], [solution], is_whole=False)

    def report_on_solutions(self, solutions: Sequence[Solution]) -> Report:
        """Judge these solutions on every case, so that their declarations can be checked."""
        return self._report(list(self._rows.values()), solutions, is_whole=True)

    @cached_property
    def _rows(self) -> dict[tuple[str, Part], Row]:
        if self._error:
            raise self._error.with_traceback(None)
        for warning in self._selection.warnings:
            self._runner.session.warn(warning)
        try:
            selection, self._time_limit = settle_time_limit(self._runner, self._selection)
        except JudgeError as error:
            self._error = error
            raise
        self._raise_if_stopped()
        rows = Plan(selection, self._runner.session.state).rows()
        return {(row.case.name, row.part): row for row in rows}

    def _report(self, rows: list[Row], solutions: Sequence[Solution], is_whole: bool) -> Report:
        missing = []
        for row in rows:
            if absent := [one for one in _on(row, solutions) if row.key(one) not in self._results]:
                # With no expected output, every solution is needed for comparing.
                missing.append(replace(row, solutions=absent) if row.case.is_checked else row)
        self._runner.judge_all(missing, self._keep)
        self._raise_if_stopped()
        names = {one.name for one in solutions}
        # A failed vote is shown with its voters.
        shown = [
            one
            for one in self._selection.solutions
            if one.name in names or not (is_whole or rows[0].case.is_checked)
        ]
        selection = replace(self._selection, solutions=tuple(shown), complete=is_whole)
        cases = [self._cases[index] for index in dict.fromkeys(row.index for row in rows)]
        summary = summarise(selection, cases, self._time_limit if is_whole else None)
        results = (self._results[row.key(one)] for row in rows for one in _on(row, shown))
        return assess(RunSummary((summary,)), results)

    def _keep(self, judged: JudgedRow) -> None:
        self._results |= {result.key: result for result in judged.results}
        if judged.row.index not in self._cases:
            self._cases[judged.row.index] = summarise_case(judged.case, judged.row.index, True)

    def _raise_if_stopped(self) -> None:
        if self._runner.stopped:
            raise KeyboardInterrupt


def _on(row: Row, solutions: Sequence[Solution]) -> list[Solution]:
    return [one for one in solutions if one.has_result_for(row.part)]
