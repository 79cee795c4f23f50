"""What a command shows: reports on standard output; progress and messages on standard error."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Iterable
from pathlib import Path
from typing import Self, TextIO

from judge import log
from judge.assessment.report import Report
from judge.errors import JudgeError, Place
from judge.files import write_atomically
from judge.judging.session import Observer
from judge.model.verdict import Verdict
from judge.reports.blocks import Block
from judge.reports.renderers import terminal
from judge.reports.renderers.renderings import GRADE_SHEET, Renderings
from judge.reports.text import escape, escape_lines
from judge.units import show_wait

_PIPED_WIDTH = 100
_BAR_DELAY = 0.7
_LOG_INTERVAL = 10.0
_PACE_SECONDS = 60  # The time left goes by the latest pace, as reused results come at once.
_LEAST_SECONDS_FOR_A_PACE = 2
_MOST_WARNINGS = 10


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or is_terminal(stream)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def output_width() -> int:
    import shutil

    return max(shutil.get_terminal_size((_PIPED_WIDTH, 24)).columns, 40)


def write(text: str) -> None:
    write_pieces([text])


def write_pieces(pieces: Iterable[str]) -> None:
    try:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # After `| head`, the exit status must still be the verdict.
        if not isinstance(error, BrokenPipeError):
            raise JudgeError(f"cannot write to standard output: {error.strerror}") from None


def show(blocks: Iterable[Block]) -> None:
    write(terminal.render(blocks, output_width(), wants_colour(sys.stdout)))


def show_error(message: str) -> None:
    _labelled("error", "1;31", message)


def show_warning(message: str) -> None:
    _labelled("warning", "33", message)


def show_note(message: str) -> None:
    sys.stderr.write(f"{escape(message)}\n")


def show_log(level: str) -> None:
    """Send the judge's log to standard error, from this level up."""
    import logging

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            label = f"{record.levelname.lower()} {record.relativeCreated / 1000:.3f}s"
            _labelled(f"{label} [{record.threadName}]", "2", record.getMessage())

    logger = logging.getLogger(log.LOGGER)
    logger.setLevel(level)
    logger.handlers = [Handler()]


def _labelled(label: str, code: str, message: str) -> None:
    lead = f"\x1b[{code}m{label}:\x1b[0m" if wants_colour(sys.stderr) else f"{label}:"
    sys.stderr.write(f"{lead} {escape_lines(message)}\n")


