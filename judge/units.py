"""Times and sizes, as people write and read them."""

from __future__ import annotations

import re

KB = 1 << 10
MB = 1 << 20
GB = 1 << 30

_QUANTITY = re.compile(r"\s*([0-9]+(?:\.[0-9]*)?|\.[0-9]+)\s*([a-zA-Z]*)\s*")
_SECONDS = {"": 1, "ms": 0.001, "m": 60, "min": 60, "h": 3600} | dict.fromkeys(
    ("s", "sec", "second", "seconds"), 1
)
_BYTES = {"": MB, "b": 1} | {
    prefix + suffix: size
    for prefix, size in (("k", KB), ("m", MB), ("g", GB))
    for suffix in ("", "b", "ib")
}


def parse_seconds(text: str) -> float:
    match = _QUANTITY.fullmatch(text)
    if not match or match[2].lower() not in _SECONDS:
        raise ValueError(f"'{text}' is not a time; write it like 2s or 500ms")
    seconds = float(match[1]) * _SECONDS[match[2].lower()]
    if not 0 < seconds <= 1e7:
        raise ValueError(f"'{text}' is out of range; a time is above zero and at most 10000000s")
    return seconds


def doubt_about_seconds(text: str) -> str | None:
    """A warning where a bare number looks like milliseconds."""
    match = _QUANTITY.fullmatch(text)
    if match and not match[2] and float(match[1]) >= 250:
        return f"a time limit of {match[1]} is in seconds; for milliseconds write {match[1]}ms"
    return None


def parse_bytes(text: str) -> int:
    match = _QUANTITY.fullmatch(text)
    if not match or match[2].lower() not in _BYTES:
        raise ValueError(f"'{text}' is not a size; write it like 256MB or 1GB")
    size = float(match[1]) * _BYTES[match[2].lower()]
    if not 1 <= size <= 4096 * GB:
        raise ValueError(
            f"'{text}' is out of range; a size is 1B to 4096GB, and a plain number means MB"
        )
    return int(size)


def show_seconds(seconds: float) -> str:
    """A measured time, to about three digits."""
    if seconds < 0.00995:
        return f"{seconds * 1000:.1f}ms"
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f}ms"
    return f"{seconds:.2f}s" if seconds < 99.995 else f"{seconds:,.0f}s"


def show_wait(seconds: float) -> str:
    """A time still to wait, as roughly as it is known."""
    if seconds < 90:
        return f"{max(round(seconds), 1)}s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def show_limit(seconds: float) -> str:
    return f"{seconds * 1000:g}ms" if seconds < 1 else f"{seconds:g}s"


def show_bytes(size: float) -> str:
    if size < KB:
        return f"{size:.0f}B"
    unit, name = (KB, "KB") if size < MB else (MB, "MB")
    return f"{size / unit:.{1 if size < 100 * unit else 0}f}".removesuffix(".0") + name


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
