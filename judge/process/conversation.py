"""Two programs that talk, with the judge passing their words on.

Because the judge stands between them, neither can block on a full pipe or die of a closed one, and
each learns of the other's end only when the judge says so. That makes the order of events the same
on every run: an interactor gets end-of-file only after it has dealt with all that was said to it.
"""

from __future__ import annotations

import os
import select
import time
from dataclasses import dataclass, replace

from judge.content import Bytes, decode
from judge.model.limits import Limits
from judge.process.cell import Cell
from judge.process.execution import Breach, Command, Execution, Idle

_KEPT_BYTES = 4096
_KEPT_LINES = 16
_LARGEST_BACKLOG = 64 << 20
_PATIENCE = 10  # Times the wall-clock limit, for two that keep talking.


@dataclass(frozen=True)
class Conversation:
    solution: Execution
    interactor: Execution
    interactor_first: bool  # It ended before it could know of the solution's end.
    stalled: bool  # Each was waiting for the other.
    transcript: tuple[str, ...]


class _Side:
    def __init__(self, name: str, cell: Cell, command: Command, limits: Limits) -> None:
        self.name = name
        self.cell = cell
        self.ended: Execution | None = None
        self.said = 0
        self.first_words = b""
        self.backlog = bytearray()  # Said to it, and not yet taken.
        self.idle: Idle | None = None
        self.asked = False
        (their_input, ear), (mouth, their_output) = os.pipe(), os.pipe()
        self.ear: int | None = ear
        self.mouth: int | None = mouth
        os.set_blocking(ear, False)
        os.set_blocking(mouth, False)
        try:
            cell.start(command, limits, pipes=(their_input, their_output))
        finally:
            os.close(their_input)
            os.close(their_output)

    def ask_idle(self) -> None:
        if not self.asked and not self.ended:
            self.asked = True
            self.cell.tell_when_idle()

    def deliver(self) -> None:
        try:
            if self.ear is not None and self.backlog:
                del self.backlog[: os.write(self.ear, self.backlog[: 1 << 16])]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.close_ear()

    def close_ear(self) -> None:
        if self.ear is not None:
            os.close(self.ear)
        self.ear = None
        self.backlog.clear()

    def close_mouth(self) -> None:
        if self.mouth is not None:
            os.close(self.mouth)
        self.mouth = None


class Relay:
    """One conversation. Only if the interactor exits with `accepting` may the solution go on."""

    def __init__(self, accepting: int, limits: Limits, interactor_limits: Limits) -> None:
        self._accepting = accepting
        self._limits = limits
        self._interactor_limits = interactor_limits
        self._words: list[tuple[str, bytes]] = []
        self._breach: Breach | None = None
        self._quiet = False  # Nothing was said since they were asked whether they are idle.
        self._told_of_end: float | None = None

    def run(self, solution: tuple[Cell, Command], interactor: tuple[Cell, Command]) -> Conversation:
        patience = _PATIENCE * self._limits.wall_time
        their_limits = replace(
            self._interactor_limits, wall=patience + self._interactor_limits.wall_time
        )
        self._interactor = _Side("interactor", *interactor, their_limits)
        self._solution = _Side("solution", *solution, replace(self._limits, wall=patience))
        self._deadline = time.monotonic() + self._limits.wall_time
        sides = self._solution, self._interactor
        try:
            while not (self._solution.ended and self._interactor.ended):
                self._step()
        finally:
            for side in sides:
                side.close_ear()
                side.close_mouth()
                side.cell.broken |= side.ended is None
        run = replace(
            self._solution.ended, stdout=Bytes(self._solution.first_words), limits=self._limits
        )
        run = replace(run, breach=self._breach or run.breach)
        theirs = self._interactor.ended
        if theirs.breach is Breach.STOPPED:
            theirs = replace(theirs, breach=Breach.WALL)
        stalled = self._breach is Breach.WALL and self._told_of_end is not None
        return Conversation(run, theirs, self._told_of_end is None, stalled, self._transcript())

    def _step(self) -> None:
        solution, interactor = self._solution, self._interactor
        pairs = (solution, interactor), (interactor, solution)
        poller = select.poll()
        for side, other in pairs:
            if side.mouth is not None and len(other.backlog) < _LARGEST_BACKLOG:
                poller.register(side.mouth, select.POLLIN)
            if side.ear is not None and side.backlog:
                poller.register(side.ear, select.POLLOUT)
            if not side.ended:
                poller.register(side.cell, select.POLLIN)
        ready = {descriptor for descriptor, _ in poller.poll(20)}
        for side, other in pairs:
            if side.mouth in ready:
                self._hear(side, other)
            if side.ear in ready:
                side.deliver()
            if not side.ended and side.cell.fileno() in ready:
                event, side.asked = side.cell.next_event(), False
                side.idle, side.ended = (event, None) if isinstance(event, Idle) else (None, event)
                while side.ended and self._hear(side, other):
                    pass
                self._quiet &= not side.ended
        self._decide(lull=not ready)

    def _hear(self, side: _Side, other: _Side) -> bool:
        if side.mouth is None:
            return False
        try:
            words = os.read(side.mouth, 1 << 16)
        except BlockingIOError:
            return False
        if not words:
            side.close_mouth()
            return False
        self._quiet = False
        side.said += len(words)
        side.first_words += words[: _KEPT_BYTES - len(side.first_words)]
        words_before = (
            self._words.pop()[1] if self._words and self._words[-1][0] == side.name else b""
        )
        self._words = [
            *self._words[-_KEPT_LINES:],
            (side.name, (words_before + words)[-_KEPT_BYTES:]),
        ]
        if other.ear is not None:
            other.backlog += words
            other.deliver()
        return True

    def _decide(self, lull: bool) -> None:
        solution, interactor = self._solution, self._interactor
        if solution.said > self._limits.output:
            self._stop_solution(Breach.OUTPUT)
        if interactor.ended:
            interactor.close_ear()
            if interactor.ended.status != self._accepting:
                self._stop_solution(None)
            elif not solution.backlog:
                solution.close_ear()
        if not solution.ended:
            late = time.monotonic() > self._deadline
            if (late or lull) and self._all_idle():
                # Two that are both reading would wait for ever, so there is no need to see it out.
                stuck = all(
                    not one.ended and one.idle == Idle(True) for one in (solution, interactor)
                )
                if late or stuck:
                    self._stop_solution(Breach.WALL)
                self._quiet = False
            return
        solution.close_ear()
        if self._told_of_end is None and not interactor.ended:
            # After a clean end the order does not matter, so there is no need to wait.
            clean = solution.ended.succeeded and not self._breach
            if (clean and not interactor.backlog) or self._all_idle():
                interactor.close_ear()
                self._told_of_end = time.monotonic()
        elif time.monotonic() > (self._told_of_end or 0) + self._interactor_limits.wall_time:
            interactor.cell.stop()

    def _all_idle(self) -> bool:
        running = [side for side in (self._solution, self._interactor) if not side.ended]
        if not self._quiet and not any(side.asked for side in running):
            self._quiet = True
            for side in running:
                side.idle = None
                side.ask_idle()
        return self._quiet and all(side.idle for side in running)

    def _stop_solution(self, breach: Breach | None) -> None:
        self._breach = self._breach or breach
        if not self._solution.ended:
            self._solution.cell.stop()

    def _transcript(self) -> tuple[str, ...]:
        lines = [
            f"{name:>10}: {decode(line[:200])}"
            for name, words in self._words
            for line in words.removesuffix(b"\n").split(b"\n")[-_KEPT_LINES:]
        ]
        return tuple(lines[-_KEPT_LINES:])
