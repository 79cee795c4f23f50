"""A Python script's own modules, its package and its virtual environment."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.files import names_in
from judge.programs.entry_points import source_text
from judge.programs.language import Language, SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.repository import Repository, nearest
from judge.programs.scan import scan
from judge.programs.scan.python import Module

_RELATIVE_IMPORT = re.compile(r"^\s*from +(\.+)[\w.]* +import\b", re.MULTILINE)
_MODULE_ENDINGS = (".py", ".pyc", ".so")
_ENVIRONMENTS = (".venv", "venv", "env", ".env")
_DEFAULT_INTERPRETERS = ("python3", "python")


def implied_root(layout: SourceFiles) -> Path | None:
    """Find the folder from which `python -m` would run a script that has relative imports."""
    text = source_text(layout.main) if os.access(layout.main, os.R_OK) else ""
    return _package_root(layout.main, text)


def with_modules(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    main = layout.main
    root = _package_root(main, repository.text(main))
    search = _Search(main, repository, [root or main.parent])
    files = reached_from([main, *also], search.imported_by)
    if also:  # It probably imports those by their names, from a folder above them.
        search.add_folder(repository.root)
    return replace(
        layout,
        language=_in_environment(layout.language, main, repository),
        helpers=tuple(files[1:]),
        module_folders=tuple(search.folders[1:]),
        package=".".join(main.parent.relative_to(root).parts) if root else "",
    )


def _package_root(script: Path, text: str) -> Path | None:
    if not _RELATIVE_IMPORT.search(text):
        return None
    if not (dots := max((levels for levels, _ in scan(script).python_imports), default=0)):
        return None
    above = script.parents[dots:]
    root = next((up for up in above if not os.path.isfile(up / "__init__.py")), None)
    # A script in a plain folder may hold a relative import only as a fallback.
    is_fallback = "ImportError" in text or "__package__" in text or "__name__ !=" in text
    return None if is_fallback else root


def _in_environment(language: Language, script: Path, repository: Repository) -> Language:
    if language.interpreter != _DEFAULT_INTERPRETERS:  # The user has chosen one.
        return language
    for folder in repository.folders_above(script):
        for name in _ENVIRONMENTS:
            python = f"{folder}/{name}/bin/python"
            if os.path.isfile(f"{folder}/{name}/pyvenv.cfg") and os.access(python, os.X_OK):
                return replace(language, interpreter=(python,))
    return language


class _Search:
    """Finds modules as Python does, and also where an editor or `sys.path` would have added."""

    def __init__(self, main: Path, repository: Repository, folders: list[Path]) -> None:
        self.folders = folders
        self._main = main
        self._repository = repository

    def add_folder(self, folder: Path) -> None:
        if folder not in self.folders:
            self.folders.append(folder)

    def imported_by(self, file: Path) -> Iterator[Path]:
        if file.suffix != ".py" and file != self._main:
            return
        markers = (folder / "__init__.py" for folder in self._repository.folders_above(file))
        yield from filter(os.path.isfile, markers)
        for levels, module in scan(file).python_imports:
            if levels:
                yield from files_within(file.parents[min(levels, len(file.parents)) - 1], module)
            else:
                yield from self._files_of(module, file)

    def _files_of(self, module: Module, importer: Path) -> list[Path]:
        is_standard = module[0] in sys.stdlib_module_names
        for folder in self.folders if is_standard else self._candidates(module, importer):
            if files := list(files_of(folder, module)):
                self.add_folder(folder)
                return files
        return []

    def _candidates(self, module: Module, importer: Path) -> Iterator[Path]:
        yield from list(self.folders)
        yield from self._repository.folders_above(importer)
        yield self._repository.root.parent  # The repository itself may be the package.
        places = {}
        for depth, name in enumerate((*module, "__init__")):
            for file in self._repository.named(name):
                if file.suffix == ".py" and file.parts[-depth - 1 : -1] == module[:depth]:
                    places[file] = file.parents[depth]
        text = self._repository.text(self._main) + self._repository.text(importer)
        named = [file for file, folder in places.items() if folder.name in text]
        if found := nearest(named or places, importer):
            yield places[found]


def files_of(folder: Path, module: Sequence[str]) -> Iterator[Path]:
    """Yield the files that importing a module from this folder loads, with its packages'."""
    for entry in names_in(folder):
        stem = entry.partition(".")[0]
        if entry.endswith(_MODULE_ENDINGS) and module[0] in (stem, "*"):
            yield folder / entry
        elif module[0] in (entry, "*") and os.path.isdir(folder / entry):
            yield from files_within(folder / entry, module[1:])


def files_within(package: Path, module: Sequence[str]) -> Iterator[Path]:
    yield from (package / name for name in names_in(package) if name.startswith("__init__."))
    if module:
        yield from files_of(package, module)