def check_reports(paths: Iterable[Path], extensions: tuple[str, ...]) -> None:
    """Check the report files' names before the work, so that none of it is wasted."""
    for path in paths:
        if path.suffix.lower() not in extensions:
            hint = f"This command writes {', '.join(extensions)}."
            raise JudgeError(
                "the judge has no report format with this extension", Place(path), hint
            )
        folder = next(up for up in path.absolute().parents if up.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise JudgeError("a report cannot be written there", Place(path))


def check_grade_sheet(path: Path | None, reports: Iterable[Path]) -> None:
    if path and path.suffix.lower() != ".csv":
        raise JudgeError("a grade sheet is a .csv file", Place(path))
    if path and path.resolve() in map(Path.resolve, reports):
        raise JudgeError("it cannot be both a report and the grade sheet", Place(path))
    check_reports(filter(None, [path]), (".csv",))


def place_for_grade_sheet(path: Path | None, report: Report) -> Path | None:
    """Keep a run that ended early from replacing the scores of an earlier one."""
    if path is None or not path.exists() or not (report.run.stopped or report.nothing_ran):
        return path
    beside = path.with_name(f"{path.stem}.unfinished{path.suffix}")
    show_note(f"The run did not finish, so {path} is kept. The new sheet is {beside}.")
    return beside


def page_among(reports: Iterable[Path] | None) -> Path | None:
    return next((path for path in reports or () if path.suffix.lower() == ".html"), None)


def wants_page(reports: Iterable[Path] | None) -> bool:
    return page_among(reports) is not None


def publish(
    renderings: Renderings,
    output_format: str | None,
    reports: Iterable[Path] = (),
    grade_sheet: Path | None = None,
) -> None:
    """Write each report file, and print the report if there is a format for that.

    If one of these fails, the others still happen.
    """
    errors = []
    files = [(path, path.suffix.lower()) for path in reports]
    for path, kind in [*files, (grade_sheet, GRADE_SHEET)] if grade_sheet else files:
        pieces = renderings.as_file(kind)
        try:
            write_atomically(path, (text.encode(errors="backslashreplace") for text in pieces))
        except JudgeError as error:
            errors.append(error)
    if output_format == "table":
        show(renderings.blocks(output_width()))
    elif output_format:
        write_pieces(renderings.as_file(".json" if output_format == "json" else ".md"))
    if errors:
        raise errors[0]


class Notes(Observer):
    """Shows notes, and nothing else."""

    def note(self, note: str) -> None:
        show_note(note)


class Warnings(Notes):
    """Shows the first few warnings, so that hundreds of them cannot bury the report."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._warnings = 0

    def warn(self, warning: str) -> None:
        self._warnings += 1
        if self._verbose or self._warnings <= _MOST_WARNINGS:
            show_warning(warning)
        elif self._warnings == _MOST_WARNINGS + 1:
            show_warning("there are more warnings; --verbose shows all")


class Progress(Warnings):
    """A bar on a terminal, or a line now and then in a log. A short run shows neither."""

    def __init__(self, quiet: bool = False, verbose: bool = True) -> None:
        super().__init__(verbose)
        self._state: tuple[str, int, int | None] = ("starting", 0, None)
        self._verdicts: Counter[Verdict] = Counter()
        self._pace: deque[tuple[float, int]] = deque()  # When, and how much was done.
        self._done = threading.Event()
        painter = self._draw_bar if is_terminal(sys.stderr) else self._log
        self._thread = threading.Thread(target=None if quiet else painter, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def progress(self, activity: str, done: int, total: int | None) -> None:
        if activity != self._state[0] or not done:
            self._verdicts, self._pace = Counter(), deque([(time.monotonic(), done)])
        self._state = activity, done, total

    def judged(self, verdict: Verdict) -> None:
        self._verdicts[verdict] += 1

    def _caption(self) -> str:
        activity, done, total = self._state
        caption = escape(activity) + f" {done:,}" + (f"/{total:,}" if total else "")
        if total and (left := self._seconds_left(done, total)):
            caption += f", about {show_wait(left)} left"
        counts = [
            f"{self._verdicts[verdict]:,} {verdict}"
            for verdict in Verdict
            if self._verdicts[verdict]
        ]
        return f"{caption}: {', '.join(counts)}" if counts else caption

    def _seconds_left(self, done: int, total: int) -> float | None:
        pace, now = self._pace, time.monotonic()
        pace.append((now, done))
        while len(pace) > 2 and now - pace[1][0] > _PACE_SECONDS and pace[1][1] < done:
            pace.popleft()
        began, done_before = pace[0]
        if now - began < _LEAST_SECONDS_FOR_A_PACE or done <= done_before:
            return None
        return (total - done) * (now - began) / (done - done_before)

    def _log(self) -> None:
        started = time.monotonic()
        while not self._done.wait(_LOG_INTERVAL):
            sys.stderr.write(f"after {time.monotonic() - started:.0f}s, {self._caption()}\n")

    def _draw_bar(self) -> None:
        if self._done.wait(_BAR_DELAY):
            return
        from rich import progress
        from rich.console import Console
        from rich.table import Column

        caption = progress.TextColumn("{task.description}", markup=False, table_column=Column())
        columns = progress.BarColumn(10), progress.TimeElapsedColumn(), caption
        console = Console(file=sys.stderr)
        with progress.Progress(
            *columns, console=console, transient=True, auto_refresh=False
        ) as bar:
            task = bar.add_task("")
            while not self._done.wait(0.2):
                _, done, total = self._state
                bar.update(task, description=self._caption(), completed=done, total=total or 1e18)
                bar.refresh()
