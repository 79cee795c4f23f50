"""What works on this machine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class LanguageHealth:
    name: str
    state: Literal["works", "missing", "broken", "untested"]
    version: str = ""
    message: str = ""


@dataclass(frozen=True)
class Guard:
    against: str
    enforced: bool


@dataclass(frozen=True)
class Health:
    languages: tuple[LanguageHealth, ...]
    guards: tuple[Guard, ...]
    isolation: tuple[Guard, ...]  # What other people's code is kept from as well.

    @property
    def ok(self) -> bool:
        return all(language.state != "broken" for language in self.languages)
