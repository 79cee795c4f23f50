"""A sandbox's first process. It starts the supervisor, in namespaces if it can, and cleans up."""

from __future__ import annotations

import _socket
import os

from . import linux, namespaces, own_root, tree, wire
from .folders import empty_folder, is_within
from .restrictions import Restrictions
from .supervisor import Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_NO_NAMESPACES = 77


def main() -> None:
    channel = _socket.socket(fileno=0)
    plan, files = wire.receive(channel)
    if plan is None:
        return
    adopts = linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)

    def supervise(in_namespaces: bool) -> int:
        return _supervise(channel, plan, files, in_namespaces)

    def try_namespaces() -> int:
        try:
            namespaces.enter()
        except OSError as error:
            return _without_namespaces(channel, plan, error)
        return _in_child(lambda: supervise(True))

    # A failed attempt leaves its process in half-made namespaces, so each has a process of its own.
    if not plan["contained"] or _in_child(try_namespaces) == _NO_NAMESPACES:
        _in_child(lambda: supervise(False))
    if adopts:
        tree.end_descendants(spared=set())
    try:
        for replacement in set(plan["replaced"].values()):
            os.unlink(replacement)
        empty_folder(plan["folder"])
        os.rmdir(plan["folder"])
        os.rmdir(os.path.dirname(plan["folder"]))  # It succeeds for the last sandbox to end.
    except OSError:
        pass
    os._exit(0)


def _in_child(work: Callable[[], int]) -> int:
    child = os.fork()
    if child == 0:
        status = 1
        try:
            status = work()
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _without_namespaces(channel: _socket.socket, plan: dict[str, Any], error: OSError) -> int:
    """Give the status that asks for a weaker sandbox. An untrusted program gets none."""
    if not plan["own_root"]:
        return _NO_NAMESPACES
    wire.send(channel, wire.pack(f"the system refuses to make a private file system ({error})"))
    return 0


def _supervise(
    channel: _socket.socket, plan: dict[str, Any], files: list[int], in_namespaces: bool
) -> int:
    hidden, writable = _outermost(plan["hidden"]), plan["writable"]
    # multiprocessing keeps its locks there. It stays as it is if the judge's files are in it.
    shared = namespaces.SHARED_MEMORY
    lend = os.path.isdir(shared) and not any(is_within(p, shared) for p in hidden + writable)
    untrusted = bool(plan["own_root"])
    try:
        if untrusted:
            own_root.move_into(plan["folder"], *plan["own_root"])
        elif in_namespaces:
            namespaces.arrange_files(hidden, writable, plan["replaced"], lend)
    except OSError as error:
        return _without_namespaces(channel, plan, error)
    try:
        linux.prctl(linux.PR_SET_DUMPABLE, 0)  # Keeps programs out of this process's descriptors.
        adopts = linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1) and os.path.exists("/proc/self/stat")
        unenforced = [] if adopts else ["escape"]
        restrictions = None
        if plan["contained"]:
            # Without namespaces a file cannot be replaced, but it can be hidden.
            unreadable = [] if in_namespaces else [*hidden, *plan["replaced"]]
            restrictions = Restrictions(
                unreadable, [*writable, shared] if lend else writable, in_namespaces, untrusted
            )
            if untrusted and not (restrictions.seccomp and adopts):
                raise OSError("the system cannot filter a program's system calls")
            unenforced += _unenforced(in_namespaces, restrictions, lend)
        supervisor = Supervisor(
            channel, files, plan["scratch"], restrictions, adopts, in_namespaces
        )
        # The judge is outside the namespaces, and reaches a private scratch folder through this.
        handles = (os.open(plan["scratch"], os.O_RDONLY),) if untrusted else ()
        wire.send(channel, wire.pack((unenforced, in_namespaces)), handles)
        supervisor.serve(own_folder=shared if in_namespaces and lend else None)
    except Exception as error:
        wire.send(channel, wire.pack(f"the sandbox failed: {error!r}"))
    return 0


def _outermost(paths: list[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(paths, key=lambda path: path.split("/")):
        if not kept or not is_within(path, kept[-1]):
            kept.append(path)
    return kept


def _unenforced(in_namespaces: bool, restrictions: Restrictions, lends_shm: bool) -> list[str]:
    landlock = restrictions.landlock
    enforced = {
        "write": in_namespaces or landlock >= 3,
        "metadata": in_namespaces,
        "shm": in_namespaces or (landlock > 0 and not lends_shm),
        "read": in_namespaces or landlock > 0,
        "network": in_namespaces or restrictions.seccomp,
        "sockets": landlock >= 9,
        "signal": in_namespaces or landlock >= 6,
    }
    return [guard for guard, holds in enforced.items() if not holds]
