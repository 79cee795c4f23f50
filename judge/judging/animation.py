"""A case's frames, fetched from the visualizer in stretches as they are asked for."""

from __future__ import annotations

import json
from dataclasses import replace

from judge.content import Content
from judge.errors import JudgeError, Place
from judge.judging.session import Session
from judge.model.attachments import Frame
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import Problem

_MOST_KEPT = 3000
_LIMITS = replace(TOOL_LIMITS, time=20)


class VisualizerFailure(JudgeError):
    pass


class Animation:
    def __init__(
        self, session: Session, problem: Problem, text: Content, stretch: int = 500
    ) -> None:
        if problem.visualizer is None:
            hint = "Set `visualizer:` to a Python file that defines frames(text)."
            raise JudgeError(f"{problem.name} has no visualizer", hint=hint)
        self._session = session
        self._text = text
        self._stretch = stretch
        self._place = Place(problem.visualizer.path)
        self._program = session.tool(problem.visualizer, "visualizer")
        if not self._program.language.python:
            raise JudgeError("a visualizer must be a Python file", self._place)
        self._frames: dict[int, Frame] = {}
        self._length = float("inf")

    def frame(self, number: int) -> Frame | None:
        """Give a frame, or None if the animation has ended before it."""
        if number not in self._frames and number + 1 in self._frames:  # It is being run backward.
            self._fetch(max(number + 1 - self._stretch // 5, 0))
        if number not in self._frames and number < self._length:
            self._fetch(number)
        return self._frames.get(number)

    def last_before(self, number: int) -> int:
        """Give `number`, or the number of the last frame if the animation ends sooner."""
        low, high = 0, number + 1
        while low + 1 < high:
            middle = number if high > number else (low + high) // 2
            low, high = (middle, high) if self.frame(middle) else (low, middle)
        return low

    def _fetch(self, start: int) -> None:
        arguments, driver = (str(start), str(self._stretch)), "call_visualizer.py"
        with self._session.run_tool(self._program, arguments, self._text, _LIMITS, driver) as run:
            # The frames before a failure are good. The failure is met again on reaching it.
            lines = run.stdout.read().split(b"\n")[:-1]
            if not lines:
                cause = f"at frame {start}, the visualizer {run.ending()}"
                raise VisualizerFailure(cause, self._place, run.stderr[-2000:].strip())
        if len(self._frames) > _MOST_KEPT:
            self._frames.clear()
        for number, line in enumerate(lines, start):
            if (fields := json.loads(line)) is None:
                self._length = number
            else:
                self._frames[number] = Frame(fields[0], fields[1].removesuffix("\n"))
