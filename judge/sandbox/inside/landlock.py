"""Landlock, which limits the files that a process may use. It needs no privilege."""

from __future__ import annotations

import os
import struct

from . import linux

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

EXECUTE, WRITE_FILE, READ_FILE, READ_FOLDER = 1, 1 << 1, 1 << 2, 1 << 3
REMOVE_AND_MAKE, REFER, TRUNCATE, RESOLVE_UNIX = 0x1FF0, 1 << 13, 1 << 14, 1 << 16
REMOVE_AND_MAKE_PLAIN = 0x1B0  # Only files and folders: no links, pipes, sockets or devices.
CHANGE = WRITE_FILE | REMOVE_AND_MAKE | REFER | TRUNCATE | RESOLVE_UNIX
# The versions that brought a feature.
SINCE_REFER, SINCE_TRUNCATE, SINCE_SCOPES, SINCE_SOCKETS = 2, 3, 6, 9
_LATER_RIGHTS = {REFER: SINCE_REFER, TRUNCATE: SINCE_TRUNCATE, RESOLVE_UNIX: SINCE_SOCKETS}
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_SCOPE_SOCKETS_AND_SIGNALS = 3
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/full")


def version() -> int:
    """It is 0 where there is no Landlock."""
    try:
        return linux.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def ruleset(version: int, handled: int, rules: Iterable[tuple[str, int]]) -> int:
    """Make a set of rules that denies the `handled` rights, but for those given under a path."""
    handled &= ~sum(right for right, since in _LATER_RIGHTS.items() if version < since)
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if version >= SINCE_SCOPES else 0
    attributes = struct.pack("3Q", handled, 0, scopes)
    made = linux.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, rights in (*rules, *((path, WRITE_FILE | TRUNCATE) for path in _HARMLESS_DEVICES)):
        try:
            handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except OSError:
            continue
        linux.call("syscall", _ADD_RULE, made, 1, struct.pack("=Qi", rights & handled, handle), 0)
        os.close(handle)
    return made


def restrict_self(ruleset: int) -> None:
    linux.call("syscall", _RESTRICT_SELF, ruleset, 0)


def all_but(hidden: list[str], top: str = "/") -> set[str]:
    """Landlock can only allow, so list the siblings of each hidden path and of its parents."""
    parents: set[str] = set()
    for path in hidden:
        while path != top:
            path = os.path.dirname(path)
            parents.add(path)
    siblings: set[str] = set()
    for parent in parents:
        if os.access(parent, os.R_OK):
            siblings.update(os.path.join(parent, name) for name in os.listdir(parent))
    return siblings - parents - set(hidden)
