"""What was found in a repository."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from judge.model.gaps import Gap
from judge.model.problem import Problem


@dataclass(frozen=True)
class Adoption:
    file: Path
    text: str  # Of that file. It is empty if nothing was found, and nothing was written.
    problems: tuple[Problem, ...]
    unplaced: Mapping[Path, str]  # With the reason.
    gaps: tuple[Gap, ...] = ()  # What the file still leaves open.
