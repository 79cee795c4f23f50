"""The files that are kept for a generated case: its input, and what is known of that input.

Each case has a folder. A file's name says what it is, and has a digest of what it was made from.
It ends with a digest of the file's own bytes, so a file that was damaged is not found.
A new file replaces the older ones of its kind, so editing a generator does not fill the disk.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from judge.content import Content, RawFile
from judge.errors import JudgeError
from judge.files import RESULTS_FOLDER, names_in, prune_unused, write_atomically


class CaseFolder:
    def __init__(self, state_folder: Path, key: str) -> None:
        # Solutions cannot see the folder of results.
        self._path = state_folder / RESULTS_FOLDER / "generated" / key

    def find(self, kind: str, stamp: str) -> Path | None:
        prefix = f"{kind}-{stamp}-"
        for name in (name for name in names_in(self._path) if name.startswith(prefix)):
            with suppress(JudgeError):  # It cannot be read, or another judge has just removed it.
                if name == prefix + RawFile(self._path / name).digest():
                    return self._path / name
        return None

    def put(self, kind: str, stamp: str, text: Content) -> Path:
        write_atomically(path := self._path / f"{kind}-{stamp}-{text.digest()}", text.chunks())
        for name in names_in(self._path):
            if name.startswith(f"{kind}-") and name != path.name:
                (self._path / name).unlink(missing_ok=True)
        prune_unused(self._path.parent)
        return path

    def mark_used(self) -> None:
        with suppress(OSError):
            os.utime(self._path)
