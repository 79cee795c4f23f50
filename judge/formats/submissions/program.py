"""Finding the program among the files that one author sent, and copying it to a clean folder."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.content import Bytes, Content, RawFile
from judge.formats.cached import prepared_copy
from judge.formats.discovery import other_file
from judge.formats.submissions.files import SentFiles
from judge.formats.submissions.helpers import HEADERS, include_folders, needed_helpers
from judge.formats.submissions.names import is_called, may_be_version
from judge.languages.cache import key_of
from judge.languages.entry_points import imported_names
from judge.languages.extensions import is_program_or_document
from judge.languages.language import Language
from judge.languages.programs import is_program, is_test
from judge.languages.repository import Repository
from judge.languages.table import Languages, shebang_of
from judge.units import MB, show_bytes

PROJECT_FILES = ("Cargo.toml", "go.mod")
_NOT_CODE = ("module-info.java", "package-info.java", "setup.py", "conftest.py")
_LARGEST_PROGRAM = 50 * MB
_MOST_NAMED = 4
_PYTHON2 = re.compile(r"(python|pypy)2")
_INNER = "submission"  # A script is searched for helpers a few folders up, and must find none.
Name = PurePosixPath


class NothingToJudge(Exception):
    """The message says why."""


class Code(NamedTuple):
    path: Path
    language: Language


class Found(NamedTuple):
    path: Path  # A file, or a folder.
    entry: str | None = None  # In a folder: the file that starts it.
    remark: str = ""
    doubt: str = ""  # See `Submission`.
    flags: tuple[str, ...] = ()
    language: str | None = None  # If its ending does not tell.


def sources_among(files: Mapping[Name, Path], languages: Languages) -> dict[Name, Code]:
    """Keep the sources. Tests and shell scripts count only if there is nothing else."""
    found = {
        name: Code(path, language)
        for name, path in files.items()
        if name.name not in _NOT_CODE and (language := languages.of_file(path))
        if language.extensions
    }
    found = {n: one for n, one in found.items() if not is_test(Path(n))} or found
    others = {name: one for name, one in found.items() if one.language.name != "shell"}
    return others if programs_among(others) else found


def programs_among(sources: Mapping[Name, Code]) -> list[Name]:
    """Find the sources that can start a program, and that no other one loads."""
    texts = Repository(Path("/"))
    starts = [name for name, one in sources.items() if is_program(*one, texts)]
    if len(starts) < 2:
        return starts
    loaded = {
        (word, one.language.family)
        for name, one in sources.items()
        if not one.language.compiler
        for word in imported_names(texts.text(one.path)) - {name.stem}
    }
    return [n for n in starts if (n.stem, sources[n].language.family) not in loaded] or starts


def program_in(
    sent: SentFiles, problem: str, problems: Collection[str], languages: Languages
) -> Found:
    """Find the program for a problem. Among several, its file or folder must have that name."""
    must_be_named = len(problems) > 1
    if not (sources := sources_among(sent.by_name, languages)):
        raise NothingToJudge(_why_no_source(sent, languages))
    named = {name: one for name, one in sources.items() if _folder_named(name, problem) is not None}
    if must_be_named and not named:
        raise NothingToJudge(f"nothing in it is named {problem}; it has {_some(sources)}")
    programs = programs_among(sources)
    # One with the problem's name may be only a module, which another source loads.
    starts = [name for name in programs_among(named) if must_be_named or name in programs]
    main = _only_start(named, starts, problem) if starts else None
    main = main or _only_start(sources, programs, problem)
    others = [name for name in programs if name != main]
    rivals = _rivals(others, problem, problems) if starts else others
    remark = f"{main.name} is judged" if len(sources) > 1 else ""
    if passed_over := rivals if must_be_named else [*dict.fromkeys(rivals + others)]:
        uses = Counter(name.name for name in programs)
        chosen = main if uses[main.name] > 1 else main.name
        remark = f"{chosen} is judged, and not {_some(passed_over, uses)}"
    doubt = remark if rivals else ""
    remark = "; ".join(filter(None, (remark, *sent.faults[:1])))
    top = _folder_named(main, problem) or Name()
    if projects := [up for up in main.parents for n in PROJECT_FILES if up / n in sent.by_name]:
        return Found(_copied(_under(sent.by_name, projects[0])), None, remark, doubt)
    kept = _files_for(main, _under(sent.by_name, top, keep_names=True), sources, others)
    top = Name(os.path.commonpath([name.parent for name in kept]))
    copy = _copied(kept := _under(kept, top))
    language = "python2" if _asks_for_python2(sources[main]) else None
    if len(kept) == 1:
        return Found(copy / main.name, None, remark, doubt, (), language)
    flags = tuple(f"-I{copy / folder}" for folder in include_folders(kept))
    is_c = sources[main].language.family in ("c", "cpp")
    return Found(copy, str(main.relative_to(top)), remark, doubt, flags if is_c else (), language)


def is_named_after(sent: SentFiles, problem: str) -> bool:
    return any(_folder_named(name, problem) is not None for name in sent.by_name)


def _folder_named(name: Name, problem: str) -> Name | None:
    """Find the folder on a path that has the problem's name. It is the top if only the file has."""
    folder = next((up for up in name.parents if is_called(up.name, problem)), None)
    return folder or (Name() if is_called(name.stem, problem) else None)


