"""Finding the answer files that fit `judge.yaml`, but that no case uses."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.content import TextFile
from judge.errors import short_path
from judge.formats.judge_yaml.answer_files import ACCEPTED
from judge.formats.judge_yaml.matching import Layout
from judge.formats.judge_yaml.patterns import filled
from judge.formats.loaded import IgnoredFile
from judge.judging.checkers.streams import identical
from judge.model.gaps import Gap, GapKind

_PAGES = (".md", ".html")
_LARGEST_PAGE = 1 << 18


class UnusedAnswer(NamedTuple):
    path: Path
    problem: str  # The name that its path suggests.
    has_solution: bool
    rival: Path | None = None  # The answer file that its case uses.

    @property
    def gap(self) -> Gap:
        if self.rival:
            reason = f"it differs from {self.rival.name}, which is taken as the answer"
            step = "Remove one of the two, or name this one under `ignore` in judge.yaml."
            return IgnoredFile(self.path, reason, step=step).gap
        lacking = "input" if self.has_solution else "solution"
        return Gap(
            GapKind.MISSING_INPUT if self.has_solution else GapKind.MISSING_SOLUTION,
            f"the answers in {short_path(self.path)} are not checked, as they have no {lacking}",
            f"Put the {lacking} back, or name the file under `ignore` in judge.yaml.",
        )


def unused_answers(layout: Layout, used: Collection[Path]) -> Iterator[UnusedAnswer]:
    """`used` are the answer files of all problems, with links resolved."""
    seen = set(used)
    by_stem = {path.with_suffix(""): path for path in used if path.suffix in (".out", ".ans")}
    for entry in layout.definition.entries:
        for pattern in entry.expected:
            for path, fields in pattern.matches(layout.repository, {}):
                name = filled(entry.name, fields)
                if (
                    not entry.is_for(name)
                    or path.resolve() in seen
                    or _is_ignored(layout, name, path)
                ):
                    continue
                seen.add(path.resolve())
                if _holds_answers(path) and not layout.languages.of_file(path):
                    rival = by_stem.get(path.resolve().with_suffix(""))
                    if not rival or not identical(TextFile(rival), TextFile(path)):
                        yield UnusedAnswer(path, name, name in layout.problems, rival)


def _is_ignored(layout: Layout, name: str, path: Path) -> bool:
    is_named = layout.ignores(name) or layout.ignores_file(path)
    return is_named or (name in layout.ignored_problems and name not in layout.problems)


def _holds_answers(path: Path) -> bool:
    start = TextFile(path).head(_LARGEST_PAGE) if os.path.isfile(path) else b""
    is_page = path.suffix in _PAGES
    return bool(ACCEPTED.search(start.decode(errors="replace")) if is_page else start.strip())
