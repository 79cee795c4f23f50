"""The runner's promises, by the names under which a sandbox reports the ones it cannot keep."""

from __future__ import annotations

from pathlib import Path

from judge.errors import JudgeError
from judge.sandbox.policy import FilePolicy, Isolation
from judge.sandbox.pool import Pool
from judge.sandbox.sandbox import CannotIsolate

GUARDS = {
    "write": "writing outside the scratch folder",
    "metadata": "changing files' modes and times",
    "shm": "leaving files in /dev/shm",
    "read": "reading the expected outputs",
    "network": "using the network",
    "sockets": "connecting to other programs' Unix sockets",
    "signal": "signalling other processes",
    "escape": "leaving a process behind in a new session",
}
# Most kernels lack this guard, and `judge doctor` shows it: a notice on each run would be noise.
_RARELY_GIVEN = {"sockets"}


def isolation_refusal(pool: Pool) -> JudgeError | None:
    """Try an isolated sandbox, and say why there can be none."""
    try:
        with pool.sandbox(FilePolicy(isolation=Isolation(Path(__file__).resolve()))) as sandbox:
            sandbox.renew()
    except CannotIsolate as refusal:
        return refusal
    return None


def shortfall(unenforced: list[str]) -> str | None:
    """One sentence on what solutions are not kept from here."""
    gaps = [text for name, text in GUARDS.items() if name in set(unenforced) - _RARELY_GIVEN]
    if not gaps:
        return None
    notice = f"this system cannot keep solutions from: {'; '.join(gaps)}"
    if "escape" in unenforced:
        notice += ". Limits are checked less often, and small memory figures are too high"
    return notice
