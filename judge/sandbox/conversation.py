"""Running a solution and an interactor that talk to each other.

The interactor sees the end of its input only after it has dealt with all that the solution said.
That makes the order of events, and so the blame, the same on every run.
"""

from __future__ import annotations

import fcntl
import os
import select
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from judge.content import Bytes, decode
from judge.data_class import DataClass
from judge.model.limits import Limits
from judge.sandbox.execution import Command, Exceeded, Execution, Idle
from judge.sandbox.sandbox import Sandbox

_BACKSTOP = 10  # Times the wall-clock limit, for two that keep talking.
_POLL_MS = 20
_LONGEST_IDLE_STEP = 0.2  # A longer gap between two looks was spent on work, or by the judge.
_CHUNK = 1 << 16
_LARGEST_BACKLOG = 64 << 20
_DIRECT_PIPE_SIZE = 1 << 20  # The most that Linux gives an ordinary user.
_SOLUTION, _INTERACTOR = "solution", "interactor"
_KEPT_BYTES = 4096
_KEPT_LINES = 16


class ConversationResult(DataClass, frozen=True):
    solution: Execution
    interactor: Execution
    interactor_first: bool  # It ended before it could know of the solution's end.
    stalled: bool  # Each was waiting for the other.
    transcript: tuple[str, ...]


class TooManyTurns(Exception):
    """The conversation was stopped, because it is too long to be relayed."""


class _Side(DataClass):
    sandbox: Sandbox
    input: Channel
    output: Channel
    ended: Execution | None = None
    idle: Idle | None = None
    asked: bool = False  # Whether it is idle. It answers once it is.


