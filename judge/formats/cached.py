"""Copies in the user's cache, of things that the judge must not change where they are."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from judge.files import locked, prune_unused, state_folder


def cached_folder(key: str, fill: Callable[[Path], object]) -> Path:
    """Find the folder with this key. If it is new, `fill` puts its files in an empty one."""
    cache = state_folder(None) / "packages"
    with locked(cache):
        if (cache / key).exists():
            os.utime(cache / key)
        else:
            prune_unused(cache)
            with tempfile.TemporaryDirectory(dir=cache) as holder:
                (draft := Path(holder, "draft")).mkdir()
                fill(draft)
                draft.rename(cache / key)
    return (cache / key).resolve()
