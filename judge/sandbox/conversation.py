"""Running a solution and an interactor that talk to each other.

The interactor sees the end of its input only after it has dealt with all that the solution said.
That makes the order of events, and so the blame, the same on every run.
"""

from __future__ import annotations

import select
import time
from dataclasses import dataclass, replace
from functools import partial

from judge.content import Bytes
from judge.model.limits import Limits
from judge.sandbox.execution import Command, Exceeded, Execution, Idle
from judge.sandbox.links import DirectLink, Link, RelayedLink
from judge.sandbox.sandbox import Sandbox
from judge.sandbox.transcript import INTERACTOR, SOLUTION, Transcript

_BACKSTOP = 10  # Times the wall-clock limit, for two that keep talking.
_POLL_MS = 20
_LONGEST_IDLE_STEP = 0.2  # A longer gap between two looks was spent on work, or by the judge.


@dataclass(frozen=True)
class Ending:
    solution: Execution
    interactor: Execution
    interactor_first: bool  # It ended before it could know of the solution's end.
    stalled: bool  # Each was waiting for the other.
    transcript: tuple[str, ...]


class TooManyTurns(Exception):
    """The conversation was stopped, because it is too long to be relayed."""


@dataclass
class _Side:
    sandbox: Sandbox
    input: Link
    output: Link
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

    def run(self, solution: tuple[Sandbox, Command], interactor: tuple[Sandbox, Command]) -> Ending:
        questions, replies = self._links()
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
        return Ending(run, theirs, first, self._stalled, self._transcript.last_lines())

    def _links(self) -> tuple[Link, Link]:
        """From the solution to the interactor, and back."""
        if self._direct:
            return DirectLink(holds_end_of_file=True), DirectLink(holds_end_of_file=False)
        record = self._transcript.record
        return RelayedLink(partial(record, SOLUTION)), RelayedLink(partial(record, INTERACTOR))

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
            self._wind_up(all_idle or (solution.ended.succeeded and not self._exceeded))
        elif all_idle:
            self._on_stall()

    def _wind_up(self, interactor_is_ready: bool) -> None:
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
        hopeless = stuck or self._idle_seconds > self._limits.wall_time
        # The solution may have closed its output. A direct link does not show that, so try it.
        closed = solution.output.writer_closed or (self._direct and hopeless)
        if closed and not self._end_shown and not interactor.ended:
            self._show_end()
        elif hopeless:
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
