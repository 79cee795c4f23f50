"""Judging from Python. It is exported from `judge`, and docs/python.md says what stays."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError
from judge.formats import project
from judge.judging.session import Observer, Session, Settings
from judge.model.report import Report
from judge.model.result import Result
from judge.model.summary import Stop
from judge.model.verdict import Verdict
from judge.planning.choosing import Criteria, select
from judge.workflows.run import RunOptions, result_cache, run

__all__ = ["JudgeError", "Project", "Report", "Result", "Verdict", "load"]


class Project:
    """A project, as `load` gives it. Its files are read again for each run."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(project.ProjectFiles(self._root).paths)

    def run(
        self,
        *problems: str,
        solutions: str | Iterable[str] = (),
        cases: str | Iterable[str] = (),
        jobs: int | None = None,
    ) -> Report:
        """Judge as `judge run PROBLEM... -s ... -k ... -j ...` does, and print nothing."""
        if jobs is not None and jobs < 1:
            raise JudgeError("jobs must be at least 1")
        found, settings = project.ProjectFiles(self._root), Settings()
        chosen = select(found, Criteria(problems, _words(solutions), _words(cases)))
        settings = replace(settings, jobs=jobs or settings.jobs)
        with (
            Session(self._root, found.languages, settings, Observer()) as session,
            result_cache(session) as cache,
        ):
            report = run(session, cache, chosen, RunOptions())
        if report.run.stopped is Stop.INTERRUPTED:
            raise KeyboardInterrupt
        return replace(report, results=tuple(report.results))


def load(folder: str | os.PathLike[str] = ".") -> Project:
    """Find the project at or above this folder."""
    root = project.ProjectFiles.find(Path(folder)).root
    assert root is not None
    return Project(root)


def _words(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
