"""A worker's copies of the blobs that it was sent, and the jobs that it makes from them."""

from __future__ import annotations

import dataclasses
import fcntl
import io
import pickle
import shutil
import socket
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import structs

from judge.content import Bytes, Content, RawFile
from judge.errors import JudgeError
from judge.execution.cluster.packing import EXECUTABLE, OBJECT, PATH, TEXT, Contents, Piece
from judge.execution.cluster.requirements import processor
from judge.files import LOCK_FILE, locked, prune_unused
from judge.judging.job import Job, Rules
from judge.model.problem import Solution, Source
from judge.programs.staging import mirrored, stage, staged_in_cache


class BlobStore:
    def __init__(self, home: Path, also_hidden: Collection[str]) -> None:
        """Solutions see nothing of `home` but the trees of solutions."""
        self._home = home
        self._hidden = {str(home / "blobs"), str(home / "tools"), *also_hidden}
        for name in ("blobs", "tools", "solutions"):
            (home / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            prune_unused(home / name)
        # Machines may share `home`, and some file systems keep every lock local to a machine.
        prefix = f"{socket.gethostname()}@"
        with locked(home):
            _remove_abandoned((home / "blobs").glob(f"{prefix}*"))
            self._blobs = Path(tempfile.mkdtemp(prefix=prefix, dir=home / "blobs"))
            self._in_use = (self._blobs / LOCK_FILE).open("wb")
            fcntl.flock(self._in_use, fcntl.LOCK_EX)
        self._disposable = Path(tempfile.mkdtemp(dir=home / "solutions"))
        self._lock = threading.RLock()
        self._complete: set[str] = set()
        self._objects: dict[str, object] = {}
        self._trees: dict[Source, Path] = {}

    def close(self) -> None:
        """Remove the cases. The programs' trees stay, so that their builds serve the next run."""
        self._in_use.close()  # NFS cannot remove a folder in which a file is open.
        for folder in (self._blobs, self._disposable):
            shutil.rmtree(folder, ignore_errors=True)

    def missing(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self._complete]

    def add(self, name: str, data: bytes) -> None:
        """Store a whole blob, even while it is also arriving in pieces."""
        self.receive([Piece(name, 0, data, is_last=True)], f".{threading.get_ident()}")

    def receive(self, pieces: Iterable[Piece], draft_ending: str = ".draft") -> None:
        for name, offset, data, is_last in pieces:
            draft = self._blobs / (name + draft_ending)
            with draft.open("ab" if offset else "wb") as file:
                file.write(data)
            if is_last:
                if RawFile(draft).digest() != name.removesuffix(EXECUTABLE):
                    raise JudgeError("a file changed while it was being sent")
                draft.chmod(0o700 if name.endswith(EXECUTABLE) else 0o600)
                draft.replace(self._blobs / name)
                self._complete.add(name)

    def jobs(self, pickled: bytes) -> list[Job]:
        return list(self._loads(pickled))

    def forget(self, name: str) -> Solution | None:
        """Drop a solution that has no more jobs."""
        with self._lock:
            if not isinstance(solution := self._objects.pop(name, None), Solution):
                return None
            self._complete.discard(name)
            (self._blobs / name).unlink()
            shutil.rmtree(self._trees.pop(solution.source), ignore_errors=True)
            return solution

    def trees_of(self, job: Job) -> list[str]:
        trees = map(self._trees.get, (job.solution.source, *job.tools))
        return [str(tree) for tree in trees if tree]

    def _text(self, name: str) -> RawFile:
        return RawFile(self._blobs / name)

    def _loads(self, pickled: bytes, place: Callable[[str], Path] = Path) -> Any:
        def load(reference: tuple[int, str]) -> object:
            kind, name = reference
            return {TEXT: self._text, OBJECT: self._object, PATH: place}[kind](name)

        return _Unpickler(pickled, load).load()

    def _object(self, name: str) -> object:
        with self._lock:
            if name not in self._objects:
                self._objects[name] = self._unpack(name, pickle.loads(self._text(name).read()))
            return self._objects[name]

    def _unpack(self, name: str, contents: Contents) -> object:
        value = self._loads(contents.pickled)
        if isinstance(value, Rules):
            policy = dataclasses.replace(value.policy, hidden=value.policy.hidden | self._hidden)
            return structs.replace(value, policy=policy)
        files: dict[str, Content] = {
            mirrored(path): self._text(blob) for path, blob in contents.files
        }
        if isinstance(value, Solution) and value.source.disposable:
            stage(files, tree := self._disposable / name)
        else:
            # A build is found by its source's path, and may suit only one kind of processor.
            files[".processor"] = Bytes(processor().encode())
            kind = "solutions" if isinstance(value, Solution) else "tools"
            tree = staged_in_cache(files, self._home / kind)
        value = self._loads(contents.pickled, lambda path: tree / mirrored(path))
        source = value.source if isinstance(value, Solution) else value
        added = (f"-I{tree}{folder}" for folder in contents.include_folders)
        source = dataclasses.replace(source, flags=(*source.flags, *added))
        self._trees[source] = tree
        return dataclasses.replace(value, source=source) if isinstance(value, Solution) else source


def _remove_abandoned(folders: Iterable[Path]) -> None:
    """Remove the cases of workers that were killed. One that lives holds a lock on its file."""
    for folder in list(folders):
        with suppress(OSError):
            with (folder / LOCK_FILE).open("ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder)


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, load: Callable[[tuple[int, str]], object]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._load = load

    def persistent_load(self, reference: tuple[int, str]) -> object:
        return self._load(reference)
