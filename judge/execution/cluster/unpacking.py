"""A worker's copies of the blobs that it was sent, and the jobs that it makes from them."""

from __future__ import annotations

import dataclasses
import fcntl
import io
import os
import pickle
import shutil
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import structs

from judge.building.cache import key_of
from judge.content import RawFile
from judge.errors import JudgeError
from judge.execution.cluster.packing import EXECUTABLE, PART, PATH, TEXT, Contents
from judge.files import cached_folder, locked, prune_unused
from judge.judging.job import Job, Rules
from judge.model.problem import Solution, Source

Piece = tuple[str, int, bytes]  # A blob's name, a place in it, and the bytes from there on.


class Shelf:
    def __init__(self, home: Path, also_hidden: Collection[str]) -> None:
        """Solutions see nothing of `home` but the trees of solutions."""
        self._home = home
        self._hidden = {str(home / "blobs"), str(home / "tools"), *also_hidden}
        for name in ("blobs", "tools", "solutions"):
            (home / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            prune_unused(home / name)
        with locked(home / "blobs"):
            _remove_abandoned(home / "blobs")
            self._blobs = Path(tempfile.mkdtemp(dir=home / "blobs"))
            self._in_use = os.open(self._blobs, os.O_RDONLY)
            fcntl.flock(self._in_use, fcntl.LOCK_EX)
        self._disposable = Path(tempfile.mkdtemp(dir=home / "solutions"))
        self._lock = threading.RLock()
        self._parts: dict[str, object] = {}
        self._checked: set[str] = set()
        self._trees: dict[Source, Path] = {}

    def close(self) -> None:
        """Remove the cases. The programs' trees stay, so that their builds serve the next run."""
        for folder in (self._blobs, self._disposable):
            shutil.rmtree(folder, ignore_errors=True)
        os.close(self._in_use)

    def receive(self, pieces: Iterable[Piece]) -> None:
        for name, place, data in pieces:
            mode = 0o700 if name.endswith(EXECUTABLE) else 0o600
            with open(os.open(self._blobs / name, os.O_WRONLY | os.O_CREAT, mode), "wb") as file:
                file.seek(place)
                file.write(data)

    def jobs(self, pickled: bytes) -> list[Job]:
        return list(self._loads(pickled))

    def forget(self, name: str) -> Solution | None:
        """Drop a solution that has no more jobs."""
        with self._lock:
            if not isinstance(solution := self._parts.pop(name, None), Solution):
                return None
            self._checked.discard(name)
            (self._blobs / name).unlink()
            shutil.rmtree(self._trees.pop(solution.source), ignore_errors=True)
            return solution

    def trees_of(self, job: Job) -> list[str]:
        trees = map(self._trees.get, (job.solution.source, *job.tools))
        return [str(tree) for tree in trees if tree]

    def _text(self, name: str) -> RawFile:
        text = RawFile(self._blobs / name)
        if name not in self._checked:
            if text.digest() != name.removesuffix(EXECUTABLE):
                raise JudgeError("a file changed while it was being sent")
            self._checked.add(name)
        return text

    def _loads(self, pickled: bytes, place: Callable[[str], Path] = Path) -> Any:
        def load(reference: tuple[int, str]) -> object:
            kind, name = reference
            return {TEXT: self._text, PART: self._part, PATH: place}[kind](name)

        return _Unpickler(pickled, load).load()

    def _part(self, name: str) -> object:
        with self._lock:
            if name not in self._parts:
                self._parts[name] = self._unpack(name, pickle.loads(self._text(name).read()))
            return self._parts[name]

    def _unpack(self, name: str, contents: Contents) -> object:
        value = self._loads(contents.pickled)
        if isinstance(value, Rules):
            policy = dataclasses.replace(value.policy, hidden=value.policy.hidden | self._hidden)
            return structs.replace(value, policy=policy)
        if isinstance(value, Solution) and value.source.disposable:
            self._fill(tree := self._disposable / name, contents)
        else:
            home = self._home / ("solutions" if isinstance(value, Solution) else "tools")
            tree = cached_folder(home, key_of(contents.files), lambda t: self._fill(t, contents))
        value = self._loads(contents.pickled, lambda path: tree / path.lstrip("/"))
        source = value.source if isinstance(value, Solution) else value
        added = (f"-I{tree}{folder}" for folder in contents.include_folders)
        source = dataclasses.replace(source, flags=(*source.flags, *added))
        self._trees[source] = tree
        return dataclasses.replace(value, source=source) if isinstance(value, Solution) else source

    def _fill(self, tree: Path, contents: Contents) -> None:
        for path, blob in contents.files:
            (target := tree / path.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            self._text(blob).write_to(target)
            target.chmod(0o755 if blob.endswith(EXECUTABLE) else 0o644)


def _remove_abandoned(blobs: Path) -> None:
    """Remove the cases of workers that were killed. One that lives holds a lock on its folder."""
    for folder in list(blobs.iterdir()):
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)
            finally:
                os.close(descriptor)


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, load: Callable[[tuple[int, str]], object]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._load = load

    def persistent_load(self, reference: tuple[int, str]) -> object:
        return self._load(reference)
