"""Unpacking a zip that somebody else made, within limits and within one folder."""

from __future__ import annotations

import os
import stat
import zipfile
import zlib
from itertools import dropwhile
from pathlib import Path

from judge.errors import JudgeError, Place

MOST_BYTES = 2 << 30
MOST_ENTRIES = 100_000
DEEPEST = 64
_CHUNK = 1 << 18
_LONGEST_LINK = 4096
_ENCRYPTED = 0x1
# Python expands the other methods without a bound on memory, before any bytes can be counted.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a zip into a folder.

    Nothing in `folder` is replaced. After an error, it may hold a part of the archive.
    """
    try:
        with zipfile.ZipFile(archive) as opened:
            folder.mkdir(parents=True, exist_ok=True)
            _Unpacker(opened, Place(archive), folder.resolve()).unpack()
    except _DAMAGE as error:
        cause = f"it is not a zip, or it is corrupt: {str(error) or 'it ends too soon'}"
        raise JudgeError(cause, Place(archive), "Download it again.") from None
    except OSError as error:
        raise JudgeError(f"cannot unpack it: {error.strerror or error}", Place(archive)) from None


class _Unpacker:
    def __init__(self, opened: zipfile.ZipFile, place: Place, folder: Path) -> None:
        self._zip = opened
        self._place = place
        self._folder = folder
        self._written = 0

    def unpack(self) -> None:
        entries = self._zip.infolist()
        if len(entries) > MOST_ENTRIES:
            raise JudgeError(f"it has more than the limit of {MOST_ENTRIES:,} entries", self._place)
        for entry, parts in [(entry, self._checked_name(entry)) for entry in entries]:
            try:
                if entry.filename.endswith(("/", "\\")) or not parts:
                    self._make_folders(entry, parts)
                elif stat.S_ISLNK(entry.external_attr >> 16):
                    self._make_link(entry, self._make_folders(entry, parts[:-1]) / parts[-1])
                else:
                    self._make_file(entry, self._make_folders(entry, parts[:-1]) / parts[-1])
            except FileExistsError:
                raise self._error(entry, "clashes with another of the same name") from None

    def _checked_name(self, entry: zipfile.ZipInfo) -> list[str]:
        name = entry.filename.replace("\\", "/")  # As some Windows tools write it.
        parts = _parts(name)
        if name.startswith("/") or name[1:3] == ":/" or ".." in parts:
            raise self._error(entry, "would leave the folder")
        if len(parts) > DEEPEST:
            raise self._error(entry, f"is nested deeper than the limit of {DEEPEST}")
        if entry.flag_bits & _ENCRYPTED:
            raise self._error(entry, "is encrypted", "Zip it again without a password.")
        if entry.compress_type not in _METHODS:
            raise self._error(entry, "has an unusual compression", "Zip it again with deflate.")
        return parts

    def _make_folders(self, entry: zipfile.ZipInfo, parts: list[str]) -> Path:
        path = self._folder
        for part in parts:
            path /= part
            if path.is_symlink():
                raise self._error(entry, "would be written through a link")
            path.mkdir(exist_ok=True)
        return path

    def _make_file(self, entry: zipfile.ZipInfo, path: Path) -> None:
        mode = 0o777 if entry.external_attr >> 16 & stat.S_IXUSR else 0o666
        # O_EXCL also refuses to follow a link.
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        with open(descriptor, "wb") as file, self._zip.open(entry) as source:
            while chunk := source.read(_CHUNK):
                self._count(chunk)
                file.write(chunk)

    def _make_link(self, entry: zipfile.ZipInfo, path: Path) -> None:
        with self._zip.open(entry) as source:
            data = source.read(_LONGEST_LINK)
        self._count(data)
        target = os.fsdecode(data)
        # Only leading `..` can be judged now: a later entry could change where any other leads.
        descent = dropwhile(lambda part: part == "..", _parts(target))
        climbs_out = _parts(target).count("..") > len(path.parent.relative_to(self._folder).parts)
        inside = Path(os.path.realpath(path.parent / target)).is_relative_to(self._folder)
        if target.startswith("/") or ".." in descent or climbs_out or not inside:
            raise self._error(entry, "is a link that could leave the folder")
        path.symlink_to(target)

    def _count(self, data: bytes) -> None:
        """Count the bytes that are really unpacked, since the sizes that a zip declares may be
        false.
        """
        self._written += len(data)
        if self._written > MOST_BYTES:
            cause = f"it unpacks to more than the limit of {MOST_BYTES >> 30}GB"
            raise JudgeError(cause, self._place)

    def _error(self, entry: zipfile.ZipInfo, fault: str, hint: str = "") -> JudgeError:
        return JudgeError(f"the entry '{entry.filename[:200]}' {fault}", self._place, hint)


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in ("", ".")]
