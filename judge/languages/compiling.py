"""Running a compiler in a sandbox, and learning which files it read."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from judge.content import RawFile, decode
from judge.languages import cache
from judge.languages.build_errors import BuildFailure
from judge.languages.build_files import COPIES, MIRROR, place_sources
from judge.languages.language import SourceFiles, Words
from judge.languages.toolchain import SUPPORT, Values, expand
from judge.languages.untrusted import keep_only_plain_files
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Source
from judge.sandbox.execution import Command
from judge.sandbox.sandbox import Sandbox

_SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
_LONGEST_MESSAGE = 4000
_LONGEST_LOG = 1 << 18
# Keeps the start of a compiler's messages, where the first error is. A run keeps only the end.
_MERGE_STREAMS = ("/bin/sh", "-c", 'exec "$@" 2>&1', "sh")
_SYNTAX_CHECK = str(SUPPORT / "check_syntax.py")  # Starting Python would take most of its time.


class Compiled(NamedTuple):
    read: set[Path]  # The files that the compiler read.
    messages: str


class Header(NamedTuple):
    """A header that has been precompiled."""

    path: Path
    read: frozenset[Path]


@dataclass(frozen=True)
class Compilation:
    sandbox: Sandbox
    source: Source
    env: dict[str, str]
    find_header: Callable[[SourceFiles, Values], Header | None]
    warm: bool

    def under_first_standard(self, layout: SourceFiles, choices: Sequence[Values]) -> Compiled:
        """Build under the first standard that accepts the source, or raise the newest one's error.

        The build goes into the sandbox's `out`.
        """
        failures = []
        # A linked source may have its headers beside the real file, or beside the link.
        layouts = [layout.resolved(), layout] if layout.main.is_symlink() else [layout]
        for files, values in product(layouts, choices):
            try:
                return self._with_shortcuts(files, values)
            except BuildFailure as failure:
                version = str(values["standard"]).rpartition("=")[2]
                unknown_to_compiler = version in failure.cause.partition("\n")[0]
                if not unknown_to_compiler or values is choices[-1]:
                    failures.append(failure)
        raise failures[0]

    def _with_shortcuts(self, layout: SourceFiles, values: Values) -> Compiled:
        """Compile with the flags that save time, which are right only for a single source."""
        language = layout.language
        if len(layout.files) > 1 or any(map(_is_source, values["flags"])):
            return self._compile(layout, values, ())
        if "{shortcuts}" in language.build and (header := self.find_header(layout, values)):
            shortcuts = (*language.shortcuts, "-include", str(header.path))
            try:
                read, messages = self._compile(layout, values, shortcuts)
                read = {path for path in read if not str(path).startswith(str(header.path))}
                return Compiled(read | header.read, messages)
            except BuildFailure as failure:
                # The header may be at fault. If not, the message still reads better without it.
                signs = str(header.path), "PCH", "precompiled", "internal compiler error"
                if not any(sign in failure.cause for sign in signs):
                    raise
        return self._compile(layout, values, language.shortcuts)

    def _compile(self, layout: SourceFiles, values: Values, shortcuts: Words) -> Compiled:
        sandbox, language = self.sandbox, layout.language
        sources = place_sources(sandbox, layout, dict(self.source.embedded))
        out = sandbox.scratch / "out"
        out.mkdir()
        values = {**values, "out": str(out), "copies": str(sandbox.scratch / COPIES)}
        values = {**values, "shortcuts": expand(shortcuts, values)}
        if layout.main in layout.files:
            main = sources[layout.files.index(layout.main)]
            values = {**values, "sources": tuple(sources), "source": main}
        done = sandbox.run(self._command(expand(language.build, values)), TOOL_LIMITS)
        said = (decode(done.stdout.head(_LONGEST_LOG)) + done.stderr).strip()
        said = said.replace(str(sandbox.scratch / MIRROR), "")
        if not done.succeeded:
            ending = f"the compiler {done.ending()}" if done.exceeded or not said else ""
            failure = BuildFailure("\n".join(filter(None, (ending, said[:_LONGEST_MESSAGE]))))
            failure.log = said
            raise failure
        if sandbox.policy.isolation:
            keep_only_plain_files(sandbox)
            return Compiled(set(), said)
        rules = [RawFile(path).read() for path in out.glob("*.d")]
        is_listed = bool(rules and shortcuts) and "{shortcuts}" in language.build
        if language.dependencies and not is_listed:
            command = Command(expand(language.dependencies, values), self.env)
            if not (listed := sandbox.run(command, TOOL_LIMITS)).succeeded:
                raise BuildFailure(f"listing its dependencies failed: {listed.last_words()}")
            rules.append(listed.stdout.read())
        scratch = f"{sandbox.scratch}/"
        read = cache.prerequisites(os.fsdecode(b"\n".join(rules)))
        real = (path.resolve() if str(path).startswith(scratch) else path for path in read)
        return Compiled({path for path in real if not str(path).startswith(scratch)}, said)

    def _command(self, words: Words) -> Command:
        if self.warm and _SYNTAX_CHECK in words:
            return Command(words, self.env, words.index(_SYNTAX_CHECK))
        return Command(_MERGE_STREAMS + words, self.env)


def _is_source(word: str) -> bool:
    return not word.startswith("-") and word.endswith(_SOURCE_ENDINGS)
