"""The files that a build finds in its scratch folder.

Most sources are compiled where they are. Some need copies: the compiler minds their names, cannot
read their encoding, or must embed the case's input and not the file beside the source. Python runs
the real files, so that a script finds what is around it, and gets the converted text on import.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from judge.building.flags import include_folders
from judge.content import Bytes, Content, RawFile, TextFile, exact_text, text_of_file_bytes
from judge.errors import JudgeError
from judge.files import names_in
from judge.model.problem import Source
from judge.programs.extensions import COMPILED_MODULES
from judge.programs.manifest import Manifest, real_path
from judge.programs.scan.python import readable_python
from judge.programs.scan.wide_encodings import narrowed
from judge.programs.staging import Tree, mirror, mirrored, stage
from judge.sandbox.sandbox import Sandbox

COPIES = "src"
MIRROR = "mirror"
_OLDEST_FORMAT = 2  # The user's Python may be older than the judge's.


def stage_sources(
    sandbox: Sandbox,
    manifest: Manifest,
    converted: Mapping[Path, bytes],
    embedded: Mapping[str, Content],
) -> list[str]:
    """Prepare the scratch folder. Returns the paths to compile, one for each source."""
    sandbox.renew()
    new_texts = {file: Bytes(text) for file, text in converted.items()}
    if manifest.language.copy_as:
        copies = names_of_copies(manifest)
        tree = {
            name: new_texts.get(real_path(file), TextFile(file)) for name, file in copies.items()
        }
        stage(tree | {f"{COPIES}/{name}": text for name, text in embedded.items()}, sandbox.scratch)
        return list(copies)
    if not converted and not embedded:
        return list(map(str, manifest.sources))
    sources, folder = list(map(real_path, manifest.sources)), real_path(manifest.entry).parent
    replaced: dict[Path, Content] = {**new_texts}
    replaced |= {Path(os.path.normpath(folder / name)): text for name, text in embedded.items()}
    folders = {parent for path in (*sources, *replaced) for parent in path.parents}
    if isolation := sandbox.policy.isolation:
        folders = {path for path in folders if path.is_relative_to(isolation.own)}
    # Everything else in these folders is a link, so that modules are still found.
    links: Tree = {mirrored(up / name): up / name for up in folders for name in names_in(up)}
    texts = mirror(sources) | {mirrored(path): text for path, text in replaced.items()}
    stage({**links, **texts}, sandbox.scratch / MIRROR)
    return [f"{sandbox.scratch / MIRROR}{file}" for file in sources]


def names_of_copies(manifest: Manifest) -> dict[str, Path]:
    """Give the sources under names that the compiler accepts."""
    from judge.programs.manifest.java import classes_of

    pattern = manifest.language.copy_as
    copies = {}
    for number, file in enumerate(manifest.sources):
        name = pattern if file == manifest.entry else f"File{number}{Path(pattern).suffix}"
        if "{public_class}" in pattern:
            public = classes_of(file).public or "Main"
            name = f"{number}/" + pattern.replace("{public_class}", public)
        copies[f"{COPIES}/{name}"] = file
    return copies


def converted_files(source: Source, manifest: Manifest) -> dict[Path, bytes]:
    """Give the text in UTF-8 of each file that its tools cannot read, by its real path."""
    if (convert := _converter(manifest)) is None:
        return {}
    if manifest.language.is_c and (folders := include_folders(source.flags)):
        from judge.programs.manifest.compiled import with_include_folders

        manifest = with_include_folders(manifest, folders)
    files = (file for file in map(real_path, manifest.code) if os.access(file, os.R_OK))
    own = (file for file in files if not source.untrusted or file.is_relative_to(source.own_path))
    texts = ((file, RawFile(file).read()) for file in own if file.suffix not in COMPILED_MODULES)
    return {file: new for file, old in texts if (new := convert(old)) != old}


def _converter(manifest: Manifest) -> Callable[[bytes], bytes] | None:
    language = manifest.language
    if language.python:
        return readable_python
    if language.family == "java":
        return _in_utf8
    return narrowed if language.compiler and not language.copy_as and not manifest.project else None


def _in_utf8(source: bytes) -> bytes:
    """javac refuses a letter that is not UTF-8, even in a comment."""
    with suppress(JudgeError):
        return source if exact_text(source) is not None else text_of_file_bytes(source).encode()
    return source


def python_table(converted: Mapping[Path, bytes]) -> bytes:
    """Pack the old and new texts for `shims/sitecustomize.py`. A script may run as a copy."""
    texts = {RawFile(file).read(): new for file, new in converted.items()}
    return marshal.dumps(texts, _OLDEST_FORMAT)
