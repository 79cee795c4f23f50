"""A project as pytest's nodes: problems, their solutions, and a test for each case and part."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from judge.errors import JudgeError
from judge.formats.project import ProjectFiles
from judge.formats.selection import Selection, select
from judge.judging.session import Observer, Session, Settings
from judge.model.problem import Case, Part, Problem, Solution
from judge.model.report import INTERRUPTED, Report
from judge.model.verdict import Verdict
from judge.reports import terminal
from judge.reports.failure_view import failure_blocks
from judge.reports.overview import Failure, Overview
from judge.reports.text import escape, escape_lines
from judge.workflows.run import RunOptions, run

_WIDTH = 100


class JudgePlugin:
    def __init__(self, config: pytest.Config) -> None:
        named = config.getoption("judge_project")
        try:
            self._project = ProjectFiles.find(Path(named) if named else None)
            self._problems = select(self._project, Selection())
        except JudgeError as error:
            raise pytest.UsageError(escape_lines(str(error))) from None
        for problem in self._problems:
            if problem.solutions and not problem.cases:
                raise pytest.UsageError(escape(f"{problem.name} has no cases"))

    @cached_property
    def _session(self) -> Session:
        """One job: xdist is pytest's way to use more cores."""
        return Session(self._project.root, self._project.languages, Settings(jobs=1), Observer())

    def judge(self, problem: Problem) -> Report:
        report = run(self._session, [problem], RunOptions())
        if report.stopped == INTERRUPTED:
            raise KeyboardInterrupt
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            for problem in self._problems:
                name = escape(problem.name)
                options = {
                    "name": name,
                    "nodeid": f"cases/{name}",
                    "plugin": self,
                    "problem": problem,
                }
                report.result.append(ProblemNode.from_parent(collector, **options))
        return report

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for warning in self._session.warnings if "_session" in vars(self) else ():
            terminalreporter.write_line(f"judge: warning: {escape(warning)}")

    def pytest_unconfigure(self) -> None:
        if "_session" in vars(self):
            self._session.pool.close()


class ProblemNode(pytest.Collector):
    def __init__(self, *, plugin: JudgePlugin, problem: Problem, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin
        self.problem = problem

    def collect(self) -> Iterator[CaseTest]:
        rows = [(case, part) for case in self.problem.cases for part in self.problem.parts_of(case)]
        for solution in self.problem.solutions:
            run_rows = [row for row in rows if not solution.reason_to_skip(*row)]
            for case, part in rows:
                name = f"{solution.name}[{case.name}{f'-part{part}' if part else ''}]"
                is_last = bool(run_rows) and run_rows[-1][0] is case and run_rows[-1][1] == part
                yield CaseTest.from_parent(
                    self, name=escape(name), run=(solution, case, part), is_last=is_last
                )


class CaseTest(pytest.Item):
    parent: ProblemNode

    def __init__(self, *, run: tuple[Solution, Case, Part], is_last: bool, **options: Any) -> None:
        super().__init__(**options)
        self._solution, self._case, self._part = run
        self._is_last = is_last

    def reportinfo(self) -> tuple[Path, int | None, str]:
        place = self._case.place
        return (place.path if place else self.path), ((place and place.line) or 1) - 1, self.name

    def runtest(self) -> None:
        problem, solution = self.parent.problem, self._solution
        needs_voters = not self._case.expected and not problem.reference
        narrowed = replace(
            problem,
            cases=(self._case,),
            chosen_parts=(self._part,),
            solutions=problem.solutions if needs_voters else (solution,),
            complete=False,
        )
        report = self.parent.plugin.judge(narrowed)
        overview = Overview(report, report.problems[0])
        (row,) = overview.rows
        result = row.cells[solution.name]
        if overview.is_unexpected(result):
            blocks = failure_blocks(overview, Failure(row, [result]), _WIDTH)
            pytest.fail(terminal.render(blocks, _WIDTH, colour=False), pytrace=False)
        if self._is_last and solution.declared_wrong:
            self._check_declaration()
        if result.verdict is Verdict.SKIP:
            pytest.skip(escape(result.message))
        if result.verdict.failed:
            pytest.xfail(escape(f"{result.verdict}, as declared: {result.message}"))

    def _check_declaration(self) -> None:
        """That it fails at least once is no one case's business, so its last test sees to it."""
        problem = self.parent.problem
        if all(case.expected for case in problem.cases):
            problem = replace(problem, solutions=(self._solution,))
        for standing in self.parent.plugin.judge(problem).solutions:
            if standing.solution == self._solution.name and standing.unmet:
                pytest.fail(escape(f"{standing.solution} {standing.unmet[0]}"), pytrace=False)
