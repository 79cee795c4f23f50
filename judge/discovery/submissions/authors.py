"""The fixed rules that tell a class from one solution, and find the authors in a class.

One file or folder at the top is one author, unless it is a section. The course system or the
teacher gave those their names, and the authors gave them their contents. So each is read by its
own contents alone, and nothing that one author sends can change another's row.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from judge.building.table import Languages
from judge.discovery.submissions.choice import (
    PROJECT_FILES,
    Code,
    Name,
    programs_among,
    says_problem,
    some_of,
    sources_among,
)
from judge.discovery.submissions.entries import Entry, exported_entries, named_apart, plain_entries
from judge.discovery.submissions.entry_names import (
    is_called,
    is_folder_of_a_program,
    is_folder_of_another_problem,
    may_name_author,
    mentions,
    names_attempt,
    names_group,
    names_problem_set,
    names_section,
)
from judge.discovery.submissions.files import (
    SentFiles,
    candidates,
    entries_in,
    is_container,
    is_export,
    opened,
    stem_of,
    unpacked,
    unwrapped,
    without_wrapper,
)
from judge.discovery.submissions.patterns import SECTION, WHOLE, entries_by, literal, option_for
from judge.errors import JudgeError, Place
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.problem import Source
from judge.names.sources import is_test
from judge.programs.scan import scan

_DEEPEST_SECTION = 3
_MOST_BESIDE_MAIN = 8  # Among more programs than this, `main` is just one author's name for a file.
_MOST_STRAYS = 2  # A solution's folder may also have an old version and a statement, say.
_MOST_PATTERNS = 5
# What one author's files may raise. That author's row says why, and the others are still read.
_UNREADABLE = (JudgeError, OSError, RecursionError, MemoryError)
_SENT_INSTEAD_OF_CODE = (".ipynb", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".rar", ".7z")


class Reading(NamedTuple):
    """How a folder or a zip is read."""

    entries: Sequence[Entry] = ()  # There are none for a folder that is one solution.
    gaps: tuple[Gap, ...] = ()
    advice: str = ""  # The `--authors` that would settle what is unclear.


def read_class(
    path: Path, languages: Languages, problems: Collection[str] = (), patterns: Sequence[str] = ()
) -> Reading:
    """Read a folder or an archive, by the patterns of `--authors` or else by the fixed rules."""
    top = path.resolve() if path.is_dir() else unpacked(path)
    if not path.is_dir() and not entries_in(top):
        raise JudgeError("there is nothing in it", Place(path))
    remark = f"all of {path.name or top.name} is taken as one author's work"
    whole = Entry(stem_of(top if path.is_dir() else path), (("", top),), remark=remark)
    if WHOLE in patterns:
        return Reading([whole])
    if patterns:
        return _read_by(patterns, path, top, problems, languages)
    rules = _Rules(languages, problems)
    folder = _Folder(top).entered(path, top, _without_wrappers(path, top))
    if (names := rules.possible_authors(folder.path)) is None:
        return Reading(named_apart(list(rules.entries(folder))), advice=rules.advice())
    text = f"{path} is taken as one solution, but these in it may be authors:"
    step = f"If they are, give {option_for([folder.steps])}. If not, give --authors '{WHOLE}'."
    gap = Gap(GapKind.DOUBTFUL_FILE, f"{text} {some_of(list(map(Name, names)))}", step)
    return Reading(() if path.is_dir() else [whole], (gap,) if names else ())


def possible_authors(
    folder: Path, languages: Languages, problems: Collection[str] = ()
) -> Collection[str] | None:
    """Name what may be others' work in a folder that is one solution. It is None for a class."""
    top = _without_wrappers(folder, folder.resolve())
    return _Rules(languages, problems).possible_authors(top)


def _without_wrappers(path: Path, top: Path) -> Path:
    return unwrapped(without_wrapper(path, top), lambda name: not names_section(name))


def _read_by(
    patterns: Sequence[str], path: Path, top: Path, problems: Collection[str], languages: Languages
) -> Reading:
    entries, misses = entries_by(patterns, path, top, problems, languages)
    if not entries:
        names = [Name(inner.name) for inner in candidates(without_wrapper(path, top))]
        hint = f"At its top it has {some_of(names) or 'nothing'}."
        raise JudgeError("nothing in it fits --authors", Place(path), hint)
    if not misses:
        return Reading(named_apart(entries))
    fate, step = f"in {path} that --authors leaves out", "Add another --authors that fits."
    gap = counted_gap(GapKind.IGNORED_FILE, len(misses), "path", fate, misses, step)
    return Reading(named_apart(entries), (gap,))


