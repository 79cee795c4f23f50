"""What a launcher gives up before it starts: capabilities, files (Landlock) and sockets (seccomp).

These need no set-up, so they work in containers that refuse namespaces. With namespaces they
close what a read-only mount leaves open: devices and Unix sockets.
"""

from __future__ import annotations

import os
import struct

from . import linux, seccomp

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _TRUNCATE = 1 << 1, 1 << 2, 1 << 14
_REMOVE_AND_MAKE, _REFER, _RESOLVE_UNIX = 0x1FF0, 1 << 13, 1 << 16
_SCOPE_SOCKETS_AND_SIGNALS = 3
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/full")
_CAP_DAC_OVERRIDE = 1 << 1

_AF_UNIX, _THIS_PROCESS = 1, 0
# multiprocessing needs Unix sockets. What mq_open and add_key make would outlive the run.
_ALWAYS_REFUSED = {"socket": _AF_UNIX} | dict.fromkeys(("io_uring_setup", "mq_open", "add_key"))
# In a namespace, what these make can be removed.
_SYSTEM_V: dict[str, int | None] = dict.fromkeys(("shmget", "semget", "msgget"))
# These could hold memory that is not counted, read the user's keys or the kernel's log, or change
# the supervisor's limits.
_NOT_FOR_UNTRUSTED = {"prlimit64": _THIS_PROCESS} | dict.fromkeys(
    ("memfd_create", "memfd_secret", "keyctl", "request_key", "syslog", "perf_event_open")
)


class Restrictions:
    def __init__(
        self, unreadable: list[str], writable: list[str], in_namespaces: bool, untrusted: bool
    ) -> None:
        self.untrusted = untrusted
        self._refused = _ALWAYS_REFUSED | (_NOT_FOR_UNTRUSTED if untrusted else {})
        self._refused |= _SYSTEM_V if untrusted or not in_namespaces else {}
        self.landlock = _landlock_version()
        self._ruleset = _ruleset(self.landlock, unreadable, writable) if self.landlock else None
        self.seccomp = seccomp.works()

    def impose(self) -> None:
        if not linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1):
            return
        _drop_capabilities()
        if self._ruleset is not None:
            linux.call("syscall", _RESTRICT_SELF, self._ruleset, 0)
        if self.seccomp and not seccomp.refuse(self._refused):
            raise OSError("the seccomp filter was refused")


def _drop_capabilities() -> None:
    """Root keeps its right to read any user's project, and nothing else."""
    header = struct.pack("Ii", 0x20080522, 0)
    held = bytes(bytearray(24))
    linux.call("capget", header, held)
    kept = struct.unpack("6I", held)[1] & _CAP_DAC_OVERRIDE if os.geteuid() == 0 else 0
    linux.call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def _landlock_version() -> int:
    try:
        return linux.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def _ruleset(version: int, unreadable: list[str], writable: list[str]) -> int:
    handled = _WRITE_FILE | _REMOVE_AND_MAKE | (_READ_FILE if unreadable else 0)
    for since, right in ((2, _REFER), (3, _TRUNCATE), (9, _RESOLVE_UNIX)):
        handled |= right if version >= since else 0
    attributes = struct.pack("3Q", handled, 0, _SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0)
    ruleset = linux.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    rules = [(path, handled) for path in writable]
    rules += [(path, handled & (_WRITE_FILE | _TRUNCATE)) for path in _HARMLESS_DEVICES]
    rules += [(path, _READ_FILE) for path in _all_but(unreadable)]
    for path, rights in rules:
        try:
            handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except OSError:
            continue
        linux.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    return ruleset


def _all_but(hidden: list[str]) -> set[str]:
    """Landlock can only allow, so allow the siblings of each hidden path and of its parents."""
    parents: set[str] = set()
    for path in hidden:
        while path != "/":
            path = os.path.dirname(path)
            parents.add(path)
    siblings: set[str] = set()
    for parent in parents:
        if os.access(parent, os.R_OK):
            siblings.update(os.path.join(parent, name) for name in os.listdir(parent))
    return siblings - parents - set(hidden)
