"""Judging from Python. It is exported from `judge`, and docs/python.md says what stays."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from judge.api.source_texts import Submitted, TextJudge, TextOptions
from judge.assessment.report import Report
from judge.building.table import Languages
from judge.errors import JudgeError, suggest
from judge.execution.executor import executor_for
from judge.execution.reuse import result_cache
from judge.formats import project
from judge.judging.checkers.registry import doubt_about, parse_checker
from judge.judging.session import Observer, Session, Settings
from judge.model.gaps import Gap, GapKind, allowing
from judge.model.limits import Limits
from judge.model.result import Result
from judge.model.summary import Stop
from judge.model.verdict import Verdict
from judge.planning.choosing import Criteria, select
from judge.planning.isolating import with_submissions_isolated
from judge.planning.overrides import Overrides
from judge.units import parse_bytes, parse_seconds
from judge.workflows.run import RunOptions, run

__all__ = ["JudgeError", "Project", "Report", "Result", "Verdict", "check", "check_many", "load"]
Value = TypeVar("Value")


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
        authors: str | Iterable[str] = (),
        cases: str | Iterable[str] = (),
        jobs: int | None = None,
        untrusted: bool | None = None,
        allow: str | Iterable[str] = (),
        statement: str | os.PathLike[str] | None = None,
    ) -> Report:
        """Judge as `judge run PROBLEM... -s ... -k ... -j ...` does, and print nothing.

        By default only submissions are isolated. `untrusted` isolates every solution, or none.
        """
        found, settings = project.ProjectFiles(self._root), _settings(jobs)
        path = Path(os.path.abspath(statement)) if statement else None
        overrides = Overrides(statement=path, untrusted=bool(untrusted), allow=_gap_kinds(allow))
        criteria = Criteria(
            problems, _words(solutions), _words(cases), authors=_words(authors), overrides=overrides
        )
        chosen = select(found, criteria)
        if untrusted is None:
            chosen = [with_submissions_isolated(selection, found.languages) for selection in chosen]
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


def check(
    source: str | bytes,
    language: str,
    cases: Iterable[tuple[str | bytes, str | bytes]],
    *,
    time_limit: float | str = "10s",
    memory_limit: float | str = "1024MB",
    checker: str = "lines",
    fail_fast: bool = False,
    untrusted: bool = True,
    allow: str | Iterable[str] = (),
    jobs: int | None = None,
) -> Report:
    """Judge a source against pairs of an input and its expected output. It needs no project."""
    options = _options(time_limit, memory_limit, checker, fail_fast, untrusted, allow)
    ((_, report),) = _judged([(source, language, cases)], options, _settings(jobs), None, False)
    return report


def check_many(
    submissions: Iterable[tuple[str | bytes, str, Iterable[tuple[str | bytes, str | bytes]]]],
    *,
    time_limit: float | str = "10s",
    memory_limit: float | str = "1024MB",
    checker: str = "lines",
    fail_fast: bool = False,
    untrusted: bool = True,
    allow: str | Iterable[str] = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Generator[tuple[int, Report], None, None]:
    """Judge each source, language and cases as `check` does, in sandboxes that stay warm.

    It yields each submission's index and report as soon as that is ready.
    """
    options = _options(time_limit, memory_limit, checker, fail_fast, untrusted, allow)
    return _judged(submissions, options, _settings(jobs), cluster, True)


def _judged(
    submissions: Iterable[Submitted],
    options: TextOptions,
    settings: Settings,
    cluster: str | None,
    are_many: bool,
) -> Generator[tuple[int, Report], None, None]:
    with (
        tempfile.TemporaryDirectory(prefix="judge-sources-", ignore_cleanup_errors=True) as folder,
        Session(None, Languages(), settings, Observer()) as session,
    ):
        for gap in options.gaps:
            if gap.is_open:
                session.warn(gap.text)
        with executor_for(cluster, session) as executor:
            text_judge = TextJudge(executor, options, Path(folder).resolve())
            yield from text_judge.reports(submissions, are_many)


def _options(
    time_limit: float | str,
    memory_limit: float | str,
    checker: str,
    fail_fast: bool,
    untrusted: bool,
    allow: str | Iterable[str],
) -> TextOptions:
    seconds = _parsed("time_limit", str(time_limit), parse_seconds)
    limits = Limits(seconds, _parsed("memory_limit", str(memory_limit), parse_bytes))
    chosen = _parsed("checker", checker, lambda text: parse_checker(text, _existing))
    doubt = doubt_about(chosen)
    gaps = [Gap(GapKind.LOOSE_CHECKER, doubt, "Correct the tolerance.")] if doubt else []
    kinds = _gap_kinds(allow)
    return TextOptions(limits, chosen, fail_fast, untrusted, kinds, allowing(gaps, kinds))


def _gap_kinds(allow: str | Iterable[str]) -> frozenset[GapKind]:
    words = _words(allow)
    for word in words:
        if word not in tuple(GapKind):
            raise JudgeError(f"allow: there is no kind '{word}'", hint=suggest(str(word), GapKind))
    return frozenset(map(GapKind, words))


def _parsed(keyword: str, text: object, parse: Callable[[str], Value]) -> Value:
    if not isinstance(text, str):
        raise JudgeError(f"{keyword} must be a str, and not {type(text).__name__}")
    try:
        return parse(text)
    except ValueError as error:
        raise JudgeError(f"{keyword}: {error}") from None


def _existing(name: str) -> Path:
    if not os.path.exists(name):
        raise ValueError(f"there is no file '{name}'")
    return Path(name)


def _settings(jobs: int | None) -> Settings:
    if jobs is not None and jobs < 1:
        raise JudgeError("jobs must be at least 1")
    return Settings() if jobs is None else Settings(jobs=jobs)


def _words(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
