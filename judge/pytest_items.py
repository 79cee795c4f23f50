"""A project as pytest's nodes: its problems, and a test for each solution, case and part."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from judge.assessment.assess import assess
from judge.assessment.collector import summarise, summarise_case
from judge.assessment.report import Report
from judge.errors import JudgeError, suggest
from judge.execution.executor import Executor
from judge.execution.reuse import result_cache
from judge.execution.runner import Runner
from judge.execution.time_limit import settle_time_limit
from judge.execution.validator_tests import validator_faults
from judge.formats.project import ProjectFiles
from judge.judging.session import Observer, Session, Settings
from judge.model.gaps import Gap, GapKind, allowing
from judge.model.problem import Case, Part, Solution
from judge.model.result import Result, ResultKey
from judge.model.summary import CaseSummary, RunSummary, TimeLimitSummary
from judge.model.verdict import Verdict
from judge.planning.choosing import Criteria, select
from judge.planning.overrides import Overrides
from judge.planning.plan import JudgedRow, Plan, Row
from judge.planning.selection import Selection
from judge.reports.overview import Failure, Overview
from judge.reports.renderers import terminal
from judge.reports.text import escape, escape_lines
from judge.reports.views.failure import failure_blocks

_WIDTH = 100


class JudgePlugin:
    def __init__(self, config: pytest.Config) -> None:
        named = config.getoption("judge_project")
        try:
            allow = frozenset(map(_gap_kind, config.getoption("judge_allow")))
            self._project = ProjectFiles.find(Path(named) if named else None)
            self._selections = select(self._project, Criteria(overrides=Overrides(allow=allow)))
        except JudgeError as error:
            raise pytest.UsageError(escape_lines(str(error))) from None
        for selection in self._selections:
            if selection.solutions and not selection.cases:
                raise pytest.UsageError(escape(selection.no_cases_message))
        self.warnings = _Warnings()
        self._resources = ExitStack()

    @cached_property
    def runner(self) -> Runner:
        settings = Settings(jobs=1)  # xdist is pytest's way to use more cores.
        session = Session(self._project.root, self._project.languages, settings, self.warnings)
        self._resources.enter_context(session)
        return Runner(Executor(session, self._resources.enter_context(result_cache(session))))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            for selection in self._selections:
                name = escape(selection.name)
                report.result.append(
                    ProblemNode.from_parent(
                        collector, name=name, nodeid=f"cases/{name}", plugin=self, chosen=selection
                    )
                )
        return report

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for warning in self.warnings.texts:
            terminalreporter.write_line(f"judge: warning: {escape(warning)}")

    def pytest_unconfigure(self) -> None:
        self._resources.close()


def _gap_kind(word: str) -> GapKind:
    if word not in set(GapKind):
        raise JudgeError(f"--judge-allow: '{word}' is no kind of gap", hint=suggest(word, GapKind))
    return GapKind(word)


def _fail_if_unsure(gaps: Sequence[Gap]) -> None:
    if open_gaps := [gap for gap in gaps if gap.is_open]:
        lines = (
            f"UNSURE: {gap.text}\n{gap.step} To accept that, add --judge-allow {gap.kind}."
            for gap in open_gaps
        )
        pytest.fail(escape_lines("\n".join(lines)), pytrace=False)


class _Warnings(Observer):
    def __init__(self) -> None:
        self.texts: dict[str, None] = {}

    def warn(self, warning: str) -> None:
        self.texts[warning] = None


class ProblemNode(pytest.Collector):
    def __init__(self, *, plugin: JudgePlugin, chosen: Selection, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin
        self.selection = chosen
        self._tests = 0

    @cached_property
    def run(self) -> PiecewiseRun:
        return PiecewiseRun(self.plugin.runner, self.selection)

    def collect(self) -> Iterator[pytest.Item]:
        selection = self.selection
        if any(gap.is_open for gap in selection.gaps):
            yield GapsTest.from_parent(self, name="everything is checked")
        rows = [
            (case, part) for case in selection.cases for part in case.parts_among(selection.parts)
        ]
        # This is the order of `judge run`, on which giving up after timeouts depends.
        runs = [(row, solution) for row in rows for solution in selection.solutions_for(row[1])]
        self._tests = len(runs)
        last_rows = {
            solution.name: row for row, solution in runs if not solution.reason_to_skip(*row)
        }
        for row, solution in runs:
            case, part = row
            name = f"{solution.name}[{case.name}{f'-part{part}' if part else ''}]"
            yield CaseTest.from_parent(
                self,
                name=escape(name),
                run=(solution, case, part),
                ends_solution=row is last_rows.get(solution.name),
                ends_problem=row is runs[-1][0] and solution is runs[-1][1],
            )

    def is_wholly_selected(self) -> bool:
        tests = (item for item in self.session.items if isinstance(item, CaseTest))
        return sum(item.parent is self for item in tests) == self._tests


class GapsTest(pytest.Item):
    """Stands for what the problem's files promise, and no other test checks."""

    parent: ProblemNode

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, 0, self.name

    def runtest(self) -> None:
        _fail_if_unsure(self.parent.selection.gaps)


