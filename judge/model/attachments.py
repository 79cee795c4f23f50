"""What a page shows that a report does not keep: whole texts, and the frames of animations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from judge.model.frame import Frame
from judge.model.result import ResultKey

MOST_FRAMES = 105


@dataclass
class Attachments:
    inputs: dict[tuple[str, str], bytes] = field(default_factory=dict)  # By problem and case.
    expected: dict[tuple[str, str, int | None], bytes] = field(default_factory=dict)  # And part.
    outputs: dict[ResultKey, bytes] = field(default_factory=dict)  # Those not whole in a result.
    frames: dict[tuple[str, str], Sequence[Frame]] = field(default_factory=dict)
