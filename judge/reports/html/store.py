"""A page's texts. Each distinct one is kept once, in compressed chunks that open when needed."""

from __future__ import annotations

import hashlib
import json
import zlib

from judge.units import KB

_CHUNK = 256 * KB


def as_json(value: object) -> bytes:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return text.encode(errors="backslashreplace")


class Store:
    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self.places: list[tuple[int, int, int]] = []  # By a text's number: chunk, start and size.
        self.numbers: dict[bytes, int] = {}  # By digest.
        self._rooms: list[Room] = []

    def room(self, size: int) -> Room:
        """Set aside this many compressed bytes, so that one kind of text cannot use up all."""
        self._rooms.append(Room(self, size))
        return self._rooms[-1]

    def close(self) -> None:
        for room in self._rooms:
            room.seal()


class Room:
    def __init__(self, store: Store, size: int) -> None:
        self._store = store
        self._left = size
        self._open = bytearray()
        self._open_number: int | None = None

    @property
    def is_full(self) -> bool:
        return self._left <= 0

    def add(self, text: bytes) -> int | None:
        """Keep a text, and give its number. It is None if there is no room."""
        store, digest = self._store, hashlib.sha256(text).digest()
        if digest not in store.numbers and not self.is_full:
            place = self._add_small(text) if len(text) < _CHUNK else self._add_large(text)
            if place:
                store.numbers[digest] = len(store.places)
                store.places.append((*place, len(text)))
        return store.numbers.get(digest)

    def seal(self) -> None:
        if self._open_number is not None:
            self._store.chunks[self._open_number] = packed = zlib.compress(self._open)
            self._left -= len(packed)
            self._open, self._open_number = bytearray(), None

    def _add_small(self, text: bytes) -> tuple[int, int]:
        if self._open_number is None:
            self._open_number = len(self._store.chunks)
            self._store.chunks.append(b"")
        place = self._open_number, len(self._open)
        self._open += text
        if len(self._open) >= _CHUNK:
            self.seal()
        return place

    def _add_large(self, text: bytes) -> tuple[int, int] | None:
        if len(packed := zlib.compress(text)) > self._left:
            return None
        self._left -= len(packed)
        self._store.chunks.append(packed)
        return len(self._store.chunks) - 1, 0
