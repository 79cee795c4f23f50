"""Reports go to standard output; progress, warnings and errors to standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from judge import log
from judge.assessment.report import Report
from judge.errors import JudgeError, Place
from judge.files import write_atomically
from judge.reports.blocks import Block
from judge.reports.renderers import terminal
from judge.reports.renderings import GRADE_SHEET, Renderings
from judge.reports.text import escape, escape_lines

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
