"""Case files that were saved in a way that programs do not read as their author meant.

A case's data stays as it is, since it may be binary on purpose. So such a file is a gap.
"""

from __future__ import annotations

from collections.abc import Iterable

from judge.content import TextFile, has_pasted_spaces, odd_saving
from judge.errors import JudgeError, short_path
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.problem import Case

_STEP = "Save such a file again as UTF-8, with ordinary spaces, and LF or CRLF line ends."


def gaps_in_files(cases: Iterable[Case]) -> list[Gap]:
    texts = (text for case in cases for text in (case.input, *case.expected.values()))
    by_cause: dict[str, list[str]] = {}
    for file in dict.fromkeys(text for text in texts if isinstance(text, TextFile)):
        try:
            start = next(file.chunks(), b"")
        except JudgeError:
            continue  # The run that needs the file says why it cannot be read.
        cause = "with no-break spaces" if has_pasted_spaces(start) else odd_saving(start)
        if cause:
            by_cause.setdefault(cause, []).append(short_path(file.path))
    return [
        counted_gap(GapKind.DOUBTFUL_FILE, len(names), "file", f"saved {cause}", names, _STEP)
        for cause, names in by_cause.items()
    ]
