"""What a launcher gives up before it starts: capabilities, files (Landlock) and sockets (seccomp).

These need no set-up, so they work in containers that refuse namespaces. With namespaces they
close what a read-only mount leaves open: devices and Unix sockets.
"""

from __future__ import annotations

import errno
import os
import struct

from . import linux

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _TRUNCATE = 1 << 1, 1 << 2, 1 << 14
_REMOVE_AND_MAKE, _REFER, _RESOLVE_UNIX = 0x1FF0, 1 << 13, 1 << 16
_SCOPE_SOCKETS_AND_SIGNALS = 3
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/full")
_CAP_DAC_OVERRIDE = 1 << 1

# For each machine: its audit number, and the numbers of some calls.
_MACHINES = {
    "x86_64": {"audit": 0xC000003E, "socket": 41, "mq_open": 240, "add_key": 248}
    | {"shmget": 29, "semget": 64, "msgget": 68},
    "aarch64": {"audit": 0xC00000B7, "socket": 198, "mq_open": 180, "add_key": 217}
    | {"shmget": 194, "semget": 190, "msgget": 186},
}
_IO_URING_SETUP = 425
_LASTING = ("mq_open", "add_key")  # What these make would outlive the run.
_SYSTEM_V = ("shmget", "semget", "msgget")  # In a namespace, what these make can be removed.


class Restrictions:
    def __init__(self, unreadable: list[str], writable: list[str], isolated: bool) -> None:
        self._refused = _LASTING if isolated else _LASTING + _SYSTEM_V
        self.landlock = _landlock_version()
        self._ruleset = _ruleset(self.landlock, unreadable, writable) if self.landlock else None
        self.seccomp = _seccomp_works()

    def impose(self) -> None:
        if not linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1):
            return
        _drop_capabilities()
        if self._ruleset is not None:
            linux.call("syscall", _RESTRICT_SELF, self._ruleset, 0)
        if self.seccomp and not _refuse_calls(self._refused):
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


def _seccomp_works() -> bool:
    child = os.fork()
    if child == 0:
        os._exit(0 if linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1) and _refuse_calls(()) else 1)
    return os.waitpid(child, 0)[1] == 0


def _refuse_calls(names: tuple[str, ...]) -> bool:
    """Refuse these calls, io_uring, and all sockets but Unix ones, which multiprocessing needs."""
    if os.uname().machine not in _MACHINES:
        return False
    numbers = _MACHINES[os.uname().machine]
    refused = [_IO_URING_SETUP, *(numbers[name] for name in names)]
    load, equal, at_least, answer = 0x20, 0x15, 0x35, 0x06
    allow, refuse = 0x7FFF0000, 0x50000 | errno.EACCES
    steps = [  # An operation, the steps to skip if true and if false, and an operand.
        (load, 0, 0, 4),
        (equal, 0, 6 + len(refused), numbers["audit"]),
        (load, 0, 0, 0),
        (at_least, 4 + len(refused), 0, 0x40000000),  # The x32 numbering.
        *((equal, 3 + len(refused) - at, 0, number) for at, number in enumerate(refused)),
        (equal, 0, 2, numbers["socket"]),
        (load, 0, 0, 16),
        (equal, 0, 1, 1),  # AF_UNIX.
        (answer, 0, 0, allow),
        (answer, 0, 0, refuse),
    ]
    code = b"".join(struct.pack("HBBI", *step) for step in steps)
    program = struct.pack("HP", len(steps), linux.address_of(code))
    return linux.prctl(linux.PR_SET_SECCOMP, 2, program)
