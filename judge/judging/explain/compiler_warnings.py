"""The compiler's warnings that usually mean a bug."""

from __future__ import annotations

import re

from judge.building.build_errors import BuildFailure
from judge.building.traces import OwnFiles
from judge.judging.explain.failed_run import Clue, FailedRun
from judge.user_patterns import search_lines

_MOST_SHOWN = 4


def warning_clues(failed: FailedRun) -> list[Clue]:
    language = failed.program().language
    if not language.warning_flags or not language.bug_warnings:
        return []
    try:
        program = failed.program(language.warning_flags)
    except BuildFailure:
        return []
    own = OwnFiles(program)
    clues = []
    lead_in: list[str] = []  # The lines that say where a library's function was inlined.
    for line in program.compiler_messages().split("\n"):
        where, is_warning, text = line.partition(": warning: ")
        if not is_warning:
            lead_in = [*lead_in, line] if "inlined from" in line else []
        elif search_lines(language.bug_warnings, text):
            # From a library's line, only an unset value leads back to a bug of the caller's.
            lines = [where, *lead_in] if "uninitialized" in text else [where]
            if place := next(own.places_in("\n".join(lines)), None):
                said = re.sub(r" \[-W.*\]$", "", text)
                clues.append(Clue(f"the compiler warns: {said}", place))
    return list(dict.fromkeys(clues))[:_MOST_SHOWN]
