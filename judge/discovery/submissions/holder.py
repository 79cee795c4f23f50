"""What a folder or an archive holds, as far as that shows whose work it is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PurePosixPath

from judge.building.table import Languages
from judge.discovery.submissions.choice import (
    PROJECT_FILES,
    Code,
    programs_among,
    says_problem,
    sources_among,
)
from judge.discovery.submissions.files import SentFiles, candidates, is_holder, stem_of, unwrapped
from judge.discovery.submissions.names import is_called, names_work, numbers_another_problem
from judge.programs.entry_points import imported_names, source_text
from judge.programs.named_files import without_comments

MOST_BESIDE_MAIN = 8  # Among more programs than this, `main` is just one author's name for a file.
_MOST_FOR_ONE_PROBLEM = 2
_QUALIFIED = re.compile(r"\b(\w+)[./](?=(\w+))")


class Holder:
    """Its parts are the files and folders at its top, by their stems.

    Its members are the parts whose names may be those of authors.
    """

    def __init__(
        self, path: Path, folder: Path, problems: Collection[str], languages: Languages
    ) -> None:
        """`folder` is `path` itself, or what it was unpacked to."""
        self.path, self.folder, self.name = path, folder, stem_of(path)
        self.top = unwrapped(folder)
        self.inside = candidates(self.top)
        self._problems, self._languages = problems, languages
        self.members = {name for name in map(stem_of, self.inside) if not self.is_work(name)}

    def is_work(self, name: str) -> bool:
        is_another = any(numbers_another_problem(name, problem) for problem in self._problems)
        return names_work(name) or self._is_problem(name) or is_another

    @property
    def folders(self) -> set[str]:
        return {stem_of(one) for one in self.inside if is_holder(one)}

    @property
    def has_project_file(self) -> bool:
        return any((self.top / name).is_file() for name in PROJECT_FILES)

    @property
    def has_folder_for_a_problem(self) -> bool:
        return any(map(self._is_problem, self.folders))

    @cached_property
    def sources(self) -> dict[PurePosixPath, Code]:
        """Find the sources. Each name starts with the part that has the source."""
        files: dict[PurePosixPath, Path] = {}
        for one in self.inside:
            sent = SentFiles()
            sent.add(PurePosixPath(stem_of(one), one.name), one)
            files |= sent.by_name
        return sources_among(files, self._languages)

    @cached_property
    def programs(self) -> list[PurePosixPath]:
        return programs_among(self.sources)

    @cached_property
    def with_programs(self) -> set[str]:
        return {name.parts[0] for name in self.programs}

    @property
    def is_for_many_problems(self) -> bool:
        """Whether most members have many programs, and none for the problems that are judged."""
        sizes = Counter(name.parts[0] for name in self.programs if name.parts[0] in self.members)
        named = {n.parts[0] for n in self.programs for p in self._problems if says_problem(n, p)}
        large = [name for name, size in sizes.items() if size > _MOST_FOR_ONE_PROBLEM]
        return 2 * len(large) >= len(sizes) > 2 * len(named & sizes.keys())

    @property
    def member_folders_with_programs(self) -> set[str]:
        folders = self.folders & self.members
        return folders & self.with_programs if folders else set()  # Else no source need be read.

    @cached_property
    def is_tied(self) -> bool:
        """Whether one part loads another, or a project file builds them together."""
        if self.has_project_file:
            return True
        if len(self.with_programs) > MOST_BESIDE_MAIN:
            return False  # Among so many, some author's name is also a word of an import.
        parts = {name.parts[0] for name in self.sources}
        return self.names_another_parts_source or any(
            imported_names(source_text(code.path)) & (parts - {name.parts[0]})
            for name, code in self.sources.items()
        )

    @cached_property
    def names_another_parts_source(self) -> bool:
        """Whether a source names one in another folder in full, as in calc.Add or calc/add.h."""
        in_folders = (name for name in self.sources if len(name.parts) > 2)
        paths = {(name.parent.name, name.stem): name.parts[0] for name in in_folders}
        return len(self.with_programs) <= MOST_BESIDE_MAIN and any(
            paths.get(pair, name.parts[0]) != name.parts[0]
            for name, code in self.sources.items()
            for pair in _QUALIFIED.findall(without_comments(source_text(code.path)))
        )

    def _is_problem(self, name: str) -> bool:
        return any(is_called(name, problem) for problem in self._problems)
