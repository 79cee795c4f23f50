"""Copying one of an author's programs to a clean folder. Its manifest is then made as any other."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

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
from judge.formats.cached import prepared_copies
from judge.programs.extensions import HEADERS, is_program_or_document
from judge.programs.file_usage import named_paths
from judge.programs.scan import scan
from judge.programs.scan.python import names_python2
from judge.programs.staging import staged_in_cache
from judge.units import MB, show_bytes

_LARGEST_PROGRAM = 50 * MB
_INNER = "submission"  # A script is searched for helpers a few folders up, and must find none.


class Found(NamedTuple):
    name: Name  # Of the file that starts it, as its author sent that.
    path: Path  # A file, or a folder.
    entry: str | None = None  # In a folder: the file that starts it.
    remark: str = ""
    doubt: str = ""  # See `Submission`.
    language: str | None = None  # If its ending does not tell.


def program_in(
    sent: SentFiles, problem: str, problems: Collection[str], languages: Languages
) -> Found:
    """Find the program for one of the `problems`, and copy it."""
    if not (sources := sources_among(sent.by_name, languages)):
        raise NothingToJudge(why_no_source(sent, languages))
    choice = choose(sources, problem, problems)
    main, remark = choice.main, choice.remark
    left_out = next(what_is_left_out(sent, sources, choice, problem, languages), "")
    doubt = left_out if choice.is_sure else remark
    remark = "; ".join(filter(None, (remark, left_out)))
    if projects := [up for up in main.parents for n in PROJECT_FILES if up / n in sent.by_name]:
        files = {n: path for n, path in sent.by_name.items() if n.is_relative_to(projects[0])}
        return Found(main, _staged(files, projects[0]), None, remark, doubt)
    files = _files_for(main, choice.top, sent, sources)
    top = Name(os.path.commonpath([name.parent for name in files]))
    copy, code = _staged(files, top), sources[main]
    language = "python2" if code.language.python and names_python2(shebang_of(code.path)) else None
    if len(files) == 1:
        return Found(main, copy / main.name, None, remark, doubt, language)
    return Found(main, copy, str(main.relative_to(top)), remark, doubt, language)


def _files_for(
    main: Name, top: Name, sent: SentFiles, sources: Mapping[Name, Code]
) -> dict[Name, Path]:
    """Keep what is in the program's language, data, and whatever else its code names."""
    language = sources[main].language
    files = {name: path for name, path in sent.by_name.items() if name.is_relative_to(top)}
    code = {
        name: path
        for name, path in files.items()
        if name.suffix in (*language.extensions, *HEADERS)
        or (name in sources and sources[name].language.family == language.family)
    }
    data = {
        name: path
        for name, path in files.items()
        if name not in sources and (name.suffix == ".json" or not is_program_or_document(name.name))
    }
    named = named_paths(map(scan, code.values()), main.parents, lambda name: sent.find(Name(name)))
    names = (Name(folder, name) for name, folder in named)
    data |= {name: path for name in names if (path := sent.find(name))}
    return code | {n: path for n, path in data.items() if path.stat().st_size < _LARGEST_PROGRAM}


def _staged(files: Mapping[Name, Path], top: Name) -> Path:
    """Copy a program. Its place depends only on its content, so a new export needs no new build."""
    if sum(path.stat().st_size for path in files.values()) > _LARGEST_PROGRAM:
        raise NothingToJudge(f"its files are larger than {show_bytes(_LARGEST_PROGRAM)}")
    tree: dict[str, Content] = {}
    for name, path in files.items():
        inner = f"{_INNER}/{name.relative_to(top)}"
        # Only files reach a worker, so an empty folder gets one.
        tree |= {f"{inner}/.keep": Bytes()} if path.is_dir() else {inner: RawFile(path)}
    return staged_in_cache(tree, prepared_copies()) / _INNER
