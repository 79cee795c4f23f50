"""A language, and the files of one program in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

Words = tuple[str, ...]


@dataclass(frozen=True)
class Language:
    name: str
    title: str = ""
    ancestor: str = ""  # The first language in its chain of `like`.
    extensions: Words = ()
    shebang: str = ""
    compiler: Words = ()  # Candidates; the first that is installed serves.
    interpreter: Words = ()
    locate: Words = ()
    version: Words = ()
    slow_start: bool = False
    flags: Words = ()
    extra_flags: Words = ()  # Those of every file that has been read.
    standards: Words = ()  # The newest first. A source gets the first one that accepts it.
    debug_flags: Words = ()
    explain_flags: Words = ()
    warning_flags: Words = ()
    run_flags: Words = ()
    copy_as: str = ""
    build: Words = ()
    shortcuts: Words = ()  # Flags that make the build of a single source quicker.
    precompile: Words = ()
    dependencies: Words = ()
    run: Words = ()
    python: bool = False
    env: Mapping[str, str] = field(default_factory=dict)
    keep_env: Words = ()
    toolchain_files: Words = ()  # What its tools need, apart from the folders that they are in.
    unbuffered: Words = ()
    out_of_memory: str = ""
    uncaught: str = ""
    exception: str = ""
    bug_warnings: str = ""
    install: str = ""
    hello: str = ""
    missing_dependency: str = ""
    fetch: str = ""
    unsupported: str = ""
    project: Mapping[str, Any] = field(default_factory=dict)  # The keys that differ in a project.

    @property
    def family(self) -> str:
        return self.ancestor or self.name


@dataclass(frozen=True)
class Project:
    """A program that its language's own build tool makes: in a Cargo package or a Go module."""

    folder: Path  # Of its package. The tool starts here, and so does the program.
    roots: tuple[Path, ...]  # Its workspace or module, and the others that this one uses.
    target: Words  # Tells the tool which program to build.
    settings: tuple[Path, ...]  # Files that steer the build. They need not exist.
    module: str = ""  # The name of a Go module.
    made: str = ""  # The program's path in the tool's own output folder, if it has one.
    embedded: tuple[Path, ...] = ()  # Data files that the tool refuses to read through a link.
    generated: tuple[tuple[Path, str], ...] = ()  # Sources that the judge adds, with their text.


@dataclass(frozen=True)
class SourceFiles:
    """A source's language and files."""

    language: Language
    main: Path
    files: tuple[Path, ...]
    helpers: tuple[Path, ...] = ()  # Sources that the compiler or the program finds by itself.
    flags: Words = ()  # Tell the compiler where those are.
    module_folders: tuple[Path, ...] = ()  # Tell Python where those are.
    package: str = ""  # The Python package in which it must run.
    project: Project | None = None

    def resolved(self) -> SourceFiles:
        """The same, with the real file in place of a main source that is a link."""
        real = self.main.resolve() if self.main.is_symlink() else self.main
        files = tuple(real if file == self.main else file for file in self.files)
        return replace(self, main=real, files=files)
