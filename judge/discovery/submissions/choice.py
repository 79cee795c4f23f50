"""Choosing which of an author's programs is for a problem."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.building.table import Languages
from judge.content import RawFile
from judge.discovery.submissions.entry_names import (
    is_called,
    is_folder_of_another_problem,
    may_be_version,
    mentions,
    names_other_than_work,
    names_tool,
    numbers_another_problem,
)
from judge.discovery.submissions.files import SentFiles
from judge.formats.solution_folder import other_file
from judge.names.sources import is_test
from judge.programs.extensions import HEADERS
from judge.programs.language import Language
from judge.programs.manifest.helpers import programs_in
from judge.programs.scan import scan

PROJECT_FILES = ("Cargo.toml", "go.mod")
_NOT_CODE = ("module-info.java", "package-info.java", "setup.py", "conftest.py")
_MOST_NAMED = 4
Name = PurePosixPath


class NothingToJudge(Exception):
    """The message says why."""


class UnclearChoice(NothingToJudge):
    """One of its programs may well be right, but the judge cannot tell which to run."""


class Code(NamedTuple):
    path: Path
    language: Language


def sources_among(files: Mapping[Name, Path], languages: Languages) -> dict[Name, Code]:
    """Keep the sources. Tests and shell scripts count only if there is nothing else."""
    found = {
        name: Code(path, language)
        for name, path in files.items()
        if name.name not in _NOT_CODE and (language := languages.of_file(path))
        if language.extensions
    }
    found = {n: code for n, code in found.items() if not is_test(Path(n))} or found
    others = {name: code for name, code in found.items() if code.language.name != "shell"}
    return others if programs_among(others) else found


def programs_among(sources: Mapping[Name, Code]) -> list[Name]:
    found = set(programs_in({code.path: code.language for code in sources.values()}))
    return [name for name, code in sources.items() if code.path in found]


def why_no_source(sent: SentFiles, languages: Languages) -> str:
    if sent.faults:
        return sent.faults[0]
    for name, path in sent.by_name.items():
        ignored = other_file(path, languages, name.name)
        if ignored.intended_as and name.name not in _NOT_CODE:
            return f"{name.name}: {ignored.reason}"
    if sent.by_name:
        return f"there is no source in it, only {some_of(sent.by_name)}"
    return "it has only hidden files, libraries or build output" if sent.has_any else "it is empty"


def some_of(names: Collection[Name], uses: Counter[str] | None = None) -> str:
    """List a few names. One whose last part is not unique is given in full."""
    uses = uses or Counter(name.name for name in names)
    shown = [name.name if uses[name.name] == 1 else str(name) for name in names]
    more = f" and {len(shown) - _MOST_NAMED:,} more" if len(shown) > _MOST_NAMED else ""
    return ", ".join(shown[:_MOST_NAMED]) + more


_QUOTED_FILE = re.compile(r"""["'/](\w[\w-]{0,100}\.\w{1,5})["']""")


class Choice(NamedTuple):
    main: Name
    top: Name  # Its folder with the problem's name, or else all of the entry.
    others: list[Name]  # The entry's other programs.
    remark: str
    is_sure: bool


def choose(sources: Mapping[Name, Code], problem: str, problems: Collection[str]) -> Choice:
    """Choose the source that starts the program. Among several problems, names must tell.

    `problem` is empty if it has no name.
    """
    is_one_of_several = len(problems) > 1
    programs = programs_among(sources)
    named = _named(sources, programs, problem, problems)
    # A lone program is still tried, since its number may be its author's, or a slip.
    has_only_others = len(programs) > 1 and all(says_another_problem(n, problem) for n in programs)
    if not named and (is_one_of_several or has_only_others):
        raise NothingToJudge(f"nothing in it is named {problem}; it has {some_of(sources)}")
    other_problems = [other for other in problems if other != problem]
    free = [n for n in programs if not any(says_problem(n, other) for other in other_problems)]
    # One with the problem's name may be only a module, which another source loads.
    starts = [name for name in programs_among(named) if is_one_of_several or name in programs]
    current = [name for name in free if not _is_set_aside(name, problem)]
    if starts and len(current) == 1 and all(_is_set_aside(name, problem) for name in starts):
        main, starts = current[0], []  # `backup/sum.py` must not earn the marks for `main.py`.
    elif starts or (named and not free):
        main = _only_start(named, starts, problem)
    else:
        main = _only_start(sources, current or free, problem)
    others = [name for name in programs if name != main]
    is_plain = bool(starts) and not _is_set_aside(main, problem)
    rivals = [n for n in free if n != main and (not is_plain or _is_rival(n, main, problem))]
    if rivals:  # One that it starts, as a worker, is a part of it.
        quoted = set(_QUOTED_FILE.findall(scan(sources[main].path).text))
        rivals = [name for name in rivals if name.name not in quoted]
    if not is_plain:  # The folder alone would start at its main.py, whatever imports that.
        rivals += [
            name
            for name, code in sources.items()
            if is_called(name.stem, "main") and name not in programs
            if name != main and scan(code.path).is_program(code.language)
        ]
    remark = f"{main} is judged" if len(sources) > 1 or len(main.parts) > 1 else ""
    if passed_over := rivals if is_one_of_several else [*dict.fromkeys(rivals + others)]:
        remark += f", and not {some_of(passed_over, Counter(name.name for name in programs))}"
    return Choice(main, _folder_named(main, problem) or Name(), others, remark, not rivals)


def _named(
    sources: Mapping[Name, Code], programs: list[Name], problem: str, problems: Collection[str]
) -> dict[Name, Code]:
    """Find the sources with the problem's name, or else the programs that have it in theirs."""
    names = [name for name in sources if _folder_named(name, problem) is not None]
    return {name: sources[name] for name in names or _mentioning(programs, problem, problems)}


def says_problem(name: Name, problem: str) -> bool:
    return _folder_named(name, problem) is not None or _is_mentioned(name, problem)


def says_another_problem(name: Name, problem: str) -> bool:
    """Whether a path is numbered like the problem, but with another number."""
    in_folder = any(is_folder_of_another_problem(folder, problem) for folder in name.parent.parts)
    is_numbered = in_folder or numbers_another_problem(name.stem, problem)
    return is_numbered and not says_problem(name, problem)


def _is_mentioned(name: Name, problem: str) -> bool:
    return any(mentions(part, problem) for part in (*name.parent.parts, name.stem))


def _mentioning(programs: Collection[Name], problem: str, problems: Collection[str]) -> list[Name]:
    """Find the programs with the problem's name in theirs. sum2_ann is for sum2, if that exists."""
    longer = [other for other in problems if other != problem and mentions(other, problem)]
    own = [name for name in programs if _is_mentioned(name, problem)]
    return [name for name in own if not any(_is_mentioned(name, other) for other in longer)]


def _folder_named(name: Name, problem: str) -> Name | None:
    """Find the folder on a path that has the problem's name. It is the top if only the file has."""
    folder = next((up for up in name.parents if is_called(up.name, problem)), None)
    return folder or (Name() if is_called(name.stem, problem) else None)


def _is_set_aside(name: Name, problem: str) -> bool:
    """Whether its path, such as old/sum.py, suggests that the real work is another file."""
    parts = (*name.parent.parts, name.stem)
    return any(map(names_other_than_work, parts)) and not names_other_than_work(problem)


def _is_rival(name: Name, chosen: Name, problem: str) -> bool:
    """Whether its author may have meant this program, though another has the problem's name."""
    shared = next(up for up in name.parents if up in chosen.parents)
    if not says_problem(name, problem) and says_another_problem(name.relative_to(shared), problem):
        return False
    if says_problem(name, problem) or may_be_version(name.parent.name, problem):
        return True
    if is_called(name.stem, "main"):
        return _is_near(name, chosen)
    return may_be_version(name.stem, problem) and not names_tool(name.stem)


def _is_near(path: Name, other: Name) -> bool:
    """Whether it is beside the other, or above it. Elsewhere, main.py is for another task."""
    return path.parent in other.parents


def _only_start(sources: Mapping[Name, Code], starts: list[Name], problem: str) -> Name:
    """Choose the source that starts the program. It never guesses between two that differ."""
    if not starts and len({code.language.family for code in sources.values()}) == 1:
        starts = list(sources)  # A missing `main` is for its compiler to report.
    for wanted in filter(None, (problem, "main")):
        starts = [name for name in starts if is_called(name.stem, wanted)] or starts
    if len({RawFile(sources[name].path).digest() for name in starts}) == 1:
        return min(starts, key=lambda name: len(name.parts))
    names = starts or list(sources)
    unclear = f"the judge cannot tell which file starts the program: {some_of(names)}"
    if all(is_called(name.stem, "main") or says_problem(name, problem) for name in names):
        raise UnclearChoice(f"{unclear}. Keep only one")
    if not problem:
        raise UnclearChoice(f"the problem has no name, so {unclear}")
    raise UnclearChoice(f"no file is named for {problem}, so {unclear}")


def what_is_left_out(
    sent: SentFiles,
    sources: Mapping[Name, Code],
    choice: Choice,
    problem: str,
    languages: Languages,
) -> Iterator[str]:
    """Say what is left out, if the chosen program is judged."""
    main, top = choice.main, choice.top
    yield from sent.faults
    is_named = says_problem(main, problem) or is_called(main.stem, "main")
    for name, path in sent.by_name.items():
        if name in sources or name.suffix in HEADERS:
            continue
        if languages.of_file(path):
            if is_test(Path(name)) and not is_named:
                yield f"{name} is taken for a test, and is not judged"
        elif not is_named or may_be_version(name.stem, problem):
            ignored = other_file(path, languages, name.name)
            if ignored.intended_as:
                yield f"{name} is not judged: {ignored.reason}"
    inside = {word for name in sources if name.is_relative_to(top) for word in _words(name)}
    missing = scan(sources[main].path).imported_names - inside
    for name in sources:
        if not missing.isdisjoint(_words(name)):
            yield f"it may need {name}, which is outside {top}/"


def _words(name: Name) -> tuple[str, ...]:
    return name.with_suffix("").parts
