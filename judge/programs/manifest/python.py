"""A Python script's own modules, its package and its virtual environment."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.files import names_in
from judge.programs.language import Language
from judge.programs.manifest import HelperSearch, Manifest, reached_from, real_path
from judge.programs.repository import Repository, entries_called, folders_near, named_near, nearest
from judge.programs.scan import scan
from judge.programs.scan.python import Module

_MODULE_ENDINGS = (".py", ".pyc", ".so")
_ENVIRONMENTS = (".venv", "venv", "env", ".env")
_DEFAULT_INTERPRETERS = ("python3", "python")


def with_modules(manifest: Manifest, search: HelperSearch) -> Manifest:
    entry = real_path(manifest.entry)
    root = _package_root(entry)
    repository = search.repository or (search.repository_at(root) if root else None)
    path = _SearchPath(entry, repository, [root or entry.parent])
    files = reached_from([entry, *search.also], path.imported_by)
    manifest = replace(manifest, helpers=tuple(files[1:]), named=frozenset(path.missing))
    if repository is None:
        return manifest
    if search.also:  # It probably imports those by their names, from a folder above them.
        path.folders[repository.root] = None
    return replace(
        manifest.real(),
        language=_in_environment(manifest.language, entry, repository),
        module_folders=tuple(path.folders)[1:],
        package=".".join(entry.parent.relative_to(root).parts) if root else "",
    )


def modules_of(file: Path, find: Callable[[Module], Iterable[Path]]) -> Iterator[Path]:
    """Yield the files that a source imports. `find` gives those of an absolute import."""
    for levels, module in scan(file).python_imports:
        if levels:
            yield from files_within(file.parents[min(levels, len(file.parents)) - 1], module)
        else:
            yield from find(module)


def module_files(folder: Path, module: Sequence[str]) -> Iterator[Path]:
    """Yield the files that importing a module from this folder loads, with its packages'."""
    is_any = module[0] == "*"
    for path in (
        [folder / n for n in names_in(folder)] if is_any else entries_called(module[0], folder)
    ):
        if path.name.endswith(_MODULE_ENDINGS):
            yield path
        elif not path.suffix and os.path.isdir(path):
            yield from files_within(path, module[1:])


def files_within(package: Path, module: Sequence[str]) -> Iterator[Path]:
    yield from entries_called("__init__", package)
    if module:
        yield from module_files(package, module)


def _package_root(script: Path) -> Path | None:
    """Find the folder from which `python -m` would run a script that has relative imports."""
    facts = scan(script)
    dots = max((levels for levels, _ in facts.python_imports), default=0)
    # A script in a plain folder may hold a relative import only as a fallback.
    if not dots or facts.has("ImportError|__package__|__name__ !="):
        return None
    return next(
        (up for up in script.parents[dots:] if not os.path.isfile(up / "__init__.py")), None
    )


def _in_environment(language: Language, script: Path, repository: Repository) -> Language:
    if language.interpreter != _DEFAULT_INTERPRETERS:  # The user has chosen one.
        return language
    for folder in repository.folders_above(script):
        for name in _ENVIRONMENTS:
            python = f"{folder}/{name}/bin/python"
            if os.path.isfile(f"{folder}/{name}/pyvenv.cfg") and os.access(python, os.X_OK):
                return replace(language, interpreter=(python,))
    return language


class _SearchPath:
    """Finds modules as Python does, and also where an editor or `sys.path` would have added."""

    def __init__(self, entry: Path, repository: Repository | None, folders: list[Path]) -> None:
        self.folders = dict.fromkeys(folders)
        self.missing: set[Path] = set()
        self._entry = entry
        self._repository = repository

    def imported_by(self, file: Path) -> Iterator[Path]:
        if file.suffix != ".py" and file != self._entry:
            return
        if self._repository:
            markers = (folder / "__init__.py" for folder in self._repository.folders_above(file))
            yield from filter(os.path.isfile, markers)
        elif (facts := scan(file)).may_reach_around:
            named = filter(os.path.isdir, named_near(self._entry, facts.imported_names))
            self.folders |= dict.fromkeys([file.parent, *folders_near(self._entry), *named])
        yield from modules_of(file, lambda module: self._files_of(module, file))

    def _files_of(self, module: Module, importer: Path) -> list[Path]:
        """Outside a repository, the order of the folders is not known, so each of them counts."""
        is_standard, files = module[0] in sys.stdlib_module_names, list[Path]()
        for folder in list(self.folders) if is_standard else self._candidates(module, importer):
            files += module_files(folder, module)
            if files and self._repository:
                self.folders[folder] = None
                break
        if not files and not is_standard:
            self.missing.add(importer.with_name(f"{module[0]}.py"))
        return files

    def _candidates(self, module: Module, importer: Path) -> Iterator[Path]:
        yield from list(self.folders)
        if (repository := self._repository) is None:
            return
        yield from repository.folders_above(importer)
        yield repository.root.parent  # The repository itself may be the package.
        places = {
            file: file.parents[depth]
            for depth, name in enumerate((*module, "__init__"))
            for file in repository.ending_in("/".join((*module[:depth], f"{name}.py")), importer)
        }
        text = scan(self._entry).text + scan(importer).text
        named = [file for file, folder in places.items() if folder.name in text]
        if found := nearest(named or places, importer):
            yield places[found]
