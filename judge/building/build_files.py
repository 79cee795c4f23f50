"""The files that a build finds in its scratch folder.

Most sources are compiled where they are. Some need copies: the compiler minds their names, or they
embed an input file, which must be the case's and not the one beside the source.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from judge.content import Content, RawFile, TextFile, decode
from judge.model.problem import Source
from judge.programs.entry_points import imported_names, included_names, source_text
from judge.programs.language import SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.scan.java import Classes, classes_in
from judge.programs.scan.python import readable_python
from judge.programs.scan.text import narrowed
from judge.sandbox.sandbox import Sandbox

COPIES = "src"
MIRROR = "mirror"


def place_sources(
    sandbox: Sandbox, layout: SourceFiles, embedded: Mapping[str, Content]
) -> list[str]:
    """Prepare the scratch folder. Returns the paths to compile, one for each source."""
    if layout.language.copy_as:
        copies: dict[str, Content] = {
            name: TextFile(file) for name, file in names_of_copies(layout).items()
        }
        sandbox.renew(copies | {f"{COPIES}/{name}": content for name, content in embedded.items()})
        return list(copies)
    if not embedded:
        sandbox.renew()
        return list(map(str, layout.files))
    sources = [file.resolve() for file in layout.files]
    folder = layout.main.resolve().parent
    files: dict[Path, Content] = {file: RawFile(file) for file in sources}
    files |= {Path(os.path.normpath(folder / name)): text for name, text in embedded.items()}
    sandbox.renew({f"{MIRROR}{path}": content for path, content in files.items()})
    folders = {parent for path in files for parent in path.parents}
    if isolation := sandbox.policy.isolation:
        folders = {folder for folder in folders if folder.is_relative_to(isolation.own)}
    _link_the_rest(sandbox.scratch / MIRROR, folders)
    return [f"{sandbox.scratch / MIRROR}{file}" for file in sources]


def _link_the_rest(mirror: Path, folders: set[Path]) -> None:
    """Fill the mirrored folders with links to the real files, so that modules are still found."""
    for folder in folders:
        for name in os.listdir(folder) if os.access(folder, os.R_OK) else ():
            with suppress(FileExistsError):
                os.symlink(folder / name, f"{mirror}{folder / name}")


def names_of_copies(layout: SourceFiles) -> dict[str, Path]:
    """Give the sources under names that the compiler accepts."""
    pattern = layout.language.copy_as
    copies = {}
    for number, file in enumerate(layout.files):
        name = pattern if file == layout.main else f"File{number}{Path(pattern).suffix}"
        if "{public_class}" in pattern:
            public = java_classes(file).public or "Main"
            name = f"{number}/" + pattern.replace("{public_class}", public)
        copies[f"{COPIES}/{name}"] = file
    return copies


def java_classes(file: Path) -> Classes:
    return classes_in(decode(TextFile(file).read()))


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
