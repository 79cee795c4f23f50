"""What a machine must have to run a program, and how to ask whether it does."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from judge.errors import JudgeError
from judge.judging.session import Session
from judge.programs.entry_points import source_text
from judge.programs.language import Language
from judge.programs.python_imports import python_imports
from judge.sandbox.guards import can_isolate
from judge.sandbox.host import ask

_MOST_MODULES = 20
_FINDS_MODULE = "import importlib.util as util, sys; sys.exit(not util.find_spec(sys.argv[1]))"


@dataclass(frozen=True)
class Need:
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


ISOLATION = Need("a sandbox that isolates")


def toolchain_need(language: Language) -> Need:
    return Need(language.title, (*language.compiler, *language.interpreter), "", language)


def module_needs(language: Language, files: Iterable[Path]) -> list[Need]:
    """List the libraries that a Python program imports. It may hide the lack of one, and go on."""
    scripts = [
        file for file in files if language.python and file.suffix in (".py", *language.extensions)
    ]
    imports = (one for file in scripts for one in python_imports(source_text(file)))
    names = {module[0] for levels, module in imports if module and not levels}
    return [
        Need(f"the module {name}", language.interpreter, name, language)
        for name in sorted(names - sys.stdlib_module_names)[:_MOST_MODULES]
    ]
