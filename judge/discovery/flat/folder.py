"""The sources in one folder, and which of the cases near them belong to each."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from judge.building.table import Languages
from judge.content import RawFile
from judge.discovery.flat import cph
from judge.files import names_in
from judge.formats.listing import is_yaml, walk
from judge.formats.loaded import SAVED_CASES
from judge.names.cases import (
    CaseFiles,
    find_cases,
    is_anonymous,
    is_label,
    numbered,
    owners_of,
    series_of,
    style_of,
)
from judge.names.folders import CASE_FOLDERS, natural_key
from judge.names.sources import Purpose, SourceName, source_name
from judge.programs.entry_points import source_text
from judge.programs.named_files import names_file, without_comments
from judge.programs.scan.python import outline

_SHELLS = ("shell", "script")  # Their files are more often helpers than solutions.
_LOADED = re.compile(r'^[ \t]*(?:(?:from|import) +(\w+)|#[ \t]*include *"([^"\n]+)")', re.MULTILINE)


class FlatFolder:
    def __init__(self, path: Path, languages: Languages, named: Sequence[Path] = ()) -> None:
        """`named` are files that count as sources here, whatever they are."""
        self.path = path
        self._names = sorted((n for n in names_in(path) if n[0] != "."), key=natural_key)
        self._files = [name for name in self._names if os.path.isfile(f"{path}/{name}")]
        self.sources: dict[Path, SourceName] = {}
        self._scripts, self._named = set(), set(named)
        for file in (path / name for name in self._files):
            if language := languages.of_file(file):
                self.sources[file] = source_name(file.stem)
                if language.name in _SHELLS and file not in named:
                    self._scripts.add(file)
        self.sources |= {file: source_name(file.stem) for file in named}
        self.claimants = {
            name.problem for name in self.sources.values() if name.problem not in CASE_FOLDERS
        }
        self._in_own_folders: dict[str, list[CaseFiles]] = {}
        self._openers: dict[CaseFiles, set[str]] = {}

    @cached_property
    def problems(self) -> list[str]:
        """The names of the problems. A `main.cpp` is one only if cases are named after it."""
        names = (
            name.problem
            for file, name in self.sources.items()
            if self.has_named_cases(name.problem)
            or (name.solves and not name.is_generic and not self.is_helper(file))
        )
        return list(dict.fromkeys(names))

    def is_script(self, file: Path) -> bool:
        return file in self._scripts

    def is_helper(self, file: Path) -> bool:
        """Whether a source is a shell script, or a library that another source loads."""
        if file in self._scripts or file in self._named:
            return file in self._scripts
        if file.suffix != ".py":
            return file.name in self._loaded
        if file.stem not in self._loaded or file not in self._texts:
            return False
        module = outline(RawFile(file).read())
        return not module.runs and not module.functions

    def problem_of(self, source: Path) -> str:
        """Name a source's problem. It is empty where the folder's one problem has no name."""
        name = self.sources[source]
        if not name.is_generic or name.problem in self.problems or len(self.problems) > 1:
            return name.problem
        return self.problems[0] if self.problems else ""

    def has_only(self, problem: str) -> bool:
        return set(self.problems) <= {problem}

    def solutions_of(self, problem: str) -> list[Path]:
        def belongs(file: Path, name: SourceName) -> bool:
            if name.problem == problem:
                return name.solves or name.is_generic
            # Beside `a.cpp` and `a1.in`, a `main.cpp` may be for anything.
            fits = name.purpose is Purpose.BRUTE_FORCE or not self.has_named_cases(problem)
            is_guest = name.is_generic and name.solves and fits and file not in self._scripts
            return is_guest and self.problem_of(file) == problem

        return [file for file, name in self.sources.items() if belongs(file, name)]

    def tool_for(self, problem: str, purpose: Purpose) -> Path | None:
        found = self.tools_for(problem, purpose)
        return found[0] if len(found) == 1 else None

    def tools_for(self, problem: str, purpose: Purpose) -> list[Path]:
        """Find tools. Those that are named after the problem win over a plain `gen.py`."""
        tools = {file: name for file, name in self.sources.items() if name.purpose is purpose}
        own = [file for file, name in tools.items() if name.problem == problem]
        return own or [file for file, name in tools.items() if name.is_generic]

    def has_named_cases(self, problem: str) -> bool:
        is_in_files = any(case.inputs for case in self.named_cases(problem))
        return is_in_files or bool(self.cph_file(problem) or self.case_file(problem))

    def named_cases(self, problem: str) -> list[CaseFiles]:
        """The cases that are named after a problem, or that are in a folder with its name."""
        if problem not in self.claimants:
            return []
        if problem not in self._in_own_folders:
            folders = self._folders.get(problem, [])
            self._in_own_folders[problem] = find_cases(self._files_in(folders))
        return [*self._by_owner.get(problem, ()), *self._in_own_folders[problem]]

    def anonymous_cases(self, problem: str) -> list[CaseFiles]:
        """The cases whose names do not tell their problem, and so may be this one's."""
        unclaimed = self.unclaimed_cases
        series = {series_of(case.label) for case in unclaimed if not is_anonymous(case.label)}
        if not problem and len(series) == 1:  # As with `main.cpp`, `hello1.in` and `hello2.in`.
            return unclaimed
        # `a1.in` and `day2.in` are for other problems, but `base.in` only describes a case.
        names_others = any(is_label(name) or name == series_of(problem) for name in series)
        takes_any_pair = (
            not names_others and self.has_only(problem) and not self.has_named_cases(problem)
        )
        # Where no case is named after a source, `test/large.in` is not for a problem `large`.
        are_descriptions = not any(self._by_owner) and not any(map(is_label, series))
        return [
            case
            for case in unclaimed
            if is_anonymous(case.label)
            or (case.is_in_case_folder and are_descriptions)
            or (case.is_whole and takes_any_pair)
        ]

    @property
    def unclaimed_cases(self) -> list[CaseFiles]:
        return self._by_owner.get("", [])

    def openers_of(self, case: CaseFiles) -> set[str]:
        """The problems whose sources name this case's input, as `freopen("cow.in", ...)` does."""
        if case.is_scratch or is_anonymous(case.label):  # A template may name these everywhere.
            return set()
        if case not in self._openers:
            self._openers[case] = {
                self.problem_of(file)
                for path in case.inputs
                if path.parent == self.path
                for file, code in self._live_code.items()
                if names_file(code, file.stem, path.name)
            }
        return self._openers[case]

    def lost_cases(self, problem: str) -> list[tuple[CaseFiles, str]]:
        """Find the cases that look like a problem's, and the longer name that each goes to."""
        own = (case.label for case in self._by_owner.get(problem, ()))
        styles = {style_of(name) for name in (numbered(problem, 1), *own)}
        return [
            (case, owner)
            for owner, cases in self._by_owner.items()
            if owner != problem and owner.startswith(problem) and owner[len(problem) :].isdigit()
            for case in cases
            if case.label == owner or style_of(case.label) in styles
            if problem in owners_of(case.label, self.claimants)
        ]

    def cph_file(self, problem: str) -> Path | None:
        own = [file for file in self._cph_files if self.sources[file].problem == problem]
        return self._cph_files[own[0]] if own else None

    def case_file(self, problem: str) -> Path | None:
        """Find a problem's YAML file, which may hold settings and cases."""
        return self._yaml_files.get(problem)

    def is_named_in_settings(self, file: Path) -> bool:
        return any(file.name in source_text(settings) for settings in self._yaml_files.values())

    def unclaimed_case_files(self) -> list[Path]:
        """Find the YAML files that have cases, and are named after no source."""
        files = (file for name, file in self._yaml_files.items() if name not in self.claimants)
        others = (file for file in files if file.name != SAVED_CASES)
        return [file for file in others if re.search("(?m)^cases:", source_text(file))]

    @cached_property
    def _loaded(self) -> set[str]:
        """The modules and files that the sources import or include."""
        found = (pair for text in self._texts.values() for pair in _LOADED.findall(text))
        return {module or file for module, file in found}

    @cached_property
    def _live_code(self) -> dict[Path, str]:
        return {file: without_comments(text) for file, text in self._texts.items()}

    @cached_property
    def _texts(self) -> dict[Path, str]:
        solving = (f for f, name in self.sources.items() if name.solves and f not in self._scripts)
        readable = (file for file in solving if file.is_file() and os.access(file, os.R_OK))
        return {file: source_text(file) for file in readable}

    @cached_property
    def _yaml_files(self) -> dict[str, Path]:
        names = reversed([name for name in self._files if is_yaml(name)])  # So that .yaml wins.
        return {Path(name).stem.lower(): self.path / name for name in names}

    @cached_property
    def _cph_files(self) -> dict[Path, Path]:
        return cph.files_for(self.path, self.sources)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for name in sorted(set(self._names) - set(self._files)):
            if os.path.isdir(self.path / name):
                folders.setdefault(name.lower(), []).append(name)
        return folders

    @cached_property
    def _by_owner(self) -> dict[str, list[CaseFiles]]:
        """The cases here and in `test/` and the like, by problem. "" has those of no problem."""
        folders = [one for name in CASE_FOLDERS for one in self._folders.get(name, ())]
        loose = {
            name: file for name in self._files if (file := self.path / name) not in self.sources
        }
        by_owner = defaultdict(list)
        for case in find_cases(loose | self._files_in(folders)):
            by_owner[next(iter(owners_of(case.label, self.claimants)), "")].append(case)
        return dict(by_owner)

    def _files_in(self, folders: Sequence[str]) -> dict[str, Path]:
        found = ((name, file) for name in folders for file in walk(self.path / name, []))
        return {f"{name}/{file.name}": file.link for name, file in found}
