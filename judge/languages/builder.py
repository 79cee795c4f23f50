"""Building a source, in the sandbox and under limits, unless the cache has it."""

from __future__ import annotations

import contextlib
import os
import shutil
import threading
from dataclasses import replace
from pathlib import Path

from judge.content import Content, RawFile, TextFile, decode
from judge.errors import JudgeError, Place
from judge.files import locked
from judge.languages import cache
from judge.languages.java_source import Classes, classes_in
from judge.languages.program import Program, memory_values
from judge.languages.table import Language, Languages, Layout, Words
from judge.languages.toolchain import MissingToolchain, Toolchain, Values, expand, shared_cache
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Source
from judge.process.cell import Cell, View
from judge.process.execution import Command
from judge.process.pool import Pool

_LONGEST_MESSAGE = 4000
_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
# Keeps the start of a compiler's messages, where the first error is. A run keeps only the end.
_MERGE_STREAMS = ("/bin/sh", "-c", 'exec "$@" 2>&1', "sh")


class BuildFailure(JudgeError):
    """The compiler refused the source; the cause is its message."""


class Builder:
    def __init__(
        self, languages: Languages, pool: Pool, state: Path, debug: bool, warm: bool
    ) -> None:
        self._languages = languages
        self._pool = pool
        self._debug = debug
        self._warm = warm
        self._lock = threading.Lock()
        self._toolchains: dict[str, Toolchain] = {}
        self._cache = state / "build"
        self._cache.mkdir(exist_ok=True)

    def toolchain(self, language: Language) -> Toolchain:
        with self._lock:
            if (key := repr(language)) not in self._toolchains:
                self._toolchains[key] = Toolchain(language)
            return self._toolchains[key]

    def build(self, source: Source, view: View) -> Program:
        """Raises BuildFailure, MissingToolchain or UnknownLanguage."""
        layout = self._languages.layout(source)
        language, toolchain = layout.language, self.toolchain(layout.language)
        if source.command and not shutil.which(source.command[0]):
            raise MissingToolchain(f"{source.command[0]} is not installed")
        for file in layout.files:
            if not os.access(file, os.R_OK):
                raise JudgeError("cannot read it", Place(file))
        values: dict[str, str | Words] = {
            **toolchain.values,
            "folder": str(source.path if source.path.is_dir() else source.path.parent),
            "source": str(layout.main),
            "sources": tuple(map(str, layout.files)),
            "main_class": _main_class(source, layout),
        }
        flags = language.flags + (language.debug_flags if self._debug else ())
        values["flags"] = expand(flags, values)
        if language.build:
            values["out"] = str(self._built(toolchain, layout, values, view))
        return Program(toolchain, layout.main, values, self._warm)

    def _built(self, toolchain: Toolchain, layout: Layout, values: Values, view: View) -> Path:
        values = {**values, **memory_values(TOOL_LIMITS.memory)}
        # The real home is there, read-only, for rustup and other version managers.
        env = {"HOME": os.path.expanduser("~"), "CCACHE_DISABLE": "1"}
        env |= toolchain.environment(values)
        words = expand(layout.language.build, values)
        folders = [layout.main.parent, *_search_folders(words, env)]
        named = sorted({*layout.files, *_named_files(words, folders)})
        marks = [cache.fingerprint(path) for path in named]
        recipe = words, layout.language.dependencies, layout.language.copy_as, env
        shelf = self._cache / cache.key_of(toolchain.identity, recipe, named, marks)
        with locked(shelf):
            if found := cache.find(shelf, folders):
                return found
            if any(str(shared_cache()) in value for value in env.values()):
                with contextlib.suppress(OSError):
                    shared_cache().mkdir(parents=True, exist_ok=True)
                    view = replace(view, writable=(shared_cache().resolve(),))
            with self._pool.cell(view) as cell:
                os.utime(shelf)
                began = shelf.stat().st_ctime_ns  # By the clock that stamps files.
                read = _compile(cell, layout, values, env)
                # A file saved during the build may be in the program in either version.
                steady = marks == [cache.fingerprint(path) for path in named] and all(
                    path.exists() and path.stat().st_ctime_ns < began for path in read - set(named)
                )
                return cache.store(shelf, cell.scratch / "out", read, folders, steady)


def _compile(cell: Cell, layout: Layout, values: Values, env: dict[str, str]) -> set[Path]:
    """Build into the cell's `out`. Returns the files that the compiler read."""
    copies = _copies(layout)
    cell.renew(copies)
    out = cell.scratch / "out"
    out.mkdir()
    values = {**values, "out": str(out)}
    if copies:
        values["sources"] = tuple(copies)
        values["source"] = list(copies)[layout.files.index(layout.main)]
    done = cell.run(
        Command(_MERGE_STREAMS + expand(layout.language.build, values), env), TOOL_LIMITS
    )
    if not done.succeeded:
        said = decode(done.stdout.head(_LONGEST_MESSAGE)).strip()
        ending = f"the compiler {done.ending()}" if done.breach or not said else ""
        raise BuildFailure("\n".join(filter(None, (ending, said))))
    rules = [RawFile(path).read() for path in out.glob("*.d")]
    if layout.language.dependencies:
        listed = cell.run(Command(expand(layout.language.dependencies, values), env), TOOL_LIMITS)
        if not listed.succeeded:
            raise BuildFailure(f"listing its dependencies failed: {listed.last_words()}")
        rules.append(listed.stdout.read())
    read = cache.prerequisites(os.fsdecode(b"\n".join(rules)))
    return {path for path in read if not path.is_relative_to(cell.scratch)}


def _copies(layout: Layout) -> dict[str, Content]:
    """The sources under names that a fussy compiler accepts."""
    pattern = layout.language.copy_as
    copies: dict[str, Content] = {}
    for number, file in enumerate(layout.files if pattern else ()):
        name = pattern if file == layout.main else f"File{number}{Path(pattern).suffix}"
        if "{public_class}" in pattern:
            name = f"{number}/" + pattern.replace("{public_class}", _classes(file).public or "Main")
        copies[f"src/{name}"] = TextFile(file)
    return copies


def _main_class(source: Source, layout: Layout) -> str:
    if "{main_class}" not in " ".join(layout.language.run):
        return ""
    if source.entry and not (source.path / source.entry).exists():
        return source.entry
    return next(
        filter(None, (_classes(file).main for file in (layout.main, *layout.files))), "Main"
    )


def _classes(file: Path) -> Classes:
    return classes_in(decode(TextFile(file).read()))


def _search_folders(words: Words, env: dict[str, str]) -> list[Path]:
    named = [word[2:] if word[:2] in ("-I", "-L") else word for word in words]
    named += [folder for name in _SEARCH_VARIABLES for folder in env.get(name, "").split(":")]
    return [Path(name) for name in named if name.startswith("/") and os.path.isdir(name)]


def _named_files(words: Words, folders: list[Path]) -> list[Path]:
    """Files on the command line, such as objects and static libraries."""
    names = [word for word in words[1:] if word.startswith("/")]
    names += [f"{path}/lib{word[2:]}.a" for word in words if word[:2] == "-l" for path in folders]
    return [Path(name) for name in names if os.path.isfile(name)]
