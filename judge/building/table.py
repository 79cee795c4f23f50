"""The table of languages, and which of them a source is written in."""

from __future__ import annotations

import marshal
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.building.flags import anchored_flags
from judge.content import RawFile, TextFile, decode
from judge.errors import JudgeError, Place, suggest
from judge.files import cached_bytes, file_mark, names_in, user_config
from judge.model.problem import Source
from judge.names.folders import own_files
from judge.programs.extensions import ARCHIVES
from judge.programs.language import Language
from judge.programs.manifest import Manifest, real_path
from judge.programs.manifest.helpers import starter_of, starting_file, with_helpers
from judge.programs.repository import Repository
from judge.programs.scan import scan
from judge.programs.scan.python import names_python2
from judge.yaml_io import fields
from judge.yaml_io.fields import FLAG, TEXT, WORDS, Record, Shape
from judge.yaml_io.tree import read_tree

FILE_NAME = "languages.yaml"
_BUILT_IN = Path(__file__).with_name(FILE_NAME)
PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")
_PLACEHOLDERS = (
    *("compiler", "interpreter", "tool", "flags", "run_flags", "source", "sources", "folder"),
    *("out", "support", "shared_cache", "main_class", "public_class", "python_user_base"),
    *("memory_mb", "heap_mb", "stack_kb", "stack_bytes", "standard", "stack_flags", "copies"),
    *("shortcuts", "target", "tool_output", "tree", "way_up", "module", "deno_cache"),
    "cfg_wrapper",
)
_LEFTOVER = re.compile(r"(~|\.(bak|orig|old|swp|tmp|txt))$")  # Copies keep their #! line.
_MAIN = re.compile(r"_*main_*\.[^.]+", re.IGNORECASE)
CHECKTESTDATA = "checktestdata"
_SCRIPT = "script"  # A file that only its #! line gives a language.


# A folder with its own `build` and `run` scripts, as a package's validators may be.
_BUILD_SCRIPT = (
    'cp -RL "$0"/. "$1" && cd "$1" && chmod -R u+w . && '
    "{ [ ! -e build ] || { chmod +x build && ./build; }; } && chmod +x run"
)
SCRIPTS = Language(
    "scripts",
    "build and run scripts",
    build=("sh", "-c", _BUILD_SCRIPT, "{folder}", "{out}"),
    run=("{out}/run",),
)


def _checktestdata() -> Language:
    """The language of `.ctd` validators, which the judge's own Python runs."""
    from importlib.util import find_spec

    spec = find_spec("checktestdata")
    site = str(Path(spec.origin).parent.parent) if spec and spec.origin else ""
    convert = ("{interpreter}", "-B", "-m", "checktestdata", "{source}", "--convert")
    return Language(
        CHECKTESTDATA,
        "Checktestdata",
        interpreter=(sys.executable,),
        build=(*convert, "{out}/validator.py"),
        # The converted program exits with 42 for a valid input.
        run=(
            "/bin/sh",
            "-c",
            '"$@"; [ $? = 42 ]',
            "sh",
            "{interpreter}",
            "-S",
            "{out}/validator.py",
        ),
        env={"PYTHONPATH": site},
    )


