"""What a machine must have to run a program, and what this machine has."""

from __future__ import annotations

import contextlib
import os
import platform
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from judge.content import digest_of
from judge.errors import JudgeError
from judge.judging.session import Session
from judge.programs.language import Language
from judge.programs.scan import scan
from judge.sandbox.guards import can_isolate
from judge.sandbox.host import ask

_MOST_MODULES = 20
_NOT_CODE = {"__pycache__", "_examples"}
_FINDS_MODULE = "import importlib.util as util, sys; sys.exit(not util.find_spec(sys.argv[1]))"


@dataclass(frozen=True)
class Requirement:
    title: str
    tools: tuple[str, ...] = ()
    module: str = ""
    language: Language | None = field(default=None, compare=False)

    def version_here(self, session: Session) -> str | None:
        """Give the version that this machine has, which may be empty. It is None if it has none."""
        try:
            if self.language is None:
                return "" if can_isolate(session.pool) else None
            toolchain = session.builder.toolchain(self.language)
            if not self.module:
                return toolchain.version
            question = toolchain.tools["interpreter"], "-B", "-c", _FINDS_MODULE, self.module
            found = ask(question, Path("/"), toolchain.environment(toolchain.values))
            return "" if found.ok else None
        except JudgeError:
            return None


ISOLATION = Requirement("a sandbox that isolates")


def toolchain_requirement(language: Language) -> Requirement:
    return Requirement(language.title, (*language.compiler, *language.interpreter), "", language)


def module_requirements(language: Language, files: Iterable[Path]) -> list[Requirement]:
    """List the libraries that a Python program imports. It may hide the lack of one, and go on."""
    scripts = [
        file for file in files if language.python and file.suffix in (".py", *language.extensions)
    ]
    imports = (imported for file in scripts for imported in scan(file).python_imports)
    names = {module[0] for levels, module in imports if module and not levels}
    return [
        Requirement(f"the module {name}", language.interpreter, name, language)
        for name in sorted(names - sys.stdlib_module_names)[:_MOST_MODULES]
    ]


@cache
def judge_version() -> str:
    """Digest the judge's own code. Two installations with one version number may still differ."""
    top, pieces = Path(__file__).parents[2], []
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(set(inner) - _NOT_CODE)
        for path in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            pieces += [os.fsencode(path.relative_to(top)), path.read_bytes()]
    return digest_of(pieces)[:12]


@cache
def processor() -> str:
    """Name this machine's processor. Times from two different ones cannot be compared."""
    model = None
    with contextlib.suppress(OSError):
        text = Path("/proc/cpuinfo").read_text(errors="replace")
        model = re.search(r"^(?:model name|CPU part)\s*:(.*)", text, re.MULTILINE)
    return " ".join([*(model[1] if model else platform.processor()).split(), platform.machine()])
