"""Sources in UTF-16 or UTF-32, which compilers and interpreters refuse."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from judge.content import text_of_file_bytes
from judge.errors import JudgeError

_MOST_STRAY_ZEROS = 2  # They do not stop a compiler, so a source that has them may work as it is.


def narrowed(source: bytes) -> bytes:
    """Convert such a source to UTF-8. Any other keeps its bytes, and so do its string literals."""
    return _without_zeros(source) if source.count(0) > _MOST_STRAY_ZEROS else source


@lru_cache(maxsize=16)
def _without_zeros(source: bytes) -> bytes:
    with suppress(JudgeError):
        if "\0" not in (text := text_of_file_bytes(source)):
            return text.encode()
    return source