def _regex(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None


REGEX = fields.parsed(_regex, {"type": "string"})
_TEMPLATES = ("locate", "version", "build", "shortcuts", "precompile", "dependencies", "run")
_FLAGS = ("flags", "extra_flags", "debug_flags", "explain_flags", "warning_flags", "run_flags")
_TEMPLATES_AND_FLAGS = (*_TEMPLATES, *_FLAGS)
_PATTERNS = (
    *("out_of_memory", "uncaught", "exception", "bug_warnings", "missing_dependency"),
    "unsupported",
)
_KEYS = (
    dict.fromkeys(_TEMPLATES_AND_FLAGS, WORDS)
    | dict.fromkeys(("extensions", "standards", "keep_env", "unbuffered"), WORDS)
    | {"toolchain_files": WORDS}
    | dict.fromkeys(("title", "shebang", "copy_as", "install", "hello", "fetch"), TEXT)
    | dict.fromkeys(("compiler", "interpreter"), fields.one_or_more(TEXT))
    | {"slow_start": FLAG, "python": FLAG, "env": fields.by_name(TEXT)}
)


def _table_shape(pattern: Shape) -> Shape:
    keys = _KEYS | dict.fromkeys(_PATTERNS, pattern)
    return fields.by_name(fields.record(keys | {"like": TEXT, "project": fields.record(keys)}))


class Languages:
    def __init__(self, project_folder: Path | None = None) -> None:
        self.by_name: dict[str, Language] = {}
        self._by_extension: dict[str, str] = {}
        self._repositories: dict[Path, Repository] = {}
        self._manifests: dict[Source, Manifest] = {}
        for name, entry in _built_in_entries().items():
            self._add(name, entry, _BUILT_IN.parent)
        for folder in dict.fromkeys(filter(None, (user_config(), project_folder))):
            if os.path.isfile(folder / FILE_NAME):
                self._read(folder / FILE_NAME)

    def __getstate__(self) -> dict[str, object]:
        """Leave out what is known of this machine's files, when the table is sent to a worker."""
        return vars(self) | {"_repositories": {}, "_manifests": {}}

    def forget(self, source: Source) -> None:
        self._manifests.pop(_without_settings(source), None)

    def of_file(self, path: Path) -> Language | None:
        suffix = path.suffix if path.suffix in self._by_extension else path.suffix.lower()
        language = self.by_name.get(self._by_extension.get(suffix, ""))
        if language is None or language.python:
            first_line = shebang_of(path)
            for other in self.by_name.values():
                if other.shebang and other.shebang in first_line:
                    return other
            if language is None and first_line and not _LEFTOVER.search(path.name):
                return _run_by(first_line)
        return language

    def main_files(self, folder: Path) -> list[Path]:
        """The sources named `main` at the top of a folder. The first one starts the program."""
        mains = [folder / name for name in names_in(folder) if _MAIN.fullmatch(name)]
        return [path for path in mains if os.path.isfile(path) and self.of_file(path)]

    def sources_in(self, folder: Path) -> dict[Path, Language]:
        """The sources in a folder, at any depth."""
        return {file: kind for file in _files_in(folder) if (kind := self.of_file(file))}

    def repository(self, root: Path) -> Repository:
        if root not in self._repositories:
            self._repositories[root] = Repository(root)
        return self._repositories[root]

    def manifest(self, source: Source) -> Manifest:
        """Find a source's language, and the files that make it up."""
        if (key := _without_settings(source)) not in self._manifests:
            manifest = self._own_files(source)
            language = manifest.language
            if (
                language.python
                and not source.language
                and names_python2(shebang_of(manifest.entry))
            ):
                old = self.by_name["python2"]  # Its modules end in .py, as those of Python 3 do.
                language = replace(old, extensions=(*old.extensions, ".py"))
            if source.untrusted and language.name == _SCRIPT:
                # Its #! line must not choose what it may see, so only a command on PATH will do.
                names = tuple(map(os.path.basename, language.interpreter))
                language = replace(language, interpreter=names)
            manifest = with_helpers(replace(manifest, language=language), source, self.repository)
            if manifest.project:
                language = replace(manifest.language, **manifest.language.project, project={})
                manifest = replace(manifest, language=language)
            self._manifests[key] = manifest
        return self._manifests[key]

    def _own_files(self, source: Source) -> Manifest:
        path = source.path
        if source.command:
            return Manifest(Language("command", "a command", run=source.command), path, ())
        if source.language == SCRIPTS.name:
            return Manifest(SCRIPTS, path / "run", tuple(_files_in(path)), home=path)
        if path.suffix == ".ctd" and ".ctd" not in self._by_extension:
            file = path / path.name if path.is_dir() else path  # A prepared copy is in a folder.
            return Manifest(_checktestdata(), file, (file,))
        if source.language and source.language not in self.by_name:
            cause = f"the judge has no language '{source.language}'; {FILE_NAME} can add it"
            raise UnknownLanguage(cause, Place(path))
        named = self.by_name.get(source.language or "")
        if not path.is_dir():
            return Manifest(named or self._of_lone_file(path), path, (path,))
        return self._of_folder(real_path(path), source.entry, named)

    def _of_folder(self, home: Path, entry: str | None, named: Language | None) -> Manifest:
        if not entry and (home / "Cargo.toml").is_file():
            from judge.programs.scan.cargo import default_program

            if program := default_program(home):
                return Manifest(named or self.by_name["rust"], program, (program,), home=home)
        known = self.sources_in(home)
        mains = [home / entry] if entry else self.main_files(home)
        main = mains[0] if mains else starting_file(known)
        if mains and not entry:
            main = starter_of(mains[0], known)
        if main is None or main not in known:  # A class was named, or the compiler finds the start.
            own = [file for file in known if not named or known[file] is named]
            # Only Java builds several `main` functions together.
            starts = [f for f in own if known[f].family != "java" and scan(f).defines_main]
            is_clear = len({known[file].name for file in own}) == 1 and len(starts) < 2
            if not is_clear or (len(known) > 1 and not known[own[0]].compiler):
                cause = "cannot tell this folder's language, or which file starts it"
                raise UnknownLanguage(
                    cause, Place(home), "If it is one program, name that file main.*"
                )
            declares = rf"\bclass\s+{re.escape((entry or '').rpartition('.')[2])}\b"
            main = next((file for file in own if entry and scan(file).has(declares)), own[0])
        sources = tuple(file for file in known if known[file].name == known[main].name)
        return Manifest(named or known[main], main, sources, home=home)

    def title_of(self, source: Source) -> str:
        try:
            return self.manifest(source).language.title
        except UnknownLanguage:
            return f"{source.language or 'unknown'} (not supported)"

    def _of_lone_file(self, path: Path) -> Language:
        if language := self.of_file(path):
            return language
        if first_line := shebang_of(path):
            return _run_by(first_line)
        if os.access(path, os.X_OK):
            return Language("executable", "an executable", run=("{source}",))
        hint = f"Add one to {FILE_NAME}, or start the file with a #! line."
        hint = "If it is an archive, unpack it first." if path.suffix in ARCHIVES else hint
        raise UnknownLanguage(f"no language has the extension '{path.suffix}'", Place(path), hint)

    def _read(self, path: Path) -> None:
        for name, entry in _entries_in(path, REGEX).items():
            if (like := entry.get("like")) and like not in self.by_name:
                hint = suggest(like, self.by_name)
                raise entry.nodes["like"].error(f"there is no language '{like}'", hint)
            self._add(name, entry, path.parent)
            if not self.by_name[name].run:
                hint = suggest(name, set(self.by_name) - {name})
                raise entry.node.error(f"the new language '{name}' needs a `run` command", hint)

    def _add(self, name: str, entry: dict[str, Any], folder: Path) -> None:
        base = self.by_name.get(name, Language(name, name))
        if like := entry.pop("like", None):
            base = replace(self.by_name[like], name=name, title=name, extensions=(), shebang="")
            base = replace(base, ancestor=self.by_name[like].family)
        for role in {"compiler", "interpreter"} & set(entry):
            entry[role] = tuple(_anchored(tool, folder) for tool in entry[role])
        for key in set(_FLAGS) & set(entry):
            entry[key] = anchored_flags(entry[key], folder)
        entry["extra_flags"] = base.extra_flags + entry.get("extra_flags", ())
        added = (_anchored(name, folder) for name in entry.get("toolchain_files", ()))
        entry["toolchain_files"] = (*base.toolchain_files, *added)
        if "project" in entry:
            entry["project"] = {**base.project, **entry["project"]}
        if "extensions" in entry:
            entry["extensions"] = tuple("." + end.lstrip(".") for end in entry["extensions"])
            self._by_extension = {e: n for e, n in self._by_extension.items() if n != name}
            self._by_extension |= dict.fromkeys(entry["extensions"], name)
        self.by_name[name] = replace(base, **entry)


def _entries_in(path: Path, pattern: Shape) -> dict[str, Record]:
    shape = _table_shape(pattern)
    root = read_tree(path, shape.read)
    entries: dict[str, Record] = shape.read(root) if root else {}
    for entry in entries.values():
        _check(entry)
        if "project" in entry:
            _check(entry["project"])
    return entries


def _built_in_entries() -> dict[str, dict[str, Any]]:
    """Parsing the table would take a tenth of a short run, so the user's cache keeps the result."""

    def parse() -> bytes:
        # Compiling the built-in patterns only to check them would be wasted time.
        entries = _entries_in(_BUILT_IN, TEXT)
        return marshal.dumps(_plain(entries))

    readers = __file__, fields.__file__
    key = f"{RawFile(_BUILT_IN).digest()} {marshal.version} {list(map(file_mark, readers))!a}"
    entries: dict[str, dict[str, Any]] = marshal.loads(cached_bytes("languages", key, parse))
    return entries


def _plain(value: Any) -> Any:
    """Leave out the nodes that a value was read from."""
    return {key: _plain(own) for key, own in value.items()} if isinstance(value, dict) else value


def _without_settings(source: Source) -> Source:
    return replace(source, embedded=(), flags=(), disposable=False)


class UnknownLanguage(JudgeError):
    pass


def shebang_of(path: Path) -> str:
    start = TextFile(path).head(256) if os.access(path, os.R_OK) else b""
    return decode(start[2:].partition(b"\n")[0]).strip() if start.startswith(b"#!") else ""


def _run_by(shebang: str) -> Language:
    words = [word for word in shebang.split() if not word.endswith("/env") and word != "-S"]
    tool, *flags = words or ["sh"]
    run = ("{interpreter}", *flags, "{source}")
    return Language(_SCRIPT, Path(tool).name, interpreter=(tool,), run=run, install=tool)


def _check(entry: Record) -> None:
    for key in set(_TEMPLATES_AND_FLAGS) & set(entry):
        for name in PLACEHOLDER.findall(" ".join(entry[key])):
            if name not in _PLACEHOLDERS:
                hint = suggest(name, _PLACEHOLDERS)
                raise entry.nodes[key].error(f"unknown placeholder {{{name}}}", hint)


def _anchored(tool: str, folder: Path) -> str:
    is_relative = "/" in tool and not tool.startswith(("$", "{"))
    return str(folder / os.path.expanduser(tool)) if is_relative else tool


def _files_in(folder: Path) -> list[Path]:
    return sorted(filter(os.path.isfile, own_files(folder)))
