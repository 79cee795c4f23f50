"""Copies in the user's cache, of things that the judge must not change where they are."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from judge.files import cached_folder, state_folder


def prepared_copies() -> Path:
    return state_folder(None) / "packages"


def prepared_copy(key: str, fill: Callable[[Path], object]) -> Path:
    return cached_folder(prepared_copies(), key, fill)
