"""Finding the solutions that the entries of `judge.yaml` stand for, and so the problems."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.building.table import Languages
from judge.formats.judge_yaml.definition import Definition, Entry
from judge.formats.judge_yaml.patterns import FIELD, Fields, Pattern, filled
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.model.gaps import Gap, GapKind
from judge.model.problem import matches
from judge.names.folders import natural_key


class Match(NamedTuple):
    """One solution."""

    entry: Entry
    path: Path
    fields: Fields


class Layout:
    def __init__(self, root: Path, definition: Definition, languages: Languages) -> None:
        self.root = root
        self.definition = definition
        self.languages = languages
        self.repository = languages.repository(root)
        self.ignored: list[IgnoredFile] = []
        self.ignored_problems: set[str] = set()
        self.ignored_matches: list[Match] = []
        self.warnings = list(definition.warnings)
        self.gaps: list[Gap] = []
        self.problems: dict[str, list[Match]] = {}
        self._longer: dict[Path, list[Match]] = {}
        self._ignored_names = set(definition.ignore)
        self._ignored_globs = [glob for glob in definition.ignore if {*glob} & {*"*?["}]
        seen = set()
        for entry in definition.entries:
            found = list(self._matches_of(entry))
            if not found:
                text = f"{entry.node.place}: no file fits this entry's `solution`"
                step = "Correct the pattern, or remove the entry."
                self.gaps.append(Gap(GapKind.MISSING_SOLUTION, text, step))
            for match in found:
                name = filled(entry.name, match.fields)
                is_meant = not entry.only or any(matches(name, glob) for glob in entry.only)
                if is_meant and (name, match.path) not in seen:  # The first entry that fits wins.
                    seen.add((name, match.path))
                    self._add(name, match)

    def owner_of(self, path: Path) -> str | None:
        """Find the problem that a solution, or a file in a solution's folder, belongs to."""
        return next(filter(None, map(self._owners.get, (path, *path.parents))), None)

    def problems_under(self, folder: Path) -> list[str]:
        return sorted(self._users.get(folder, ()) if folder != self.root else (), key=natural_key)

    def is_shared(self, folder: Path) -> bool:
        """Whether a folder may hold files of several problems."""
        return folder == self.root or len(self._users.get(folder, ())) != 1

    def with_longer_fields(self, match: Match) -> list[Match]:
        """List the solutions of the same entry whose fields hold this one's values, and more."""
        if match.path not in self._longer:
            others = (one for found in self.problems.values() for one in found)
            self._longer[match.path] = [
                other
                for other in others
                if other.entry is match.entry
                and other.fields != match.fields
                and all(value in other.fields.get(name, "") for name, value in match.fields.items())
            ]
        return self._longer[match.path]

    def uses_folder(self, name: str) -> bool:
        """Whether its own files are in a folder at the top, such as `solutions/`."""
        patterns = (p for one in self.definition.entries for p in (*one.solutions, *one.inputs))
        return any(pattern.text.startswith(f"{name}/") for pattern in patterns)

    def ignores(self, text: str) -> bool:
        """Whether `ignore` has this name of a problem, or this path from the root."""
        return text in self._ignored_names or any(matches(text, g) for g in self._ignored_globs)

    def ignores_file(self, path: Path) -> bool:
        return self.ignores(os.path.relpath(path, self.root))

    @cached_property
    def ignored_folders(self) -> set[Path]:
        """The folders that hold solutions only of problems that are ignored by name."""
        named = (m for m in self.ignored_matches if self.ignores(filled(m.entry.name, m.fields)))
        return {match.path.parent for match in named} - self._users.keys()

    def _add(self, name: str, match: Match) -> None:
        if self.ignores(name) or self.ignores_file(match.path):
            self.ignored_matches.append(match)
            self.ignored_problems.add(name)
            self.ignored.append(IgnoredFile(match.path, "judge.yaml says to ignore it"))
        elif self._can_run(match):
            self.problems.setdefault(name, []).append(match)
        else:
            reason = "it fits `solution` in judge.yaml, but the judge has no language for it"
            self.ignored.append(IgnoredFile(match.path, reason, IntendedAs.SOLUTION))

    def _can_run(self, match: Match) -> bool:
        if not {"source", "command", "language"}.isdisjoint(match.entry.settings):
            return True
        if match.path.is_dir():
            return bool(self.languages.sources_in(match.path))
        return bool(self.languages.of_file(match.path))

    def _matches_of(self, entry: Entry) -> Iterator[Match]:
        for pattern in entry.solutions:
            found = pattern.matches(self.repository, {})
            found = found or pattern.matches(self.repository, {}, numbers_only=False)
            takes_any = is_open(pattern) and "source" not in entry.settings
            for path, fields in found:
                if not takes_any or self._is_program(path, is_day="day" in fields):
                    yield Match(entry, path, fields)

    def _is_program(self, path: Path, is_day: bool) -> bool:
        from judge.names.sources import is_test
        from judge.programs.runnable import is_program

        if path.is_dir():
            return bool(self.languages.main_files(path) or (path / "Cargo.toml").exists())
        language = self.languages.of_file(path)
        if is_day and is_test(path):  # Elsewhere, a library's tests are what is judged.
            return False
        return language is not None and is_program(path, language, self.repository)

    @cached_property
    def _owners(self) -> dict[Path, str]:
        return {match.path: name for name, found in self.problems.items() for match in found}

    @cached_property
    def _users(self) -> dict[Path, set[str]]:
        users = defaultdict(set)
        for name, found in self.problems.items():
            for match in found:
                for folder in self.repository.folders_above(match.path):
                    users[folder].add(name)
                if match.path.is_dir():
                    users[match.path].add(name)
        return users


def is_open(pattern: Pattern) -> bool:
    """Whether a pattern takes files of any name, and so may take helpers and tests too."""
    last = os.path.basename(pattern.text)
    free = {found[1] for found in FIELD.finditer(last)} - {"year", "day", "part", "number"}
    return "*" in last or bool(free)
