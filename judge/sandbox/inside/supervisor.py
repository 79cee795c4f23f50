"""Run one program at a time: start it, hold it to its limits, end its whole tree, and report."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import fcntl
import os
import resource
import time

from . import tree, wire
from .folders import empty_folder, restore_mode
from .ipc import IpcCleaner
from .launchers import (
    Launcher,
    LaunchSettings,
    NativeLauncher,
    WarmLauncher,
    launch_directly,
    wait_for,
)
from .restrictions import Restrictions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .tracing import Tracer

    Request = dict[str, Any]

_STDERR_KEPT = 1 << 16  # testlib's message has its verdict first, and up to 32,000 letters.
_SMALLEST_FILE_LIMIT = 64 << 20  # A tight output limit must not break a program's own files.
_TASK_BACKSTOP = 2048  # The kernel's cap, for a burst between two polls. Threads count.
_MOST_LAUNCHERS = 12
_STARVED_FACTOR = 10  # Times the wall-clock limit, for a program that is waiting for a core.
_IDLE_POLLS = 3
_PER_RUN_PREFIX = "JUDGE_"
_SHORTEST_PAUSE = 0.25  # This process was not running, if it wakes so much later than it meant to.
USED_ONCE = "once"  # The key of a launcher that ends when its program starts.


class Supervisor:
    def __init__(
        self,
        channel: _socket.socket,
        files: list[int],
        scratch: str,
        restrictions: Restrictions | None,
        adopts: bool,
        in_namespaces: bool,
        own_folder: str | None = None,
        tracer: Tracer | None = None,
    ) -> None:
        """`own_folder` is emptied after each run."""
        self._channel = channel
        *self._files, self._queue_lock = files
        self._scratch = scratch
        self._restrictions = restrictions
        self._adopts = adopts
        self._in_namespaces = in_namespaces
        self._own_folder = own_folder
        self._ipc: IpcCleaner | None = None
        self._tracer = tracer
        self._wait = tracer.broker.wait if tracer else wait_for
        self._launchers: dict[object, Launcher] = {}
        self._failed_starters: set[tuple[str, ...]] = set()
        self._stderr_tail = b""
        self._stderr, self._their_stderr = os.pipe()
        self._wakeup, alarm = os.pipe()
        for descriptor in (self._stderr, self._wakeup, alarm):
            os.set_blocking(descriptor, False)
        for descriptor in files:
            os.set_inheritable(descriptor, False)
        _signal.signal(_signal.SIGINT, _signal.SIG_IGN)
        _signal.signal(_signal.SIGCHLD, lambda *_: None)
        _signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)

    def serve(self) -> None:
        """Serve runs until the judge hangs up or dies."""
        while True:
            request, pipes = wire.receive(self._channel)
            if request is None:
                return
            if request not in (wire.STOP, wire.IDLE):  # Those came too late for their run.
                wire.send(self._channel, wire.pack(self._run(request, pipes)))
                self._clean()

    def _clean(self) -> None:
        if self._own_folder:
            empty_folder(self._own_folder)
        if self._in_namespaces:
            self._ipc = self._ipc or IpcCleaner()
            self._ipc.clean()

    def _run(self, request: Request, pipes: list[int]) -> tuple[object, ...]:
        for descriptor in pipes:
            os.set_inheritable(descriptor, False)
        usage, started = self._start(request, pipes)
        for descriptor in pipes:  # When the program closes its end, the other side must see that.
            os.close(descriptor)
        status, exceeded = self._watch(request, usage, started)
        wall = time.monotonic() - started - usage.paused
        if status is None or not self._adopts:
            tree.kill(-usage.leader)
        if status is None:
            tree.kill(usage.leader)
            _, status, reaped = os.wait4(usage.leader, 0)
            usage.add_reaped(reaped)
        if request["queued"]:
            fcntl.lockf(self._queue_lock, fcntl.LOCK_UN)
        if self._adopts:
            tree.end_descendants(self._own_processes(), usage)
        while self._drain_stderr():
            pass
        exceeded = exceeded or self._exceeded(request, usage)
        code = os.waitstatus_to_exitcode(status)
        paths = self._tracer.paths if self._tracer else None
        return code, exceeded, usage.cpu, wall, usage.memory, self._stderr_tail, paths

    def _start(self, request: Request, pipes: list[int]) -> tuple[tree.Usage, float]:
        """Start the program, and say when that was."""
        fcntl.fcntl(self._their_stderr, fcntl.F_SETFL, 0)
        restore_mode(self._their_stderr)
        setting, command = self._setting(request, [*(pipes or self._files), self._their_stderr])
        if not self._adopts:
            started = self._begin(request)
            return tree.Usage(launch_directly(setting, *command)), started
        if pipes:
            self._shell(setting, USED_ONCE)
            launch = self._launchers.pop(USED_ONCE).launch_and_end
        else:
            starter = request["argv"][: request["warm_words"]] or request["launcher"]
            quick = starter and self._lasting_launcher(setting, starter, request["warm_words"] > 0)
            launch = (quick or self._shell(setting, setting.key)).launch
        started = self._begin(request)
        return tree.TreeUsage(launch(*command)), started

    def _setting(
        self, request: Request, streams: list[int]
    ) -> tuple[LaunchSettings, tuple[list[str], dict[str, str], str]]:
        """Split a request into what its launcher fixes, and the command for that launcher."""
        fixed = request["env"]
        per_run = {name: fixed.pop(name) for name in [*fixed] if name.startswith(_PER_RUN_PREFIX)}
        rlimits = {
            resource.RLIMIT_STACK: request["memory"],
            resource.RLIMIT_FSIZE: max(request["output"], _SMALLEST_FILE_LIMIT) + 1,
            resource.RLIMIT_CORE: 0,
        }
        if self._in_namespaces:  # Elsewhere this would count all of the user's processes.
            rlimits[resource.RLIMIT_NPROC] = _TASK_BACKSTOP
        setting = LaunchSettings(streams, fixed, self._scratch, rlimits, self._restrictions)
        setting.broker = self._tracer.broker if self._tracer else None
        return setting, (list(request["argv"]), per_run, request["folder"])

    def _begin(self, request: Request) -> float:
        """Wait until another sandbox's program has ended, if this run was sent ahead of time."""
        self._stderr_tail = b""
        if self._tracer:
            self._tracer.paths = {}  # Those so far are a launcher's, or the last run's.
        if request["queued"]:
            fcntl.lockf(self._queue_lock, fcntl.LOCK_EX)
        return time.monotonic()

    def _lasting_launcher(
        self, setting: LaunchSettings, starter: tuple[str, ...], is_python: bool
    ) -> Launcher | None:
        """Find or start the launcher that has this command. It is None if that does not work."""
        if starter in self._failed_starters:
            return None
        kind = WarmLauncher if is_python else NativeLauncher
        launcher = self._launcher((starter, setting.key), lambda: kind(setting, list(starter)))
        if launcher is None:
            self._failed_starters.add(starter)
        return launcher

    def _shell(self, setting: LaunchSettings, key: object) -> Launcher:
        if launcher := self._launcher(key, lambda: Launcher(setting)):
            return launcher
        raise OSError(f"cannot start /bin/sh: {self._stderr_tail.decode(errors='replace')}")

    def _launcher(self, key: object, start: Callable[[], Launcher]) -> Launcher | None:
        self._reap(None)
        if key in self._launchers and self._launchers[key].ready():
            return self._launchers[key]
        self._retire(key)
        if len(self._launchers) >= _MOST_LAUNCHERS:
            self._retire(next(iter(self._launchers)))
        tree.end_descendants(self._own_processes())
        launcher = self._launchers[key] = start()
        if launcher.ready():
            return launcher
        self._retire(key)
        self._drain_stderr()
        return None

    def _retire(self, key: object) -> None:
        """Drop a launcher. Its processes are no longer spared, so the next sweep ends them."""
        if launcher := self._launchers.pop(key, None):
            launcher.close()

    def _own_processes(self) -> set[int]:
        for key in [key for key, launcher in self._launchers.items() if not launcher.ready()]:
            self._retire(key)
        return {pid for launcher in self._launchers.values() for pid in launcher.pids()}

    def _watch(
        self, request: Request, usage: tree.Usage, started: float
    ) -> tuple[int | None, str | None]:
        """Wait for the program's status, or for a reason to end it."""
        sources = [self._wakeup, self._stderr, self._channel.fileno()]
        idle_polls_wanted = 0
        next_poll = started + usage.poll_interval
        while True:
            ready = self._wait(sources, max(next_poll - time.monotonic(), 0))
            # `docker pause` stops the program too, so that time is not the program's.
            if (late := time.monotonic() - next_poll) > _SHORTEST_PAUSE:
                usage.paused += late
            if self._stderr in ready:
                self._drain_stderr()
            if self._wakeup in ready:
                os.read(self._wakeup, 4096)
                if (status := self._reap(usage)) is not None:
                    return status, None
            if sources[2] in ready:
                if wire.receive(self._channel)[0] != wire.IDLE:
                    return None, "stopped"
                idle_polls_wanted = _IDLE_POLLS
            if late >= 0:
                overdue = (next_poll + late - started - usage.paused) / request["wall"]
                states = overdue >= 1 or idle_polls_wanted > 0
                usage.sample(self._own_processes(), request["memory"], states)
                if idle_polls_wanted:
                    idle_polls_wanted = _IDLE_POLLS if usage.runnable else idle_polls_wanted - 1
                    if not idle_polls_wanted:
                        progress = usage.cpu if usage.writes is None else usage.writes
                        wire.send(
                            self._channel,
                            wire.pack({"reading": usage.reading, "progress": progress}),
                        )
                if exceeded := self._exceeded(request, usage):
                    return None, exceeded
                if overdue >= (_STARVED_FACTOR if usage.runnable else 1):
                    status = self._reap(usage)  # A program that has just ended is not runnable.
                    return status, "wall" if status is None else None
                # A pause may also have begun since this process woke.
                if (busy := time.monotonic() - next_poll - late) > _SHORTEST_PAUSE:
                    usage.paused += busy
                next_poll += late + busy + usage.poll_interval

    def _reap(self, usage: tree.Usage | None) -> int | None:
        """Collect every child that has ended. Returns the program's status if it is among them."""
        leader_status = None
        while True:
            try:
                pid, status, reaped = os.wait4(-1, os.WNOHANG | os.WUNTRACED)
            except ChildProcessError:
                pid = 0
            if pid == 0:
                return leader_status
            if owners := [
                key for key, launcher in self._launchers.items() if pid in launcher.pids()
            ]:
                self._retire(owners[0])
            elif usage and not os.WIFSTOPPED(status):
                usage.add_reaped(reaped)
                if pid == usage.leader:
                    leader_status = status

    def _exceeded(self, request: Request, usage: tree.Usage) -> str | None:
        if os.fstat(self._files[1]).st_size > request["output"]:
            return "output"
        if usage.processes > request["processes"]:
            return "processes"
        if usage.memory > request["memory"]:
            return "memory"
        return "cpu" if usage.cpu > request["cpu"] else None

    def _drain_stderr(self) -> bool:
        try:
            piece = os.read(self._stderr, 1 << 16)
        except BlockingIOError:
            return False
        self._stderr_tail = (self._stderr_tail + piece)[-_STDERR_KEPT:]
        return True
