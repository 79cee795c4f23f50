"""Texts as streams of chunks: their canonical forms, and the first place where two differ."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from judge.content import CHUNK, Bytes, Content, without_crlf

_TOKEN = re.compile(rb"\S+")
_SPACES = b" \t\n\r\v\f"


class Spot(NamedTuple):
    """A place in a text. Both numbers count from 0, and the offset is in bytes within the line."""

    line: int
    offset: int

    def after(self, data: bytes) -> Spot:
        if breaks := data.count(b"\n"):
            return Spot(self.line + breaks, len(data) - data.rindex(b"\n") - 1)
        return Spot(self.line, self.offset + len(data))


def first_difference(left: Iterable[bytes], right: Iterable[bytes]) -> Spot | None:
    lefts, rights = filter(None, left), filter(None, right)
    spot, a, b = Spot(0, 0), b"", b""
    while True:
        a, b = a or next(lefts, b""), b or next(rights, b"")
        if not a or not b:
            return spot if a or b else None
        size = min(len(a), len(b))
        if a[:size] != b[:size]:
            at = next(at for at in range(size) if a[at] != b[at])
            return spot.after(a[:at])
        spot, a, b = spot.after(a[:size]), a[size:], b[size:]


def identical(left: Content, right: Content) -> bool:
    """Whether two texts have the same bytes. It is quicker than `first_difference`."""
    if isinstance(left, Bytes) and isinstance(right, Bytes):
        return left.data == right.data
    lefts, rights = left.chunks(), right.chunks()
    a, b = b"", b""
    while True:
        a, b = a or next(lefts, b""), b or next(rights, b"")
        size = min(len(a), len(b))
        if size == 0 or a[:size] != b[:size]:
            return a == b
        a, b = a[size:], b[size:]


def is_blank(content: Content) -> bool:
    return all(chunk.isspace() for chunk in content.chunks())


def tidy_lines(content: Content) -> Iterator[bytes]:
    """Yield the text without CRs, trailing spaces, or blank lines at the end."""
    breaks = spaces = 0  # Held back until it is known whether text follows.
    empty = True
    for chunk in without_crlf(content.chunks()):
        body = chunk.rstrip(b" \n")
        tail = chunk[len(body) :]
        if body:
            yield from _repeated(b"\n", breaks)
            if not body.lstrip(b" ").startswith(b"\n"):
                yield from _repeated(b" ", spaces)
            if b" \n" in body:
                body = b"\n".join([line.rstrip(b" ") for line in body.split(b"\n")])
            yield body
            breaks, spaces, empty = 0, 0, False
        breaks, spaces = Spot(breaks, spaces).after(tail)
    if not empty:
        yield b"\n"


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each line without its LF."""
    for block in _cut_after(chunks, b"\n"):
        yield from block.removesuffix(b"\n").split(b"\n")


def tokens(content: Content) -> Iterator[bytes]:
    return chain.from_iterable(map(bytes.split, word_blocks(content)))


def token_lines(content: Content) -> Iterator[bytes]:
    """The text with one token on each line."""
    for block in word_blocks(content):
        if words := block.split():
            yield b"\n".join(words) + b"\n"


def word_blocks(content: Content) -> Iterator[bytes]:
    """Chunks that cut no token in two."""
    return _cut_after(content.chunks(), _SPACES)


def find_token(content: Content, index: int) -> tuple[Spot, bytes | None]:
    """Find a token's place and text. Past the last token, give the end of the text and None."""
    spot = Spot(0, 0)
    for block in word_blocks(content):
        held = len(block.split())
        if index < held:
            found = next(islice(_TOKEN.finditer(block), index, None))
            return spot.after(block[: found.start()]), found[0]
        index, spot = index - held, spot.after(block)
    return spot, None


def _cut_after(chunks: Iterable[bytes], separators: bytes) -> Iterator[bytes]:
    held: list[bytes] = []
    for chunk in chunks:
        if cut := max(map(chunk.rfind, separators)) + 1:
            yield b"".join([*held, chunk[:cut]])
            held = []
        held.append(chunk[cut:])
    if last := b"".join(held):
        yield last


def _repeated(byte: bytes, times: int) -> Iterator[bytes]:
    return (byte * min(CHUNK, times - done) for done in range(0, times, CHUNK))
