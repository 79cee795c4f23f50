"""A private view of the machine: read-only files, no network, no other processes."""

from __future__ import annotations

import os
import struct

from .folders import is_within
from .linux import call

_NEW_MOUNT, _NEW_IPC, _NEW_USER = 0x20000, 0x8000000, 0x10000000
_NEW_PID, _NEW_NET = 0x20000000, 0x40000000
NOSUID_NODEV, NOEXEC, BIND, RECURSIVE, PRIVATE = 0x6, 0x8, 0x1000, 0x4000, 0x40000
_MOUNT_SETATTR, _AT_FDCWD, _AT_EMPTY_PATH, _AT_RECURSIVE = 442, -100, 0x1000, 0x8000
SHARED_MEMORY = "/dev/shm"


def enter() -> None:
    """Enter new namespaces. The next child of this process is their process 1."""
    spaces = _NEW_MOUNT | _NEW_IPC | _NEW_PID | _NEW_NET
    user, group = os.geteuid(), os.getegid()
    if user == 0:
        try:
            call("unshare", spaces)  # In a user namespace, root could not read others' projects.
            return
        except OSError:
            pass
    call("unshare", spaces | _NEW_USER)
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "wb") as file:
            file.write(text.encode())


def arrange_files(
    hidden: list[str], writable: list[str], replaced: dict[str, str], own_shared_memory: bool
) -> None:
    """`replaced` gives, for some files, another file that programs find in their place."""
    mount("none", "/", flags=RECURSIVE | PRIVATE)
    mount("proc", "/proc", "proc", NOSUID_NODEV | NOEXEC)
    handles = {path: os.open(path, os.O_PATH) for path in writable}
    handles |= {path: os.open(other, os.O_PATH) for path, other in replaced.items()}
    for path in hidden:
        if os.path.isdir(path):
            mount("hidden", path, "tmpfs", NOSUID_NODEV, "size=64k,mode=755")
        elif os.path.exists(path):
            mount("/dev/null", path, flags=BIND)
    for path, handle in handles.items():
        if any(is_within(path, folder) for folder in hidden):
            os.makedirs(path, exist_ok=True)
        mount(f"/proc/self/fd/{handle}", path, flags=BIND)
        os.close(handle)
    set_read_only("/", True, recursive=True)
    for path in handles:  # A read-only mount would not record that a file was read.
        set_read_only(path, False)
    if own_shared_memory:
        mount("shm", SHARED_MEMORY, "tmpfs", NOSUID_NODEV, "size=1g,mode=1777")


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    paths = os.fsencode(source), os.fsencode(target)
    call("mount", *paths, kind.encode() or None, flags, options.encode() or None)


def set_read_only(place: str | int, read_only: bool, recursive: bool = False) -> None:
    """Change the mount at a path, or the one that a descriptor is for."""
    start, path = (place, b"") if isinstance(place, int) else (_AT_FDCWD, os.fsencode(place))
    flags = _AT_EMPTY_PATH | (_AT_RECURSIVE if recursive else 0)
    change = struct.pack("4Q", read_only, not read_only, 0, 0)
    call("syscall", _MOUNT_SETATTR, start, path, flags, change, len(change))
