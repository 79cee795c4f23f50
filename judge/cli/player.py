"""Frames on a terminal. curses restores it on every exit, and across Ctrl-Z."""

from __future__ import annotations

import contextlib
import curses
import os
import signal
import sys

from judge.errors import JudgeError
from judge.judging.animation import Animation, VisualizerFailure
from judge.model.attachments import Frame
from judge.reports.text import cut, escape

_SPEEDS = (1, 2, 4, 8, 15, 30, 60)  # Frames a second.
_HELP = "space pause  ←→ step  +- speed  g jump  hjkl scroll  q quit"
_ENTER = (10, 13, curses.KEY_ENTER)
_ERASE = (8, 127, curses.KEY_BACKSPACE)
_ESCAPE = 27
_SCROLLS = {ord("h"): (0, -8), ord("l"): (0, 8), ord("k"): (-3, 0), ord("j"): (3, 0)}
_SCROLLS |= {curses.KEY_UP: (-3, 0), curses.KEY_DOWN: (3, 0)}


def play(animation: Animation, title: str, start: int) -> None:
    player = _Player(animation, title, start)
    for ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    if not sys.stdin.isatty():  # The input came that way, so take the keys from the terminal.
        os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY), 0)
    os.environ.setdefault("ESCDELAY", "50")
    try:
        curses.setupterm()
    except curses.error as error:
        raise JudgeError(f"this terminal cannot animate: {error}", hint="Use --frames N.") from None
    curses.wrapper(player.run)


class _Player:
    def __init__(self, animation: Animation, title: str, start: int) -> None:
        self._animation = animation
        self._title = title
        self._number = animation.last_before(start)
        self._frame = animation.frame(self._number) or Frame("there are no frames", "")
        self._playing = start == 0
        self._speed = _SPEEDS.index(8)
        self._top = self._left = 0
        self._typed: str | None = None  # The number of a frame to jump to.
        self._trouble = ""

    def run(self, screen: curses.window) -> None:
        with contextlib.suppress(curses.error):
            curses.use_default_colors()
            curses.curs_set(0)
        while True:
            self._draw(screen)
            screen.timeout(1000 // _SPEEDS[self._speed] if self._playing else 500)
            key = screen.getch()
            if key == ord("q") or (key == _ESCAPE and self._typed is None):
                return
            if key == -1:
                self._playing = self._playing and self._go(self._number + 1)
            elif self._typed is None:
                self._press(key)
            else:
                self._type(key, self._typed)

    def _go(self, number: int) -> bool:
        """Go to a frame, and say whether it exists."""
        try:
            reached = self._animation.last_before(max(number, 0))
            self._frame, self._number = self._animation.frame(reached) or self._frame, reached
        except VisualizerFailure as failure:
            self._trouble = f"{failure.cause}: {failure.hint.rpartition(chr(10))[2]}"
            return False
        self._trouble = ""
        return reached == number

    def _press(self, key: int) -> None:
        if key == ord(" "):
            self._playing = not self._playing
        elif key in (curses.KEY_LEFT, curses.KEY_RIGHT, ord(","), ord(".")):
            self._playing = False
            self._go(self._number + (1 if key in (curses.KEY_RIGHT, ord(".")) else -1))
        elif key in (ord("+"), ord("="), ord("-")):
            self._speed = min(
                max(self._speed + (-1 if key == ord("-") else 1), 0), len(_SPEEDS) - 1
            )
        elif key == ord("g") or ord("0") <= key <= ord("9"):
            self._playing, self._typed = False, chr(key).strip("g")
        elif key == curses.KEY_HOME:
            self._go(0)
        elif key in _SCROLLS:
            self._top, self._left = self._top + _SCROLLS[key][0], self._left + _SCROLLS[key][1]

    def _type(self, key: int, typed: str) -> None:
        if key in (*_ENTER, _ESCAPE):
            self._typed = None
            if typed and key != _ESCAPE:
                self._go(int(typed))
        elif key in _ERASE:
            self._typed = typed[:-1]
        elif ord("0") <= key <= ord("9"):
            self._typed = (typed + chr(key))[:12]

    def _draw(self, screen: curses.window) -> None:
        height, width = screen.getmaxyx()
        rows = [escape(row) for row in self._frame.text.split("\n")]
        self._top = max(min(self._top, len(rows) - (height - 2)), 0)
        self._left = max(min(self._left, max(map(len, rows)) - width + 1), 0)
        state = f"{_SPEEDS[self._speed]}/s" if self._playing else "paused"
        footer = self._trouble or f"{state:<6}  {_HELP}"
        if self._typed is not None:
            footer = f"jump to frame: {self._typed}_"
        lines = [
            (0, escape(f"{self._title}: {self._frame.caption or self._number}"), curses.A_BOLD)
        ]
        shown = rows[self._top : self._top + max(height - 2, 0)]
        lines += [(y, row[self._left :], curses.A_NORMAL) for y, row in enumerate(shown, 1)]
        lines.append((height - 1, escape(footer).ljust(width - 1), curses.A_REVERSE))
        screen.erase()
        for y, text, look in lines:
            with contextlib.suppress(curses.error, UnicodeEncodeError):  # Mid-resize, or no UTF-8.
                screen.addstr(y, 0, cut(text, width - 1), look)
        screen.refresh()
