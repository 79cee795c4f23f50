"""The sources in one folder, and which of the cases near them belong to each.

A folder may hold thousands of problems, so each question about one is a look-up in an index.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from judge.building.table import Languages
from judge.discovery.flat import cph
from judge.files import names_in
from judge.formats.listing import is_yaml, walk
from judge.formats.loaded import SAVED_CASES
from judge.formats.solution_folder import helpers_among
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
from judge.names.folders import CASE_FOLDERS, is_skipped, natural_key
from judge.names.sources import Purpose, SourceName, is_named_after, source_name
from judge.names.statements import is_generic_statement, statement_owner
from judge.programs.scan import SourceFacts, scan

_Item = TypeVar("_Item")
_SHELLS = ("shell", "script")  # Their files are more often helpers than solutions.
_WORD = re.compile(r"\w+")


class FlatFolder:
    """A problem is known by its name in lower case. That is empty if no source has one."""

    def __init__(self, path: Path, languages: Languages, named: Sequence[Path] = ()) -> None:
        """`named` are files that count as sources here, whatever they are."""
        self.path = path
        self._named = set(named)
        names = sorted((name for name in names_in(path) if not is_skipped(name)), key=natural_key)
        self._files = [path / name for name in names if os.path.isfile(f"{path}/{name}")]
        self._folders = _grouped((n for n in names if os.path.isdir(f"{path}/{n}")), str.lower)
        found = {file: language for file in self._files if (language := languages.of_file(file))}
        self._scripts = {f for f, language in found.items() if language.name in _SHELLS} - {*named}
        self._languages = found
        self._table = languages
        self._plain_names = {file: source_name(file.stem) for file in (*found, *named)}
        self._in_own_folders: dict[str, list[CaseFiles]] = {}
        self._by_stem: dict[Path, dict[str, list[Path]]] = {}

    @cached_property
    def sources(self) -> dict[Path, SourceName]:
        """Read each source's name. What else is here may show that a word in it is no mark."""
        names = self._plain_names
        solved = {
            name.problem for f, name in names.items() if name.solves and f not in self._scripts
        }
        stems = {f.stem.lower() for f, name in names.items() if name.problem != f.stem.lower()}
        cases = self._cases if stems else ()
        with_cases = {
            stem for case in cases if case.inputs for stem in owners_of(case.label, stems)
        }

        def settled(file: Path, name: SourceName) -> SourceName:
            stem = file.stem.lower()
            # `a_gen1.in` is a case of `a`, but `old_maid1.in` is not one of `maid`.
            if stem in with_cases and not name.is_generic and not owners_of(stem, solved):
                return SourceName(stem)
            if name.purpose is Purpose.UTILITY and not solved and file not in self._scripts:
                return SourceName(stem)
            return name

        return {file: settled(file, name) for file, name in names.items()}

    @cached_property
    def claimants(self) -> set[str]:
        """The names that a case may be named after."""
        return self._by_name.keys() - CASE_FOLDERS

    @cached_property
    def problems(self) -> dict[str, None]:
        """The problems, in order. A `main.cpp` is one only if cases are named after it."""
        with_cases = set(filter(self.has_named_cases, self._by_name))
        return dict.fromkeys(
            name.problem
            for file, name in self.sources.items()
            if name.problem in with_cases
            or (name.solves and not name.is_generic and not self.is_helper(file))
        )

    @cached_property
    def homeless(self) -> list[Path]:
        """The sources such as `main.cpp` and `naive.py`, which may solve any of the problems."""
        generic = (f for f, name in self.sources.items() if name.is_generic and name.solves)
        return [file for file in generic if self.sources[file].problem not in self.problems]

    def is_script(self, file: Path) -> bool:
        return file in self._scripts

    def is_helper(self, file: Path) -> bool:
        """Whether a source is a shell script, or a library that another source loads."""
        if file in self._scripts or file in self._named:
            return file in self._scripts
        return file in self._helpers

    def problem_of(self, source: Path) -> str:
        name = self.sources[source]
        if not name.is_generic or name.problem in self.problems or len(self.problems) > 1:
            return name.problem
        return next(iter(self.problems), "")

    def spelled(self, problem: str) -> str:
        """Give a problem's name in the letter case that the user wrote."""
        for file in self._by_name.get(problem, ()):
            if (start := file.stem.lower().find(problem)) >= 0:
                return file.stem[start : start + len(problem)]
        return problem

    def has_only(self, problem: str) -> bool:
        return len(self.problems) <= (problem in self.problems)

    def solutions_of(self, problem: str) -> list[Path]:
        has_named_cases = self.has_named_cases(problem)

        def belongs(file: Path, name: SourceName) -> bool:
            if name.problem == problem:
                return name.solves or name.is_generic
            # Beside `a.cpp` and `a1.in`, a `main.cpp` may be for anything.
            fits = name.purpose is Purpose.BRUTE_FORCE or not has_named_cases
            return name.solves and fits and file not in self._scripts

        return [f for f in self._by_problem.get(problem, ()) if belongs(f, self.sources[f])]

    def tool_for(self, problem: str, purpose: Purpose) -> Path | None:
        found = self.tools_for(problem, purpose)
        return found[0] if len(found) == 1 else None

    def tools_for(self, problem: str, purpose: Purpose) -> list[Path]:
        """Find tools. Those that are named after the problem win over a plain `gen.py`."""
        own = [f for f in self._by_name.get(problem, ()) if self.sources[f].purpose is purpose]
        return own or self._generic_tools.get(purpose.name, [])

    def cases_of(self, problem: str, is_asked_for: bool = False) -> list[CaseFiles]:
        """Give a problem's cases. One like `1.in` is taken only if it can be no other's."""
        is_bare = is_asked_for and not self.has_named_cases(problem)
        is_host = is_bare or self._is_host(problem)
        anonymous = self.anonymous_cases(problem) if is_host else []
        opened = [
            c for c in self._opened_by.get(problem, ()) if is_host or len(self.openers[c]) == 1
        ]
        return [*self.named_cases(problem), *dict.fromkeys((*anonymous, *opened))]

    def has_named_cases(self, problem: str) -> bool:
        is_in_files = any(case.inputs for case in self.named_cases(problem))
        return is_in_files or bool(self.cph_file(problem) or self.case_file(problem))

    def named_cases(self, problem: str) -> list[CaseFiles]:
        """The cases that are named after a problem, or that are in a folder with its name."""
        if problem not in self.claimants:
            return []
        if problem not in self._in_own_folders:
            self._in_own_folders[problem] = find_cases(self._files_in([problem]))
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
            not names_others and self._is_host(problem) and not self.has_named_cases(problem)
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

    @cached_property
    def openers(self) -> dict[CaseFiles, set[str]]:
        """The problems whose sources name an unclaimed input, as `freopen("cow.in", ...)` does."""
        found = defaultdict(set)
        for case in self.unclaimed_cases:
            if case.is_scratch or is_anonymous(case.label):  # A template may name these everywhere.
                continue
            for path in (path for path in case.inputs if path.parent == self.path):
                users = (self._by_word.get(word, []) for word in _WORD.findall(path.stem))
                for file in min(users, key=len, default=[]):
                    if self._facts[file].names_file(path.name):
                        found[case].add(self.problem_of(file))
        return dict(found)

    def lost_cases(self, problem: str) -> list[tuple[CaseFiles, str]]:
        """Find the cases that look like a problem's, and the longer name that each goes to."""
        own = (case.label for case in self._by_owner.get(problem, ()))
        styles = {style_of(name) for name in (numbered(problem, 1), *own)}
        return [
            (case, owner)
            for case, owner in self._outbid.get(problem, ())
            if case.label == owner or style_of(case.label) in styles
        ]

    def files_named(self, stem: str, folder: Path) -> list[Path]:
        """List the files of a folder that are called `stem`, with one ending or two."""
        if folder not in self._by_stem:
            files = [folder / name for name in names_in(folder)]
            self._by_stem[folder] = _grouped(files, lambda file: file.name.partition(".")[0])
        alike = self._by_stem[folder].get(stem.partition(".")[0], ())
        return [file for file in alike if stem in (file.stem, Path(file.stem).stem)]

    def cph_file(self, problem: str) -> Path | None:
        return next(filter(None, map(self._cph_files.get, self._by_name.get(problem, ()))), None)

    def case_file(self, problem: str) -> Path | None:
        """Find a problem's YAML file, which may hold settings and cases."""
        return self._yaml_files.get(problem)

    def statements_of(self, problem: str) -> list[Path]:
        """Find the files that are named like a problem's statement."""
        stems = dict.fromkeys([problem, *(f.stem.lower() for f in self.solutions_of(problem))])
        own = [file for stem in stems for file in self._documents.get(stem, ())]
        return [*own, *(self.generic_statements if self._is_host(problem) else ())]

    @cached_property
    def generic_statements(self) -> list[Path]:
        return [file for file in self._files if is_generic_statement(file.name)]

    def is_named_in_settings(self, file: Path) -> bool:
        return file.name in self._settings_text

    def unclaimed_case_files(self) -> list[Path]:
        """Find the YAML files that have cases, and are named after no source."""
        files = (file for name, file in self._yaml_files.items() if name not in self.claimants)
        others = (file for file in files if file.name != SAVED_CASES)
        return [file for file in others if re.search("(?m)^cases:", scan(file).text)]

    def _is_host(self, problem: str) -> bool:
        """Whether the folder is this problem's: it has no other, or it has this one's name."""
        is_namesake = self._namesakes == [problem] and not self.has_named_cases(problem)
        return self.has_only(problem) or is_namesake

    @cached_property
    def _namesakes(self) -> list[str]:
        return [problem for problem in self.problems if is_named_after(problem, self.path.name)]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        return _grouped(self.sources, lambda file: self.sources[file].problem)

    @cached_property
    def _by_problem(self) -> dict[str, list[Path]]:
        return _grouped(self.sources, self.problem_of)

    @cached_property
    def _generic_tools(self) -> dict[str, list[Path]]:
        generic = (file for file, name in self.sources.items() if name.is_generic)
        return _grouped(generic, lambda file: self.sources[file].purpose.name)

    @cached_property
    def _cases(self) -> list[CaseFiles]:
        """The cases here, and in `test/` and the like."""
        loose = {file.name: file for file in self._files if file not in self._plain_names}
        return find_cases(loose | self._files_in(CASE_FOLDERS))

    @cached_property
    def _by_owner(self) -> dict[str, list[CaseFiles]]:
        return _grouped(self._cases, lambda case: [*owners_of(case.label, self.claimants), ""][0])

    @cached_property
    def _outbid(self) -> dict[str, list[tuple[CaseFiles, str]]]:
        """For `a`, the cases that go to a source such as `a1`."""
        found = defaultdict(list)
        for owner, cases in self._by_owner.items():
            for case in cases:
                for other in owners_of(case.label, self.claimants)[1:]:
                    if owner[len(other) :].isdigit():
                        found[other].append((case, owner))
        return found

    @cached_property
    def _opened_by(self) -> dict[str, list[CaseFiles]]:
        found = defaultdict(list)
        for case, problems in self.openers.items():
            for problem in problems:
                found[problem].append(case)
        return found

    @cached_property
    def _by_word(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for file, facts in self._facts.items():
            for word in set(_WORD.findall(f"{file.stem} {facts.code}")):
                found[word].append(file)
        return found

    @cached_property
    def _helpers(self) -> set[Path]:
        solving = {file: self._languages[file] for file in self._facts if file in self._languages}
        return helpers_among(solving, self._table)

    @cached_property
    def _facts(self) -> dict[Path, SourceFacts]:
        solving = (file for file, name in self.sources.items() if name.solves)
        return {file: scan(file) for file in solving if file not in self._scripts}

    @cached_property
    def _yaml_files(self) -> dict[str, Path]:
        files = reversed([file for file in self._files if is_yaml(file.name)])  # So .yaml wins.
        return {file.stem.lower(): file for file in files}

    @cached_property
    def _documents(self) -> dict[str, list[Path]]:
        documents = (file for file in self._files if statement_owner(file.name))
        return _grouped(documents, lambda file: statement_owner(file.name) or "")

    @cached_property
    def _settings_text(self) -> str:
        return "\n".join(scan(file).text for file in self._yaml_files.values())

    @cached_property
    def _cph_files(self) -> dict[Path, Path]:
        return cph.files_for(self.path, self.sources)

    def _files_in(self, folders: Iterable[str]) -> dict[str, Path]:
        names = (name for folder in folders for name in self._folders.get(folder, ()))
        return {f"{n}/{file.name}": file.link for n in names for file in walk(self.path / n, [])}


def _grouped(items: Iterable[_Item], key: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    groups: dict[str, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
