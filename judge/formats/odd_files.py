"""Case files that do not hold what their author meant: oddly saved, or not really checked out.

A case's data stays as it is, since it may be binary on purpose. So such a file is a gap.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from judge.content import TextFile, has_pasted_spaces, odd_saving
from judge.errors import JudgeError, short_path
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.problem import Case
from judge.model.result import Reason

_STEP = "Save such a file again as UTF-8, with ordinary spaces, and LF or CRLF line ends."
# How a file starts when git has checked out something else in place of its content.
_STAND_INS = {
    b"\0GITCRYPT\0": "is locked by git-crypt",
    b"version https://git-lfs.github.com/spec/": "is only a pointer to a file in Git LFS",
}


def with_files_checked(cases: Iterable[Case]) -> tuple[list[Case], list[Gap]]:
    """Give an obstacle to each case with a stand-in, and a gap for each odd way of saving."""
    checked, by_cause = [], dict[str, dict[str, None]]()
    for case in cases:
        for file in (case.input, *case.expected.values()):
            if not isinstance(file, TextFile):
                continue
            start = _start_of(file)
            if state := next((s for mark, s in _STAND_INS.items() if start.startswith(mark)), ""):
                obstacle = Reason.MISSING_INPUT, f"{short_path(file.path)} {state}"
                case = replace(case, obstacle=obstacle)
            elif cause := "with no-break spaces" if has_pasted_spaces(start) else odd_saving(start):
                by_cause.setdefault(cause, {})[short_path(file.path)] = None
        checked.append(case)
    return checked, [
        counted_gap(GapKind.DOUBTFUL_FILE, len(names), "file", f"saved {cause}", [*names], _STEP)
        for cause, names in by_cause.items()
    ]


def _start_of(file: TextFile) -> bytes:
    try:
        return next(file.chunks(), b"")
    except JudgeError:
        return b""  # The run that needs the file says why it cannot be read.
