"""A sandbox's first process. It starts the supervisor, as isolated as it can, and cleans up."""

from __future__ import annotations

import _socket
import os

from . import linux, namespaces, tree, wire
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

    def supervise(isolated: bool) -> int:
        return _supervise(channel, plan, files, isolated)

    def isolate() -> int:
        try:
            namespaces.enter()
        except OSError:
            return _NO_NAMESPACES
        return _in_child(lambda: supervise(True))

    # A failed attempt leaves its process in half-made namespaces, so each has a process of its own.
    if not plan["contained"] or _in_child(isolate) == _NO_NAMESPACES:
        _in_child(lambda: supervise(False))
    if adopts:
        tree.end_descendants(spared=set())
    try:
        for replacement in set(plan["replaced"].values()):
            os.unlink(replacement)
        empty_folder(plan["scratch"])
        os.rmdir(plan["scratch"])
        os.rmdir(os.path.dirname(plan["scratch"]))  # It succeeds for the last sandbox to end.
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


def _supervise(
    channel: _socket.socket, plan: dict[str, Any], files: list[int], isolated: bool
) -> int:
    hidden, writable = _outermost(plan["hidden"]), plan["writable"]
    # multiprocessing keeps its locks there. It stays as it is if the judge's files are in it.
    shared = namespaces.SHARED_MEMORY
    lend = os.path.isdir(shared) and not any(is_within(p, shared) for p in hidden + writable)
    if isolated:
        try:
            namespaces.arrange_files(hidden, writable, plan["replaced"], lend)
        except OSError:
            return _NO_NAMESPACES
    try:
        linux.prctl(linux.PR_SET_DUMPABLE, 0)  # Keeps programs out of this process's descriptors.
        adopts = linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1) and os.path.exists("/proc/self/stat")
        unenforced = [] if adopts else ["escape"]
        restrictions = None
        if plan["contained"]:
            # Without namespaces a file cannot be replaced, but it can be hidden.
            unreadable = [] if isolated else [*hidden, *plan["replaced"]]
            restrictions = Restrictions(
                unreadable, [*writable, shared] if lend else writable, isolated
            )
            unenforced += _unenforced(isolated, restrictions, lend)
        supervisor = Supervisor(channel, files, plan["scratch"], restrictions, adopts, isolated)
        wire.send(channel, wire.pack((unenforced, isolated)))
        supervisor.serve(own_folder=shared if isolated and lend else None)
    except Exception as error:
        wire.send(channel, wire.pack(f"the sandbox failed: {error!r}"))
    return 0


def _outermost(paths: list[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(paths, key=lambda path: path.split("/")):
        if not kept or not is_within(path, kept[-1]):
            kept.append(path)
    return kept


def _unenforced(isolated: bool, restrictions: Restrictions, lends_shm: bool) -> list[str]:
    landlock = restrictions.landlock
    enforced = {
        "write": isolated or landlock >= 3,
        "metadata": isolated,
        "shm": isolated or (landlock > 0 and not lends_shm),
        "read": isolated or landlock > 0,
        "network": isolated or restrictions.seccomp,
        "sockets": landlock >= 9,
        "signal": isolated or landlock >= 6,
    }
    return [guard for guard, holds in enforced.items() if not holds]
