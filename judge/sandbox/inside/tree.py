"""Finding, measuring and ending the processes below this one."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from resource import struct_rusage

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Usage:
    """What one run's processes have used so far.

    This class measures a process group through `ps`.
    """

    poll_interval = 0.1

    def __init__(self, leader: int) -> None:
        self.leader = leader
        self.cpu = 0.0
        self.paused = 0.0  # Seconds in which the whole sandbox stood still.
        self.memory = 0
        self.processes = 1
        self.runnable = False
        self.reading = False
        self.writes: int | None = None  # Calls so far, where the system counts them.
        self._reaped_cpu = 0.0

    def add_reaped(self, usage: struct_rusage) -> None:
        self._reaped_cpu += usage.ru_utime + usage.ru_stime
        self.cpu = max(self.cpu, self._reaped_cpu)
        self.memory = max(self.memory, usage.ru_maxrss * _MAXRSS_UNIT)

    def sample(self, spared: set[int], memory_limit: int, states: bool) -> None:
        from subprocess import run

        listing = run(["ps", "-A", "-o", "pgid=,rss=,time=,stat="], capture_output=True).stdout
        rows = [row for row in map(bytes.split, listing.splitlines()) if int(row[0]) == self.leader]
        clocks = [row[2].split(b":")[::-1] for row in rows]
        cpu = sum(float(unit) * 60**place for clock in clocks for place, unit in enumerate(clock))
        self.cpu = max(self.cpu, cpu)
        self.memory = max(self.memory, sum(int(row[1]) for row in rows) * 1024)
        self.processes = len(rows)
        self.runnable = any(row[3].startswith(b"R") for row in rows)


class TreeUsage(Usage):
    """Measures every descendant, through /proc."""

    poll_interval = 0.01

    def __init__(self, leader: int) -> None:
        super().__init__(leader)
        self._own_ticks: dict[int, int] = {}
        self._samples = 0
        self._last_shared = 0

    def sample(self, spared: set[int], memory_limit: int, states: bool) -> None:
        ticks, resident, live = 0, 0, []
        for pid in descendants(spared):
            if fields := _stat(f"/proc/{pid}"):
                self._own_ticks[pid] = int(fields[11]) + int(fields[12])
                ticks += self._own_ticks[pid] + int(fields[13]) + int(fields[14])
                resident += int(fields[21]) * _PAGE
                if fields[0] != b"Z" or int(fields[17]) > 1:
                    live.append(pid)
        # A parent that ignores SIGCHLD never gets its children's time, so remember it as well.
        seen = sum(self._own_ticks.values()) * _TICK
        self.cpu = max(self.cpu, seen, self._reaped_cpu + ticks * _TICK)
        self.processes = len(live)
        self.runnable = states and any(map(_has_runnable_thread, live))
        self.reading = states and len(live) == 1 and _only_reads(live[0])
        self.writes = _write_calls(live) if states else None
        self._samples += 1
        if len(live) <= 1:
            self._last_shared = 0
            self.memory = max(self.memory, resident)
        elif resident > memory_limit or (resident > self.memory and self._samples % 5 == 0):
            # Forks share pages, so count each one's share. A vfork shows its parent's pages
            # twice for an instant, so believe only what two samples in a row agree on.
            shared = sum(map(_proportional_size, live))
            self.memory = max(self.memory, min(shared, self._last_shared))
            self._last_shared = shared


def descendants(spared: set[int]) -> list[int]:
    """List the processes below this one, with parents before their children."""
    children_of = _children if _LISTS_CHILDREN else _scan_for_children().__getitem__
    found = [pid for pid in children_of(os.getpid()) if pid not in spared]
    for pid in found:
        found.extend(children_of(pid))
    return found


def end_descendants(spared: set[int], usage: Usage | None = None) -> None:
    """Kill and reap until none is left. Orphans come to this process, their subreaper."""
    while found := descendants(spared):
        for pid in found:
            kill(pid)
        for pid in found:
            try:
                reaped = os.wait4(pid, 0)[2]
            except ChildProcessError:
                continue
            if usage:
                usage.add_reaped(reaped)


def kill(pid: int) -> None:
    """Kill a process, or with a negative id the group that it leads."""
    try:
        os.kill(pid, _signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 1 << 16)
        finally:
            os.close(descriptor)
    except OSError:
        return b""  # The process has just ended.


def _stat(folder: str) -> list[bytes]:
    """Read a process's fields after its name. The name may itself hold spaces and brackets."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _children(pid: int) -> list[int]:
    threads = ["/proc/thread-self"] if pid == os.getpid() else _threads(pid)
    return [int(child) for thread in threads for child in _read(f"{thread}/children").split()]


def _scan_for_children() -> dict[int, list[int]]:
    from collections import defaultdict

    children: dict[int, list[int]] = defaultdict(list)
    for name in filter(str.isdigit, os.listdir("/proc")):
        if fields := _stat(f"/proc/{name}"):
            children[int(fields[1])].append(int(name))
    return children


def _has_runnable_thread(pid: int) -> bool:
    return any(_stat(thread)[:1] in ([b"R"], [b"D"]) for thread in _threads(pid))


def _only_reads(pid: int) -> bool:
    """Whether only input can wake a process: its one thread reads a pipe, and it has no alarm."""
    fields = _stat(f"/proc/{pid}")
    alone = bool(fields) and fields[17] == b"1" and not int(fields[31]) >> (_signal.SIGALRM - 1) & 1
    return alone and _read(f"/proc/{pid}/wchan").endswith(b"pipe_read")


def _write_calls(pids: list[int]) -> int | None:
    counts = [_read(f"/proc/{pid}/io").partition(b"syscw:")[2].split()[:1] for pid in pids]
    return sum(int(count[0]) for count in counts) if all(counts) else None


def _proportional_size(pid: int) -> int:
    if after := _read(f"/proc/{pid}/smaps_rollup").partition(b"\nPss:")[2]:
        return int(after.split()[0]) * 1024
    fields = _stat(f"/proc/{pid}")
    return int(fields[21]) * _PAGE if fields else 0
