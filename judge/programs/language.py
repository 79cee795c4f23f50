"""One row of the table of languages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from judge.data_class import DataClass, field

Words = tuple[str, ...]


class Language(DataClass, frozen=True):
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

    @property
    def is_c(self) -> bool:
        return self.family in ("c", "cpp")

    @property
    def is_followed(self) -> bool:
        """Whether it is known how its programs load their files."""
        is_known_script = self.family in ("javascript", "php", "ruby", "shell", "typescript")
        return self.python or bool(self.compiler) or is_known_script

    @property
    def is_prebuilt(self) -> bool:
        """Whether it stands for a command or an executable, which the judge does not build."""
        return self.name in ("command", "executable")