class CaseTest(pytest.Item):
    parent: ProblemNode

    def __init__(
        self,
        *,
        run: tuple[Solution, Case, Part],
        ends_solution: bool,
        ends_problem: bool,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._solution, self._case, self._part = run
        self._ends_solution = ends_solution
        self._ends_problem = ends_problem

    def reportinfo(self) -> tuple[Path, int | None, str]:
        place = self._case.place
        return (place.path if place else self.path), ((place and place.line) or 1) - 1, self.name

    def runtest(self) -> None:
        try:
            self._judge()
        except JudgeError as error:
            raise pytest.fail.Exception(escape_lines(str(error)), pytrace=False) from None

    def _judge(self) -> None:
        report = self.parent.run.report_on_run(self._solution, self._case, self._part)
        self._pass_on_warnings(report)
        overview = Overview(report, report.problems[0])
        row = next(iter(overview.rows()), None)
        if row is None or (result := row.cells.get(self._solution.name)) is None:
            self._check_the_whole()
            pytest.skip("the part has no known answer, and the solution gives none")
        if report.is_unexpected(result):
            blocks = failure_blocks(overview, Failure(row, [result]), _WIDTH)
            pytest.fail(terminal.render(blocks, _WIDTH, colour=False), pytrace=False)
        self._check_the_whole()
        (own,) = (
            solution for solution in report.solutions if solution.solution == self._solution.name
        )
        found = allowing(
            self.parent.plugin.runner.session.gaps, self.parent.selection.problem.allow
        )
        _fail_if_unsure(
            (*found, *(() if report.is_sure_of(own) or not own.as_declared else report.gaps))
        )
        if result.verdict is Verdict.SKIP:
            pytest.skip(escape(result.message))
        if result.verdict.failed:
            pytest.xfail(escape(f"{result.verdict}, as declared: {result.message}"))

    def _check_the_whole(self) -> None:
        """In the last test of a solution or a problem, check what no single case can show."""
        node, faults = self.parent, []
        rules = self._solution.expectations
        if self._ends_solution and any(
            r.required or r.message or r.score or r.partial or r.grade for r in rules
        ):
            (solution,) = node.run.report_on_solutions([self._solution]).solutions
            faults += [f"{solution.solution} {unmet}" for unmet in solution.unmet]
        has_margins = node.selection.problem.time_limit_rules is not None
        if self._ends_problem and has_margins and node.is_wholly_selected():
            report = node.run.report_on_solutions(node.selection.solutions)
            self._pass_on_warnings(report)
            faults += [
                *report.errors,
                *validator_faults(node.plugin.runner.session, node.selection),
            ]
        if faults:
            pytest.fail(escape(faults[0]), pytrace=False)

    def _pass_on_warnings(self, report: Report) -> None:
        for warning in report.warnings:
            self.parent.plugin.warnings.warn(warning)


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
            if absent := [
                solution
                for solution in _on(row, solutions)
                if row.key(solution) not in self._results
            ]:
                # With no expected output, every solution is needed for comparing.
                missing.append(replace(row, solutions=absent) if row.case.is_checked else row)
        self._runner.judge_all(missing, self._keep)
        self._raise_if_stopped()
        names = {solution.name for solution in solutions}
        # A failed vote is shown with its voters.
        shown = [
            solution
            for solution in self._selection.solutions
            if solution.name in names or not (is_whole or rows[0].case.is_checked)
        ]
        selection = replace(self._selection, solutions=tuple(shown), complete=is_whole)
        cases = [self._cases[index] for index in dict.fromkeys(row.index for row in rows)]
        summary = summarise(selection, cases, self._time_limit if is_whole else None)
        results = (self._results[row.key(solution)] for row in rows for solution in _on(row, shown))
        return assess(RunSummary((summary,)), results)

    def _keep(self, judged: JudgedRow) -> None:
        self._results |= {result.key: result for result in judged.results}
        if judged.row.index not in self._cases:
            self._cases[judged.row.index] = summarise_case(judged.case, judged.row.index, True)

    def _raise_if_stopped(self) -> None:
        if self._runner.stopped:
            raise KeyboardInterrupt


def _on(row: Row, solutions: Sequence[Solution]) -> list[Solution]:
    return [solution for solution in solutions if solution.has_result_for(row.part)]
