"""The library's helpers that need no network."""

import datetime

from . import _as_text

AOC_TZ = datetime.timezone(datetime.timedelta(hours=-5))  # That of New York in December.
USER_AGENT = ""
_COLORS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")


def blocker(*_: object, **__: object) -> None:
    """Do nothing. The real one waits until a puzzle opens."""


def coerce(val: object, warn: bool = False) -> str:
    return val if isinstance(val, str) else _as_text(val)


def colored(txt: str, color: "str | None") -> str:
    return txt if color is None else f"\x1b[3{_COLORS.index(color.lower())}m{txt}\x1b[0m"
