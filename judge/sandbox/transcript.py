"""What is kept of a conversation: its last lines, and the start of the solution's output."""

from __future__ import annotations

from collections import deque

from judge.content import decode

SOLUTION, INTERACTOR = "solution", "interactor"
_KEPT_BYTES = 4096
_KEPT_LINES = 16


class Transcript:
    def __init__(self) -> None:
        self.turns = 0  # How often the speaker has changed.
        self.solution_output = b""
        self._last_turns: deque[tuple[str, bytes]] = deque(maxlen=_KEPT_LINES)

    def record(self, speaker: str, data: bytes) -> None:
        if speaker == SOLUTION:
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
