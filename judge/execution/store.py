"""The result store: entries by the digest of what they were made from, and the last failures.

An entry is an outcome, a validation or a generated input. A row has a checksum, and a text that is
too large for a row is a file named by its digest. Both are checked whenever they are read.

Each write is its own transaction, so a judge that is killed loses nothing that had finished. The
store only saves work. Whatever goes wrong with it gives a warning, and the run goes on without it.
"""

from __future__ import annotations

import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from judge.content import Bytes, Content, RawFile
from judge.errors import JudgeError, short_path
from judge.files import RESULTS_FOLDER, locked, names_in, prune_unused, write_atomically
from judge.model.result import Outcome, ResultKey
from judge.units import KB, MB

VERSION = 1  # It is in the file's name, so that judges of two versions can share a project.
MOST_BYTES = 256 * MB
_LARGEST_IN_A_ROW = MB
_LARGEST_IN_MEMORY = 4 * KB  # A problem may have 100,000 generated inputs.
_BUSY_SECONDS = 10
_STAMP_SECONDS = 3600  # A reused outcome gets a new time stamp at most this often.
_STAMPS_AT_ONCE = 500
_TABLES = ("outcomes", "failures")
_SET_UP = """
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS outcomes
        (key TEXT PRIMARY KEY, used INTEGER, checksum INTEGER, data BLOB) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS failures
        (key TEXT PRIMARY KEY, used INTEGER, owner TEXT, input TEXT) WITHOUT ROWID;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Stored(NamedTuple):
    outcome: Outcome | None = None
    text: Content | None = None  # An input, or an answer that had no expected output.
    reads: str = ""  # The key of the list of paths that its programs were seen to use.


class _Record(NamedTuple):
    outcome: Outcome | None
    text: bytes | None
    file: str  # It is set in place of `text`.
    reads: str


class _TextOnDisk(RawFile, frozen=True):
    """A text that `keep_text` wrote."""


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Record).decode


class ResultStore:
    def __init__(
        self, state_folder: Path, warn: Callable[[str], None], most_bytes: int = MOST_BYTES
    ) -> None:
        self.state_folder = state_folder
        self.path = state_folder / RESULTS_FOLDER / f"store-{VERSION}.sqlite"
        self._texts = self.path.with_name("generated")
        self._warn = warn
        self._most_bytes = most_bytes
        self._lock = threading.RLock()
        self._database: sqlite3.Connection | None = None
        self._was_set_aside = False
        self._writable = True
        self._bytes_until_trim = 0
        self._to_stamp: list[str] = []
        self._open()

    def get(self, digest: str) -> Stored | None:
        """Find an entry. It is None if there is none, or if it is damaged."""
        with self._lock:
            # Starting a transaction costs more than the lookup, so one lasts until the next write.
            if self._database and not self._database.in_transaction:
                self._read("BEGIN")
            rows = self._read("SELECT used, checksum, data FROM outcomes WHERE key = ?", [digest])
        if not rows:
            return None
        used, checksum, data = rows[0]
        # SQLite checks the structure of its file, but not the values in it.
        if not isinstance(data, bytes) or checksum != _checksum(digest, data):
            self._set_aside("a result does not match its checksum")
            return None
        if not isinstance(used, int) or used < time.time() - _STAMP_SECONDS:
            self._to_stamp.append(digest)
            if len(self._to_stamp) >= _STAMPS_AT_ONCE:
                self._stamp()
        outcome, text, file, reads = _decode(data)
        if not file:
            return Stored(outcome, None if text is None else Bytes(text), reads)
        on_disk = _TextOnDisk(self._texts / file)
        with suppress(JudgeError):  # It cannot be read, or a newer text has taken its place.
            if on_disk.digest() == on_disk.path.name:
                with suppress(OSError):
                    os.utime(on_disk.path.parent)
                return Stored(outcome, on_disk, reads)
        return None

    def keep_text(self, owner: str, text: Content) -> Content:
        """Move a text of any size out of memory, and give the text to put in an entry.

        It replaces the owner's last text, so that editing a generator does not fill the disk.
        """
        if len(start := text.head(_LARGEST_IN_MEMORY + 1)) <= _LARGEST_IN_MEMORY:
            return Bytes(start)
        path = self._texts / owner / text.digest()
        try:
            write_atomically(path, text.chunks())
        except JudgeError as error:
            self._warn(f"generated cases are not being kept: {error.cause}")
            return text
        for name in names_in(path.parent):
            if name != path.name and not name.startswith("."):  # That is another judge's draft.
                path.with_name(name).unlink(missing_ok=True)
        prune_unused(self._texts)
        return _TextOnDisk(path)

    def put(self, digest: str, entry: Stored) -> None:
        """Store an entry. One that cannot be stored still removes the last one with its digest."""
        text, file = None, ""
        if isinstance(entry.text, _TextOnDisk):
            file = str(entry.text.path.relative_to(self._texts))
        elif entry.text is not None:
            text = entry.text.head(_LARGEST_IN_A_ROW + 1)
        try:
            data = _encode(_Record(entry.outcome, text, file, entry.reads))
        except UnicodeEncodeError:  # Its message names a file whose name is not UTF-8.
            data = b""
        if not data or len(text or b"") > _LARGEST_IN_A_ROW:
            self.forget(digest)
            return
        if self._writable and not os.access(self.path, os.F_OK):  # The user has deleted it.
            with self._lock:
                self._disconnect()
                self._open()
        row = digest, int(time.time()), _checksum(digest, data), data
        self._make_room(len(data))
        self._write("REPLACE INTO outcomes VALUES (?, ?, ?, ?)", row)

    def forget(self, digest: str) -> None:
        self._write("DELETE FROM outcomes WHERE key = ?", [digest])

    def has_failures(self, owner: str) -> bool:
        return bool(self._read("SELECT 1 FROM failures WHERE owner = ? LIMIT 1", [owner]))

    def failures(self, owner: str) -> dict[ResultKey, str]:
        """Give each run that failed when it was last made, with the digest of its input."""
        rows = self._read("SELECT key, input FROM failures WHERE owner = ?", [owner])
        try:
            keys = [json.loads(key) for key, _ in rows]
            return {(a, b, c, d): row[1] for (_, a, b, c, d), row in zip(keys, rows, strict=True)}
        except (ValueError, TypeError):
            self._set_aside("a failure cannot be read")
            return {}

    def add_failure(self, owner: str, key: ResultKey, input_digest: str) -> None:
        row = _failure_key(owner, key), int(time.time()), owner, input_digest
        self._make_room(len(row[0]))
        self._write("REPLACE INTO failures VALUES (?, ?, ?, ?)", row)

    def forget_failure(self, owner: str, key: ResultKey) -> None:
        self._write("DELETE FROM failures WHERE key = ?", [_failure_key(owner, key)])

    def close(self) -> None:
        self._stamp()
        self._writable = False
        self._disconnect()

    def _open(self) -> None:
        try:
            # SQLite does not wait for another judge that is creating the file.
            with self._lock, locked(self.path.parent):
                self._database = sqlite3.connect(
                    self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
                )
                self._database.executescript(_SET_UP)
        except (sqlite3.Error, OSError) as error:
            self._disconnect()
            self._on_error(error)

    def _disconnect(self) -> None:
        with self._lock, suppress(sqlite3.Error):
            database, self._database = self._database, None
            if database:
                database.close()

    def _read(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            try:
                return (
                    self._database.execute(statement, values).fetchall() if self._database else []
                )
            except (sqlite3.Error, UnicodeDecodeError) as error:
                self._on_error(error)
                return []

    def _write(self, statement: str, values: Sequence[object] = ()) -> None:
        with self._lock:
            if self._database and self._database.in_transaction:
                self._read("COMMIT")
            if self._writable:
                self._read(statement, values)

    def _on_error(self, error: Exception) -> None:
        # An error with no code comes from text that Python cannot decode.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in _DAMAGE and not isinstance(error, OSError) and not self._was_set_aside:
            self._set_aside(str(error))
        elif self._writable:
            self._writable = False
            cause = error.strerror if isinstance(error, OSError) else error
            self._warn(f"results are not being stored in {short_path(self.path.parent)}: {cause}")

    def _set_aside(self, cause: str) -> None:
        """Rename a damaged store, and start an empty one."""
        with self._lock:
            self._disconnect()
            self._was_set_aside = True
            aside = self.path.with_name("damaged.sqlite")
            with suppress(OSError), locked(self.path.parent):
                self.path.replace(aside)
                for ending in ("-wal", "-shm"):
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)
            self._warn(
                f"the result store is damaged ({cause}). It was moved to {short_path(aside)},"
                " which you can delete, and a new one was started"
            )
            self._open()

    def _stamp(self) -> None:
        digests, self._to_stamp = self._to_stamp, []
        if digests:
            statement = f"UPDATE outcomes SET used = ? WHERE key IN ({_marks(digests)})"
            self._write(statement, [int(time.time()), *digests])

    def _make_room(self, size: int) -> None:
        """Now and then, delete what was used longest ago, if the store is nearly full."""
        self._bytes_until_trim -= size + 100
        if self._bytes_until_trim > 0:
            return
        self._bytes_until_trim = self._most_bytes // 32
        while self._writable and self._bytes_in_use() > self._most_bytes * 7 // 8:
            counts = [self._number(f"SELECT count(*) FROM {table}") for table in _TABLES]
            if not any(counts):
                break
            for table, count in zip(_TABLES, counts, strict=True):
                oldest = f"SELECT key FROM {table} ORDER BY used LIMIT ?"
                self._write(f"DELETE FROM {table} WHERE key IN ({oldest})", [count // 4 + 1])

    def _bytes_in_use(self) -> int:
        pages = self._number("PRAGMA page_count") - self._number("PRAGMA freelist_count")
        return pages * self._number("PRAGMA page_size")

    def _number(self, statement: str) -> int:
        return next((int(row[0]) for row in self._read(statement)), 0)


def _checksum(digest: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(digest.encode()))


def _failure_key(owner: str, key: ResultKey) -> str:
    return json.dumps([owner, *key])


def _marks(values: Iterable[object]) -> str:
    return ", ".join("?" for _ in values)
