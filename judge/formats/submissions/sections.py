"""Telling a folder of several authors, such as a section, from a folder of one author's work.

red/ann and red/bo have the same shape as ann/red and ann/blue, so often nothing can tell. Such a
folder is opened too, but marked as unsure: one row for all of it could hide an author who failed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.formats.submissions.files import SentFiles
from judge.formats.submissions.folders import (
    candidates,
    is_export,
    is_holder,
    opened,
    stem_of,
    unwrapped,
)
from judge.formats.submissions.names import is_called, names_group, names_section, names_work
from judge.formats.submissions.program import PROJECT_FILES, Code, programs_among, sources_among
from judge.languages.entry_points import imported_names, source_text
from judge.languages.table import Languages

MOST_BESIDE_MAIN = 8  # Among more programs than this, `main` is just one author's name for a file.
_FEWEST_WITH_A_TASK = 3


class Section(NamedTuple):
    name: str
    folder: Path  # It has the entries.
    is_sure: bool


def sections_among(
    paths: Sequence[Path], problems: Collection[str], languages: Languages
) -> dict[Path, Section]:
    """Find the folders and archives that hold, or may hold, the work of several authors."""
    holders = [
        _Holder(path, folder, problems, languages) for path in paths if (folder := opened(path))
    ]
    uses = Counter(name for one in holders for name in one.members)
    for one in holders:
        one.forget_tasks(uses)
    sure = [one for one in holders if one.is_section()]
    if any(names_group(one.name) for one in sure):
        sure += [one for one in holders if one not in sure and one.is_group_of_folders()]
    rest = [one for one in holders if one not in sure and one.may_be_section()]
    crowded = [one for one in rest if one.is_crowded()]
    # An author with two stray programs is rare, but where half look like that, they are sections.
    is_usual = 2 * len(sure + crowded) >= len(paths)
    unsure = [
        one
        for one in rest
        if is_usual or one.has_separate_programs() or (one in crowded and names_group(one.name))
    ]
    return {one.path: Section(one.name, one.entries_folder(), True) for one in sure} | {
        one.path: Section(one.name, one.top, False) for one in unsure
    }


class _Holder:
    """A folder or an archive. Its members are the things in it whose names may be authors'."""

    def __init__(
        self, path: Path, folder: Path, problems: Collection[str], languages: Languages
    ) -> None:
        self.path, self.name, self.top = path, stem_of(path), unwrapped(folder)
        self._folder, self._problems, self._languages = folder, problems, languages
        self._inside = candidates(self.top)
        self.members = {stem_of(one) for one in self._inside if not self._is_work(stem_of(one))}

    def forget_tasks(self, uses: Counter[str]) -> None:
        """Drop the names that many folders have. A class has more authors than tasks."""
        if not (names_section(self.name) or names_group(self.name) or self._is_work(self.name)):
            least = max(_FEWEST_WITH_A_TASK, len(self.members) + 1)
            self.members = {name for name in self.members if uses[name] < least}

    def is_section(self) -> bool:
        if is_export(self.top):
            return True
        if names_section(self.name):
            folder = self.entries_folder()
            has_author = any(not self._is_work(stem_of(one)) for one in candidates(folder))
            return has_author and not (folder == self.top and self._has_only_own_programs())
        return names_group(self.name) and self.has_separate_programs() and self.may_be_section()

    def is_group_of_folders(self) -> bool:
        inside = candidates(self.entries_folder())
        are_authors = all(is_holder(one) and not self._is_work(stem_of(one)) for one in inside)
        is_tied = len(inside) > 1 and self._is_tied()
        return names_group(self.name) and bool(inside) and are_authors and not is_tied

    def may_be_section(self) -> bool:
        folders = (stem_of(one) for one in self._inside if is_holder(one))
        if len(self.members) < 2 or any(map(self._is_problem, folders)):
            return False
        if len(self._with_programs & self.members) > MOST_BESIDE_MAIN:
            return True
        is_group = names_group(self.name) and self.has_separate_programs()
        return (is_group or self._with_programs <= self.members) and not self._is_tied()

    def is_crowded(self) -> bool:
        has_loose_program = bool(self._with_programs - self._member_folders)
        has_folders = len(self._member_folders) > 1 and not has_loose_program
        return has_folders or len(self._with_programs) > 1

    def has_separate_programs(self) -> bool:
        return len(self._member_folders & self._with_programs) > 1

    def entries_folder(self) -> Path:
        """Find the entries of a section. It may have only one, so not every folder is a wrapper."""
        if is_export(self.top):
            return self.top
        return unwrapped(self._folder, lambda name: name == self.name or self._is_work(name))

    def _has_only_own_programs(self) -> bool:
        return bool(self._with_programs) and self._with_programs.isdisjoint(self.members)

    def _is_problem(self, name: str) -> bool:
        return any(is_called(name, problem) for problem in self._problems)

    def _is_work(self, name: str) -> bool:
        return names_work(name) or self._is_problem(name)

    def _is_tied(self) -> bool:
        """Whether one part loads another, or a project file builds them together."""
        if any((self.top / name).is_file() for name in PROJECT_FILES):
            return True
        if len(self._with_programs) > MOST_BESIDE_MAIN:
            return False  # Among so many, some author's name is also a word of an import.
        parts = {name.parts[0] for name in self._sources}
        return any(
            imported_names(source_text(code.path)) & (parts - {name.parts[0]})
            for name, code in self._sources.items()
        )

    @property
    def _member_folders(self) -> set[str]:
        return {stem_of(one) for one in self._inside if is_holder(one)} & self.members

    @cached_property
    def _sources(self) -> dict[PurePosixPath, Code]:
        """Find the sources. Each name starts with the stem of the part that has the source."""
        files: dict[PurePosixPath, Path] = {}
        for one in self._inside:
            sent = SentFiles()
            sent.add(PurePosixPath(stem_of(one), one.name), one)
            files |= sent.by_name
        return sources_among(files, self._languages)

    @cached_property
    def _with_programs(self) -> set[str]:
        return {name.parts[0] for name in programs_among(self._sources)}
