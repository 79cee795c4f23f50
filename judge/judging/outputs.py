"""Keeping an output, whole or clipped, after its sandbox has started another run."""

from __future__ import annotations

import tempfile
import weakref
from collections.abc import Iterator
from functools import lru_cache

from judge.content import CHUNK, Bytes, Content, OpenFile, decode
from judge.units import MB

SHOWN = 2048
_LARGEST_KEPT = 2 * MB


class Spooled(Content):
    """A large output, in a nameless file that goes when this object does."""

    def __init__(self, content: Content) -> None:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        file.writelines(content.chunks())
        file.flush()
        self._content = OpenFile(file.fileno(), file.tell())

    def chunks(self) -> Iterator[bytes]:
        yield from self._content.chunks()


def keep(content: Content) -> Content:
    start = content.head(CHUNK + 1)
    return Bytes(start) if len(start) <= CHUNK else Spooled(content)


def whole_output(output: Content, shown: str) -> Content | None:
    """Copy the output that `shown` was made from, unless that is exact, or it is too large."""
    data = output.head(_LARGEST_KEPT + 1)
    is_wanted = len(data) <= _LARGEST_KEPT and data != shown.encode() and clip(output) == shown
    return _shared(data) if is_wanted else None


@lru_cache(maxsize=8)
def _shared(data: bytes) -> Bytes:
    """Let equal outputs share their memory, as a whole class may print the same."""
    return Bytes(data)


def clip(content: Content, size: int = SHOWN) -> str:
    start = content.head(size + 1)
    return decode(start) if len(start) <= size else decode(start[:size]) + "…"


def both_ends(content: Content) -> str:
    """Read the first and last chunks of an output, which is where a script's answers can be."""
    chunks = content.chunks()
    first, before_last, last = next(chunks, b""), b"", b""
    skipped = False
    for chunk in chunks:
        skipped = skipped or bool(before_last)
        before_last, last = last, chunk
    end = before_last + last
    if skipped:
        first, end = first[: first.rfind(b"\n") + 1], end.partition(b"\n")[2]
    return (first + end).decode(errors="surrogateescape")
