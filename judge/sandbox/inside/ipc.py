"""Removing the System V objects that a program left. They outlive the processes that made them."""

from __future__ import annotations

import os

from .linux import call

_REMOVE = 0
_KINDS = ("shm", "msg", "sem")


class IpcCleaner:
    """Use it only in an IPC namespace of the sandbox's own, since it removes every object."""

    def __init__(self) -> None:
        paths = {kind: f"/proc/sysvipc/{kind}" for kind in _KINDS}
        self._lists = {
            kind: os.open(path, os.O_RDONLY) for kind, path in paths.items() if os.path.exists(path)
        }

    def clean(self) -> None:
        for kind, descriptor in self._lists.items():
            removed: set[int] = set()  # One that is still attached stays in the list.
            while found := _identifiers(descriptor) - removed:
                for identifier in found:
                    member = (0,) if kind == "sem" else ()
                    call(f"{kind}ctl", identifier, *member, _REMOVE, None)
                removed |= found


def _identifiers(descriptor: int) -> set[int]:
    """Read the first ids in one of the kernel's lists, under its line of headings."""
    rows = os.pread(descriptor, 1 << 12, 0).split(b"\n")[1:-1]
    return {int(row.split()[1]) for row in rows}