class Conversation:
    def __init__(
        self,
        accepting: int,
        limits: Limits,
        interactor_limits: Limits,
        direct: bool = False,
        most_turns: int | None = None,
    ) -> None:
        """`accepting` is the interactor's exit status after which the solution may go on."""
        self._accepting = accepting
        self._limits = limits
        self._interactor_limits = interactor_limits
        self._direct = direct
        self._most_turns = most_turns
        self._transcript = Transcript()
        self._exceeded: Exceeded | None = None
        self._stalled = False
        self._end_shown = False  # The interactor may know that the solution has no more to say.
        self._solution_ended_at: float | None = None
        self._last_look: tuple[object, float] = (None, 0.0)
        self._idle_seconds = 0.0

    def run(
        self, solution: tuple[Sandbox, Command], interactor: tuple[Sandbox, Command]
    ) -> ConversationResult:
        questions, replies = self._channels()
        self._solution = _Side(solution[0], replies, questions)
        self._interactor = _Side(interactor[0], questions, replies)
        self._sides = self._solution, self._interactor
        try:
            self._start(solution[1], interactor[1])
            while not (self._solution.ended and self._interactor.ended):
                self._step()
        finally:
            for side in self._sides:
                side.output.close()
                side.sandbox.broken |= side.ended is None
        if self._is_too_long():
            raise TooManyTurns
        run, theirs = self._solution.ended, self._interactor.ended
        first = not self._end_shown or (run.exceeded is Exceeded.STOPPED and not self._exceeded)
        output = Bytes(self._transcript.solution_output)
        run = replace(
            run, stdout=output, limits=self._limits, exceeded=self._exceeded or run.exceeded
        )
        if theirs.exceeded is Exceeded.STOPPED:
            theirs = replace(theirs, exceeded=Exceeded.WALL)
        return ConversationResult(run, theirs, first, self._stalled, self._transcript.last_lines())

    def _channels(self) -> tuple[Channel, Channel]:
        """From the solution to the interactor, and back."""
        if self._direct:
            return DirectChannel(holds_end_of_file=True), DirectChannel(holds_end_of_file=False)
        record = self._transcript.record
        return RelayedChannel(partial(record, _SOLUTION)), RelayedChannel(
            partial(record, _INTERACTOR)
        )

    def _start(self, solution: Command, interactor: Command) -> None:
        theirs = self._interactor_limits
        backstop = _BACKSTOP * self._limits.wall_time + theirs.time
        starts = (
            (self._interactor, interactor, replace(theirs, wall=backstop + theirs.wall_time)),
            (self._solution, solution, replace(self._limits, wall=backstop)),
        )
        try:
            for side, command, limits in starts:
                pipes = side.input.readers_end, side.output.writers_end
                side.sandbox.start(command, limits, pipes=pipes)
        finally:
            for side in self._sides:
                side.output.handed_over()

    def _step(self) -> None:
        poller = select.poll()
        for side in self._sides:
            side.output.register(poller)
            if not side.ended:
                poller.register(side.sandbox, select.POLLIN)
        ready = {descriptor for descriptor, _ in poller.poll(_POLL_MS)}
        for side in self._sides:
            side.output.serve(ready)
            if not side.ended and side.sandbox.fileno() in ready:
                event, side.asked = side.sandbox.next_event(), False
                side.idle, side.ended = (event, None) if isinstance(event, Idle) else (None, event)
                if side.ended:
                    side.input.discard_the_rest()
        self._decide(all_idle=not ready and self._all_idle())

    def _decide(self, all_idle: bool) -> None:
        solution, interactor = self._sides
        if self._is_too_long():
            self._stop(solution)
            self._stop(interactor)
        if solution.output.bytes_seen > self._limits.output:
            self._stop(solution, Exceeded.OUTPUT)
        if interactor.ended and interactor.ended.status != self._accepting:
            self._stop(solution)
        if interactor.ended or interactor.output.writer_closed:
            interactor.output.send_end_of_file()
        if solution.ended and not interactor.ended:
            # After a clean end the order does not matter, so there is no need to wait.
            self._finish_interactor(all_idle or (solution.ended.succeeded and not self._exceeded))
        elif all_idle:
            self._on_stall()

    def _finish_interactor(self, interactor_is_ready: bool) -> None:
        if self._solution_ended_at is not None:
            if time.monotonic() > self._solution_ended_at + self._interactor_limits.wall_time:
                self._stop(self._interactor)
        elif interactor_is_ready:
            self._solution_ended_at = time.monotonic()
            self._show_end()

    def _on_stall(self) -> None:
        """Only the time in which neither side works counts against the wall-clock limit."""
        solution, interactor = self._sides
        # Two that are both reading would wait for ever, so there is no need to see it out.
        stuck = all(side.idle and side.idle.reading for side in self._sides)
        is_deadlocked = stuck or self._idle_seconds > self._limits.wall_time
        # The solution may have closed its output. A direct channel does not show that, so try it.
        closed = solution.output.writer_closed or (self._direct and is_deadlocked)
        if closed and not self._end_shown and not interactor.ended:
            self._show_end()
        elif is_deadlocked:
            self._stalled = not interactor.ended
            self._stop(solution, Exceeded.WALL)

    def _show_end(self) -> None:
        self._end_shown = True
        self._last_look = None, 0.0
        self._solution.output.send_end_of_file()

    def _all_idle(self) -> bool:
        """Whether two looks in a row found every program idle, with nothing written in between."""
        running = [side for side in self._sides if not side.ended]
        if any(side.asked for side in running):
            return False
        last_state, last_time = self._last_look
        state = [(side.idle, side.output.bytes_seen) for side in running]
        self._last_look = state, time.monotonic()
        for side in running:
            side.asked = True
            side.sandbox.tell_when_idle()
        if state != last_state or not all(side.idle for side in running):
            return False
        self._idle_seconds += min(time.monotonic() - last_time, _LONGEST_IDLE_STEP)
        return True

    def _is_too_long(self) -> bool:
        return self._most_turns is not None and self._transcript.turns > self._most_turns

    def _stop(self, side: _Side, exceeded: Exceeded | None = None) -> None:
        self._exceeded = self._exceeded or exceeded
        if not side.ended:
            side.sandbox.stop()


class Channel(ABC):
    """One direction of a conversation: from the program that writes to the program that reads.

    The writer never dies of a closed pipe, and the judge chooses the moment at which the reader
    sees the end of its input.
    """

    writers_end: int
    readers_end: int

    def __init__(self) -> None:
        self.bytes_seen = 0
        self.writer_closed = False  # It is known to have closed its output.
        self._source: int | None = None  # The judge reads from it what the writer sent.
        self._sink: int | None = None  # It keeps the reader's input open.

    @abstractmethod
    def handed_over(self) -> None:
        """Close what the judge no longer needs, now that the programs have their ends."""

    @abstractmethod
    def register(self, poller: select.poll) -> None: ...

    @abstractmethod
    def serve(self, ready: Collection[int]) -> None: ...

    @abstractmethod
    def send_end_of_file(self) -> None:
        """Let the reader see the end of its input, after all that was written."""

    @abstractmethod
    def discard_the_rest(self) -> None:
        """The reader has ended. Keep the writer from blocking."""

    def close(self) -> None:
        self._close_sink()
        if self._source is not None:
            os.close(self._source)
        self._source = None

    def _close_sink(self) -> None:
        if self._sink is not None:
            os.close(self._sink)
        self._sink = None

    def _read(self) -> bytes:
        assert self._source is not None
        try:
            data = os.read(self._source, _CHUNK)
        except BlockingIOError:
            return b""
        self.bytes_seen += len(data)
        self.writer_closed = not data
        return data


