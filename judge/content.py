"""Inputs and outputs. They are read in chunks, so a large one needs little memory."""

from __future__ import annotations

import codecs
import hashlib
import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from judge.data_class import DataClass
from judge.errors import JudgeError, Place

CHUNK = 1 << 18
_SMALL = 1 << 15
_UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UTF32_BOMS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_BOMS = (codecs.BOM_UTF8, *_UTF16_BOMS, *_UTF32_BOMS)


class Content:
    __slots__ = ()

    @abstractmethod
    def chunks(self) -> Iterator[bytes]:
        """The bytes from the start, in pieces that are never empty."""

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def head(self, size: int) -> bytes:
        start = b""
        for chunk in self.chunks():
            start += chunk[: size - len(start)]
            if len(start) == size:
                break
        return start

    def short_text(self, largest: int) -> str | None:
        """Give its exact text, if it is UTF-8 and has at most this many bytes."""
        start = self.head(largest + 1)
        return exact_text(start) if len(start) <= largest else None

    def digest(self) -> str:
        return digest_of(self.chunks())

    def write_to(self, path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(self.chunks())


@dataclass(slots=True, unsafe_hash=True)  # Not frozen, which would slow down loading.
class Bytes(Content):
    data: bytes = b""
    _digest: str = field(default="", init=False, repr=False, compare=False)

    def digest(self) -> str:
        """Compute the digest once, since many jobs and cases may share one text."""
        self._digest = self._digest or digest_of([self.data])
        return self._digest

    def chunks(self) -> Iterator[bytes]:
        if 0 < len(self.data) <= CHUNK:
            return iter([self.data])
        return (self.data[at : at + CHUNK] for at in range(0, len(self.data), CHUNK))

    def read(self) -> bytes:
        return self.data

    def head(self, size: int) -> bytes:
        return self.data[:size]


class OpenFile(Content, DataClass, frozen=True):
    """The start of a file that somebody else keeps open."""

    descriptor: int
    size: int

    def chunks(self) -> Iterator[bytes]:
        for at in range(0, self.size, CHUNK):
            if chunk := os.pread(self.descriptor, min(CHUNK, self.size - at), at):
                yield chunk


class RawFile(Content, DataClass, frozen=True):
    path: Path

    def chunks(self) -> Iterator[bytes]:
        try:
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                yield from iter(partial(os.read, descriptor, CHUNK), b"")
            finally:
                os.close(descriptor)
        except OSError as error:
            raise self._unreadable(error) from None

    def read_if_small(self) -> bytes | None:
        """Read the file if it is less than one chunk long."""
        try:
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                data = os.read(descriptor, _SMALL)
                while len(data) < CHUNK and (more := os.read(descriptor, _SMALL)):
                    data += more
            finally:
                os.close(descriptor)
        except OSError as error:
            raise self._unreadable(error) from None
        return data if len(data) < CHUNK else None

    def _unreadable(self, error: OSError) -> JudgeError:
        return JudgeError(f"cannot read it: {error.strerror}", Place(self.path))


class TextFile(RawFile, frozen=True):
    """A user's text file, read without its BOM and with LF in place of CRLF."""

    def chunks(self) -> Iterator[bytes]:
        try:
            yield from normalised(RawFile.chunks(self))
        except UnicodeDecodeError as error:
            cause = f"it starts like {error.encoding.upper()} text, but is not: {error.reason}"
            raise JudgeError(cause, Place(self.path), "Save it again as UTF-8.") from None

    def read_if_small(self) -> bytes | None:
        data = RawFile.read_if_small(self)
        is_plain = data is None or (b"\r" not in data and not data.startswith(_BOMS))
        return data if is_plain else self.read()


def text_of_file_bytes(data: bytes) -> str:
    """Turn a person's file into text, whatever encoding it was saved in. Line ends stay.

    The encoding is a guess, so a letter outside ASCII may come out as another one.
    """
    from charset_normalizer import from_bytes

    if (match := from_bytes(data).best()) is None:
        raise JudgeError("it is not text in any known encoding", hint="Save it again as UTF-8.")
    return str(match)


def exact_text(data: bytes) -> str | None:
    """Turn bytes into a text that gives the same bytes again. It is None if they are not UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def odd_saving(start: bytes) -> str | None:
    """Say how a text was saved, if `normalised` cannot undo that, as in "in UTF-16"."""
    if b"\0" in start:
        try:
            text = text_of_file_bytes(start[:_SMALL])
        except JudgeError:
            return None
        is_wide = "\0" not in text and (text.isascii() or "\n" in text)
        return "in UTF-16 with no byte order mark" if is_wide else None
    if start.find(b"\n", 0, -1) < 0 and b"\r" in start.removesuffix(b"\r\n"):
        return "with CR alone as the line end"
    return None


def has_pasted_spaces(data: bytes) -> bool:
    """Whether a text is ASCII but for no-break spaces, as a sample from a web page may be."""
    return not data.isascii() and data.replace("\xa0".encode(), b"").isascii()


def normalised(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Undo what Windows editors and shells add: a BOM, UTF-16 and CRLF."""
    first = next(chunks, b"")
    stream: Iterable[bytes] = chain([first.removeprefix(codecs.BOM_UTF8)], chunks)
    if first.startswith(_UTF16_BOMS + _UTF32_BOMS):
        encoding = "utf-32" if first.startswith(_UTF32_BOMS) else "utf-16"
        stream = map(str.encode, codecs.iterdecode(stream, encoding))
    return without_crlf(stream)


def without_crlf(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        chunk = held + chunk
        held = b"\r" if chunk.endswith(b"\r") else b""
        if b"\r" in chunk:
            chunk = chunk.removesuffix(held).replace(b"\r\n", b"\n")
        if chunk:
            yield chunk
    if held:
        yield held


def as_case_text(data: bytes) -> Bytes:
    """Bytes from a pipe, as they would be read from a case's file."""
    try:
        return Bytes(b"".join(normalised(iter([data]))))
    except UnicodeDecodeError:
        return Bytes(data)


def protected(data: bytes) -> bytes:
    """Prepare bytes for a case's file, so that reading the file gives exactly these bytes.

    Reading takes away one BOM, and the CR of each CRLF. So an extra one of each is added.
    """
    marked = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"\0\0"))
    return (codecs.BOM_UTF8 if marked else b"") + data.replace(b"\r\n", b"\r\r\n")


def digest_of(chunks: Iterable[bytes]) -> str:
    hasher = hashlib.sha256()
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.hexdigest()[:32]


def decode(data: bytes) -> str:
    r"""Text to show: a byte that is not UTF-8 appears as \xff."""
    return data.decode(errors="backslashreplace")
