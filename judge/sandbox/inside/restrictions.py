"""What a launcher gives up before it starts: capabilities, files (Landlock) and system calls.

These need no set-up, so they work in containers that refuse namespaces. With namespaces they
close what a read-only mount leaves open: devices and Unix sockets.
"""

from __future__ import annotations

import errno
import os
import struct

from . import landlock, linux
from .seccomp import ALLOW, PRETEND, REFUSE, UNKNOWN, WHOLE, Filter, Rule, always, only_if

_CAP_DAC_OVERRIDE = 1 << 1
_IS_UNIX, _IS_THIS_PROCESS = (0, WHOLE, 1), (0, WHOLE, 0)
_ONLY_FOR_ITSELF: Rule = [((_IS_THIS_PROCESS,), ALLOW), ((), PRETEND)]
_NEW_USER_NAMESPACE = 0x10000000
_SOCKET_TYPE, _STREAM, _PACKETS = 0xF, 1, 5
_SIGNALLING_CONTROLS = (8, 15, 1024)  # F_SETOWN, F_SETOWN_EX and F_SETLEASE.
# FIOSETOWN and SIOCSPGRP send signals. The others set a file's flags, generation or verity.
_REFUSED_IOCTLS = (0x8901, 0x8902, 0x40086602, 0x401C5820, 0x40087602, 0x40806685)

# multiprocessing needs Unix sockets. What mq_open and add_key make would outlive the run.
_FOR_ALL = {"socket": only_if(_IS_UNIX)} | always(REFUSE, "io_uring_setup mq_open add_key")
_SYSTEM_V = always(REFUSE, "shmget semget msgget")  # In a namespace, these can be removed.
_FOR_ISOLATED: dict[str, Rule] = {
    **_FOR_ALL,
    **_SYSTEM_V,
    # These reach objects that are there already, or hold memory that is not counted.
    **always(REFUSE, "shmat shmctl semop semtimedop semctl msgsnd msgrcv msgctl mq_unlink"),
    **always(REFUSE, "memfd_create memfd_secret keyctl request_key syslog perf_event_open bpf"),
    **always(REFUSE, "inotify_add_watch fanotify_init unshare setns"),
    "clone": only_if((0, _NEW_USER_NAMESPACE, 0)),
    # A filter cannot read the arguments of these. Libraries fall back on the older calls.
    **always(UNKNOWN, "clone3 openat2 pidfd_open pidfd_getfd pidfd_send_signal"),
    # These would change another process, such as the launcher of the next run.
    **always(REFUSE, "ptrace process_vm_readv process_vm_writev migrate_pages move_pages"),
    "prlimit64": only_if(_IS_THIS_PROCESS),
    # Runtimes make these calls for their own threads, and Mono stops if one fails.
    **dict.fromkeys(("sched_setaffinity", "sched_setattr"), _ONLY_FOR_ITSELF),
    **dict.fromkeys(("sched_setparam", "sched_setscheduler"), _ONLY_FOR_ITSELF),
    "setpriority": [(((0, WHOLE, 0), (1, WHOLE, 0)), ALLOW), ((), PRETEND)],
    **always(PRETEND, "ioprio_set"),
    "fcntl": [(((1, WHOLE, command),), REFUSE) for command in _SIGNALLING_CONTROLS],
    "ioctl": [(((1, WHOLE, command),), REFUSE) for command in _REFUSED_IOCTLS],
    # Landlock does not guard these. Copying a file makes such calls, and must not fail.
    **always(PRETEND, "utime utimes futimesat utimensat chown fchown lchown fchownat"),
    **always(PRETEND | errno.ENOTSUP, "setxattr lsetxattr fsetxattr getxattr lgetxattr"),
    **always(PRETEND | errno.ENOTSUP, "removexattr lremovexattr fremovexattr listxattr llistxattr"),
}


class Restrictions:
    def __init__(
        self, ruleset: int | None, calls: Filter | None, isolated: bool = False, asks: bool = False
    ) -> None:
        """`ruleset` is Landlock's. With `asks`, the filter passes some calls to a broker."""
        self.ruleset = ruleset
        self.calls = calls
        self.isolated = isolated
        self.asks = asks

    def impose(self) -> int | None:
        """Restrict this process. If the filter asks, this gives its listener."""
        if not linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1) and not self.isolated:
            return None
        _drop_capabilities()
        if self.ruleset is not None:
            landlock.restrict_self(self.ruleset)
        if self.calls and self.asks:
            return self.calls.install_with_listener()
        if self.calls:
            self.calls.install()
        return None


def usual_filter(in_namespaces: bool, brokered: dict[str, Rule]) -> Filter:
    return Filter((_FOR_ALL if in_namespaces else _FOR_ALL | _SYSTEM_V) | brokered)


def isolating_filter(brokered: dict[str, Rule], in_namespaces: bool, version: int) -> Filter:
    """Without namespaces, it also closes what this version of Landlock leaves open."""
    rules = _FOR_ISOLATED | brokered
    if not in_namespaces and version < landlock.SINCE_SOCKETS:
        # A datagram socket can send to any address without connecting.
        kinds = [only_if(_IS_UNIX, (1, _SOCKET_TYPE, kind))[0] for kind in (_STREAM, _PACKETS)]
        rules["socket"] = rules["socketpair"] = [*kinds, ((), REFUSE)]
    if not in_namespaces and version < landlock.SINCE_TRUNCATE:
        rules |= always(REFUSE, "truncate")
        for name, place in (("open", 1), ("openat", 2)):
            # With these two modes, opening asks Landlock for no right to write.
            modes = (os.O_TRUNC | mode for mode in (os.O_RDONLY, os.O_ACCMODE))
            empties = [(((place, os.O_TRUNC | os.O_ACCMODE, mode),), REFUSE) for mode in modes]
            rules[name] = [*empties, *rules[name]]
    return Filter(rules, only_known_calls=True)


def ruleset_for_writing(version: int, writable: list[str], unreadable: list[str]) -> int | None:
    if not version:
        return None
    handled = landlock.CHANGE | (landlock.READ_FILE if unreadable else 0)
    rules = [(path, handled) for path in writable]
    rules += [(path, landlock.READ_FILE) for path in landlock.all_but(unreadable)]
    return landlock.ruleset(version, handled, rules)


def _drop_capabilities() -> None:
    """Root keeps its right to read any user's project, and nothing else."""
    header = struct.pack("Ii", 0x20080522, 0)
    held = bytes(bytearray(24))
    linux.call("capget", header, held)
    kept = struct.unpack("6I", held)[1] & _CAP_DAC_OVERRIDE if os.geteuid() == 0 else 0
    linux.call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