class RelayedChannel(Channel):
    """The judge copies the bytes, so it can record them, and a writer never blocks."""

    def __init__(self, record: Callable[[bytes], None]) -> None:
        super().__init__()
        self._record = record
        self._backlog = bytearray()
        self._ending = False
        self._source, self.writers_end = os.pipe()
        self.readers_end, self._sink = os.pipe()
        os.set_blocking(self._source, False)
        os.set_blocking(self._sink, False)

    def handed_over(self) -> None:
        os.close(self.writers_end)
        os.close(self.readers_end)

    def register(self, poller: select.poll) -> None:
        has_room = len(self._backlog) < _LARGEST_BACKLOG
        if self._source is not None and not self.writer_closed and has_room:
            poller.register(self._source, select.POLLIN)
        if self._sink is not None and self._backlog:
            poller.register(self._sink, select.POLLOUT)

    def serve(self, ready: Collection[int]) -> None:
        if self._source in ready:
            self._take()
        self._deliver()

    def send_end_of_file(self) -> None:
        while not self._ending and self._take():
            pass
        self._ending = True
        self._deliver()

    def discard_the_rest(self) -> None:
        self._close_sink()
        self._backlog.clear()

    def _take(self) -> bool:
        if data := self._read():
            self._record(data)
            if self._sink is not None:
                self._backlog += data
        return bool(data)

    def _deliver(self) -> None:
        try:
            if self._sink is not None and self._backlog:
                del self._backlog[: os.write(self._sink, self._backlog[:_CHUNK])]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.discard_the_rest()
        if self._ending and not self._backlog:
            self._close_sink()


class DirectChannel(Channel):
    """One pipe from writer to reader. The judge adds no delay, and sees nothing of what is said."""

    def __init__(self, holds_end_of_file: bool) -> None:
        super().__init__()
        self._holds_end_of_file = holds_end_of_file
        self._discarding = False
        self._source, self._sink = self.readers_end, self.writers_end = os.pipe()
        with suppress(AttributeError, OSError):
            fcntl.fcntl(self.writers_end, fcntl.F_SETPIPE_SZ, _DIRECT_PIPE_SIZE)

    def handed_over(self) -> None:
        if not self._holds_end_of_file:
            self._close_sink()

    def register(self, poller: select.poll) -> None:
        if self._discarding and not self.writer_closed:
            poller.register(self.readers_end, select.POLLIN)

    def serve(self, ready: Collection[int]) -> None:
        if self.readers_end in ready:
            self._read()

    def send_end_of_file(self) -> None:
        self._close_sink()

    def discard_the_rest(self) -> None:
        self._discarding = True


class Transcript:
    """What is kept of a conversation: its last lines, and the start of the solution's output."""

    def __init__(self) -> None:
        self.turns = 0  # How often the speaker has changed.
        self.solution_output = b""
        self._last_turns: deque[tuple[str, bytes]] = deque(maxlen=_KEPT_LINES)

    def record(self, speaker: str, data: bytes) -> None:
        if speaker == _SOLUTION:
            self.solution_output += data[: _KEPT_BYTES - len(self.solution_output)]
        if self._last_turns and self._last_turns[-1][0] == speaker:
            data = self._last_turns.pop()[1] + data
        else:
            self.turns += 1
        self._last_turns.append((speaker, data[-_KEPT_BYTES:]))

    def last_lines(self) -> tuple[str, ...]:
        lines = [
            f"{speaker:>10}: {decode(line[:200])}"
            for speaker, data in self._last_turns
            for line in data.removesuffix(b"\n").split(b"\n")[-_KEPT_LINES:]
        ]
        return tuple(lines[-_KEPT_LINES:])
