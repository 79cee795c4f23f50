"""Jobs as bytes for a worker. Whatever many jobs share is a blob, which is named by its digest.

A worker keeps each program's files in a tree of their own, under the paths that they have here.
"""

from __future__ import annotations

import dataclasses
import io
import os
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from judge.content import Bytes, Content, RawFile
from judge.execution.cluster.bundles import Bundle, anchored
from judge.judging.job import Job, Rules
from judge.model.problem import Solution, Source
from judge.units import MB

TEXT, OBJECT, PATH = range(3)  # The kinds of things that a pickle refers to.
EXECUTABLE = ".x"  # Ends the name of a blob that is a program.
_LARGEST_INLINE = 200
_PARCEL_BYTES = 4 * MB
Blobs = Mapping[str, Content]  # By name.


class Piece(NamedTuple):
    """Some bytes of a blob."""

    blob: str
    offset: int
    data: bytes
    is_last: bool


class Packed(NamedTuple):
    """A solution, a tool or a problem's rules, with the blobs of its files and texts."""

    name: str
    blobs: Blobs
    files: Sequence[tuple[str, str]]


class Contents(NamedTuple):
    """What the blob of a packed object holds."""

    pickled: bytes
    files: Sequence[tuple[str, str]] = ()  # Each path, and the name of its blob.
    include_folders: Sequence[str] = ()


def pack_program(program: Solution | Source, bundle: Bundle) -> Packed:
    """Pack a solution or a tool, with its files."""
    if isinstance(program, Solution):
        program = dataclasses.replace(program, submission=None, origin=None, input_places=())
    pickler = _Pickler(has_tree=True)
    files = [(str(path), pickler.add_text(RawFile(path))) for path in bundle.files]
    folders = list(map(str, bundle.include_folders))
    return pickler.finish(Contents(pickler.dumps(program), files, folders))


def pack_rules(rules: Rules, pack: Callable[[Source], Packed]) -> Packed:
    """Pack a problem's rules. Its files stay hidden, in case a worker shares this machine."""
    policy = dataclasses.replace(rules.policy, replaced=frozenset())
    pickler = _Pickler(pack=lambda tool: pack(tool) if isinstance(tool, Source) else None)
    sent = structs.replace(rules, policy=policy, case_files=(), answer_files={})
    return pickler.finish(Contents(pickler.dumps(sent)))


def pack_jobs(jobs: Sequence[Job], pack: Callable[[object], Packed]) -> tuple[bytes, Blobs]:
    pickler = _Pickler(pack=pack)
    return pickler.dumps(jobs), pickler.blobs


def parcels_of(blobs: Blobs) -> Iterator[list[Piece]]:
    """Cut blobs into a few megabytes at a time, which keeps large files out of memory."""
    parcel: list[Piece] = []
    size = 0
    for name, text in blobs.items():
        offset = 0
        for chunk in text.chunks():
            parcel.append(Piece(name, offset, chunk, is_last=False))
            offset, size = offset + len(chunk), size + len(chunk)
            if size >= _PARCEL_BYTES:
                yield parcel
                parcel, size = [], 0
        parcel.append(Piece(name, offset, b"", is_last=True))
    if parcel:
        yield parcel


class _Pickler(pickle.Pickler):
    def __init__(
        self, has_tree: bool = False, pack: Callable[[object], Packed | None] | None = None
    ) -> None:
        self._buffer = io.BytesIO()
        super().__init__(self._buffer)
        self.blobs: dict[str, Content] = {}
        self._has_tree = has_tree
        self._pack = pack
        self._referenced: set[str] = set()

    def dumps(self, value: object) -> bytes:
        self.dump(value)
        return self._buffer.getvalue()

    def finish(self, contents: Contents) -> Packed:
        return Packed(self.add_text(Bytes(pickle.dumps(contents))), self.blobs, contents.files)

    def add_text(self, text: Content) -> str:
        is_program = isinstance(text, RawFile) and os.access(text.path, os.X_OK)
        self.blobs[name := text.digest() + EXECUTABLE * is_program] = text
        return name

    def persistent_id(self, value: object) -> tuple[int, str] | None:
        kind = type(value)
        if kind.__module__ == "builtins":
            return None
        if kind in (Solution, Source, Rules) and self._pack and (packed := self._pack(value)):
            if packed.name not in self._referenced:
                self._referenced.add(packed.name)
                self.blobs.update(packed.blobs)
            return OBJECT, packed.name
        if isinstance(value, Content):
            is_small = isinstance(value, Bytes) and len(value.data) <= _LARGEST_INLINE
            return None if is_small else (TEXT, self.add_text(value))
        if self._has_tree and isinstance(value, Path):
            return PATH, str(anchored(value))
        return None
