"""Everything that a program's behaviour may depend on, apart from its input.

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
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from judge import log
from judge.building.cache import is_system_file
from judge.building.flags import spelled_out
from judge.building.program import SHIMS, Program
from judge.building.toolchain import SUPPORT
from judge.content import RawFile
from judge.files import file_mark, names_in
from judge.programs.entry_points import imported_names
from judge.programs.manifest.python import files_of, files_within
from judge.programs.scan import scan
from judge.programs.scan.python import Module
from judge.sandbox.host import ask

_MOST_FILES = 500
_LONGEST_TEXT = 4 << 20
_UNQUOTED_PATH = re.compile(r"""(?:(?<=-[IL])|(?<![\w.*/)\]}<]))/[^\s"'`:;,()<>|&{}$%*?\\\]]+""")
_QUOTED_PATH = re.compile(r"""(?<=["'`])/[^"'`\n\\]+(?=["'`])""")
# What stands between the pieces of a path, as in `join("/", "srv")` or `Path("/") / "srv"`.
_BETWEEN_PIECES = re.compile(r"""["'](?:,|\) ?/| /) ?["']""")
_ADDED_PIECES = re.compile(r"""["'] ?\+ ?["']""")
_COMMENT_LINE = re.compile(r"^[ \t]*(?:// |# (?! *(?:define|include|embed))).*", re.MULTILINE)
# A file that is only written, such as a log, changes nothing.
_REDIRECTED_TO = re.compile(r"""(?<!<)>>? *["']?/[^\s;)]+""")
_OPENED_TO_WRITE = re.compile(r"""(["'])/[^"'\n]+\1, *["'][aw]b?["']""")
_OPENS_FILES = re.compile(r"[Oo]pen|fstream|File|\bfs\b|system|exec")
_TOOLCHAIN_FOLDERS = ("/Applications/Xcode", "/Library/Developer/", "/opt/homebrew/", "/nix/store/")
_INCLUDE_FOLDER = re.compile(r"^-(?:I|isystem|iquote|idirafter)\n?.*", re.MULTILINE)
_NOT_FILES = ("dev", "proc", "sys")
# Ways for a program to learn where it is, or to load code by a name that it computes.
_LOCATES_ITSELF = {
    "python": r"__(?:file|import|spec|loader|path)__|\bsys\.(?:path|modules)"
    r"|(?<!len\()(?<!in )\bsys\.argv\b(?!\[[1-9])|\bin sys\.argv\[0"
    r"|\b(?:importlib|inspect|runpy|pkgutil|co_filename|orig_argv|exec|pickle|joblib|getattr\(sys)\b"
    r"|from sys import .*(?:path|argv|\*)|import sys as",
    "javascript": r"__dirname|__filename|import\.meta|process\.mainModule"
    r"|process\.argv(?!\[[2-9]|\.slice\([2-9]|\.length|\.includes)"
    r"""|\bmodule\.(?!exports)|\brequire\.|\b(?:require|import)\s*\((?!\s*["'][^"']*["']\s*\))""",
    "ruby": r"__dir__|__FILE__|\$0|\$PROGRAM_NAME|\bcaller|source_location"
    r"""|require_relative(?!\s*\(?\s*["'][^"'#]*["']\s*\)?\s*$)""",
    "php": r"__(?:DIR|FILE)__|\$argv\b(?!\[[1-9])|\$_SERVER|\b(?:require|include)(?:_once)?\b",
    "shell": r"\$\{?0|BASH_SOURCE|BASH_ARGV|\bcaller\b|\$_\b",
    "compiled": r"__FILE__|__BASE_FILE__|source_location|\bfile!|CARGO_MANIFEST_DIR"
    r"|runtime\.Caller",
}
_LOCATES_ITSELF["typescript"] = _LOCATES_ITSELF["javascript"] + r"|\bDeno\.mainModule|\bBun\.main"
_HOME_OF_A_USER = re.compile(r"""(?<=["'`])~\w[\w.-]*(?=/)""")
# A loop that goes up until it finds something can end in any folder.
_CLIMBS_IN_A_LOOP = re.compile(
    r"\bin [^\n]*\.parents\b(?!\[)|\.ascend\b|\.ancestors\(|\b(\w+) *= *"
    r"""(?:\1\.parent\b|[\w.]*(?:dirname|Dir)\(\1\)|[\w.]*(?:join|resolve)\(\1, *["']\.\.)"""
)
_CLIMB = re.compile(r"""\.\.(?=[/"'])|\.parent\b|\bdirname\b|\.parents\[(\d)""")