class _Folder(NamedTuple):
    """A folder whose files and folders are authors or sections."""

    path: Path
    steps: tuple[str, ...] = ()  # A pattern that leads to it, and to no other.
    shape: tuple[str, ...] = ()  # The same, with {section} for each section's name.
    is_group: bool = False

    def entered(self, container: Path, top: Path, end: Path) -> _Folder:
        """Go down to `end`, through the folders that wrap it. `top` has the container's files."""
        wrappers = tuple(map(literal, end.parts[len(without_wrapper(container, top).parts) :]))
        return _Folder(end, self.steps + wrappers, self.shape + wrappers)

    def section(self, container: Path, top: Path, end: Path) -> _Folder:
        steps = (*self.steps, literal(stem_of(container)))
        return _Folder(top, steps, (*self.shape, SECTION)).entered(container, top, end)


class _Rules:
    def __init__(self, languages: Languages, problems: Collection[str]) -> None:
        self._languages, self._problems = languages, problems
        self._sources: dict[Path, dict[Name, Code]] = {}
        self._with_authors: list[_Folder] = []
        self._unclear: dict[_Folder, _Folder] = {}  # Each with the folder that holds it.
        self._doubts: dict[Path, str] = {}  # For the unclear folders that stay one row.
        self._may_be_one_program = False
        self._may_be_one_author = False

    def possible_authors(self, top: Path) -> list[str] | None:
        """Name what may be others' work in a folder that is one solution. None means a class."""
        paths = candidates(top)
        is_project = any(path.name in PROJECT_FILES for path in paths)
        if not is_project and (is_export(top) or any(map(self._named_section, paths))):
            return None
        loose = self._loose_sources(paths)
        folders = [p for p in paths if is_container(p) and not is_folder_of_a_program(p.name)]
        found = (path for path in (*loose, *folders) if self._is_work(path, loose))
        works = list(islice(found, _MOST_BESIDE_MAIN + 1))
        named = {path for path in paths if may_name_author(stem_of(path))}
        documents = {path for path in named if path.suffix.lower() in _SENT_INSTEAD_OF_CODE}
        if is_project:
            return self._authors_among(named.intersection(works) | documents, 2)
        if len(works) > _MOST_BESIDE_MAIN or (not loose and any(map(Path.is_file, works))):
            return None
        mains = self._languages.main_files(top)
        starts = (work for work in works if self._loads_the_rest(work, works, top))
        start = next(chain(mains, starts if works else filter(self._has_program, paths)), None)
        if works and not start:
            return None
        # It has one program, or says which is its own. What does that program not account for?
        others = named.intersection(works if mains else [*works, *(loose or folders)])
        strays = self._unused(others, start, top) if start else others
        has_only_authors = not loose and (not start or start in named)
        sent = {*map(stem_of, strays | documents)} - {*map(stem_of, loose)}
        if len(sent) > _MOST_STRAYS or (has_only_authors and strays and len(others) > 1):
            return None
        suspects = documents | (others if has_only_authors else strays | (others & {start}))
        return self._authors_among(suspects, 1 if any(map(Path.is_dir, strays & {*works})) else 2)

    def _authors_among(self, paths: set[Path], fewest: int) -> list[str]:
        names = sorted(filter(self._may_be_author, {*map(stem_of, paths)}))
        return names if len(names) >= fewest else []

    def _loads_the_rest(self, start: Path, works: list[Path], top: Path) -> bool:
        """Whether the other programs are its modules, each with a main to try it.

        One author could import all others, so this is never asked of two names like authors'.
        """
        rest = {work for work in works if work != start}
        authors = (
            p for p in rest if self._may_be_author(stem_of(p)) and not self._is_java_package(p)
        )
        if self._may_be_author(stem_of(start)) and any(authors):
            return False
        return not self._unused(rest, start, top)

    def entries(self, folder: _Folder, depth: int = 0) -> Iterator[Entry]:
        entries, others = exported_entries(folder.path, candidates(folder.path), self._problems)
        plain = []
        for path in others:
            inside = self._entries_in_section(path, folder, depth)
            yield from inside or ()
            plain += [] if inside else [path]
        entries += self._with_doubts(plain_entries(folder.path, plain, self._languages), folder)
        self._with_authors += [folder] if entries else []
        yield from entries

    def advice(self) -> str:
        """Say which --authors would settle what is unclear about the entries that were read."""
        if self._may_be_one_author and not self._unclear:
            return (
                f"If all of it is one author's work, give --authors '{WHOLE}'."
                f" If each row is an author, give {_option(self._with_authors)}."
            )
        if not self._unclear:
            whole = f"If all of the rows are one program, give --authors '{WHOLE}'."
            return whole if self._may_be_one_program else ""
        several = _option([*self._unclear, *self._with_authors])
        single = _option([*self._unclear.values(), *self._with_authors])
        return f"If each unclear folder has several authors, give {several}. If not, give {single}."

    def _entries_in_section(self, path: Path, parent: _Folder, depth: int) -> list[Entry] | None:
        """Read a folder or an archive that holds, or may hold, the work of several authors."""
        if depth == _DEEPEST_SECTION or not (top := opened(path)):
            return None
        name = stem_of(path)
        named = self._named_section(path) or self._group(name, top)
        if end := unwrapped(top) if is_export(unwrapped(top)) else named:
            section = parent.section(path, top, end)._replace(is_group=names_group(name))
            return [
                replace(
                    entry.with_remark(f"in {name}"),
                    section=entry.section or name,
                    may_be_forged=entry.may_be_forged or not named,
                )
                for entry in self.entries(section, depth + 1)
            ]
        end = unwrapped(top, lambda inner: not self._is_own_folder(inner))
        if not (programs := self._programs_of_authors(end)):
            return None
        section = parent.section(path, top, end)
        self._unclear[section] = parent
        doubt = (
            f"{name} may be one author or several. If several, give {option_for([section.shape])}."
            f" If one, give {option_for([parent.shape])}"
        )
        # A program whose modules each have a main could not run without them, as a row of its own.
        loose = self._loose_sources(programs)
        sources = {Name(file.name): code for file, code in loose.items()}
        if len(loose) == len(programs) and len(self._programs_among(sources)) == 1:
            self._doubts[path] = doubt
            return None
        return [
            replace(entry.with_remark(doubt), name=f"{name}/{entry.name}", doubt=doubt)
            for entry in plain_entries(end, candidates(end), self._languages)
        ]

    def _named_section(self, path: Path) -> Path | None:
        """Find the authors' folder in a container that has a name such as Section A."""
        name = stem_of(path)
        if not names_section(name) or not (top := opened(path)):
            return None
        # It may have only one author, so not every lone folder in it is a wrapper.
        end = unwrapped(top, lambda inner: inner == name or not self._may_be_author(inner))
        return end if any(self._may_be_author(stem_of(p)) for p in candidates(end)) else None

    def _group(self, name: str, top: Path) -> Path | None:
        """Find the authors' folder in a container such as Group 1, which may also be one team."""
        if not names_group(name):
            return None
        end = unwrapped(top, lambda inner: not self._is_own_folder(inner))
        paths = candidates(end)
        are_authors = all(is_container(p) and self._may_be_author(stem_of(p)) for p in paths)
        return end if len(paths) > 1 and are_authors else None

    def _programs_of_authors(self, folder: Path) -> list[Path]:
        """List its programs, if several have names like authors' and none is plainly its own.

        red/ann and red/bo have the same shape as ann/red and ann/blue, so nothing can tell.
        """
        paths = candidates(folder)
        if len(paths) < 2 or any(path.name in PROJECT_FILES for path in paths):
            return []
        if any(is_container(path) and self._is_problem(stem_of(path)) for path in paths):
            return []
        folders = (path for path in paths if is_container(path) and not is_test(path))
        programs = list(filter(self._has_program, (*self._loose_sources(paths), *folders)))
        names = set(map(stem_of, programs))
        is_chosen = any(sum(mentions(n, problem) for n in names) == 1 for problem in self._problems)
        are_authors = len(names) > 1 and all(map(self._may_be_author, names))
        return programs if are_authors and not is_chosen else []

    def _with_doubts(self, entries: list[Entry], folder: _Folder) -> Iterator[Entry]:
        """Doubt a loose source, or a folder of a group, that may be only a part of a program.

        A course system that the judge does not know may have put its own words before each name.
        """
        by_name = {entry.name: entry for entry in entries}
        by_ends = {_ends_of(entry.name): entry for entry in entries}
        for entry in entries:
            path, first = entry.parts[0][1], _ends_of(entry.name)[0]
            sources = self._sources_in(path) if folder.is_group or not is_container(path) else {}
            needed: list[Entry | None] = []
            for code in sources.values():
                loaded = sorted(_loaded_by(code))
                needed += map(by_name.get, loaded)
                if code.language.family == "java":  # It needs no import for a class beside it.
                    loaded = sorted(scan(code.path).words)
                ends = ((first, name.rpartition("_")[2]) for name in loaded)
                needed += map(by_ends.get, ends)
            if other := next((other for other in needed if other not in (None, entry)), None):
                doubt = f"it may need {other.name}, which is taken as another author's"
                self._may_be_one_program |= (
                    len(entries) <= _MOST_BESIDE_MAIN and SECTION not in folder.shape
                )
            elif sources and not self._is_work(path, ()):
                doubt = "it starts no program, so it may be a part of another row"
            elif self._may_be_another_problem(path):
                doubt = f"{entry.name} may be work for another problem, and not an author"
                self._may_be_one_author = True
            else:
                doubt = self._doubts.get(path, "")
            inside = candidates(path) if path.is_dir() and opened(path) else []
            if len(inside) > 1 and all(names_attempt(stem_of(inner)) for inner in inside):
                option = option_for([folder.shape], then="{attempt}")
                entry = entry.with_remark(f"to judge only its last attempt, give {option}")
            yield replace(entry, doubt=doubt)

    def _may_be_another_problem(self, path: Path) -> bool:
        """Whether an entry is named like other problems, and has nothing named for this one."""
        if len(self._problems) != 1:  # Only what is named for a problem is run.
            return False
        (problem,) = self._problems
        name = stem_of(path)
        if not is_folder_of_another_problem(name, problem) and not names_problem_set(name):
            return False
        return not any(says_problem(file, problem) for file in self._sources_in(path))

    def _is_work(self, path: Path, loose: Collection[Path]) -> bool:
        """Whether this may be all that an author sent, as a program or an empty file may.

        Beside `loose` sources, a folder with no source is rather their data.
        """
        if not (sources := self._sources_in(path)):
            return is_container(path) and not (loose and opened(path))
        return self._has_program(path) or any(map(_is_unwritten, sources.values()))

    def _unused(self, parts: set[Path], start: Path, top: Path) -> set[Path]:
        """Keep the parts of which the program in `start` needs nothing, by its manifest."""
        parts = parts - {start}
        sources = self._sources_in(start) if parts else {}
        used: set[str] = set()
        with suppress(*_UNREADABLE):
            for name in (self._programs_among(sources) or [*sources])[:1]:
                path, language = sources[name]
                # A script's folder would bring every script in it, whether loaded or not.
                is_built = language.compiler and path == top / name
                source = Source(top, entry=str(name)) if is_built else Source(path, repository=top)
                manifest = self._languages.manifest(source)
                inside = (file for file in manifest.code if file.is_relative_to(top))
                used = {file.relative_to(top).parts[0] for file in inside}
        return {part for part in parts if part.name not in used}

    def _is_java_package(self, folder: Path) -> bool:
        line = rf"^\s*package\s+{re.escape(folder.name)}\s*[;.]"
        sources = self._sources_in(folder).values()
        return bool(sources) and all(scan(code.path).has(line) for code in sources)

    def _has_program(self, path: Path) -> bool:
        return bool(self._programs_among(self._sources_in(path)))

    def _programs_among(self, sources: Mapping[Name, Code]) -> list[Name]:
        with suppress(*_UNREADABLE):
            return programs_among(sources)
        return list(sources)

    def _loose_sources(self, paths: Sequence[Path]) -> dict[Path, Code]:
        own = (self._sources_in(path) for path in paths if not is_container(path))
        files = {name: code.path for sources in own for name, code in sources.items()}
        return {code.path: code for code in sources_among(files, self._languages).values()}

    def _sources_in(self, path: Path) -> dict[Name, Code]:
        if path not in self._sources:
            sent, self._sources[path] = SentFiles(), {}
            with suppress(*_UNREADABLE):
                sent.add(Name(path.name), path)
                self._sources[path] = sources_among(sent.by_name, self._languages)
        return self._sources[path]

    def _may_be_author(self, name: str) -> bool:
        return may_name_author(name, self._problems)

    def _is_problem(self, name: str) -> bool:
        return any(is_called(name, problem) for problem in self._problems)

    def _is_own_folder(self, name: str) -> bool:
        """Whether all that is in a folder with this name, such as src, is one author's."""
        return is_folder_of_a_program(name) or self._is_problem(name)


def _option(folders: Sequence[_Folder]) -> str:
    """Write the options that find the authors in these folders: one, if they are all alike."""
    shapes = dict.fromkeys(folder.shape for folder in folders)
    steps = dict.fromkeys(folder.steps for folder in folders)
    return option_for(steps if len(shapes) > 1 and len(steps) <= _MOST_PATTERNS else shapes)


def _is_unwritten(code: Code) -> bool:
    return code.path.stem[0] != "_" and not scan(code.path).code.strip()


def _loaded_by(code: Code) -> set[str]:
    """Name the modules that a source may load, as far as they could be another entry's."""
    facts = scan(code.path)
    if code.language.python:
        packages = {module[0] for _, module in facts.python_imports if module}
        return packages - sys.stdlib_module_names
    if code.language.family in ("c", "cpp"):
        return {Name(name).stem for name, is_quoted in facts.includes.items() if is_quoted}
    return set(facts.imported_names)


def _ends_of(name: str) -> tuple[str, str]:
    words = re.findall(r"[^\W_]+", name) or [name]
    return words[0], words[-1]