def _rivals(others: Collection[Name], problem: str, problems: Collection[str]) -> list[Name]:
    """Find the programs that their author may have meant, though another has the problem's name."""
    free = [n for n in others if not any(_folder_named(n, p) is not None for p in problems)]
    beside = [name for name in others if _folder_named(name, problem) is not None]
    return beside + [
        name
        for name in free
        if may_be_version(name.stem, problem) or may_be_version(name.parent.name, problem)
    ]


def _asks_for_python2(code: Code) -> bool:
    return code.language.python and bool(_PYTHON2.search(shebang_of(code.path)))


def _only_start(sources: Mapping[Name, Code], starts: list[Name], problem: str) -> Name:
    """Choose the source that starts the program. It never guesses between two that differ."""
    if not starts and len({one.language.family for one in sources.values()}) == 1:
        starts = list(sources)  # A missing `main` is for its compiler to report.
    for wanted in (problem, "main"):
        starts = [name for name in starts if is_called(name.stem, wanted)] or starts
    if len({RawFile(sources[name].path).digest() for name in starts}) == 1:
        return min(starts, key=lambda name: len(name.parts))
    raise NothingToJudge(
        f"the judge cannot tell which file starts the program: {_some(starts or list(sources))}."
        f" Name that one main or {problem}"
    )


def _files_for(
    main: Name, files: Mapping[Name, Path], sources: Mapping[Name, Code], others: Collection[Name]
) -> dict[Name, Path]:
    """Choose the program's helpers and data. A compiler must not get a second `main`."""
    language = sources[main].language
    helpers = [n for n in files if n in sources and sources[n].language.family == language.family]
    if language.compiler:
        homes = {name.parent for name in others} - set(main.parents)
        helpers = [n for n in helpers if n not in others and homes.isdisjoint(n.parents)]
        helpers = needed_helpers(language.family, main, set(helpers) - {main}, files)
    data = [
        n for n in files if n.suffix in (*HEADERS, ".json") or not is_program_or_document(n.name)
    ]
    data = [
        name for name in data if name not in sources and _size([files[name]]) < _LARGEST_PROGRAM
    ]
    return {name: files[name] for name in (main, *helpers, *data)}


def _under(files: Mapping[Name, Path], top: Name, keep_names: bool = False) -> dict[Name, Path]:
    inside = ((name, path) for name, path in files.items() if name.is_relative_to(top))
    return {name if keep_names else name.relative_to(top): path for name, path in inside}


def _size(paths: Collection[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _copied(files: Mapping[Name, Path]) -> Path:
    """Copy a program. Its place depends only on its content, so a new export needs no new build."""
    if _size(files.values()) > _LARGEST_PROGRAM:
        raise NothingToJudge(f"its files are larger than {show_bytes(_LARGEST_PROGRAM)}")
    contents = {name: _content(name, path) for name, path in sorted(files.items())}

    def fill(folder: Path) -> None:
        for name, content in contents.items():
            (folder / _INNER / name).parent.mkdir(parents=True, exist_ok=True)
            content.write_to(folder / _INNER / name)

    key = key_of("submission", [(str(name), one.digest()) for name, one in contents.items()])
    return prepared_copy(key, fill) / _INNER


def _content(name: Name, path: Path) -> Content:
    """Read a file. Java refuses a letter that is not UTF-8, which an author's Windows accepted."""
    if name.suffix == ".java":
        try:
            RawFile(path).read().decode()
        except UnicodeDecodeError:
            return Bytes(RawFile(path).read().decode("cp1252", errors="replace").encode())
    return RawFile(path)


def _why_no_source(sent: SentFiles, languages: Languages) -> str:
    if sent.faults:
        return sent.faults[0]
    for name, path in sent.by_name.items():
        if (ignored := other_file(path, languages, name.name)).intended_as:
            return f"{name.name}: {ignored.reason}"
    if sent.by_name:
        return f"there is no source in it, only {_some(sent.by_name)}"
    return "it has only hidden files, libraries or build output" if sent.has_any else "it is empty"


def _some(names: Collection[Name], uses: Counter[str] | None = None) -> str:
    uses = uses or Counter(name.name for name in names)
    shown = [name.name if uses[name.name] == 1 else str(name) for name in names]
    more = f" and {len(shown) - _MOST_NAMED:,} more" if len(shown) > _MOST_NAMED else ""
    return ", ".join(shown[:_MOST_NAMED]) + more
