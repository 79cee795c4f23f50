"""Telling a source that can be run from a library or a test."""

from __future__ import annotations

from pathlib import Path

from judge.programs.language import Language
from judge.programs.repository import Repository
from judge.programs.scan import scan


def is_program(file: Path, language: Language, repository: Repository) -> bool:
    return scan(file).is_program(language)
