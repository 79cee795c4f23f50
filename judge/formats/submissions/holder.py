"""What a folder or an archive holds, as far as that shows whose work it is."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PurePosixPath

from judge.formats.submissions.files import SentFiles
from judge.formats.submissions.folders import candidates, is_holder, stem_of, unwrapped
from judge.formats.submissions.names import is_called, names_work
from judge.formats.submissions.sources import PROJECT_FILES, Code, programs_among, sources_among
from judge.languages.entry_points import imported_names, source_text
from judge.languages.table import Languages

MOST_BESIDE_MAIN = 8  # Among more programs than this, `main` is just one author's name for a file.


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
        return names_work(name) or self._is_problem(name)

    @property
    def folders(self) -> set[str]:
        return {stem_of(one) for one in self.inside if is_holder(one)}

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
    def with_programs(self) -> set[str]:
        return {name.parts[0] for name in programs_among(self.sources)}

    @property
    def member_folders_with_programs(self) -> set[str]:
        folders = self.folders & self.members
        return folders and folders & self.with_programs

    @cached_property
    def is_tied(self) -> bool:
        """Whether one part loads another, or a project file builds them together."""
        if any((self.top / name).is_file() for name in PROJECT_FILES):
            return True
        if len(self.with_programs) > MOST_BESIDE_MAIN:
            return False  # Among so many, some author's name is also a word of an import.
        parts = {name.parts[0] for name in self.sources}
        return any(
            imported_names(source_text(code.path)) & (parts - {name.parts[0]})
            for name, code in self.sources.items()
        )

    def _is_problem(self, name: str) -> bool:
        return any(is_called(name, problem) for problem in self._problems)
