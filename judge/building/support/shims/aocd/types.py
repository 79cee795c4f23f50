"""The names that scripts use in their type annotations."""

from typing import Any, Literal

AnswerValue = Any
PuzzlePart = Literal["a", "b"]
PuzzleStats = Submission = dict
