"""Finding the files that a script loads when it runs. A compiler lists its own."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.building.program import SHIMS, Program
from judge.building.toolchain import SUPPORT
from judge.files import names_in
from judge.programs.entry_points import imported_names
from judge.programs.python_imports import Module, files_of, files_within, python_imports
from judge.sandbox.host import ask

_ALWAYS_LOADED = {"sitecustomize", "usercustomize"}
_LITERAL = re.compile(r"""["'`]([^"'`\s\0]{1,200})["'`]""")
_LIBRARY_VARIABLES = ("PYTHONPATH", "NODE_PATH", "GEM_HOME", "GEM_PATH")
_SHIMS = os.listdir(SHIMS)


class Imports:
    """Finds the user's own modules. It adds what is installed to the two sets that it is given."""

    def __init__(self, program: Program, installed: set[Path], folders: set[Path]) -> None:
        self._program = program
        self._installed = installed
        self._folders = folders
        self._env = program.toolchain.environment(program.values)
        named = (part for name in _LIBRARY_VARIABLES for part in self._env.get(name, "").split(":"))
        self._libraries = [Path(name) for name in named if os.path.isabs(name)]
        self._search = [program.main.parent, program.main.resolve().parent, *self._libraries]
        self._search += program.module_folders
        self._listed: set[Path] = set()
        self._not_found: set[Module] = set()  # These may be installed.
        self._places: dict[str, list[Path]] = {}

    def search_also(self, folder: Path) -> None:
        self._search.append(folder)

    def loaded_by(self, file: Path, text: str) -> Iterator[Path]:
        if file.suffix == ".py" or (self._program.language.python and file in self._mains()):
            yield from self._python_modules(file, text)
        elif not self._program.language.compiler and not self._program.language.python:
            yield from self._named_files(file, text)

    def find_installed(self) -> Iterator[Path]:
        """Ask the user's Python where the remaining modules are. It yields the editable ones."""
        modules, self._not_found = self._not_found, set()
        if new := {module[0] for module in modules} - self._places.keys():
            self._places |= {name: [] for name in new} | self._locate(new)
        for name, *inner in modules:
            for place in self._places[name]:
                if {"site-packages", "dist-packages"}.isdisjoint(place.parts):
                    yield from files_within(place, inner) if place.is_dir() else [place]
                else:
                    (self._folders if place.is_dir() else self._installed).add(place)

    def add_everything_installed(self) -> None:
        """Allow for a program whose imports cannot all be seen."""
        self._folders.update(self._libraries)
        if self._program.language.python and not self._places:
            self._locate(())

    def _mains(self) -> set[Path]:
        return {file.resolve() for file in self._program.sources}

    def _python_modules(self, file: Path, text: str) -> Iterator[Path]:
        for levels, module in python_imports(text):
            if levels:
                yield from files_within(file.parents[min(levels, len(file.parents)) - 1], module)
                continue
            own = [found for folder in self._search for found in files_of(folder, module)]
            yield from own
            yield from files_of(file.parent, module)  # It may have put its folder on the path.
            if not own and module[0] not in (*sys.stdlib_module_names, *_SHIMS):
                self._not_found.add(module)
        # A file of the user's with a standard module's name is loaded in that module's place.
        for folder in set(self._search) - self._listed:
            self._listed.add(folder)
            stems = {name.partition(".")[0] for name in names_in(folder)}
            for name in stems & (sys.stdlib_module_names | _ALWAYS_LOADED):
                yield from files_of(folder, (name,))

    def _locate(self, names: Iterable[str]) -> dict[str, list[Path]]:
        python = self._program.toolchain.tools.get("interpreter", "")
        python = python if self._program.language.python else "python3"
        script = str(SUPPORT / "locate_modules.py")
        question = (python, "-B", script, *sorted(names))
        if question not in (replies := self._program.toolchain.replies):
            replies[question] = ask(question, Path("/"), self._env)
        reply = replies[question]
        try:
            search_path, places = json.loads(reply.stdout.splitlines()[-1])
        except (ValueError, IndexError):
            self._folders.add(Path("/"))  # They could be anywhere.
            return {}
        self._installed.update(map(Path, search_path))  # Installing anything changes one of these.
        return {name: list(map(Path, paths)) for name, paths in places.items()}

    def _named_files(self, file: Path, text: str) -> Iterator[Path]:
        """Try each string, and each word on an import line, as the path of a module."""
        literals = set(_LITERAL.findall(text))
        packages = [up / "node_modules" for up in file.parents] + self._libraries
        packages = list(filter(os.path.isdir, packages))
        self._installed.update(packages, _gem_folders(self._program, self._libraries))
        self._installed.update(filter(os.path.isfile, (up / "package.json" for up in file.parents)))
        words = imported_names(text) if self._program.language.name != "shell" else set()
        loading = {name for name in literals if name.startswith(".") or Path(name).stem in words}
        for name in loading - {".", "..", "./", "../"}:
            for folder in [file.parent, *packages]:
                path = Path(os.path.normpath(folder / name))
                for entry in names_in(path.parent):
                    if path.name not in (entry, os.path.splitext(entry)[0]):
                        continue
                    if os.path.isdir(path.parent / entry):
                        self._folders.add(path.parent / entry)
                        yield from (path.parent / entry).glob("index.*")
                    else:
                        yield path.parent / entry
        for name in literals & {".", "..", "./", "../"}:
            yield from (file.parent / name).glob("index.*")


def _gem_folders(program: Program, libraries: list[Path]) -> Iterator[Path]:
    if program.language.name == "ruby":
        prefix = Path(program.toolchain.tools["interpreter"]).parent.parent
        yield from Path("/var/lib/gems").glob("*/gems")
        yield from prefix.glob("lib/ruby/gems/*/gems")
        yield from (folder / "gems" for folder in libraries)
