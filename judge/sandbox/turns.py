"""Letting the judge's threads work one at a time, each until it next waits for a program.

Python hands its global lock to another thread at every system call. Two threads that both make many
short calls then spend more time waking each other than working. Taking turns avoids that. It is
only for speed: a thread that does not get its turn soon goes on without it.
"""

from __future__ import annotations

import threading

_LONGEST_WAIT = 0.003
_turn = threading.Lock()


class _Thread(threading.local):
    takes_turns = False
    has_turn = False


_this_thread = _Thread()


def join() -> None:
    """Make this thread take turns, until it calls `leave`."""
    _this_thread.takes_turns = True
    take()


def leave() -> None:
    give_up()
    _this_thread.takes_turns = False


def take() -> None:
    if _this_thread.takes_turns and not _this_thread.has_turn:
        _this_thread.has_turn = _turn.acquire(timeout=_LONGEST_WAIT)


def give_up() -> None:
    if _this_thread.has_turn:
        _this_thread.has_turn = False
        _turn.release()
