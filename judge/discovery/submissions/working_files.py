"""The data and the folders that an author's program finds in its working folder."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from judge.content import Bytes, Content, RawFile
from judge.discovery.submissions.choice import Name
from judge.discovery.submissions.files import SentFiles
from judge.names.data_files import is_like_an_answer, is_like_an_example, is_plain_input
from judge.programs.entry_points import source_text
from judge.programs.extensions import is_program_or_document
from judge.units import MB

_MOST_FILES, _LARGEST = 100, 5 * MB  # They are copied for each run.
_QUOTED_PATH = re.compile(r"""["'](?:\./)?(\.?\w[\w./ -]{0,200})["']""")
_MOST_QUOTED = 500


def working_files(
    sent: SentFiles, kept: Mapping[Name, Path], main: Name, sources: Collection[Name]
) -> dict[str, Content]:
    """Give a program the data beside it, and whatever else of its entry it names.

    An old input or output is left out, since a program may prefer that to the case's own.
    """
    beside = {
        name.relative_to(main.parent): path
        for name, path in kept.items()
        if name.is_relative_to(main.parent)
        and name not in sources
        and not is_program_or_document(name.name)
    }
    code = [path for name, path in kept.items() if name in sources]
    found = beside | dict(_named_in(code, sent, main))
    files = {name: p for name, p in found.items() if p.is_file() and not _may_be_of_a_case(name)}
    if len(files) > _MOST_FILES or sum(path.stat().st_size for path in files.values()) > _LARGEST:
        files = {}
    folders = {name if path.is_dir() else name.parent for name, path in found.items()} - {Name()}
    empty = {str(folder / ".keep"): Bytes() for folder in sorted(folders)[:_MOST_FILES]}
    return {**empty, **{str(name): RawFile(path) for name, path in files.items()}}


def _named_in(code: Collection[Path], sent: SentFiles, main: Name) -> Iterator[tuple[Name, Path]]:
    """Follow each quoted path, from the program's folder or one above it, as far as it exists."""
    quoted = (text for path in code for text in _QUOTED_PATH.findall(source_text(path)))
    for name in map(Name, list(dict.fromkeys(quoted))[:_MOST_QUOTED]):
        starts = (name, *name.parents[:-1]) if ".." not in name.parts else ()
        paths = ((start, sent.find(folder / start)) for start in starts for folder in main.parents)
        if found := next(((start, path) for start, path in paths if path), None):
            yield found


def _may_be_of_a_case(name: Name) -> bool:
    text = name.name
    is_numbered = name.suffix in (".in", ".inp") or name.stem.isdigit()
    return (
        is_numbered or is_plain_input(text) or is_like_an_example(text) or is_like_an_answer(text)
    )
