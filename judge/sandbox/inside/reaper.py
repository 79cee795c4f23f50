"""A sandbox's first process. It starts the supervisor, in namespaces if it can, and cleans up."""

from __future__ import annotations

import _socket
import os

from . import landlock, linux, namespaces, seccomp, tracing, tree, wire
from .allowed_files import AllowedFiles
from .folders import empty_folder, is_within
from .isolated import IsolatedSupervisor
from .own_root import OwnRoot
from .restrictions import Restrictions, ruleset_for_writing, usual_filter
from .supervisor import Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_NO_NAMESPACES = 77


class _Unsupported(Exception):
    """The system lacks something that isolation needs."""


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
        except OSError:
            return _NO_NAMESPACES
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


def _supervise(
    channel: _socket.socket, plan: dict[str, Any], files: list[int], in_namespaces: bool
) -> int:
    try:
        prepare = _prepare_isolated if plan["isolation"] else _prepare_usual
        if (prepared := prepare(channel, plan, files, in_namespaces)) is None:
            return _NO_NAMESPACES
        supervisor, unenforced = prepared
        # The judge is outside the namespaces, and reaches a private scratch folder through this.
        is_private = plan["isolation"] and in_namespaces
        handles = (os.open(plan["scratch"], os.O_RDONLY),) if is_private else ()
        wire.send(channel, wire.pack((unenforced, in_namespaces)), handles)
        supervisor.serve()
    except _Unsupported as lack:
        wire.send(channel, wire.pack(str(lack)))
    except Exception as error:
        wire.send(channel, wire.pack(f"the sandbox failed: {error!r}"))
    return 0


def _prepare_usual(
    channel: _socket.socket, plan: dict[str, Any], files: list[int], in_namespaces: bool
) -> tuple[Supervisor, list[str]] | None:
    """Give a supervisor, and the guards that it lacks. It is None if the mounts are refused."""
    hidden, writable = _outermost(plan["hidden"]), plan["writable"]
    # multiprocessing keeps its locks there. It stays as it is if the judge's files are in it.
    shared = namespaces.SHARED_MEMORY
    lend = os.path.isdir(shared) and not any(is_within(p, shared) for p in hidden + writable)
    if in_namespaces:
        try:
            namespaces.arrange_files(hidden, writable, plan["replaced"], lend)
        except OSError:
            return None
    adopts = _become_supervisor()
    restrictions, tracer, unenforced = None, None, [] if adopts else ["escape"]
    if plan["contained"]:
        # Without namespaces a file cannot be replaced, but it can be hidden.
        unreadable = [] if in_namespaces else [*hidden, *plan["replaced"]]
        version, filters = landlock.version(), seccomp.works()
        if plan["traced"] and adopts and seccomp.works(with_listener=True):
            tracer = tracing.Tracer()
        restrictions = Restrictions(
            ruleset_for_writing(version, [*writable, shared] if lend else writable, unreadable),
            usual_filter(in_namespaces, tracing.RULES if tracer else {}) if filters else None,
            asks=tracer is not None,
        )
        unenforced += _unenforced(in_namespaces, version, filters, lend)
    own_folder = shared if in_namespaces and lend else None
    scratch = plan["scratch"]
    return Supervisor(
        channel, files, scratch, restrictions, adopts, in_namespaces, own_folder, tracer
    ), unenforced


def _prepare_isolated(
    channel: _socket.socket, plan: dict[str, Any], files: list[int], in_namespaces: bool
) -> tuple[Supervisor, list[str]] | None:
    (steps, scratch_bytes), folder, scratch = plan["isolation"], plan["folder"], plan["scratch"]
    root: OwnRoot | AllowedFiles
    if in_namespaces:
        try:
            root = OwnRoot(folder, steps, scratch, scratch_bytes)
        except OSError:  # Docker masks parts of /proc, and then no new one may be mounted.
            return None
    elif version := landlock.version():
        root = AllowedFiles(folder, steps, scratch, version)
    else:
        raise _Unsupported("the system gives neither namespaces nor Landlock")
    can_ask = seccomp.works(with_listener=True)
    if not (can_ask or (in_namespaces and seccomp.works())) or not _become_supervisor():
        raise _Unsupported("the system cannot filter a program's system calls")
    unenforced = [] if in_namespaces else ["sizes", "disk"]
    return IsolatedSupervisor(channel, files, scratch, root, can_ask), unenforced


def _become_supervisor() -> bool:
    """Say whether this process can adopt and watch all that a program starts."""
    linux.prctl(linux.PR_SET_DUMPABLE, 0)  # Keeps programs out of this process's descriptors.
    return linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1) and os.path.exists("/proc/self/stat")


def _outermost(paths: list[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(paths, key=lambda path: path.split("/")):
        if not kept or not is_within(path, kept[-1]):
            kept.append(path)
    return kept


def _unenforced(in_namespaces: bool, version: int, filters: bool, lends_shm: bool) -> list[str]:
    """`version` is Landlock's."""
    enforced = {
        "write": in_namespaces or version >= landlock.SINCE_TRUNCATE,
        "metadata": in_namespaces,
        "shm": in_namespaces or (version > 0 and not lends_shm),
        "read": in_namespaces or version > 0,
        "network": in_namespaces or filters,
        "sockets": version >= landlock.SINCE_SOCKETS,
        "signal": in_namespaces or version >= landlock.SINCE_SCOPES,
    }
    return [guard for guard, holds in enforced.items() if not holds]
