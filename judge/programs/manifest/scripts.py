"""The files that a script in JavaScript, TypeScript, Ruby, PHP or the shell loads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.lazy_pattern import lazy_pattern
from judge.programs.language import Language
from judge.programs.manifest import HelperSearch, Manifest, reached_from, real_path
from judge.programs.repository import Repository, entries_called, nearest
from judge.programs.scan import scan

_NAME = lazy_pattern(r"""["'`]([^"'`\n\0]{1,200})["'`]|([\w./-]{1,200}\.(?:sh|bash))""")
_RELATIVE = lazy_pattern(r"""["'`]((?:\.\.?/)+[\w@-][^"'`\s\0]{0,200})["'`]""")
_MAIN_OF_A_PACKAGE = lazy_pattern(r'"main"\s*:\s*"([^"\n\0]+)"')
_MODULES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".json", ".node")
_FOLDER_MODULES = ("index", "mod")
_RUNTIME_NAMES = {"deno": r"\bDeno\.", "bun": r"\bBun\."}


def with_loaded_files(manifest: Manifest, search: HelperSearch) -> Manifest:
    language, repository = manifest.language, search.repository
    endings = endings_of(manifest)

    def loaded_by(file: Path) -> Iterator[Path]:
        for name in loaded_names(file):
            if beside := modules_at(file.parent / name, endings):
                yield from beside
            elif repository and (found := _module_elsewhere(name, file, endings, repository)):
                yield found
        yield from required_files(file)

    files = reached_from([real_path(manifest.entry), *search.also], loaded_by)
    if repository and language.family == "typescript":
        language = _with_own_runner(language, files, repository)
    return replace(manifest, language=language, helpers=tuple(files[1:]))


def endings_of(manifest: Manifest) -> tuple[str, ...]:
    if manifest.language.family in ("javascript", "typescript"):
        return _MODULES
    return tuple(filter(None, (*manifest.language.extensions, manifest.entry.suffix, ".inc")))


def loaded_names(file: Path) -> list[str]:
    """List the strings that may name a module: those on import lines, and relative paths."""
    facts = scan(file)
    if file.name == "package.json":
        return [*_MAIN_OF_A_PACKAGE.findall(facts.text), *_RELATIVE.findall(facts.text)]
    if file.suffix in (".json", ".node"):
        return []
    names = ("".join(pair) for pair in _NAME.findall("\n".join(facts.import_lines)))
    # As in `"$here/../lib.sh"` and `__DIR__ . "/lib.php"`.
    names = (re.sub(r"^.*[$)}]\w*/|^/", "", name) for name in names)
    return list(dict.fromkeys([*names, *facts.required_names, *_RELATIVE.findall(facts.code)]))


def required_files(file: Path) -> Iterator[Path]:
    """Yield what a script plainly loads, whatever its ending."""
    paths = (os.path.normpath(file.parent / name) for name in scan(file).required_names)
    return map(Path, filter(os.path.isfile, paths))


def modules_at(path: Path, endings: Sequence[str]) -> list[Path]:
    """TypeScript imports `util.ts` as `util.js`, so any ending will do."""
    path = Path(os.path.normpath(path))
    stems = (path.name, path.stem) if path.suffix in endings else (path.name,)
    files = [f for f in entries_called(path.name.partition(".")[0], path.parent) if f.stem in stems]
    if os.path.isdir(path):
        files += [path / (stem + end) for stem in (*_FOLDER_MODULES, "package") for end in endings]
    return [file for file in files if file.suffix in endings and os.path.isfile(file)]


def _module_elsewhere(
    name: str, importer: Path, endings: Sequence[str], repository: Repository
) -> Path | None:
    """Find a module that is named from a search path, or by an alias such as `@lib/grid`."""
    last = Path(name.lstrip("@#~")).stem
    stems = (last, *(f"{last}/{stem}" for stem in _FOLDER_MODULES)) if last else ()
    groups = (repository.ending_in(stem + ending, importer) for stem in stems for ending in endings)
    firsts = (next((file for file in files if file != importer), None) for files in groups)
    return nearest(filter(None, firsts), importer)


def _with_own_runner(language: Language, files: list[Path], repository: Repository) -> Language:
    """Prefer the runner that the source is written for, and then one that the project installs."""
    for name, sign in _RUNTIME_NAMES.items():
        if name in language.interpreter and any(scan(file).has(sign) for file in files):
            return replace(language, interpreter=(name,), install=name)
    folders = repository.folders_above(files[0])
    own = (f"{up}/node_modules/.bin/{name}" for name in language.interpreter for up in folders)
    return replace(language, interpreter=(*filter(os.path.isfile, own), *language.interpreter))
