"""The collections of submissions that `-s` names, and the authors to take from them."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from judge.archive import guessed_encoding
from judge.building.table import Languages
from judge.discovery.submissions.advice import advice_by_names, advice_for_folder
from judge.discovery.submissions.authors import read_class
from judge.discovery.submissions.entries import Entry
from judge.discovery.submissions.files import stem_of
from judge.discovery.submissions.loader import has_file_named, has_no_name, solutions_from
from judge.formats.loaded import LoadedProblem
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.problem import Solution, matches

_KEEPING_STEP = (
    "The grade sheet's note says why. In each such entry, keep only one program for this problem,"
    " with the problem's name in its own."
)
_NAMING_STEP = (
    "If the authors name their files after the problem, give that name: judge run NAME --cases ..."
)


class _Author(NamedTuple):
    collection: str
    entry: Entry  # It has the full name if another collection has its own name too.
    own_name: str
    full_name: str  # With the name of the collection.


class Collections:
    def __init__(
        self,
        paths: Sequence[str],
        patterns: Sequence[str],
        problems: Sequence[str],
        languages: Languages,
        author_patterns: Sequence[str] = (),
        known_problems: Collection[str] = (),
    ) -> None:
        """Find the collections among `paths`. Any of `patterns` that names authors narrows them."""
        self._problems, self._known_problems, self._languages = problems, known_problems, languages
        self._guessed = [] if author_patterns else list(map(Path, paths))
        readings = {p: read_class(Path(p), languages, problems, author_patterns) for p in paths}
        found = {path: reading.entries for path, reading in readings.items() if reading.entries}
        self._gaps = [gap for reading in readings.values() for gap in reading.gaps]
        self._advice = [reading.advice for reading in readings.values() if reading.advice]
        self.warnings = tuple(filter(None, map(_warning_about_names, found)))
        authors = _authors_in(found)
        chosen = {
            pattern: matching
            for pattern in patterns
            if pattern not in found and (matching := _matching(authors, pattern))
        }
        wanted = {author.full_name for own in chosen.values() for author in own}
        self.patterns = {*found, *chosen}  # Those that are about a collection.
        self.authors = [author.entry.name for author in authors]
        self.entries: dict[str, list[Entry]] = {path: [] for path in found}
        for author in authors:
            if author.full_name in wanted or not wanted:
                self.entries[author.collection].append(author.entry)

    def names_any_problem(self) -> bool:
        """Whether some author named a file or a folder after one of the problems."""
        return any(has_file_named(entries, self._problems) for entries in self.entries.values())

    def solutions(self, problem: LoadedProblem) -> list[Solution]:
        solutions: list[Solution] = []
        for path, entries in self.entries.items():
            solutions += solutions_from(
                path, entries, problem, self._problems, self._known_problems, self._languages
            )
        return solutions

    def advice_for(self, folder: Path) -> str:
        """Say how to read a folder as a class, after it has failed to be one solution."""
        return advice_for_folder(folder, self._problems, self._languages)

    def gaps(self, problem: LoadedProblem, solutions: Sequence[Solution]) -> tuple[Gap, ...]:
        """List the guesses that may have left work out. `solutions` are those for `problem`."""
        sent = {solution.name: solution.submission for solution in solutions}
        doubts = {name: entry.doubt for name, entry in sent.items() if entry and entry.doubt}
        paths = self._guessed if doubts or self._gaps else ()
        advice = (advice_by_names(path, self._problems, self._languages) for path in paths)
        deeper = list(filter(None, advice))
        gaps = [structs.replace(gap, step=" ".join([*deeper, gap.step])) for gap in self._gaps]
        if not doubts:
            return tuple(gaps)
        (first, why), *others = doubts.items()
        fate = "where the judge was not sure what to run"
        steps = [*deeper, *self._advice]
        if has_no_name(problem):
            steps.insert(0, _NAMING_STEP)
        step = " ".join(steps) or _KEEPING_STEP
        names = [f"{first} ({why.partition('. ')[0]})", *(name for name, _ in others)]
        left_out = counted_gap(GapKind.IGNORED_FILE, len(names), "submission", fate, names, step)
        return (*gaps, left_out)


def _warning_about_names(path: str) -> str | None:
    if not (encoding := guessed_encoding(Path(path))):
        return None
    return (
        f"the names in {path} are not UTF-8, and the judge guessed {encoding}. If they look wrong,"
        " unpack it with their encoding, and give -s the folder:"
        f" python3 -m zipfile --metadata-encoding ENCODING -e {shlex.quote(path)} FOLDER"
    )


def _authors_in(collections: Mapping[str, Sequence[Entry]]) -> list[_Author]:
    uses = Counter(entry.name for entries in collections.values() for entry in entries)
    stems = {path: stem_of(Path(path).absolute()) for path in collections}
    authors = []
    for path, entries in collections.items():
        label = stems[path] if [*stems.values()].count(stems[path]) == 1 else path
        for entry in entries:
            full_name = f"{entry.name} ({label})"
            shown = replace(entry, name=full_name) if uses[entry.name] > 1 else entry
            authors.append(_Author(path, shown, entry.name, full_name))
    return authors


def _matching(authors: Sequence[_Author], pattern: str) -> list[_Author]:
    """Find the authors with this name, or else with this id, or a name like it."""
    exact = [author for author in authors if pattern in (author.own_name, author.full_name)]
    return exact or [
        author
        for author in authors
        if pattern in (author.entry.identifier, author.own_name.partition("/")[0])
        or matches(
            author.own_name.removesuffix(f" ({author.entry.label})").lower(), pattern.lower()
        )
    ]
