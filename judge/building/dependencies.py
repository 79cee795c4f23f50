"""Completing a manifest with all that a program's behaviour may depend on, apart from its input.

A program starts in an empty folder, with an empty environment. So it can reach a user's file in
only three ways: it loads the file as code, it spells out an absolute path, or it works out a path
from its own location. The first two are followed. For the third, every file around it counts.
A file too many only costs a run, so every guess here errs on that side.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from judge import log
from judge.building.cache import is_system_file
from judge.building.flags import spelled_out, without_include_folders
from judge.building.program import SHIMS, Program
from judge.building.toolchain import SUPPORT
from judge.content import RawFile
from judge.files import file_mark
from judge.names.folders import is_installed
from judge.programs.extensions import HEADERS, is_data_or_document
from judge.programs.manifest import Manifest, real_path
from judge.programs.manifest.python import files_within, module_files, modules_of
from judge.programs.manifest.scripts import endings_of, loaded_names, modules_at, required_files
from judge.programs.repository import stems_in
from judge.programs.scan import SourceFacts, scan
from judge.programs.scan.paths import (
    UNQUOTED_PATH,
    absolute_paths,
    climbs,
    may_compute_paths,
    paths_read_by,
)
from judge.programs.scan.python import Module
from judge.sandbox.host import ask

_MOST_FILES = 500
_OPENS_FILES = r"[Oo]pen|fstream|File|\bfs\b|system|exec"
_TOOLCHAIN_FOLDERS = ("/Applications/Xcode", "/Library/Developer/", "/opt/homebrew/", "/nix/store/")
_ALWAYS_LOADED = {"sitecustomize", "usercustomize"}
_LIBRARY_VARIABLES = ("PYTHONPATH", "NODE_PATH", "GEM_HOME", "GEM_PATH")


def completed_manifest(
    program: Program,
    project_root: Path | None,
    companions: Iterable[Path] = (),
    arguments: Iterable[str] = (),
    runs_as_copy: bool = False,
) -> Manifest:
    """Add what a program's build read, what its interpreter finds, and what its code names.

    `companions` are files that are put beside it. With `runs_as_copy`, it is started from a copy in
    its scratch folder, where nothing but those companions is around it.
    """
    language, manifest = program.language, program.manifest
    # The build's digest covers the toolchain's own headers.
    installed = _toolchain_folders(program)
    built_from = (
        Path(p) for p in program.built_from if not (is_system_file(p) or p.startswith(installed))
    )
    read, given = set(map(real_path, built_from)), set(map(real_path, companions))
    if language.compiler:  # Its compiler knows which #include lines count.
        manifest = replace(
            manifest, helpers=tuple(p for p in manifest.helpers if real_path(p) in read)
        )
    closure = _Closure(program)
    # The build lists what it includes.
    flags = without_include_folders(spelled_out(program.values["flags"]))
    for word in (*language.run, *language.run_flags, *language.env.values(), *flags, *arguments):
        closure.add_paths(absolute_paths(f'"{word}"'))
    closure.follow([*manifest.code, *read, *given])
    reaching = {} if language.is_followed else {real_path(manifest.entry): 0}
    if not language.compiler or any(facts.has(_OPENS_FILES) for facts in closure.sources):
        reaching |= {f.path: climbs(f.code) for f in closure.sources if f.may_reach_around}
    if program.isolation and program.isolation.own.is_dir():  # It sees nothing around that.
        closure.folders.add(program.isolation.own)
    for file, steps in reaching.items():
        log.debug("%s may use any file around it", file)
        if language.compiler or not (runs_as_copy and file in given):
            closure.add_everything_installed()
            if not program.isolation:
                closure.folders.add(_surroundings(file, steps, project_root))
    doubt = closure.doubt
    if language.is_prebuilt:
        doubt = "the judge does not build it, and so cannot know what it loads"
    elif program.build_digest is None:
        doubt = "one of its files changed while it was being built"
    return replace(
        manifest,
        helpers=tuple(dict.fromkeys((*manifest.helpers, *closure.modules))),
        data=frozenset(read | given),
        named=frozenset(closure.named),
        folders=frozenset(closure.folders),
        installed=frozenset(closure.installed),
        absolute=frozenset(closure.absolute),
        why_unreliable=doubt,
        is_complete=not doubt and (program.isolation is not None or closure.is_closed()),
    )


class _Closure:
    """Follows a program's files to the files that they load or name, and so on."""

    def __init__(self, program: Program) -> None:
        self.sources: list[SourceFacts] = []  # Of each file that may be code.
        self.modules: list[Path] = []  # Those that only its interpreter's settings lead to.
        self.named: set[Path] = set()
        self.folders: set[Path] = set()
        self.installed = set(_system_files(program))
        self.absolute: set[Path] = set()
        self.doubt = ""
        self._program = program
        self._seen: set[Path] = set()
        self._unread: list[Path] = []
        self._commands = _users_commands()
        self._env = program.toolchain.environment(program.values)
        paths = (part for name in _LIBRARY_VARIABLES for part in self._env.get(name, "").split(":"))
        self._libraries = [Path(name) for name in paths if os.path.isabs(name)]
        manifest = program.manifest
        self._entry = real_path(manifest.entry)
        self._search = [manifest.entry.parent, self._entry.parent, *self._libraries]
        self._search += manifest.module_folders
        self._not_found: set[Module] = set()  # These may be installed.
        self._places: dict[str, list[Path]] = {}

    def follow(self, files: Iterable[Path]) -> None:
        self._add(files)
        if self._program.language.python:  # A user's file takes the place of a standard module.
            for folder in self._search:
                for name in stems_in(folder) & (sys.stdlib_module_names | _ALWAYS_LOADED):
                    self._add_modules(module_files(folder, (name,)))
        while self._unread:
            if len(self._seen) > _MOST_FILES:
                self.doubt = f"it uses more than {_MOST_FILES} files"
                return
            self._read(self._unread.pop())
            if not self._unread:
                self._add_modules(self._find_installed())

    def is_closed(self) -> bool:
        """Whether no source has a way to reach a file that is not listed."""
        places = [(name, path) for name, paths in self._places.items() for path in paths]
        libraries = {name for name, path in places if path in self.folders}
        own = [*self.sources, *(scan(path) for _, path in places if path in self.installed)]
        language = self._program.language
        return language.is_followed and not any(may_compute_paths(f, libraries) for f in own)

    def add_everything_installed(self) -> None:
        """Allow for a program whose imports cannot all be seen."""
        self.folders.update(self._libraries)
        if self._program.language.python and not self._places:
            self._locate(())

    def add_paths(self, paths: Iterable[tuple[Path, bool]]) -> None:
        """Add absolute paths. One that is not a whole string may be the start of a longer one."""
        for path, is_whole in paths:
            if is_system_file(path):
                self.installed.add(path)
                continue
            if os.path.exists(path):
                self.absolute.add(path)
            is_fixed = is_whole and path.suffix and not {*"{%$*"} & {*str(path)}
            if os.path.isdir(path):
                self.folders.add(path)
                self._search.append(path)
            elif os.path.exists(path) or is_fixed:
                self.named.add(path)
                self._add([path])
            elif not any(str(other).startswith(str(path)) for other in self.named):
                self.folders.add(folder := next(filter(os.path.isdir, path.parents)))
                self.absolute.add(folder)

    def _add(self, paths: Iterable[Path]) -> list[Path]:
        new = [path for path in dict.fromkeys(map(real_path, paths)) if path not in self._seen]
        self._seen.update(new)
        self._unread += new
        return new

    def _add_modules(self, paths: Iterable[Path]) -> None:
        self.modules += self._add(paths)

    def _read(self, file: Path) -> None:
        facts, language = scan(file), self._program.language
        if b"\0" in facts.raw[:1000] and file not in self._program.converted:
            return  # It is object code, or binary data.
        self.add_paths(paths_read_by(facts))
        if file != self._entry and file.suffix not in HEADERS and is_data_or_document(file.name):
            return
        self.sources.append(facts)
        words = self._commands.keys() & re.findall(r"[\w.+-]+", facts.code)
        self.installed.update(Path(self._commands[word], word) for word in words)
        if file.suffix == ".py" or (language.python and file == self._entry):
            self._add_modules(modules_of(file, lambda module: self._python_files(module, file)))
        elif not language.compiler and not language.python:
            self._add_modules(self._loaded_files(file))

    def _python_files(self, module: Module, importer: Path) -> list[Path]:
        own = [file for folder in self._search for file in module_files(folder, module)]
        if (
            not own
            and module[0] not in sys.stdlib_module_names
            and module[0] not in stems_in(SHIMS)
        ):
            self._not_found.add(module)
        # It may have put its folder on the path.
        return [*own, *module_files(importer.parent, module)]

    def _find_installed(self) -> Iterator[Path]:
        """Ask the user's Python where the remaining modules are. It yields the editable ones."""
        modules, self._not_found = self._not_found, set()
        if new := {module[0] for module in modules} - self._places.keys():
            self._places |= {name: [] for name in new} | self._locate(new)
        for name, *inner in modules:
            for place in self._places[name]:
                if is_installed(place.parts):
                    (self.folders if place.is_dir() else self.installed).add(place)
                else:
                    yield from files_within(place, inner) if place.is_dir() else [place]

    def _locate(self, names: Iterable[str]) -> dict[str, list[Path]]:
        toolchain = self._program.toolchain
        python = toolchain.tools["interpreter"] if toolchain.language.python else "python3"
        question = (python, "-B", str(SUPPORT / "locate_modules.py"), *sorted(names))
        if question not in toolchain.replies:
            toolchain.replies[question] = ask(question, Path("/"), self._env)
        try:
            search_path, places = json.loads(toolchain.replies[question].stdout.splitlines()[-1])
        except (ValueError, IndexError):
            self.folders.add(Path("/"))  # They could be anywhere.
            return {}
        self.installed.update(map(Path, search_path))  # Installing anything changes one of these.
        return {name: list(map(Path, paths)) for name, paths in places.items()}

    def _loaded_files(self, file: Path) -> Iterator[Path]:
        """Try each name as a module beside the file, and as an installed package."""
        packages = [*(up / "node_modules" for up in file.parents), *self._libraries]
        packages = list(filter(os.path.isdir, packages))
        self.installed.update(packages, _gem_folders(self._program, self._libraries))
        self.installed.update(filter(os.path.isfile, (up / "package.json" for up in file.parents)))
        endings = endings_of(self._program.manifest)
        for name in loaded_names(file):
            places = [folder / name for folder in packages if not name.startswith(".")]
            self.folders.update(path for path in places if name and os.path.isdir(path))
            yield from (
                f for path in (file.parent / name, *places) for f in modules_at(path, endings)
            )
        yield from required_files(file)


