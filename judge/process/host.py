"""Asking the user's own tools (git, a compiler's version) a question, outside the sandbox."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.content import decode


class Reply(NamedTuple):
    ok: bool
    stdout: bytes
    stderr: str


def ask(argv: Sequence[str], folder: Path | None = None, timeout: float = 60) -> Reply:
    try:
        done = subprocess.run(
            argv, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Reply(False, b"", str(error))
    return Reply(done.returncode == 0, done.stdout, decode(done.stderr).strip())
