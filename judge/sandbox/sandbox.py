"""A long-lived sandbox, in which programs run one after another.

The judge shares two files with it, for standard input and output. Files cannot deadlock, and a
solution may ask for their size. The other end of the socket is in `inside/`.
"""

from __future__ import annotations

import contextlib
import os
import select
import socket
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from judge import log
from judge.content import Bytes, Content, OpenFile, RawFile, decode
from judge.errors import JudgeError
from judge.model.limits import Limits
from judge.sandbox import reads, turns
from judge.sandbox.execution import Aborted, Command, Exceeded, Execution, Idle, Trace
from judge.sandbox.fork_server import ForkServer, clean_environment
from judge.sandbox.inside import wire
from judge.sandbox.inside.folders import empty_folder, remove_attributes
from judge.sandbox.memory_files import anonymous_file, renew, reset
from judge.sandbox.policy import FilePolicy
from judge.sandbox.slots import RunSlots

_SMALL_OUTPUT = 1 << 14
NO_INPUT = Bytes()
_WHAT_WOULD_HELP = """\
It needs Linux 5.13 or later on x86-64 or arm64, with Landlock or with user namespaces.
A Linux virtual machine or container will do. If you trust this code with all of your files,
give --trusted and not --untrusted. In Python, that is untrusted=False."""


