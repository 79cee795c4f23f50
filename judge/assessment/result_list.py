"""A list of results that keeps the first few thousand in memory, and the rest in a file."""

from __future__ import annotations

import os
import tempfile
import weakref
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import overload

from msgspec import msgpack

from judge.model.result import Result
from judge.units import GB, KB, MB

_MEMORY_BUDGET = 8 * MB
_BUFFER = 64 * KB
_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(Result).decode


class ResultList(Sequence[Result]):
    def __init__(self, memory_budget: int = _MEMORY_BUDGET) -> None:
        self._room = memory_budget
        self._first: list[Result] = []
        self._ends = array("I", [0])  # Where each of the later results ends.
        self._descriptor: int | None = None
        self._written = 0
        self._buffer = bytearray()  # What follows the written bytes.
        self._not_encoded: dict[int, Result] = {}  # Those with a file name that is not UTF-8.

    def append(self, result: Result) -> None:
        if self._room > 0:
            self._room -= _rough_size(result)
            self._first.append(result)
            return
        try:
            self._buffer += _encode(result)
        except UnicodeEncodeError:
            self._not_encoded[len(self)] = result
        if (end := self._written + len(self._buffer)) >= 4 * GB and self._ends.typecode == "I":
            self._ends = array("Q", self._ends)
        self._ends.append(end)
        if len(self._buffer) > _BUFFER:
            self._flush()

    def __len__(self) -> int:
        return len(self._first) + len(self._ends) - 1

    def __iter__(self) -> Iterator[Result]:
        return chain(self._first, map(self._later, range(len(self._first), len(self))))

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...

    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        if 0 <= index < len(self._first):
            return self._first[index]
        index = range(len(self))[index]
        return self._first[index] if index < len(self._first) else self._later(index)

    def _later(self, index: int) -> Result:
        if index in self._not_encoded:
            return self._not_encoded[index]
        at = index - len(self._first)
        start, end = self._ends[at], self._ends[at + 1]
        if self._descriptor is not None and start < self._written:
            return _decode(os.pread(self._descriptor, end - start, start))
        return _decode(self._buffer[start - self._written : end - self._written])

    def _flush(self) -> None:
        """Move the buffer to the file. If the disk is full, the buffer just keeps growing."""
        with suppress(OSError):
            if self._descriptor is None:
                with tempfile.TemporaryFile() as file:
                    self._descriptor = os.dup(file.fileno())
                weakref.finalize(self, os.close, self._descriptor)
            if os.pwrite(self._descriptor, self._buffer, self._written) == len(self._buffer):
                self._written += len(self._buffer)
                self._buffer.clear()


def _rough_size(result: Result) -> int:
    texts = len(result.output) + len(result.message) + len(result.stderr)
    return 400 + texts + (2 * KB if result.difference or result.conversation else 0)
