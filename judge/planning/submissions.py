"""The collections of submissions that `-s` names, and the authors to take from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.formats.loaded import LoadedProblem
from judge.formats.submissions.collection import Entry, entries_of
from judge.formats.submissions.loader import has_file_named, solutions_from
from judge.languages.table import Languages
from judge.model.problem import Solution, matches


class Collections:
    def __init__(
        self,
        paths: Sequence[str],
        patterns: Sequence[str],
        problems: Sequence[str],
        languages: Languages,
    ) -> None:
        """Find the collections among `paths`. Any of `patterns` that names authors narrows them."""
        self._problems, self._languages = problems, languages
        found = {
            path: own for path in paths if (own := entries_of(Path(path), languages, problems))
        }
        all_entries = [entry for entries in found.values() for entry in entries]
        everyone = [entry.name for entry in all_entries]
        chosen = {
            pattern: names
            for pattern in patterns
            if pattern not in found and (names := _matching(all_entries, pattern))
        }
        wanted = {name for names in chosen.values() for name in names} or set(everyone)
        self.patterns = {*found, *chosen}  # Those that are about a collection.
        self.authors = everyone
        self.entries: Mapping[str, list[Entry]] = {
            path: [entry for entry in entries if entry.name in wanted]
            for path, entries in found.items()
        }

    def names_any_problem(self) -> bool:
        """Whether some author named a file or a folder after one of the problems."""
        return any(has_file_named(entries, self._problems) for entries in self.entries.values())

    def solutions(self, problem: LoadedProblem) -> list[Solution]:
        solutions: list[Solution] = []
        for path, entries in self.entries.items():
            solutions += solutions_from(path, entries, problem, self._problems, self._languages)
        return solutions


def _matching(entries: Sequence[Entry], pattern: str) -> list[str]:
    """Find the authors with this name, or else with this id, or a name like it."""
    if any(entry.name == pattern for entry in entries):
        return [pattern]
    return [
        entry.name
        for entry in entries
        if pattern == entry.identifier
        or matches(entry.name.removesuffix(f" ({entry.label})").lower(), pattern.lower())
    ]