def _toolchain_folders(program: Program) -> tuple[str, ...]:
    """List the folders of headers that come with a compiler, where that is not the system's."""
    prefixes = {Path(tool).resolve().parent.parent for tool in program.toolchain.tools.values()}
    own = (path for top in prefixes for name in ("lib", "*-linux-*") for path in top.glob(name))
    return (f"{SUPPORT}/", *_TOOLCHAIN_FOLDERS, *(f"{path}/" for path in own))


def _surroundings(file: Path, climbs: int, project_root: Path | None) -> Path:
    """Find the highest folder that a program may reach: its project, or higher if it climbs."""
    highest = file.parents[min(max(climbs, 0), len(file.parents) - 1)]
    above = (highest, *highest.parents)
    return next((up for up in above if up == project_root or (up / ".git").exists()), highest)


def _system_files(program: Program) -> Iterator[Path]:
    """The tools, and the places that change when a command or a shared library is installed."""
    for tool in map(Path, program.toolchain.tools.values()):
        yield tool
        if os.access(tool, os.R_OK) and (start := RawFile(tool).head(4096)).startswith(b"#!"):
            wrapped = UNQUOTED_PATH.findall(os.fsdecode(start))
            yield from map(Path, filter(os.path.isfile, wrapped))
    yield Path("/etc/ld.so.cache")
    yield from map(Path, filter(os.path.isabs, os.get_exec_path()))
    for folder in filter(os.path.isdir, os.environ.get("LD_LIBRARY_PATH", "").split(":")):
        yield from Path(folder).absolute().glob("*.so*")


def _users_commands() -> dict[str, str]:
    """Find the commands on PATH that a user may edit, and the folder of each."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    return _commands_in(tuple((folder, file_mark(folder)) for folder in folders))


@lru_cache(maxsize=1)
def _commands_in(marked_folders: tuple[tuple[str, str], ...]) -> dict[str, str]:
    commands: dict[str, str] = {}
    for folder, _ in reversed(marked_folders):
        is_readable = os.access(folder, os.R_OK) and os.path.isdir(folder)
        if is_readable and os.path.realpath(folder) not in ("/usr/bin", "/usr/sbin"):
            commands |= dict.fromkeys(os.listdir(folder), folder)
    return commands


def _gem_folders(program: Program, libraries: list[Path]) -> Iterator[Path]:
    if program.language.name == "ruby":
        prefix = Path(program.toolchain.tools["interpreter"]).parent.parent
        yield from Path("/var/lib/gems").glob("*/gems")
        yield from prefix.glob("lib/ruby/gems/*/gems")
        yield from (folder / "gems" for folder in libraries)
