"""Ending long work of the judge's own when its time is up. A thread cannot be killed."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class OutOfTime(Exception):
    pass


class _Thread(threading.local):
    tests: tuple[Callable[[], bool], ...] = ()


_this_thread = _Thread()


@contextmanager
def stopping_when(is_late: Callable[[], bool]) -> Iterator[None]:
    """Let `check_time` end this thread's work in a block."""
    before = _this_thread.tests
    _this_thread.tests = (*before, is_late)
    try:
        yield
    finally:
        _this_thread.tests = before


def check_time() -> None:
    """Raise OutOfTime if the work is late. Call it in each loop that may take seconds."""
    for is_late in _this_thread.tests:
        if is_late():
            raise OutOfTime
