"""A problem that has been read from elsewhere, and is not in a project yet."""

from __future__ import annotations

import json
import shlex
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.content import Content, digest_of
from judge.judging.checkers.builtin import UNKNOWN
from judge.model.gaps import Gap


class Sample(NamedTuple):
    name: str
    input: Content
    expected: Content | None


@dataclass(frozen=True)
class Draft:
    title: str
    samples: list[Sample]
    url: str = ""
    settings: dict[str, str] = field(default_factory=dict)  # As a case file spells them.
    interactive: bool = False
    warnings: list[str] = field(default_factory=list)
    gaps: tuple[Gap, ...] = ()
    titled_by_file: bool = False  # A second download has another name, but is the same problem.
    unknown_checker: str = ""  # A program that judges its outputs, and that did not come with it.

    @property
    def all_settings(self) -> dict[str, str]:
        checker = shlex.join((UNKNOWN, self.unknown_checker))
        return self.settings | ({"checker": checker} if self.unknown_checker else {})

    def fingerprint(self) -> str:
        """Compute a digest that identifies the problem.

        The URL alone is not enough: some sites have a whole contest on one page.
        """
        texts = [(s.input.digest(), s.expected and s.expected.digest()) for s in self.samples]
        identity = ["" if self.titled_by_file else self.title, self.url, texts]
        return digest_of([json.dumps(identity).encode()])[:16]
