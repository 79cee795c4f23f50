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
from judge.formats.judge_yaml.patterns import COUNTING_FIELDS, FIELD, Fields, Pattern, filled
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.model.gaps import Gap, GapKind
from judge.model.problem import matches
from judge.names.folders import natural_key
from judge.names.sources import is_test
from judge.programs.scan import scan


class Match(NamedTuple):
    """One solution."""

    entry: Entry
    path: Path
    fields: Fields


class JudgeYaml:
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
        self._ignored_names = set(definition.ignore)
        self._ignored_globs = [glob for glob in definition.ignore if {*glob} & {*"*?["}]
        meant: dict[tuple[str, Path], Match] = {}
        for entry in definition.entries:
            found = list(self._matches_of(entry))
            if not found:
                text = f"{entry.node.place}: no file fits this entry's `solution`"
                step = "Correct the pattern, or remove the entry."
                self.gaps.append(Gap(GapKind.MISSING_SOLUTION, text, step))
            for match in found:
                if entry.is_for(name := filled(entry.name, match.fields)):
                    meant.setdefault((name, match.path), match)  # The first entry that fits wins.
        readings = defaultdict(list)
        for match in meant.values():
            readings[match.path].append(match.fields)
        for (name, path), match in meant.items():
            if not any(_is_closer(other, match.fields) for other in readings[path]):
                self._add(name, match)

    def owner_of(self, path: Path) -> str | None:
        """Find the problem that a solution, or a file in a solution's folder, belongs to."""
        return next(filter(None, map(self._owners.get, (path, *path.parents))), None)

    def problems_under(self, folder: Path) -> list[str]:
        return sorted(self._users.get(folder, ()) if folder != self.root else (), key=natural_key)

    def is_shared(self, folder: Path) -> bool:
        """Whether a folder may hold files of several problems."""
        return folder == self.root or len(self._users.get(folder, ())) != 1

    def is_only_for_others(self, folder: Path, problem: str) -> bool:
        """Whether a folder has solutions, and none of them is for this problem."""
        users = self._users.get(folder, ())
        return bool(users) and problem not in users and folder != self.root

    def with_longer_fields(self, match: Match, name: str) -> Iterator[Match]:
        """Find the solutions of the same entry with a longer field that a file's name holds too."""
        for field, value in match.fields.items():
            for start in range(name.find(value) + 1):
                for end in range(name.find(value) + len(value), len(name) + 1):
                    if name[start:end] != value:
                        yield from self._by_field.get((match.entry, field, name[start:end]), ())

    def uses_folder(self, name: str) -> bool:
        """Whether its own files are in a folder at the top, such as `solutions/`."""
        patterns = (
            p for entry in self.definition.entries for p in (*entry.solutions, *entry.inputs)
        )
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

        if path.is_dir():
            return bool(self.languages.main_files(path) or (path / "Cargo.toml").exists())
        language = self.languages.of_file(path)
        if is_day and is_test(path):  # Elsewhere, a library's tests are what is judged.
            return False
        return language is not None and scan(path).is_program(language)

    @cached_property
    def _by_field(self) -> dict[tuple[Entry, str, str], list[Match]]:
        found = defaultdict(list)
        for match in (match for own in self.problems.values() for match in own):
            for field, value in match.fields.items():
                found[match.entry, field, value].append(match)
        return found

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


def _is_closer(reading: Fields, other: Fields) -> bool:
    """`{problem}_fast.py` fits `a_fast.py` more closely than `{problem}.py` does."""
    shared = (reading.keys() & other.keys()) - COUNTING_FIELDS
    return any(
        reading[field] != other[field] and reading[field] in other[field] for field in shared
    )


def is_open(pattern: Pattern) -> bool:
    """Whether a pattern takes files of any name, and so may take helpers and tests too."""
    last = os.path.basename(pattern.text)
    free = {found[1] for found in FIELD.finditer(last)} - COUNTING_FIELDS
    return "*" in last or bool(free)
