"""Copying one of an author's programs to a clean folder, with the files that it needs."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.building.cache import key_of
from judge.building.table import Languages, shebang_of
from judge.content import Bytes, Content, RawFile
from judge.discovery.submissions.choice import (
    PROJECT_FILES,
    Code,
    Name,
    NothingToJudge,
    choose,
    sources_among,
    what_is_left_out,
    why_no_source,
)
from judge.discovery.submissions.files import SentFiles
from judge.discovery.submissions.helpers import HEADERS, include_folders, needed_helpers
from judge.discovery.submissions.names import original_of
from judge.discovery.submissions.working_files import working_files
from judge.formats.cached import prepared_copy
from judge.programs.extensions import is_program_or_document
from judge.programs.scan.python import names_python2
from judge.units import MB, show_bytes

_LARGEST_PROGRAM = 50 * MB
_INNER = "submission"  # A script is searched for helpers a few folders up, and must find none.


class Found(NamedTuple):
    name: Name  # Of the file that starts it, as its author sent that.
    path: Path  # A file, or a folder.
    entry: str | None = None  # In a folder: the file that starts it.
    remark: str = ""
    doubt: str = ""  # See `Submission`.
    flags: tuple[str, ...] = ()
    language: str | None = None  # If its ending does not tell.
    data: Mapping[str, Content] = {}  # For its working folder.


def program_in(
    sent: SentFiles, problem: str, problems: Collection[str], languages: Languages
) -> Found:
    """Find the program for one of the `problems`, and copy it."""
    if not (sources := sources_among(sent.by_name, languages)):
        raise NothingToJudge(why_no_source(sent, languages))
    choice = choose(sources, problem, problems)
    main, top, others, remark, is_sure = choice
    left_out = next(what_is_left_out(sent, sources, choice, problem, languages), "")
    doubt = left_out if is_sure else remark
    remark = "; ".join(filter(None, (remark, left_out)))
    if projects := [up for up in main.parents for n in PROJECT_FILES if up / n in sent.by_name]:
        return Found(main, _copied(_under(sent.by_name, projects[0])), None, remark, doubt)
    kept = _files_for(main, _under(sent.by_name, top, keep_names=True), sources, others)
    data = working_files(sent, kept, main, sources)
    top = Name(os.path.commonpath([name.parent for name in kept]))
    copy = _copied(kept := _under(kept, top))
    language = "python2" if _asks_for_python2(sources[main]) else None
    if len(kept) == 1:
        return Found(main, copy / main.name, None, remark, doubt, (), language, data)
    flags = tuple(f"-I{copy / folder}" for folder in include_folders(kept))
    is_c = sources[main].language.family in ("c", "cpp")
    entry = str(main.relative_to(top))
    return Found(main, copy, entry, remark, doubt, flags if is_c else (), language, data)


def _asks_for_python2(code: Code) -> bool:
    return code.language.python and names_python2(shebang_of(code.path))


def _files_for(
    main: Name, files: Mapping[Name, Path], sources: Mapping[Name, Code], others: Collection[Name]
) -> dict[Name, Path]:
    """Choose the program's helpers and data. A compiler must not get a second `main`."""
    language = sources[main].language
    helpers = [n for n in files if n in sources and sources[n].language.family == language.family]
    # A file that is named like a test is never the program, but it may be a module of that.
    if not language.compiler or language.family == "java":
        helpers += [n for n in files if n not in sources and n.suffix in language.extensions]
    if language.compiler:
        homes = {name.parent for name in others} - set(main.parents)
        helpers = [n for n in helpers if n not in others and homes.isdisjoint(n.parents)]
        helpers = [n for n in helpers if not _is_a_copy(n, helpers)]
        helpers = needed_helpers(language.family, main, set(helpers) - {main}, files)
    data = [
        n for n in files if n.suffix in (*HEADERS, ".json") or not is_program_or_document(n.name)
    ]
    data = [
        name for name in data if name not in sources and _size([files[name]]) < _LARGEST_PROGRAM
    ]
    return {name: files[name] for name in (main, *helpers, *data)}


def _is_a_copy(name: Name, names: Collection[Name]) -> bool:
    original = original_of(name.stem)
    return original not in ("", name.stem) and name.with_stem(original) in names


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
