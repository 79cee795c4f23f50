"""Following references from file to file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path


def reached_from(starts: Iterable[Path], uses: Callable[[Path], Iterable[Path]]) -> list[Path]:
    """List these files, then the files that they use, and so on."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for file in found:
        for other in uses(file):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
