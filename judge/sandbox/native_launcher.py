"""Compiling `inside/launcher.c`, which starts a program in half the time that the shell takes.

It is only for speed. Without a C compiler, or if anything else fails, the shell does the job.
"""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from judge.content import digest_of
from judge.files import locked, user_cache
from judge.sandbox.host import ask

_SOURCE = Path(__file__).parent / "inside" / "launcher.c"


def launchers_folder() -> Path:
    return user_cache() / "launchers"


def native_launcher() -> str | None:
    return compiled_once(_SOURCE) if sys.platform == "linux" else None


def compiled_once(source: Path, *flags: str) -> str | None:
    """Compile one of the judge's own C files, once for each user. Isolated programs can see it."""
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        return None
    name = digest_of([source.read_bytes(), os.uname().machine.encode(), *map(str.encode, flags)])
    program = launchers_folder() / name
    try:
        with locked(program.parent):
            draft = program.with_suffix(".draft")
            command = [compiler, "-O2", *flags, str(source), "-o", str(draft)]
            if not program.exists() and ask(command).ok:
                draft.replace(program)
    except OSError:
        return None
    return str(program) if program.exists() else None
