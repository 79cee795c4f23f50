"""Finding a language's tools on this machine, and telling when they have changed."""

from __future__ import annotations

import os
import shutil
import site
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from judge.building.table import PLACEHOLDER
from judge.content import decode
from judge.errors import JudgeError
from judge.files import file_mark, user_cache
from judge.programs.language import Language, Words
from judge.sandbox.host import Reply, ask
from judge.user_patterns import search_lines

SUPPORT = Path(__file__).with_name("support")
Values = Mapping[str, str | Words]
_LONGEST_QUOTE = 400
_MANAGERS = ("mise", "asdf", "volta")  # Each has a `which` command.
# On macOS the linker sets the size of the stack, and 512 MB is the most that it allows.
_STACK_FLAGS = ("-Wl,-stack_size,0x20000000",) if sys.platform == "darwin" else ()


class MissingToolchain(JudgeError):
    pass


def expand(template: Iterable[str], values: Values) -> Words:
    """Fill in placeholders, once: a brace in a user's path stays a brace. Others are left."""
    words: list[str] = []
    for word in template:
        whole = PLACEHOLDER.fullmatch(word)
        if whole and isinstance(value := values.get(whole[1]), tuple):
            words += value
        else:
            words.append(PLACEHOLDER.sub(lambda at: _joined(values.get(at[1], at[0])), word))
    return tuple(words)


def _joined(value: str | Words) -> str:
    return value if isinstance(value, str) else " ".join(value)


def shared_cache() -> Path:
    """Give the folder for compilers' own caches, which projects share."""
    return user_cache() / "compilers"


class Toolchain:
    def __init__(self, language: Language) -> None:
        self.language = language
        roles = {"compiler": language.compiler, "interpreter": language.interpreter}
        self._real_folders: list[str] = []  # Of the tools that were found behind shims.
        self.tools = {role: self._find(names) for role, names in roles.items() if names}
        for command in (*language.build[:1], *language.run[:1]):
            if _is_fixed(command) and not shutil.which(command, path=language.env.get("PATH")):
                raise self._missing(f"{command} is not installed")
        self.replies: dict[Words, Reply] = {}  # Many programs ask the same of one interpreter.
        self.values: Values = {
            **self.tools,
            "stack_flags": _STACK_FLAGS,
            "support": str(SUPPORT),
            "shared_cache": str(shared_cache()),
            "deno_cache": str(user_cache().parent / "deno"),
            "python_user_base": site.getuserbase(),
        }

    def environment(self, values: Values) -> dict[str, str]:
        own = {name: _joined(expand([text], values)) for name, text in self.language.env.items()}
        own.setdefault("ONLINE_JUDGE", "true")
        if self._real_folders:  # One tool may start another, as kotlinc starts java.
            own.setdefault("PATH", os.pathsep.join([*self._real_folders, *os.get_exec_path()]))
        return own | {n: os.environ[n] for n in self.language.keep_env if n in os.environ}

    @cached_property
    def version(self) -> str:
        if not self.tools:
            return ""
        main = next(iter(self.tools.values()))
        # Asked from the root, as a build would: rustup chooses a version by the current folder.
        reply = ask(expand(self.language.version, self.values) or [main, "--version"], Path("/"))
        said = (decode(reply.stdout).strip() or reply.stderr).splitlines()
        if not reply.ok and self.language.version:  # Such as rustup with no toolchain.
            raise self._missing(f"{main} does not work ({said[0] if said else 'it says nothing'})")
        return next((line for line in said if "warning" not in line.lower()), "")

    @cached_property
    def identity(self) -> list[object]:
        """A value that changes whenever the tools do.

        A wrapper can change what it runs without changing itself, so the version is part of it.
        """
        marks: list[object] = [file_mark(Path(tool).resolve()) for tool in self.tools.values()]
        compiler = self.tools.get("compiler")
        if compiler and (not self.language.slow_start or _is_shim(compiler)):
            marks.append(self.version)
        return marks

    def limitation_in(self, errors: str) -> str | None:
        """Explain a failure that is the fault of these tools, such as their being too old."""
        found = search_lines(self.language.unsupported, errors)
        said = " ".join(found[0].split())[:_LONGEST_QUOTE] if found else ""
        return f"the installed tools do not support it: {said}" if found else None

    def _find(self, names: Words) -> str:
        for name in names:
            if not (found := shutil.which(name)):
                continue
            if not _is_shim(found):
                return os.path.abspath(found)
            if real := self._behind_shim(found):
                self._real_folders.append(os.path.dirname(real))
                return real
            if not self.language.locate or ask([found, "-version"]).ok:
                return os.path.abspath(found)
        raise self._missing(f"{names[0]} is not installed")

    def _behind_shim(self, shim: str) -> str | None:
        """The tool that a version manager's shim starts. A shim cannot work in the sandbox."""
        name = os.path.basename(shim)
        questions = [expand(self.language.locate, {"tool": shim})] if self.language.locate else []
        target = os.path.realpath(shim)
        for manager in _MANAGERS:
            if os.path.basename(target) == manager:
                questions.append((target, "which", name))
            elif manager in shim:
                questions.append((manager, "which", name))
        for question in questions:
            reply = ask(question)
            answer = os.fsdecode(reply.stdout).strip() if reply.ok else ""
            for path in (answer, os.path.join(answer, "bin", name)) if answer else ():
                if os.path.isfile(path):
                    return path
        return None

    def _missing(self, cause: str) -> MissingToolchain:
        advice = f"; install {self.language.install}" if self.language.install else ""
        return MissingToolchain(cause + advice)


def _is_fixed(command: str) -> bool:
    """Whether it names the same tool for every source, and in every working folder."""
    return not PLACEHOLDER.search(command) and ("/" not in command or os.path.isabs(command))


def _is_shim(tool: str) -> bool:
    return not {"shims", ".volta"}.isdisjoint(Path(tool).parent.parts[-2:])
