"""A source that is ready to run."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from judge.building.toolchain import SUPPORT, Toolchain, Values, expand
from judge.content import Content, RawFile, decode
from judge.data_class import DataClass, field
from judge.programs.language import Language
from judge.programs.manifest import Manifest
from judge.sandbox.execution import Command
from judge.sandbox.policy import Isolation
from judge.units import KB, MB
from judge.user_patterns import search_lines

MESSAGES = "compiler.log"  # Beside a build's `out`, if the compiler said anything.
OLDER_STANDARD = "standard"  # There too, if the newest standard refused the source.
CONVERTED = "converted"  # In the `out` of a Python program that has converted files.
SHIMS = SUPPORT / "shims"  # Python modules that stand in for real ones.


def memory_values(memory: int) -> dict[str, str]:
    """Give the placeholders for a memory limit. The heap leaves room for the runtime itself."""
    stack = min(memory * 3 // 4, 512 * MB)
    return {
        "memory_mb": str(memory // MB),
        "heap_mb": str(max(memory // MB - 48, memory // MB // 2, 8)),
        "stack_kb": str(stack // KB),
        "stack_bytes": str(stack),
    }


class Program(DataClass, frozen=True, eq=False):
    toolchain: Toolchain
    manifest: Manifest
    values: Values
    warm: bool
    built_from: frozenset[str] = frozenset()  # The files that its build read.
    # A digest of all that its build used, but for embedded files. None if that is not known.
    build_digest: str | None = ""
    converted: Mapping[Path, bytes] = field(default_factory=dict)  # Texts that replace its files'.
    embeds: bool | None = None  # Whether the input is compiled in. None leaves it to its source.
    prefix: tuple[str, ...] = ()  # Words before its command.
    wrapper: str = ""  # A script in `support/` that starts a Python program, or its driver.
    extra_env: Mapping[str, str] = field(default_factory=dict)
    isolation: Isolation | None = None  # Set if its source is untrusted.

    @property
    def language(self) -> Language:
        return self.toolchain.language

    @lru_cache(maxsize=256)  # noqa: B019 (programs are few, and small)
    def command(
        self, memory: int, main: Path | None = None, driver: str = "", unbuffered: bool = False
    ) -> Command:
        """Make its command. `main` is a copy to run instead, and `driver` is in `support/`."""
        values = {**self.values, **memory_values(memory)}
        values["run_flags"] = expand(self.language.run_flags, values)
        source = str(main or self.manifest.entry)
        driver = driver or ("run_in_package.py" if self.manifest.package else "")
        is_converted = self.language.python and bool(self.converted)
        driver = driver or ("run_script.py" if is_converted else "")
        scripts = [str(SUPPORT / name) for name in (self.wrapper, driver) if name]
        values["source"] = (*scripts, source) if scripts else source
        argv, env = (
            self.prefix + expand(self.language.run, values),
            self.toolchain.environment(values),
        )
        env |= self.extra_env
        if self.language.python or self.manifest.module_folders:
            own = (
                os.path.relpath(folder, self.manifest.entry.parent)
                for folder in self.manifest.module_folders
            )
            folders = (os.path.normpath(Path(source).parent / name) for name in own)
            # The shims are first, so that the real aocd never submits. Python 2 cannot read them.
            shims = str(SHIMS) if self.language.python else ""
            env["PYTHONPATH"] = ":".join(filter(None, (shims, *folders, env.get("PYTHONPATH"))))
        if is_converted:
            env["JUDGE_CONVERTED"] = f"{values['out']}/{CONVERTED}"
        if self.manifest.package:
            env["JUDGE_PACKAGE"] = self.manifest.package
        if unbuffered and (words := self.language.unbuffered):
            if "=" in words[0]:
                env.update(word.partition("=")[::2] for word in words)
            elif shutil.which(words[0]):
                argv = words + argv
        can_be_warm = self.warm and self.language.python and source in argv
        return Command(argv, env, argv.index(source) - len(scripts) if can_be_warm else 0)

    @property
    def is_deleted(self) -> bool:
        """Whether its build has gone from the cache, as when the user deletes `.judge/`."""
        return "out" in self.values and not os.path.isdir(str(self.values["out"]))

    def compiler_messages(self) -> str:
        return self._beside_build(MESSAGES)

    def older_standard(self) -> str:
        """Give the flag of the standard that it was built with, unless that is the newest."""
        return self._beside_build(OLDER_STANDARD)

    def _beside_build(self, name: str) -> str:
        file = Path(str(self.values.get("out", ""))).parent / name
        return decode(RawFile(file).read()) if "out" in self.values and file.exists() else ""

    def built_files(self) -> dict[str, Content]:
        """What its build made, by relative name."""
        if "out" not in self.values:
            return {}
        out = Path(str(self.values["out"]))
        made = (path for path in out.rglob("*") if path.is_file() and path.suffix != ".d")
        return {str(path.relative_to(out)): RawFile(path) for path in made}

    def ran_out_of_memory(self, stderr: str) -> bool:
        """Whether its runtime gave up on an allocation before the limit was reached."""
        return bool(search_lines(self.language.out_of_memory, stderr))

    def uncaught_exception(self, stderr: str) -> str | None:
        """The exception that ended one of its threads, which leaves the exit status at 0."""
        return exception_in(stderr, self.language.uncaught)


def exception_in(stderr: str, pattern: str) -> str | None:
    """Find an exception by one of a language's patterns, and put it on one short line."""
    found = search_lines(pattern, stderr)
    return " ".join(found[found.lastindex or 0].split())[:200] if found else None
