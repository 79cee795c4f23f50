"""The runner's promises, by the names under which a sandbox reports the ones it cannot keep."""

from __future__ import annotations

from pathlib import Path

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
# An isolated program is kept from all of those, and from these.
ISOLATION_GUARDS = {
    "files": "reading your files and each other's work",
    "sizes": "learning the size of a file whose path they can guess",
    "disk": "filling the disk until their time is up",
}
# Most kernels lack this guard, and `judge doctor` shows it: a notice on each run would be noise.
_RARELY_GIVEN = {"sockets"}


def unenforced_in_isolation(pool: Pool) -> list[str]:
    """Try an isolated sandbox, and name the guards that it lacks."""
    try:
        with pool.sandbox(FilePolicy(isolation=Isolation(Path(__file__).resolve()))) as sandbox:
            return sandbox.unenforced()
    except CannotIsolate:
        return list(ISOLATION_GUARDS)


def can_isolate(pool: Pool) -> bool:
    return "files" not in unenforced_in_isolation(pool)


def missing_guards_notice(unenforced: list[str]) -> str | None:
    """One sentence on what solutions are not kept from here."""
    gaps = [text for name, text in GUARDS.items() if name in set(unenforced) - _RARELY_GIVEN]
    if not gaps:
        return None
    notice = f"this system cannot keep solutions from: {'; '.join(gaps)}"
    if "escape" in unenforced:
        notice += ". Limits are checked less often, and small memory figures are too high"
    return notice
