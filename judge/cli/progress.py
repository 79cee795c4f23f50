"""What a command shows on standard error while it works."""

from __future__ import annotations

import sys
import threading
import time
from collections import Counter, deque
from typing import Self

from judge.cli.console import is_terminal, show_note, show_warning
from judge.judging.session import Observer
from judge.model.verdict import Verdict
from judge.reports.text import escape
from judge.units import show_wait

_BAR_DELAY = 0.7
_LOG_INTERVAL = 10.0
_PACE_SECONDS = 60  # The time left goes by the latest pace, as reused results come at once.
_LEAST_SECONDS_FOR_A_PACE = 2
_MOST_WARNINGS = 10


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
        counts = [f"{self._verdicts[one]:,} {one}" for one in Verdict if self._verdicts[one]]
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
