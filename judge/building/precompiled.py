"""Precompiling `bits/stdc++.h`, which takes most of the time of a contest solution's build.

The compiler gets the header before the source. That changes nothing only if the source starts with
the same lines, so any other source is built without it.
"""

from __future__ import annotations

import codecs
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge import log
from judge.building import cache
from judge.building.compiling import Header
from judge.building.toolchain import Toolchain, Values, expand
from judge.content import RawFile
from judge.files import locked, names_in, user_cache
from judge.lazy_pattern import lazy_pattern
from judge.model.limits import Limits
from judge.programs.manifest import Manifest
from judge.sandbox.execution import Command
from judge.sandbox.policy import FilePolicy
from judge.sandbox.pool import Pool
from judge.units import GB, KB

_NAME = "header.h"
_MOST_KEPT = 6  # Each takes over 100 MB.
_LEAST_FREE_SPACE = 2 * GB
_LIMITS = Limits(time=120, memory=4 * GB, output=GB)
_BLANK = lazy_pattern(rb"(?:\s|//[^\n\\]*(?:\\+(?![ \t]*\r?\n)[^\n\\]*)*\n|/\*.*?\*/)*+", re.DOTALL)
# Other options, and every `target`, set macros if they come from a precompiled header, and leave
# them unset if they come from the source. So do these, in a build that is not optimised already.
_PRAGMA = lazy_pattern(
    rb'#[ \t]*pragma[ \t]+GCC[ \t]+optimize[ \t]*\((?:[ \t",]|O[23]|unroll-loops)+\)'
)
_OPTIMISED = ("-O2", "-O3")
_INCLUDE = lazy_pattern(rb'#[ \t]*include[ \t]*(?:<bits/stdc\+\+\.h>|"bits/stdc\+\+\.h")')


def header_text(source: bytes, is_optimised: bool = True) -> bytes | None:
    """Give the lines to precompile: the include, and the harmless pragmas above it.

    It is None if anything else comes before the include, apart from comments.
    """
    rest = source.removeprefix(codecs.BOM_UTF8)
    lines: list[bytes] = []
    while True:
        blank = _BLANK.match(rest)
        rest = rest[blank.end() if blank else 0 :]
        if _INCLUDE.match(rest):
            return b"\n".join([*lines, b"#include <bits/stdc++.h>\n"])
        if not is_optimised or not (pragma := _PRAGMA.match(rest)):
            return None
        lines.append(pragma[0].strip())
        rest = rest[pragma.end() :]


class _Recipe(NamedTuple):
    key_folder: Path
    words: tuple[str, ...]  # The command that precompiles.
    text: bytes


class PrecompiledHeaders:
    """The headers in the user's cache. There is one for each compiler and set of flags."""

    def __init__(self, pool: Pool, note: Callable[[str], None]) -> None:
        self._pool = pool
        self._note = note
        self._folder = user_cache() / "headers"

    def folder(self) -> Path:
        """Make the folder of headers, so that an isolated sandbox can start with it in view."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder

    def find(
        self,
        toolchain: Toolchain,
        env: dict[str, str],
        search_folders: list[Path],
        manifest: Manifest,
        values: Values,
        may_make: bool,
    ) -> Header | None:
        """Find the header for a source. It is None if there is none yet, or none can serve."""
        if (recipe := self._recipe(toolchain, env, manifest, values)) is None:
            return None
        is_new = not self._folder.exists()
        with suppress(OSError):
            if may_make:
                with locked(recipe.key_folder):
                    if is_new:
                        self._pool.close_idle()  # Under Landlock, older sandboxes cannot read it.
                    if not cache.find(recipe.key_folder, search_folders):
                        self._make(recipe, env, search_folders)
            built = cache.find(recipe.key_folder, search_folders)
            if built and (built.out / _NAME).exists():
                return Header(built.out / _NAME, frozenset(map(Path, built.read)))
        return None

    def _recipe(
        self, toolchain: Toolchain, env: dict[str, str], manifest: Manifest, values: Values
    ) -> _Recipe | None:
        if not (template := manifest.language.precompile):
            return None
        # Warnings do not change the header, so builds that differ only in them share it.
        flags = tuple(word for word in values["flags"] if not re.match("-W(?!p,)", word))
        level = next((word for word in reversed(flags) if word.startswith("-O")), "")
        text = header_text(RawFile(manifest.entry).head(64 * KB), level in _OPTIMISED)
        comes_first = not any(word.startswith(("-include", "-imacros", "@")) for word in flags)
        if text is None or not comes_first or (manifest.entry.parent / "bits").exists():
            return None
        words = expand(template, {**toolchain.values, "flags": flags})
        key = cache.key_of(toolchain.identity, words, env, text)
        return _Recipe(self._folder / key, words, text)

    def _make(self, recipe: _Recipe, env: dict[str, str], search_folders: list[Path]) -> None:
        """Precompile. If these flags can never work, an empty entry says so to later builds."""
        key_folder, words, text = recipe
        self._make_room(key_folder)
        if shutil.disk_usage(key_folder).free < _LEAST_FREE_SPACE:
            return
        self._note("Precompiling bits/stdc++.h. This makes later builds with these flags quicker.")
        out = cache.new_entry(key_folder) / "out"
        out.mkdir()
        (out / _NAME).write_bytes(text)
        command = Command(expand(words, {"source": str(out / _NAME), "out": str(out)}), env)
        with self._pool.sandbox(FilePolicy(writable=(out.resolve(),))) as sandbox:
            sandbox.renew()
            done = sandbox.run(command, _LIMITS)
        rules = b"\n".join(RawFile(path).read() for path in out.glob("*.d"))
        read = cache.prerequisites(os.fsdecode(rules)) - {out / _NAME}
        if not done.succeeded or not read:
            log.info("precompiling failed: the compiler %s: %s", done.ending(), done.stderr)
            shutil.rmtree(out)
            if read and not done.exceeded:  # The cause may pass, as a full disk does.
                return
            out.mkdir()
        cache.seal(out.parent, read, search_folders, reusable=True)

    def _make_room(self, key_folder: Path) -> None:
        """Remove this key's stale entries, and the headers that were used longest ago."""
        others = [self._folder / name for name in names_in(self._folder) if name != key_folder.name]
        with suppress(OSError):  # Another judge may be removing them too.
            others.sort(key=os.path.getmtime, reverse=True)
            for folder in (*key_folder.glob("*/"), *others[_MOST_KEPT - 1 :]):
                shutil.rmtree(folder)