@dataclass
class Dependencies:
    sources: set[Path] = field(default_factory=set)  # The user's own code, and its data.
    named: set[Path] = field(default_factory=set)  # Files that it names. They may not exist.
    folders: set[Path] = field(default_factory=set)  # It may read anything in these.
    installed: set[Path] = field(default_factory=set)  # Tools, and the folders of libraries.
    absolute: set[Path] = field(default_factory=set)  # What exists of the paths that it spells out.
    doubt: str = ""  # Why this may not be all.

    def covers(self, path: Path) -> bool:
        """Whether a change to this file may change what the program does."""
        is_known = path in self.sources or path in self.named
        return is_known or any(map(path.is_relative_to, self.folders))


def dependencies_of(
    program: Program,
    project_root: Path | None,
    companions: Iterable[Path] = (),
    arguments: Iterable[str] = (),
    runs_as_copy: bool = False,
) -> Dependencies:
    """Find what a program depends on.

    `companions` are files that are put beside it. With `runs_as_copy`, it is started from a copy in
    its scratch folder, where nothing but those companions is around it.
    """
    language = program.language
    found = Dependencies(installed=set(_system_files(program)))
    if language.name in ("command", "executable"):
        found.doubt = "the judge does not build it, and so cannot know what it loads"
    elif program.build_digest is None:
        found.doubt = "one of its files changed while it was being built"
    search = _Search(program, found)
    flags = "\n".join(spelled_out(program.values["flags"]))
    flags = _INCLUDE_FOLDER.sub("", flags)  # The build lists what it includes.
    settings = (*language.run, *language.run_flags, *flags.split("\n"), *language.env.values())
    for text in (*settings, *arguments):
        search.follow_paths(f'"{text}"')
    companions = [path.resolve() for path in companions]
    # The build's digest covers the toolchain's own headers.
    installed = _toolchain_folders(program)
    read = (
        p for p in program.built_from if not (is_system_file(p) or str(p).startswith(installed))
    )
    search.add_sources([*program.sources, *read, *companions])
    search.finish()
    self_locating = search.self_locating if search.kind != "compiled" or search.opens_files else {}
    if search.kind not in _LOCATES_ITSELF:  # Nothing is known of how this language loads files.
        self_locating = {program.main.resolve(): 0} | self_locating
    for file, climbs in self_locating.items():
        if language.compiler or not (runs_as_copy and file in companions):
            found.folders.add(_surroundings(file, climbs, project_root))
            search.imports.add_everything_installed()
    return found


def _toolchain_folders(program: Program) -> tuple[str, ...]:
    """List the folders of headers that come with a compiler, where that is not the system's."""
    prefixes = {Path(tool).resolve().parent.parent for tool in program.toolchain.tools.values()}
    own = (path for top in prefixes for name in ("lib", "*-linux-*") for path in top.glob(name))
    return (f"{SUPPORT}/", *_TOOLCHAIN_FOLDERS, *(f"{path}/" for path in own))


