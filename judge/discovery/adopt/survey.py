"""The sources and the data files of a repository."""

from __future__ import annotations

import os
from functools import cache, cached_property
from pathlib import Path

from judge.building.table import Languages
from judge.content import RawFile
from judge.formats.judge_yaml.matching import is_open
from judge.formats.judge_yaml.patterns import Fields, Pattern
from judge.model.problem import Source
from judge.names.cases import CaseFiles, find_cases
from judge.names.folders import is_build_folder
from judge.names.sources import is_test
from judge.programs.extensions import is_program_or_document
from judge.programs.language import Language
from judge.programs.scan import scan

_NOT_DATA = (
    *(".toml", ".lock", ".mod", ".sum", ".yaml", ".yml", ".xml", ".csproj", ".sln", ".cabal"),
    *(".css", ".map", ".dot", ".mjs", ".iml", ".config"),
)
_NOT_DATA_NAMES = (
    "makefile",
    "cmakelists.txt",
    "license",
    "readme",
    "readme.txt",
    "requirements.txt",
)


class Survey:
    def __init__(self, root: Path, languages: Languages) -> None:
        self.root = root
        self.languages = languages
        self.repository = languages.repository(root)
        self.is_program = cache(self._is_program)
        self.matches = cache(self._matches)

    def name_of(self, path: Path) -> str:
        return os.path.relpath(path, self.root)

    @cached_property
    def files(self) -> list[Path]:
        return [
            file
            for file in self.repository.files
            if os.path.isfile(file) and os.access(file, os.R_OK)
        ]

    @cached_property
    def sources(self) -> dict[Path, Language]:
        depth = len(self.root.parts)
        own = (
            f for f in self.files if f.suffix and not any(map(is_build_folder, f.parts[depth:-1]))
        )
        own = (file for file in own if not file.parent.name.endswith("_files"))  # A saved page.
        return {file: language for file in own if (language := self.languages.of_file(file))}

    @cached_property
    def data(self) -> list[Path]:
        return list(filter(self._is_data, self.files))

    @cached_property
    def cases(self) -> list[CaseFiles]:
        return find_cases({self.name_of(file): file for file in self.data})

    @cached_property
    def inputs_by_answer(self) -> dict[Path, tuple[Path, ...]]:
        return {answer: case.inputs for case in self.cases for answer in case.answers}

    def code_of(self, source: Source) -> str:
        """Join the texts of a program and its helpers."""
        manifest = self.languages.manifest(source)
        return "\n".join(scan(file).text for file in manifest.code)

    def taken_by(self, pattern: str) -> set[Path]:
        """List the files that would be solutions, if this were an entry's `solution`."""
        files = self.matches(pattern)
        if not is_open(Pattern(pattern)):
            return set(files)
        return {f for f in files if self.is_program(f) and not (is_test(f) and "day" in files[f])}

    def commonest(self, patterns_by_file: dict[Path, list[str]]) -> dict[Path, str]:
        """Give each file the pattern that fits most of the files. Fewer stars break a tie."""
        wanted = patterns_by_file.keys()

        def merit(pattern: str) -> tuple[int, int]:
            fitting = self.matches(pattern).keys()
            strays = len(fitting - wanted) if "*" in pattern else 0
            return len(fitting & wanted) - strays, -pattern.count("*")

        merits = cache(merit)
        return {file: max(own, key=merits) for file, own in patterns_by_file.items() if own}

    def _matches(self, pattern: str) -> dict[Path, Fields]:
        return dict(Pattern(pattern).matches(self.repository, {}))

    def _is_program(self, file: Path) -> bool:
        return file in self.sources and scan(file).is_program(self.sources[file])

    def _is_data(self, file: Path) -> bool:
        is_known = file.suffix in _NOT_DATA or file.name.lower() in _NOT_DATA_NAMES
        if is_known or is_program_or_document(file.name) or self.languages.of_file(file):
            return False
        return b"\0" not in RawFile(file).head(512)
