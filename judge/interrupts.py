"""Ctrl-C and the signals that mean the same. They stop the work, but never its report."""

from __future__ import annotations

import atexit
import signal
import time

# `timeout` and some shells send a signal twice. One that comes later than this is a new request.
_SAME_REQUEST_SECONDS = 3.0
_first_signal_at: float | None = None
_is_held = False


def install() -> None:
    """Make SIGINT, SIGTERM and SIGHUP raise KeyboardInterrupt, once."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(number, _on_signal)
            # Python removes its handlers while it exits, and a late signal would then kill it.
            atexit.register(signal.signal, number, signal.SIG_IGN)


def hold() -> None:
    """Say that the work is done. A signal now waits until `release`, so the report is written."""
    global _is_held
    _is_held = True


def release() -> None:
    """Raise KeyboardInterrupt if a signal has come. It is for a command that goes on working."""
    global _is_held
    _is_held = False
    if _first_signal_at is not None:
        raise KeyboardInterrupt


def _on_signal(*_: object) -> None:
    global _first_signal_at
    if _first_signal_at is None:
        _first_signal_at = time.monotonic()
        if not _is_held:
            raise KeyboardInterrupt
    elif time.monotonic() - _first_signal_at > _SAME_REQUEST_SECONDS:
        raise KeyboardInterrupt
