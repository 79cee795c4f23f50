"""What must be the same on the judge and its workers, and what may differ."""

from __future__ import annotations

import contextlib
import os
import platform
import re
from functools import cache
from pathlib import Path

from judge.content import digest_of

_NOT_CODE = {"__pycache__", "_examples"}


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
