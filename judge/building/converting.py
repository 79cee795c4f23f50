"""The files of a program that its tools cannot read as they are saved, converted to UTF-8.

The user's files are never changed. A compiler gets copies. Python runs the real files, so that a
script still finds what is around it, and gets the converted text when it compiles one of them.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from judge.content import RawFile
from judge.model.problem import Source
from judge.programs.entry_points import imported_names, included_names, source_text
from judge.programs.language import SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.python_source import readable_python
from judge.programs.wide_text import narrowed

_OLDEST_FORMAT = 2  # The user's Python may be older than the judge's.


def converted_files(source: Source, layout: SourceFiles) -> dict[Path, bytes]:
    """Give the new text of each file that needs one, by its real path."""
    language = layout.language
    is_compiled_in_place = language.compiler and not language.copy_as and not layout.project
    if not language.build or not (language.python or is_compiled_in_place):
        return {}
    flags = (*layout.flags, *source.flags)
    folders = [layout.main.resolve().parent, *(Path(f[2:]) for f in flags if f.startswith("-I/"))]

    def usable(paths: Iterator[Path]) -> Iterator[Path]:
        real = (path.resolve() for path in paths if os.path.isfile(path))
        own = (p for p in real if not source.untrusted or p.is_relative_to(source.own_path))
        return (path for path in own if os.access(path, os.R_OK))

    used_by = _modules if language.python else _headers
    starts = usable(iter((*layout.files, *layout.helpers)))
    files = reached_from(starts, lambda file: usable(used_by(file, [file.parent, *folders])))
    convert = readable_python if language.python else narrowed
    texts = ((file, RawFile(file).read()) for file in files)
    return {file: new for file, old in texts if (new := convert(old)) != old}


def python_table(converted: Mapping[Path, bytes]) -> bytes:
    """Pack the old and new texts for `shims/sitecustomize.py`. A script may run as a copy."""
    texts = {RawFile(file).read(): new for file, new in converted.items()}
    return marshal.dumps(texts, _OLDEST_FORMAT)


def _headers(file: Path, folders: Sequence[Path]) -> Iterator[Path]:
    return (folder / name for name in included_names(source_text(file)) for folder in folders)


def _modules(file: Path, folders: Sequence[Path]) -> Iterator[Path]:
    """Yield the paths that the words of its imports may mean, without the cost of parsing it."""
    words = imported_names(source_text(file))
    pending = list(dict.fromkeys(map(str, folders)))
    for folder in pending:
        for path in (f"{folder}/{word}" for word in (*words, "__init__")):
            if os.path.exists(f"{path}.py"):
                yield Path(f"{path}.py")
            elif os.path.isdir(path) and not os.path.islink(path):
                pending.append(path)
