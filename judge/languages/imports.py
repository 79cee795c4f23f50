"""Finding the files that a script loads when it runs. A compiler lists its own."""

from __future__ import annotations

import ast
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.languages.entry_points import imported_names
from judge.languages.program import SHIMS, Program
from judge.languages.python_source import parse
from judge.languages.toolchain import SUPPORT
from judge.sandbox.host import ask

_ALWAYS_LOADED = {"sitecustomize", "usercustomize"}
_LITERAL = re.compile(r"""["'`]([^"'`\s\0]{1,200})["'`]""")
_LIBRARY_VARIABLES = ("PYTHONPATH", "NODE_PATH", "GEM_HOME", "GEM_PATH")
_MODULE_ENDINGS = (".py", ".pyc", ".so", "")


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
        self._not_asked: set[str] = set()  # Python modules that may be installed.
        self._asked: set[str] = set()

    def search_also(self, folder: Path) -> None:
        self._search.append(folder)

    def loaded_by(self, file: Path, text: str) -> Iterator[Path]:
        if file.suffix == ".py" or (self._program.language.python and file in self._mains()):
            yield from self._python_modules(file, text)
        elif not self._program.language.compiler and not self._program.language.python:
            yield from self._named_files(file, text)

    def find_installed(self) -> Iterator[Path]:
        """Ask the user's Python where the remaining modules are. It yields the editable ones."""
        names, self._not_asked = self._not_asked - self._asked, set()
        self._asked |= names
        for place in self._locate(names) if names else ():
            if {"site-packages", "dist-packages"}.isdisjoint(place.parts):
                yield from _files_of_module(place)
            else:
                (self._folders if place.is_dir() else self._installed).add(place)

    def add_everything_installed(self) -> None:
        """Allow for a program whose imports cannot all be seen."""
        self._folders.update(self._libraries)
        if self._program.language.python and not self._asked:
            self._locate(())

    def _mains(self) -> set[Path]:
        return {file.resolve() for file in self._program.sources}

    def _python_modules(self, file: Path, text: str) -> Iterator[Path]:
        names, relative = _python_imports(text)
        for levels in relative:
            yield from _files_of_module(file.parents[min(levels, len(file.parents)) - 1])
        # A file of the user's with a standard module's name is loaded in that module's place.
        wanted = names | _ALWAYS_LOADED | sys.stdlib_module_names
        own = set()
        for folder in dict.fromkeys([*self._search, file.parent]):
            for name in _listing(folder):
                stem = name.partition(".")[0]
                if stem in wanted and os.path.splitext(name)[1] in _MODULE_ENDINGS:
                    own |= {stem} if name.endswith(".py") and folder in self._search else set()
                    yield from _files_of_module(folder / name)
        self._not_asked |= names - own - sys.stdlib_module_names - set(_listing(SHIMS))

    def _locate(self, names: Iterable[str]) -> list[Path]:
        python = self._program.toolchain.tools.get("interpreter", "")
        python = python if self._program.language.python else "python3"
        script = str(SUPPORT / "locate_modules.py")
        reply = ask([python, "-B", script, *sorted(names)], Path("/"), self._env)
        try:
            search_path, places = json.loads(reply.stdout.splitlines()[-1])
        except (ValueError, IndexError):
            self._folders.add(Path("/"))  # They could be anywhere.
            return []
        self._installed.update(map(Path, search_path))  # Installing anything changes one of these.
        return list(map(Path, places))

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
                for entry in _listing(path.parent):
                    if path.name not in (entry, os.path.splitext(entry)[0]):
                        continue
                    if os.path.isdir(path.parent / entry):
                        self._folders.add(path.parent / entry)
                        yield from (path.parent / entry).glob("index.*")
                    else:
                        yield path.parent / entry
        for name in literals & {".", "..", "./", "../"}:
            yield from (file.parent / name).glob("index.*")


def _python_imports(text: str) -> tuple[set[str], set[int]]:
    """Find the top-level names that a source imports, and the levels of its relative imports."""
    if "import" not in text:
        return set(), set()
    if (module := parse(os.fsencode(text))) is None:  # It is for a newer Python than this one.
        dots = re.findall(r"from\s+(\.+)", text)
        return imported_names(text.replace("\\\n", " ")), set(map(len, dots))
    names, levels = set(), set()
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level:
            levels.add(node.level)
        elif isinstance(node, ast.ImportFrom):
            names.add((node.module or "").partition(".")[0])
    return names, levels


def _files_of_module(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, inner, names in os.walk(path, followlinks=True):
        inner[:] = [name for name in inner if name != "__pycache__" and name.isidentifier()]
        yield from (Path(folder, name) for name in names if name.endswith((".py", ".pyc", ".so")))


def _gem_folders(program: Program, libraries: list[Path]) -> Iterator[Path]:
    if program.language.name == "ruby":
        prefix = Path(program.toolchain.tools["interpreter"]).parent.parent
        yield from Path("/var/lib/gems").glob("*/gems")
        yield from prefix.glob("lib/ruby/gems/*/gems")
        yield from (folder / "gems" for folder in libraries)


def _listing(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
