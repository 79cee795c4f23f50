"""What a page shows that a report does not keep: whole texts, and the frames of animations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from judge.data_class import DataClass, field
from judge.model.result import ResultKey


class Frame(NamedTuple):
    caption: str
    text: str

    def added_to(self, previous: Frame | None) -> str | None:
        """The new lines, if it is the previous frame with more lines under it."""
        if previous and self.text.startswith(previous.text + "\n"):
            return self.text[len(previous.text) + 1 :]
        return None


MOST_FRAMES = 105


class Attachments(DataClass):
    inputs: dict[tuple[str, str], bytes] = field(default_factory=dict)  # By problem and case.
    expected: dict[tuple[str, str, int | None], bytes] = field(default_factory=dict)  # And part.
    outputs: dict[ResultKey, bytes] = field(default_factory=dict)  # Those not whole in a result.
    frames: dict[tuple[str, str], Sequence[Frame]] = field(default_factory=dict)
