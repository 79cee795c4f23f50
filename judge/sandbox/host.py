"""Asking the user's own tools (git, a compiler's version) a question, outside the sandbox."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge import log
from judge.content import decode


class Reply(NamedTuple):
    ok: bool
    stdout: bytes
    stderr: str


def ask(
    argv: Sequence[str], folder: Path | None = None, env: Mapping[str, str] | None = None
) -> Reply:
    log.debug("running outside the sandbox: %s", shlex.join(argv))
    try:
        done = subprocess.run(
            argv,
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Reply(False, b"", str(error))
    return Reply(done.returncode == 0, done.stdout, decode(done.stderr).strip())
