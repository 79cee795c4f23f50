"""A list of results that keeps the first few thousand in memory, and the rest in a database."""

from __future__ import annotations

import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import overload

from msgspec import msgpack

from judge.model.result import Result
from judge.units import KB, MB

_MEMORY_BUDGET = 8 * MB
_PAGE = 64  # Results in one row. With a row for each, the list is several times slower.
_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(list[Result]).decode


class ResultList(Sequence[Result]):
    def __init__(self, memory_budget: int = _MEMORY_BUDGET) -> None:
        self._room = memory_budget
        self._pages: list[list[Result] | None] = [[]]  # None for a page that is in the table.
        self._length = 0
        self._last_read: tuple[int, list[Result]] = -1, []

    @cached_property
    def _database(self) -> sqlite3.Connection:
        database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, database.close)
        database.execute("CREATE TABLE pages (number INTEGER PRIMARY KEY, data BLOB)")
        return database

    def append(self, result: Result) -> None:
        page = self._pages[-1]
        assert page is not None
        page.append(result)
        self._length += 1
        if len(page) < _PAGE:
            return
        if self._room > 0:
            self._room -= sum(map(_rough_size, page))
        else:
            # A page stays in memory if the disk is full, or if a file's name is not UTF-8.
            with suppress(sqlite3.Error, UnicodeEncodeError):
                row = len(self._pages) - 1, _encode(page)
                self._database.execute("INSERT INTO pages VALUES (?, ?)", row)
                self._pages[-1] = None
        self._pages.append([])

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Result]:
        for number in range(len(self._pages)):
            yield from self._page(number)

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...

    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [self[at] for at in range(self._length)[index]]
        if not 0 <= index < self._length:
            index = range(self._length)[index]
        return (self._pages[index // _PAGE] or self._page(index // _PAGE))[index % _PAGE]

    def _page(self, number: int) -> list[Result]:
        if (page := self._pages[number]) is not None:
            return page
        if (last := self._last_read)[0] != number:
            found = self._database.execute("SELECT data FROM pages WHERE number = ?", [number])
            last = self._last_read = number, _decode(found.fetchone()[0])
        return last[1]


def _rough_size(result: Result) -> int:
    texts = len(result.output) + len(result.message) + len(result.stderr)
    return 400 + texts + (2 * KB if result.difference or result.conversation else 0)
