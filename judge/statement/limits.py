"""How large a statement may be. Real ones are far below each of these limits."""

from __future__ import annotations

from judge.errors import JudgeError

MOST_FILE_BYTES = 5_000_000  # A saved page carries its scripts and styles.
MOST_CHARACTERS = 200_000
MOST_DEPTH = 150
MOST_EXPANSIONS = 10_000
MOST_INCLUDED_FILES = 50


def check_length(length: int, most: int = MOST_CHARACTERS) -> None:
    if length > most:
        raise JudgeError(
            f"the statement is longer than {most:,} characters",
            hint="Keep only the text of one problem in it.",
        )


def too_deep() -> JudgeError:
    return JudgeError(
        "the statement's markup is nested too deeply",
        hint="Look for brackets or tags that are never closed.",
    )
