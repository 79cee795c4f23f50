"""Asking for a text that is typed or pasted into the terminal."""

from __future__ import annotations

import os
import sys
import termios

from judge.content import Bytes
from judge.reports.text import escape, width_of

_END = "\x04"
_BACKSPACES = "\x7f\b"


def ask_for_text(prompt: str) -> Bytes:
    """Read a text up to Ctrl-D.

    The terminal's own line editing is switched off, since it drops all of a line after 4,095 bytes.
    """
    descriptor = sys.stdin.fileno()
    before, plain = termios.tcgetattr(descriptor), termios.tcgetattr(descriptor)
    plain[3] &= ~(termios.ICANON | termios.ECHO)
    plain[6][termios.VMIN], plain[6][termios.VTIME] = 1, 0
    termios.tcsetattr(descriptor, termios.TCSANOW, plain)
    try:
        _echo(f"{prompt}\n")
        text = _read_letters()
    finally:
        termios.tcsetattr(descriptor, termios.TCSANOW, before)
    if text and not text.endswith("\n"):
        text += "\n"
        _echo("\n")
    return Bytes(os.fsencode(text))


def _read_letters() -> str:
    letters: list[str] = []
    # A zero byte is how Linux passes on a Ctrl-D that was typed before the editing was off.
    while (letter := sys.stdin.read(1)) not in ("", _END, "\0"):
        if letter not in _BACKSPACES:
            letters.append(letter)
            _echo(letter if letter == "\n" else escape(letter))
        elif letters and letters[-1] != "\n":
            _echo("\b \b" * width_of(escape(letters.pop())))
    return "".join(letters)


def _echo(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()
