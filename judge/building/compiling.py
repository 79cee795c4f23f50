"""Running a compiler in a sandbox, and learning which files it read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.building import cache
from judge.building.build_errors import BuildFailure
from judge.building.build_files import COPIES, MIRROR, stage_sources
from judge.building.toolchain import SUPPORT, Values, expand
from judge.building.untrusted import keep_only_plain_files
from judge.content import RawFile, decode
from judge.data_class import DataClass
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Source
from judge.programs.language import Words
from judge.programs.manifest import Manifest
from judge.programs.scan.wide_encodings import narrowed
from judge.sandbox.execution import Command
from judge.sandbox.sandbox import Sandbox

_SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
_ERROR_LINE = re.compile(r"^(?:.*: )?(?:fatal )?error[:\[].*", re.MULTILINE)
_LONGEST_MESSAGE = 4000
_LONGEST_LOG = 1 << 18
# Keeps the start of a compiler's messages, where the first error is. A run keeps only the end.
_MERGE_STREAMS = ("/bin/sh", "-c", 'exec "$@" 2>&1', "sh")
_SYNTAX_CHECK = str(SUPPORT / "check_syntax.py")  # Starting Python would take most of its time.


class Compiled(NamedTuple):
    read: set[Path]  # The files that the compiler read.
    messages: str
    older_standard: str = ""  # The flag that it was built with, if the newest standard refused it.


class Header(NamedTuple):
    """A header that has been precompiled."""

    path: Path
    read: frozenset[Path]


class Compilation(DataClass, frozen=True):
    sandbox: Sandbox
    source: Source
    env: dict[str, str]
    find_header: Callable[[Manifest, Values], Header | None]
    make_header: Callable[[Manifest, Values], object]
    converted: Mapping[Path, bytes]
    warm: bool

    def under_newest_standard(self, manifest: Manifest, choices: Sequence[Values]) -> Compiled:
        """Build under the newest standard that accepts the source, or raise the newest one's error.

        The build goes into the sandbox's `out`.
        """
        failures = []
        # A linked source may have its headers beside the real file, or beside the link.
        for files in [manifest.resolved(), manifest] if manifest.entry.is_symlink() else [manifest]:
            try:
                compiled, values = self._first_accepted(files, choices)
            except BuildFailure as failure:
                failures.append(failure)
                continue
            if _can_use_header(files, values):  # Only now, so that no error waits for it.
                self.make_header(files, values)
            return compiled
        saved = RawFile(manifest.entry).read()
        if not self.converted and not manifest.language.copy_as and narrowed(saved) != saved:
            raise BuildFailure("it is saved as UTF-16 or UTF-32. Save it again as UTF-8")
        raise failures[0]

    def _first_accepted(
        self, manifest: Manifest, choices: Sequence[Values], uses_headers: bool = True
    ) -> tuple[Compiled, Values]:
        headers: list[Header | None] = []

        def attempt(values: Values) -> Compiled:
            is_usable = uses_headers and _can_use_header(manifest, values)
            headers.append(self.find_header(manifest, values) if is_usable else None)
            return self._with_shortcuts(manifest, values, headers[-1])

        newest, *older = choices
        try:
            return attempt(newest), newest
        except BuildFailure as failure:
            refusal = failure
        version = str(newest["standard"]).rpartition("=")[2]
        if older and version in refusal.cause.partition("\n")[0]:  # The compiler does not know it.
            return self._first_accepted(manifest, older, uses_headers)
        # An error that an old standard shares with the newest is in all between them too. So most
        # refused sources need only one more attempt, under the standard that is quickest.
        accepted, compiled, is_confirmed = None, None, False
        for values in reversed(older):
            try:
                compiled, accepted = attempt(values), values
            except BuildFailure as failure:
                compiled = None  # The attempt has emptied the sandbox.
                if _first_error(refusal) in f"{failure.cause}\n{failure.log}":
                    is_confirmed = headers[-1] is None
                    break
        if accepted:
            compiled = compiled or attempt(accepted)
            return compiled._replace(older_standard=str(accepted["standard"])), accepted
        if any(headers) and not is_confirmed and not self.source.newest_standard_only:
            return self._first_accepted(manifest, choices, False)  # A header may be at fault.
        raise refusal

    def _with_shortcuts(
        self, manifest: Manifest, values: Values, header: Header | None
    ) -> Compiled:
        """Compile with the flags that save time."""
        shortcuts = manifest.language.shortcuts if _is_single(manifest, values) else ()
        if header is None:
            return self._compile(manifest, values, shortcuts, None)
        shortcuts = (*shortcuts, "-include", str(header.path))
        compiled = self._compile(manifest, values, shortcuts, header)
        read = {path for path in compiled.read if not str(path).startswith(str(header.path))}
        return compiled._replace(read=read | header.read)

    def _compile(
        self, manifest: Manifest, values: Values, shortcuts: Words, header: Header | None
    ) -> Compiled:
        sandbox, language = self.sandbox, manifest.language
        sources = stage_sources(sandbox, manifest, self.converted, dict(self.source.embedded))
        out = sandbox.scratch / "out"
        out.mkdir()
        values = {**values, "out": str(out), "copies": str(sandbox.scratch / COPIES)}
        values = {**values, "shortcuts": expand(shortcuts, values)}
        if self.converted:
            values = {**values, "flags": tuple(map(self._in_mirror, values["flags"]))}
        if manifest.entry in manifest.sources:
            main = sources[manifest.sources.index(manifest.entry)]
            values = {**values, "sources": tuple(sources), "source": main}
        done = sandbox.run(self._command(expand(language.build, values)), TOOL_LIMITS)
        said = (decode(done.stdout.head(_LONGEST_LOG)) + done.stderr).strip()
        said = said.replace(str(sandbox.scratch / MIRROR), "")
        if header:  # It stands for the first lines of the source.
            said = re.sub(rf"{re.escape(str(header.path))}(?::\d+)?", lambda _: sources[0], said)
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

    def _in_mirror(self, flag: str) -> str:
        """Make an `-I` flag lead to the converted headers of its folder."""
        mirrored = f"{self.sandbox.scratch / MIRROR}{os.path.realpath(flag[2:])}"
        return f"-I{mirrored}" if flag.startswith("-I/") and os.path.isdir(mirrored) else flag

    def _command(self, words: Words) -> Command:
        if self.warm and _SYNTAX_CHECK in words:
            return Command(words, self.env, words.index(_SYNTAX_CHECK))
        return Command(_MERGE_STREAMS + words, self.env)


def _is_single(manifest: Manifest, values: Values) -> bool:
    """Whether the build has one source, which the shortcuts need."""
    others = (word for word in values["flags"] if not word.startswith("-"))
    return len(manifest.sources) <= 1 and not any(word.endswith(_SOURCE_ENDINGS) for word in others)


def _can_use_header(manifest: Manifest, values: Values) -> bool:
    return "{shortcuts}" in manifest.language.build and _is_single(manifest, values)


def _first_error(failure: BuildFailure) -> str:
    found = _ERROR_LINE.search(failure.log)
    return found[0] if found else failure.cause.partition("\n")[0]
