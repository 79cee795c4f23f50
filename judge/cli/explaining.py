"""Printing a report's verdicts, and then looking for the causes of its failures."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from judge import interrupts
from judge.assessment.report import Report
from judge.cli.console import Notes, output_width, show, write
from judge.cli.request import Request
from judge.formats.project import ProjectFiles
from judge.judging.session import Session
from judge.model.result import ResultKey
from judge.planning.selection import Selection
from judge.reports.blocks import say
from judge.reports.views.failure import explanation_blocks, explanation_heading
from judge.units import count
from judge.workflows.explain import explain, failures_to_explain, name_wrong_test

_MOST_UNASKED = 5


def with_explanations(
    report: Report,
    selections: Sequence[Selection],
    request: Request,
    project: ProjectFiles,
    is_shown: bool,
    is_outdated: Callable[[], bool] | None = None,
) -> Report:
    """Explain the failures. With `is_shown`, each explanation is printed as soon as it is known.

    Ctrl-C, or `is_outdated`, ends the search. The verdicts and the exit status stay as they are.
    """
    failures = list(failures_to_explain(report))
    chosen = failures if request.explain else failures[:_MOST_UNASKED]
    found: dict[ResultKey, str] = {}
    with (
        Session(project.root, project.languages, request.settings, Notes()) as session,
        _aborted_when(is_outdated, session),
        suppress(KeyboardInterrupt),
    ):
        interrupts.release()
        is_whole = request.explains(report)
        for result in chosen:
            text = None if is_whole else name_wrong_test(session, selections, report, result)
            if not is_whole and not text:
                continue
            if is_shown:
                write("\n")
                show([explanation_heading(result)])
            if (text := text or explain(session, selections, report, result)) is None:
                break
            found[result.key] = text
            if is_shown:
                show(explanation_blocks(text, output_width()))
        interrupts.hold()
    if is_shown and is_whole and (left := len(failures) - len(chosen)):
        write("\n")
        show([say(f"… {count(left, 'more failure')}; --explain looks into all.", "faint")])
    return replace(report, explanations=found)


@contextmanager
def _aborted_when(condition: Callable[[], bool] | None, session: Session) -> Iterator[None]:
    """End the session's runs once a condition holds. The condition itself waits a moment."""
    done = threading.Event()

    def watch() -> None:
        while condition and not done.is_set():
            if condition():
                session.pool.abort()
                return

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
