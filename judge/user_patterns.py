"""Regular expressions that users wrote. A search has a time limit, and Ctrl-C stops it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from judge.errors import JudgeError

if TYPE_CHECKING:
    import regex

_SECONDS = 2.0
_CHARACTERS_A_SECOND = 2_000_000  # A long text gets more time, since any search must read it.
_LONGEST_SHOWN = 80


class BadPattern(JudgeError):
    """The text is not a regular expression."""


class SlowPattern(JudgeError):
    """A search was stopped at its time limit, so nobody knows whether the pattern matches."""


class UserPattern:
    """A pattern in the syntax of `re`. `flags` are `re.MULTILINE`, `re.IGNORECASE` and the like."""

    def __init__(self, source: str, flags: int = 0, title: str = "") -> None:
        """`title` is what the user wrote, if `source` was made from that."""
        self._title = title or source
        self._compiled = _compiled(source, flags)

    def search(self, text: str) -> regex.Match[str] | None:
        try:
            return self._compiled.search(text, timeout=_seconds_for(text))
        except TimeoutError:
            raise self._too_slow(text) from None

    def fullmatch(self, text: str) -> regex.Match[str] | None:
        try:
            return self._compiled.fullmatch(text, timeout=_seconds_for(text))
        except TimeoutError:
            raise self._too_slow(text) from None

    def finditer(self, text: str) -> Iterator[regex.Match[str]]:
        """Give all the matches. They share one time limit."""
        try:
            return iter(list(self._compiled.finditer(text, timeout=_seconds_for(text))))
        except TimeoutError:
            raise self._too_slow(text) from None

    def _too_slow(self, text: str) -> SlowPattern:
        shown = self._title[:_LONGEST_SHOWN] + "..." * (len(self._title) > _LONGEST_SHOWN)
        return SlowPattern(
            f"the pattern `{shown}` takes too long on a text of {len(text):,} characters",
            hint="Write it so that a text can match in only one way. A repeat inside a repeat,"
            " as in `(a+)+`, is the usual cause.",
        )


def search_lines(pattern: str, text: str) -> regex.Match[str] | None:
    """Search with a setting that may be empty, in which `^` and `$` match at each line."""
    return UserPattern(pattern, re.MULTILINE).search(text) if pattern and text else None


def _seconds_for(text: str) -> float:
    return _SECONDS + len(text) / _CHARACTERS_A_SECOND


@lru_cache(256)
def _compiled(source: str, flags: int) -> regex.Pattern[str]:
    import regex

    # The two packages give some flags different numbers.
    named = sum(getattr(regex, str(flag.name)) for flag in re.RegexFlag(flags))
    try:
        return regex.compile(source, named)
    except regex.error as error:
        raise BadPattern(f"`{source}` is not a regular expression: {error}") from None
