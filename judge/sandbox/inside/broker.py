"""Answering the system calls of isolated programs that a fixed filter cannot decide."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import errno
import fcntl
import os
import select
import struct
import time

from .seccomp import ALLOW, ASK, WHOLE, Rule
from .system_calls import NUMBERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # It gives the call's result, or None to let the kernel do it. OSError makes the call fail.
    Handler = Callable[["Call"], int | None]

_RECEIVE, _SEND, _ADD_DESCRIPTOR, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
_NOTIFICATION = struct.Struct("QIIiIQ6q")
_CONTINUE, _AT_THIS_NUMBER, _WAKE_ON_THIS_CORE = 1, 1, 1
_NAMES = {number: name for name, number in NUMBERS.items()}
_USUAL_PATH, _LONGEST_PATH = 256, 4096
# For each call that sends a signal: the place of the signal among its arguments.
_SIGNAL_AT = {"kill": 1, "tkill": 1, "rt_sigqueueinfo": 1, "tgkill": 2, "rt_tgsigqueueinfo": 2}
# Go interrupts its own threads with SIGURG all the time. That signal harms nobody.
SIGNAL_RULES: dict[str, Rule] = {
    name: [(((place, WHOLE, _signal.SIGURG),), ALLOW), ((), ASK)]
    for name, place in _SIGNAL_AT.items()
}


class Call:
    """A system call whose thread waits for the answer."""

    def __init__(self, listener: int, notification: bytearray) -> None:
        self.listener = listener
        self.id, self.thread, _, self.number, _, _, *words = _NOTIFICATION.unpack(notification)
        self.name = _NAMES[self.number]
        self.arguments: list[int] = words

    def integer(self, place: int) -> int:
        """Read an argument that is a C int. The kernel ignores the upper half of its register."""
        return ((self.arguments[place] & WHOLE) ^ 0x80000000) - 0x80000000

    def read(self, place: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, self.arguments[place])
        finally:
            os.close(memory)

    def write(self, place: int, data: bytes) -> None:
        memory = os.open(f"/proc/{self.thread}/mem", os.O_WRONLY)
        try:
            os.pwrite(memory, data, self.arguments[place])
        finally:
            os.close(memory)

    def text(self, place: int) -> str:
        if b"\0" not in (data := self.read(place, _USUAL_PATH)):
            data = self.read(place, _LONGEST_PATH)
        return os.fsdecode(data.partition(b"\0")[0])

    def give(self, descriptor: int, flags: int, number: int | None = None) -> int:
        """Move a descriptor to the caller, and return the number that it has there."""
        way = 0 if number is None else _AT_THIS_NUMBER
        request = struct.pack("QIIII", self.id, way, descriptor, number or 0, flags & os.O_CLOEXEC)
        try:
            return int(fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, bytearray(request)))
        finally:
            os.close(descriptor)


class Broker:
    """It works only while the supervisor waits, so every wait must go through it."""

    def __init__(self, handlers: dict[str, Handler], running: Callable[[], list[int]]) -> None:
        """`running` lists the processes of the present run."""
        self._handlers = handlers | dict.fromkeys(_SIGNAL_AT, self._send_signal)
        self._running = running
        self._listeners: set[int] = set()
        self._postponed: list[Call] = []

    def listen(self, listener: int) -> None:
        os.set_inheritable(listener, False)
        self._listeners.add(listener)
        try:
            fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_THIS_CORE)
        except OSError:
            pass  # It is only for speed, and needs Linux 6.6.

    def wait(self, sources: list[int], seconds: float) -> list[int]:
        """Answer calls until some of the sources can be read, or the time is up."""
        return self._wait(sources, seconds, postpones_signals=False)

    def wait_for_launcher(self, sources: list[int], seconds: float) -> list[int]:
        """Signals must wait, because to judge one the supervisor asks this very launcher."""
        return self._wait(sources, seconds, postpones_signals=True)

    def _wait(self, sources: list[int], seconds: float, postpones_signals: bool) -> list[int]:
        deadline = time.monotonic() + seconds
        while True:
            while self._postponed and not postpones_signals:
                self._answer(self._postponed.pop(0))
            poller = select.poll()
            for descriptor in (*sources, *self._listeners):
                poller.register(descriptor, select.POLLIN)
            events = poller.poll(max(deadline - time.monotonic(), 0) * 1000)
            ready = [descriptor for descriptor, _ in events if descriptor in sources]
            # An answer may wait for a launcher in turn, which makes the other events stale.
            for listener, event in [pair for pair in events if pair[0] not in sources][:1]:
                if not event & select.POLLIN:
                    self._listeners.remove(listener)
                    self._postponed = [
                        call for call in self._postponed if call.listener != listener
                    ]
                    os.close(listener)
                elif call := _next_call(listener):
                    if postpones_signals and call.name in _SIGNAL_AT:
                        self._postponed.append(call)
                    else:
                        self._answer(call)
            if ready or time.monotonic() >= deadline:
                return ready

    def _answer(self, call: Call) -> None:
        result, error = None, 0
        try:
            result = self._handlers[call.name](call)
        except OSError as failure:
            result, error = 0, failure.errno or errno.EACCES
        answer = struct.pack("QqiI", call.id, result or 0, -error, _CONTINUE * (result is None))
        try:
            fcntl.ioctl(call.listener, _SEND, answer)
        except OSError:
            pass

    def _send_signal(self, call: Call) -> None:
        """Let a signal through if it stays within the run."""
        target = call.integer(0)
        if call.name == "kill" and target <= 0:  # A group has the number of its first process.
            target = -target or os.getpgid(call.thread)
        elif (target := process_of(target)) == process_of(call.thread):
            return
        if target not in self._running():
            raise OSError(errno.ESRCH, "it is not in this run")


def _next_call(listener: int) -> Call | None:
    notification = bytearray(_NOTIFICATION.size)
    try:
        fcntl.ioctl(listener, _RECEIVE, notification)
    except OSError:
        return None  # The caller was interrupted or killed.
    return Call(listener, notification)


def process_of(thread: int) -> int:
    try:
        with open(f"/proc/{thread}/status", "rb") as status:
            return int(status.read().partition(b"\nTgid:")[2].split()[0])
    except (OSError, IndexError):
        raise OSError(errno.ESRCH, "there is no such thread") from None