class _Search:
    """Follows a program's files to the files that they name, and so on."""

    def __init__(self, program: Program, found: Dependencies) -> None:
        language = program.language
        self.kind = "python" if language.python else "compiled" if language.compiler else ""
        self.kind = self.kind or language.name
        self.imports = Imports(program, found.installed, found.folders)
        self.self_locating: dict[Path, int] = {}  # With the number of folders that it may climb.
        self.opens_files = False
        self._found = found
        self._unread: list[Path] = []
        self._converted = program.converted
        self._commands = _users_commands()

    def add_sources(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if (path := path.resolve()) not in self._found.sources:
                self._found.sources.add(path)
                self._unread.append(path)

    def finish(self) -> None:
        while self._unread:
            if len(self._found.sources) + len(self._found.named) > _MOST_FILES:
                self._found.doubt = f"it uses more than {_MOST_FILES} files"
                return
            file = self._unread.pop()
            if os.path.isfile(file) and os.access(file, os.R_OK):
                self._read(file, self._converted.get(file) or RawFile(file).head(_LONGEST_TEXT))
            if not self._unread:
                self.add_sources(self.imports.find_installed())

    def follow_paths(self, text: str) -> None:
        text = _HOME_OF_A_USER.sub(lambda name: os.path.expanduser(name[0]), text)
        text = text.replace("file://", "")
        quoted = set(_QUOTED_PATH.findall(text))
        for name in [*sorted(quoted), *sorted(set(_UNQUOTED_PATH.findall(text)) - quoted)]:
            top = name.split("/")[1]
            # A text such as "/../data" is the end of a longer path.
            is_absolute = top.strip(".") and "\0" not in name and os.path.isdir(f"/{top}")
            if is_absolute and top not in _NOT_FILES:
                self._add_named(Path(os.path.realpath(name)), is_whole=name in quoted)

    def _read(self, file: Path, data: bytes) -> None:
        if b"\0" in data[:1000]:  # Object code, or binary data.
            return
        text = os.fsdecode(data)
        code = _COMMENT_LINE.sub("", text)
        kind = {".py": "python", ".sh": "shell"}.get(file.suffix, self.kind)
        reading = (_REDIRECTED_TO if kind == "shell" else _OPENED_TO_WRITE).sub("", code)
        self.follow_paths(reading)
        joined = re.sub("/+", "/", _BETWEEN_PIECES.sub("/", _ADDED_PIECES.sub("", reading)))
        self.follow_paths(" ".join(f'"{path}"' for path in _QUOTED_PATH.findall(joined)))
        self.opens_files = self.opens_files or bool(_OPENS_FILES.search(code))
        words = self._commands.keys() & re.findall(r"[\w.+-]+", code)
        self._found.installed.update(Path(self._commands[word], word) for word in words)
        pattern = _LOCATES_ITSELF.get(kind)
        if sign := re.search("|".join(filter(None, ("/proc/self", pattern))), code, re.MULTILINE):
            log.debug("%s has `%s`, so it may use any file around it", file, sign[0])
            self.self_locating[file] = _climbs(code)
        self.add_sources(self.imports.loaded_by(file, text))

    def _add_named(self, path: Path, is_whole: bool) -> None:
        """Add an absolute path. If nothing is there, it may be the start of a longer one."""
        if is_system_file(path):
            self._found.installed.add(path)
            return
        if os.path.exists(path):
            self._found.absolute.add(path)
        if os.path.isdir(path):
            self._found.folders.add(path)
            self.imports.search_also(path)
        elif os.path.exists(path) or (is_whole and path.suffix and not {*"{%$*"} & {*str(path)}):
            if path not in self._found.named:
                self._found.named.add(path)
                self._unread.append(path)
        elif not any(str(other).startswith(str(path)) for other in self._found.named):
            self._found.folders.add(folder := next(filter(os.path.isdir, path.parents)))
            self._found.absolute.add(folder)


def _climbs(text: str) -> int:
    """Count how many folders above its own a source may name."""
    if _CLIMBS_IN_A_LOOP.search(text):
        return sys.maxsize
    steps = sum(int(levels or 0) + 1 for levels in _CLIMB.findall(text))
    # The first `dirname` leads only to the file's own folder, but the first `..` leads above it.
    starts_at_file = bool(re.search(r"\.parents?\b|\bdirname\b", text))
    return steps - 1 if starts_at_file and "__dir" not in text and "path[0]" not in text else steps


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
            wrapped = _UNQUOTED_PATH.findall(os.fsdecode(start))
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
        for levels, module in scan(file).python_imports:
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