class Sandbox:
    def __init__(
        self,
        root: Path,
        policy: FilePolicy,
        contained: bool,
        queue_lock: int,
        fork_server: ForkServer,
    ) -> None:
        """Start it, without waiting. `root` holds each sandbox's folder, hidden from the others."""
        root.mkdir(mode=0o700, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=root, prefix=""))
        # An isolated sandbox may keep its scratch folder in memory. This is then a link to it.
        self.scratch = folder / "scratch" if policy.isolation else folder
        self._scratch_handles: list[int] = []
        self.broken = False
        self.trace: Trace | None = None  # It is told of each run.
        # It gives a native launcher, to use in the shell's place.
        self.find_launcher: Callable[[], str | None] = lambda: None
        self._root = str(root)
        self._clear = renew if policy.isolation else reset
        self.policy = policy
        self._replacement = self.scratch.with_name(f"{self.scratch.name}.input")
        if policy.replaced:
            self._replacement.touch()
        self._input_files: list[reads.File] = []
        self._aborted = False
        self._last_asked: object = None
        self._limits = Limits()
        self._last_request = b""
        self._stdin, self._stdout = anonymous_file(), anonymous_file()
        self._socket, self._their_socket = socket.socketpair()
        self._env = clean_environment() | {"HOME": str(self.scratch), "TMPDIR": str(self.scratch)}
        if policy.isolation:
            self._env["LOGNAME"] = "judge"  # It has no /etc/passwd in which to look up its user.
            self._env["PYTHONUSERBASE"] = os.devnull  # A launcher must load no code from HOME.
        self._ended = fork_server.start(self._their_socket)
        plan: dict[str, object] = {
            "contained": contained,
            "folder": str(folder),
            "scratch": str(self.scratch),
            "isolation": None,
            "traced": policy.traced,
            "hidden": [*policy.hidden, str(root)],
            "writable": [*map(str, policy.writable), str(self.scratch)],
            "replaced": dict.fromkeys(policy.replaced, str(self._replacement)),
        }
        if policy.isolation:
            from judge.sandbox.isolated_root import shared_steps

            plan["isolation"] = shared_steps(policy, self._root), policy.isolation.scratch_bytes
        self._send(wire.pack(plan), (self._stdin, self._stdout, queue_lock))

    def unenforced(self) -> list[str]:
        """The guards that this system could not give; see `guards.py`."""
        return self._sandbox_facts[0]

    def replaces(self, path: Path) -> bool:
        """Whether a program that opens this file gets the run's input. That needs namespaces."""
        return str(path) in self.policy.replaced and self._sandbox_facts[1]

    @cached_property
    def _sandbox_facts(self) -> tuple[list[str], bool]:
        # On macOS a socket can break if its sender closes it before it has arrived.
        poller = select.poll()
        for descriptor in (self._socket.fileno(), self._ended):
            poller.register(descriptor, select.POLLIN)
        poller.poll()
        self._their_socket.close()
        try:
            unenforced, has_namespaces = self._receive()
        except SandboxFailure as failure:
            if not self.policy.isolation:
                raise
            cause = failure.cause if sys.platform == "linux" else "this system is not Linux"
            cause = f"other people's code cannot be isolated here: {cause}"
            raise CannotIsolate(cause, hint=_WHAT_WOULD_HELP) from None
        for handle in self._scratch_handles:
            self.scratch.symlink_to(f"/proc/self/fd/{handle}")
        return unenforced, has_namespaces

    def renew(self) -> None:
        """Make the scratch folder empty."""
        if self.policy.isolation:
            self.unenforced()  # Its scratch folder exists only once it has started.
        empty_folder(f"{self.scratch}/")

    def left_file(self, name: str) -> RawFile | None:
        """A file that a program left. Links are not followed: they could name an answer."""
        path = Path(os.path.normpath(self.scratch / name))
        try:
            folders = (self.scratch / up for up in path.relative_to(self.scratch).parents[:-1])
            plain = stat.S_ISREG(path.lstat().st_mode) and not any(map(os.path.islink, folders))
        except (OSError, ValueError):
            return None
        return RawFile(path) if plain and os.access(path, os.R_OK) else None

    def run(self, command: Command, limits: Limits, stdin: Content = NO_INPUT) -> Execution:
        self.feed(stdin)
        self.start(command, limits)
        turns.give_up()
        try:
            return self.finish()
        finally:
            turns.take()

    def run_in_slot(
        self, command: Command, limits: Limits, slots: RunSlots, alone: bool
    ) -> Execution:
        """Run a solution on the input that was fed. The slot is held for as little as can be."""
        request = self._request(command, limits, queued=slots.queues)
        with slots.hold(alone, may_queue=True):
            self._send(request, self._new_streams)
            message = self._receive()
        return self._execution(message)

    def feed(self, stdin: Content, copies: Iterable[str] = ()) -> None:
        """Set the next run's input. `copies` are files in the scratch folder that also hold it."""
        self._input_files = [self.scratch / name for name in copies]
        if self.policy.replaced:
            stdin.write_to(self._replacement)
            remove_attributes(str(self._replacement))
            self._input_files.append(self._replacement)
        self._clear(self._stdin)
        size = 0
        for chunk in stdin.chunks():
            while chunk:
                written = os.pwrite(self._stdin, chunk, size)
                size, chunk = size + written, chunk[written:]
        for file in (self._stdin, *self._input_files):
            reads.mark_unread(file)

    def read_stdin(self) -> bool:
        """Whether the last run is known to have read from its standard input."""
        return bool(os.lseek(self._stdin, 0, os.SEEK_CUR)) or reads.was_read(self._stdin)

    def left_input_unread(self) -> bool:
        """Whether the last run is known to have read no part of its input, in any of its places."""
        if self.read_stdin() or any(map(reads.was_read, self._input_files)):
            return False
        return self._stdin_records_reads and (not self._input_files or self._files_record_reads)

    @cached_property
    def _stdin_records_reads(self) -> bool:
        with open(anonymous_file(), "rb") as probe:
            return reads.records_reads(probe.fileno())

    @cached_property
    def _files_record_reads(self) -> bool:
        if self._scratch_handles:
            return True
        with tempfile.TemporaryFile(dir=self.scratch.parent) as probe:
            return reads.records_reads(probe.fileno())

    def start(self, command: Command, limits: Limits, pipes: tuple[int, ...] = ()) -> None:
        """Begin a run. `pipes` replace its standard input and output."""
        self._send(self._request(command, limits), pipes or self._new_streams)

    @property
    def _new_streams(self) -> tuple[int, ...]:
        return (self._stdin, self._stdout) if self.policy.isolation else ()

    def _request(self, command: Command, limits: Limits, queued: bool = False) -> bytes:
        self.unenforced()
        self._clear(self._stdout)
        log.debug("running %s", command)
        launcher = self.find_launcher()
        asked = command, limits, queued, launcher, self.policy.isolation
        if asked != self._last_asked:  # Most runs repeat the last one.
            self._last_asked, self._limits = asked, limits
            request: dict[str, object] = {
                "argv": command.argv,
                "warm_words": command.warm_words,
                "env": {**self._env, **command.env},
                "folder": command.folder,
                "cpu": limits.time * limits.overrun,
                "wall": limits.wall_time,
                "memory": limits.memory,
                "output": limits.output,
                "processes": limits.processes,
                "queued": queued,
                "launcher": (launcher,) if launcher else (),
            }
            if self.policy.isolation:
                from judge.sandbox.isolated_root import own_steps

                request["own"] = own_steps(self.policy, self._root)
            self._last_request = wire.pack(request)
        return self._last_request

    def stop(self) -> None:
        self._send(wire.pack(wire.STOP))

    def fileno(self) -> int:
        """Give a descriptor that is readable once there is an event."""
        return self._socket.fileno()

    def tell_when_idle(self) -> None:
        """Ask for an event once nothing in the run has anything to do."""
        self._send(wire.pack(wire.IDLE))

    def finish(self) -> Execution:
        return self._execution(self._receive())

    def next_event(self) -> Execution | Idle:
        message = self._receive()
        return Idle(**message) if isinstance(message, dict) else self._execution(message)

    def _execution(self, message: Any) -> Execution:
        status, exceeded, cpu, wall, memory, stderr, paths = message
        if self.trace:
            self.trace.add(paths, self._root)
        if not exceeded and cpu > self._limits.time:  # It was allowed to overrun.
            exceeded = Exceeded.CPU
        stdout: Content = Bytes(os.pread(self._stdout, _SMALL_OUTPUT, 0))
        if len(stdout.read()) == _SMALL_OUTPUT:
            stdout = OpenFile(self._stdout, os.fstat(self._stdout).st_size)
        over_limit = Exceeded(exceeded) if exceeded else None
        run = Execution(status, over_limit, cpu, wall, memory, stdout, decode(stderr), self._limits)
        log.debug("it %s", run)
        return run

    def abort(self) -> None:
        """Tell it to end with all that runs in it. Any thread may call this."""
        self._aborted = True
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.abort()
        self._their_socket.close()
        os.read(self._ended, 1)
        self._socket.close()
        for descriptor in (self._ended, self._stdin, self._stdout, *self._scratch_handles):
            os.close(descriptor)

    def _send(self, packet: bytes, descriptors: tuple[int, ...] = ()) -> None:
        try:
            wire.send(self._socket, packet, descriptors)
        except OSError:
            return  # The next receive reports a sandbox that is gone.

    def _receive(self) -> Any:
        message, handles = wire.receive(self._socket)
        self._scratch_handles += handles
        if message is None or isinstance(message, str):
            self.broken = True
            if self._aborted:
                raise Aborted
            raise SandboxFailure(message or "the sandbox's supervisor was killed")
        return message


class SandboxFailure(JudgeError):
    """The runner failed, which says nothing about the program."""


class CannotIsolate(JudgeError):
    """This system has no way to isolate a program. It ends the command, and is no verdict."""
