"""The one error that users see: a place, a cause and a hint, never a traceback."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


def short_path(path: Path | str) -> str:
    """The path as someone in the current folder would type it."""
    try:
        here = os.getcwd() + "/"
    except OSError:
        return str(path)
    if str(path).startswith(here):
        return str(path).removeprefix(here)
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("../../") else relative


class Place(NamedTuple):
    path: Path
    line: int | None = None

    def __str__(self) -> str:
        return short_path(self.path) + (f":{self.line}" if self.line else "")


class JudgeError(Exception):
    """The judge could not judge: a bad call, a bad file or a broken machine."""

    def __init__(self, cause: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(cause, place, hint)
        self.cause = cause
        self.place = place
        self.hint = hint

    def __str__(self) -> str:
        headline = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{headline}\n{self.hint}" if self.hint else headline


def suggest(word: str, choices: Iterable[str]) -> str:
    """A hint for a name that is not among the choices."""
    known = list(choices)
    if close := difflib.get_close_matches(word, known, n=1):
        return f"Did you mean '{close[0]}'?"
    if not known:
        return ""
    return "Choose from: " + ", ".join(known[:20]) + (", ..." if len(known) > 20 else ".")
