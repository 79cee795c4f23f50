"""The files that a script in JavaScript, TypeScript, Ruby, PHP or the shell loads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.programs.language import Language, SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.repository import Repository, nearest

_LOADING_LINE = re.compile(
    r"^(?:.*\b(?:import|from|require\w*|include\w*|load|source)\b| *\. ).*", re.MULTILINE
)
_NAME = re.compile(r"""["'`]([^"'`\n]+)["'`]|([\w./-]+\.(?:sh|bash))""")
_MODULES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".json")
_FOLDER_MODULES = ("index", "mod")
_RUNTIME_NAMES = {"deno": re.compile(r"\bDeno\."), "bun": re.compile(r"\bBun\.")}


def with_loaded_files(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    language = layout.language
    is_for_node = language.family in ("javascript", "typescript")
    endings = _MODULES if is_for_node else (*language.extensions, layout.main.suffix, ".inc")
    files = reached_from([layout.main, *also], partial(_loaded_by, repository, endings))
    if language.family == "typescript":
        language = _with_own_runner(language, files, repository)
    return replace(layout, language=language, helpers=tuple(files[1:]))


def _loaded_by(repository: Repository, endings: tuple[str, ...], file: Path) -> Iterator[Path]:
    lines = _LOADING_LINE.findall(repository.text(file)) if file.suffix != ".json" else []
    for quoted, bare in _NAME.findall("\n".join(lines)):
        # As in `"$here/../lib.sh"` and `__DIR__ . "/lib.php"`.
        name = re.sub(r"^.*[$)}][\w]*/|^/", "", quoted or bare)
        path = Path(os.path.normpath(file.parent / name))
        if beside := list(_modules_at(path, endings, repository)):
            yield from beside
        elif found := _module_elsewhere(name, file, endings, repository):
            yield found


def _modules_at(path: Path, endings: tuple[str, ...], repository: Repository) -> Iterator[Path]:
    """TypeScript imports `util.ts` as `util.js`, so any ending will do."""
    stems = (path.name, path.stem) if path.suffix in endings else (path.name,)
    for file in repository.in_folder(path.parent):
        if file.stem in stems and file.suffix in endings:
            yield file
    for file in repository.in_folder(path):
        if file.stem in (*_FOLDER_MODULES, "package") and file.suffix in endings:
            yield file


def _module_elsewhere(
    name: str, importer: Path, endings: tuple[str, ...], repository: Repository
) -> Path | None:
    """Find a module that is named from a search path, or by an alias such as `@lib/grid`."""
    last = Path(name.lstrip("@#~")).stem
    files = [*repository.named(last)]
    files += [
        f for stem in _FOLDER_MODULES for f in repository.named(stem) if f.parent.name == last
    ]
    return nearest((f for f in files if f.suffix in endings and f != importer), importer)


def _with_own_runner(language: Language, files: list[Path], repository: Repository) -> Language:
    """Prefer the runner that the source is written for, and then one that the project installs."""
    for name, sign in _RUNTIME_NAMES.items():
        if name in language.interpreter and any(sign.search(repository.text(f)) for f in files):
            return replace(language, interpreter=(name,), install=name)
    folders = repository.folders_above(files[0])
    own = (f"{up}/node_modules/.bin/{name}" for name in language.interpreter for up in folders)
    return replace(language, interpreter=(*filter(os.path.isfile, own), *language.interpreter))
