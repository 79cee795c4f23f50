"""Reports go to standard output; progress, warnings and errors to standard error."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Self, TextIO

from judge import log
from judge.errors import JudgeError, Place
from judge.files import write_atomically
from judge.judging.session import Observer
from judge.reports import terminal
from judge.reports.blocks import Block
from judge.reports.renderings import Renderings
from judge.reports.text import escape, escape_lines

_BAR_DELAY = 0.7
_LOG_INTERVAL = 10.0
_PIPED_WIDTH = 100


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


def wants_page(reports: Iterable[Path] | None) -> bool:
    return any(path.suffix.lower() == ".html" for path in reports or ())


def publish(
    renderings: Renderings, output_format: str | None, reports: Iterable[Path] = ()
) -> None:
    """Write each report file, and print the report if there is a format for that.

    If one of these fails, the others still happen.
    """
    errors = []
    for path in reports:
        pieces = renderings.as_file(path.suffix.lower())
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


class Progress(Notes):
    """A bar on a terminal, or a line now and then in a log. A short run shows neither."""

    def __init__(self, quiet: bool = False) -> None:
        self._state: tuple[str, int, int | None] = ("starting", 0, None)
        self._done = threading.Event()
        painter = self._draw_bar if is_terminal(sys.stderr) else self._log
        self._thread = threading.Thread(target=None if quiet else painter, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def warn(self, warning: str) -> None:
        show_warning(warning)

    def progress(self, activity: str, done: int, total: int | None) -> None:
        self._state = activity, done, total

    def _caption(self) -> str:
        activity, done, total = self._state
        return escape(activity) + f" {done:,}" + (f"/{total:,}" if total else "")

    def _log(self) -> None:
        started = time.monotonic()
        while not self._done.wait(_LOG_INTERVAL):
            sys.stderr.write(f"{self._caption()} after {time.monotonic() - started:.0f}s\n")

    def _draw_bar(self) -> None:
        if self._done.wait(_BAR_DELAY):
            return
        from rich import progress
        from rich.console import Console

        caption = progress.TextColumn("{task.description}", markup=False)
        columns = progress.BarColumn(20), caption, progress.TimeElapsedColumn()
        console = Console(file=sys.stderr)
        with progress.Progress(
            *columns, console=console, transient=True, auto_refresh=False
        ) as bar:
            task = bar.add_task("")
            while not self._done.wait(0.2):
                _, done, total = self._state
                bar.update(task, description=self._caption(), completed=done, total=total or 1e18)
                bar.refresh()
