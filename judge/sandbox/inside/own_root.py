"""A root folder that holds only what an untrusted program may see."""

from __future__ import annotations

import os

from .namespaces import (
    BIND,
    NOEXEC,
    NOSUID_NODEV,
    PRIVATE,
    RECURSIVE,
    SHARED_MEMORY,
    mount,
    set_read_only,
)

HIDE, LINK, SHOW = "hide", "link", "show"
Step = tuple[str, str, str]  # A path, what to do there, and the target if it is a link.
_DEVICES = ("null", "zero", "full", "random", "urandom")
_STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
_MOST_FILES = 20_000
_SHARED_MEMORY_BYTES = 64 << 20


def move_into(root: str, steps: list[Step], scratch: str, scratch_bytes: int) -> None:
    """Fill an empty folder, and make it the root. Use it only in a new mount namespace.

    A process without capabilities cannot leave its root. The kernel also refuses it a new user
    namespace, in which it would have capabilities again.
    """
    umask = os.umask(0o022)
    mount("none", "/", flags=RECURSIVE | PRIVATE)
    _mount_memory(root, 1 << 20, "755")
    devices = [(f"/dev/{name}", SHOW, "") for name in _DEVICES]
    devices += [(f"/dev/{name}", LINK, f"/proc/self/fd{end}") for name, end in _STREAMS.items()]
    for path, action, target in (*devices, *steps):
        _take_step(root, path, action, target)
    for path in ("/proc", scratch, SHARED_MEMORY):
        os.makedirs(root + path, exist_ok=True)
    mount("proc", f"{root}/proc", "proc", NOSUID_NODEV | NOEXEC)
    set_read_only(root, True, recursive=True)
    _mount_memory(root + SHARED_MEMORY, _SHARED_MEMORY_BYTES, "1777")
    os.makedirs(root + scratch, exist_ok=True)  # It may be inside the shared memory.
    _mount_memory(root + scratch, scratch_bytes, "700")
    os.chroot(root)
    os.chdir("/")
    os.umask(umask)


def _take_step(root: str, path: str, action: str, target: str) -> None:
    place = root + path
    if not os.path.lexists(path) or (action == SHOW and os.path.islink(path)):
        return
    if action == HIDE:
        if os.path.isdir(path):
            _mount_memory(place, 1 << 20, "755")
        else:
            mount("/dev/null", place, flags=BIND)
        return
    os.makedirs(os.path.dirname(place), exist_ok=True)
    if action == LINK:
        os.symlink(target, place)
        return
    if os.path.isdir(path):
        os.makedirs(place, exist_ok=True)
    else:
        os.close(os.open(place, os.O_CREAT))
    mount(path, place, flags=BIND | RECURSIVE)


def _mount_memory(folder: str, size: int, mode: str) -> None:
    options = f"size={size},nr_inodes={_MOST_FILES},mode={mode}"
    mount("memory", folder, "tmpfs", NOSUID_NODEV, options)
