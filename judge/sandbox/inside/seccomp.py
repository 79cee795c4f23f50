"""Refusing system calls, with a seccomp filter."""

from __future__ import annotations

import errno
import os
import struct

from . import linux

# For each call: its number on x86-64, and on arm64.
_NUMBERS = {
    "add_key": (248, 217),
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "perf_event_open": (298, 241),
    "prlimit64": (302, 261),
    "request_key": (249, 218),
    "semget": (64, 190),
    "shmget": (29, 194),
    "socket": (41, 198),
    "syslog": (103, 116),
}
_MACHINES = {
    "x86_64": (0, 0xC000003E),
    "aarch64": (1, 0xC00000B7),
}  # A column, and an audit number.
_LOAD, _EQUAL, _AT_LEAST, _ANSWER = 0x20, 0x15, 0x35, 0x06
_CALL, _MACHINE, _FIRST_ARGUMENT = 0, 4, 16
_X32_CALLS = 0x40000000
# A step is an operation, the steps to skip if true and if false, and an operand.
_ALLOW, _REFUSE = (_ANSWER, 0, 0, 0x7FFF0000), (_ANSWER, 0, 0, 0x50000 | errno.EACCES)


def works() -> bool:
    child = os.fork()
    if child == 0:
        os._exit(0 if linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1) and refuse({}) else 1)
    return os.waitpid(child, 0)[1] == 0


def refuse(calls: dict[str, int | None]) -> bool:
    """Refuse these calls. One with a number is allowed if that is its first argument."""
    if os.uname().machine not in _MACHINES:
        return False
    column, machine = _MACHINES[os.uname().machine]
    steps = [(_LOAD, 0, 0, _MACHINE), (_EQUAL, 1, 0, machine), _REFUSE]
    steps += [(_LOAD, 0, 0, _CALL), (_AT_LEAST, 0, 1, _X32_CALLS), _REFUSE]
    for name, allowed in calls.items():
        rule = [_REFUSE]
        if allowed is not None:
            rule = [(_LOAD, 0, 0, _FIRST_ARGUMENT), (_EQUAL, 0, 1, allowed), _ALLOW, _REFUSE]
        steps += [(_EQUAL, 0, len(rule), _NUMBERS[name][column]), *rule]
    steps.append(_ALLOW)
    code = b"".join(struct.pack("HBBI", *step) for step in steps)
    program = struct.pack("HP", len(steps), linux.address_of(code))
    return linux.prctl(linux.PR_SET_SECCOMP, 2, program)
