"""Unpacking an archive that somebody else made, within limits and within one folder."""

from __future__ import annotations

import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile
from pathlib import Path
from typing import IO

from judge.content import exact_text
from judge.errors import JudgeError, Place
from judge.units import show_bytes

MOST_BYTES = 2 << 30
MOST_ENTRIES = 100_000
DEEPEST = 64
_CHUNK = 1 << 18
_LONGEST_LINK = 4096
_NOWHERE = "/dev/null/nowhere"
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
# The code pages in which Windows writes names, by its language. The first is the zip standard's.
_CODE_PAGES = ["cp437", "cp850", "cp852", "cp866", "cp932", "cp949", "big5", "gbk"]
_ENTRY_MARK = b"PK\3\4"
_ENDING = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)
# Python expands the other methods without a bound on memory, before any bytes can be counted.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


def is_archive(name: str) -> bool:
    return bool(_ENDING.search(name))


def stem_of(name: str) -> str:
    return _ENDING.sub("", name)


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a zip into a folder.

    Nothing in `folder` is replaced. After an error, it may hold a part of the archive.
    """
    with _explained(archive, "zip"):
        _Unpacker(archive, folder, MOST_BYTES).unpack_zip(with_links=True)


def unpack_files(archive: Path, folder: Path, most_bytes: int) -> None:
    """Unpack a zip or a tar. Each of its links is made to lead nowhere."""
    unpacker = _Unpacker(archive, folder, most_bytes)
    is_zip = archive.suffix.lower() == ".zip"
    with _explained(archive, "zip" if is_zip else "tar"):
        if is_zip:
            unpacker.unpack_zip(with_links=False)
        else:
            unpacker.unpack_tar()


def guessed_encoding(archive: Path) -> str | None:
    """Name the encoding that `unpack_files` guesses for a zip whose names are not UTF-8."""
    if archive.suffix.lower() != ".zip" or not archive.is_file():
        return None
    with _explained(archive, "zip"), zipfile.ZipFile(archive) as opened:
        return _encoding_of_names(opened.infolist())


def _encoding_of_names(entries: list[zipfile.ZipInfo]) -> str | None:
    unmarked = filter(None, map(_unmarked_name, entries))
    # Endings and slashes would hide the few letters that tell the encoding.
    words = dict.fromkeys(
        word
        for name in unmarked
        if exact_text(name) is None
        for word in re.split(rb"[/.]", name)
        if not word.isascii()
    )
    if not words:
        return None
    from charset_normalizer import from_bytes

    match = from_bytes(b"\n".join(words), cp_isolation=_CODE_PAGES).best()
    return match.encoding if match else _CODE_PAGES[0]


def _unmarked_name(entry: zipfile.ZipInfo) -> bytes | None:
    """Give the bytes of a name, if the zip does not say how they are encoded."""
    if entry.flag_bits & _NAMED_IN_UTF8 or entry.filename != entry.orig_filename:
        return None
    return entry.filename.encode("cp437")


@contextmanager
def _explained(archive: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, tarfile.TarError) as error:
        cause = f"it is not a {kind}, or it is corrupt: {str(error) or 'it ends too soon'}"
        raise JudgeError(cause, Place(archive), "Download it again.") from None
    except OSError as error:
        raise JudgeError(f"cannot unpack it: {error.strerror or error}", Place(archive)) from None


class _Unpacker:
    def __init__(self, archive: Path, folder: Path, most_bytes: int) -> None:
        self._place = Place(archive)
        self._folder = folder.resolve()
        self._most_bytes = most_bytes
        self._written = 0

    def unpack_zip(self, with_links: bool) -> None:
        with zipfile.ZipFile(self._place.path) as opened:
            self._check_count(len(entries := opened.infolist()))
            self._check_start(entries)
            encoding = _encoding_of_names(entries)
            names = [self._checked_zip_name(entry, encoding) for entry in entries]
            self._folder.mkdir(parents=True, exist_ok=True)
            for entry, name in zip(entries, names, strict=True):
                mode = entry.external_attr >> 16
                with self._refusing_a_clash(name):
                    if name.endswith("/") or not _parts(name):
                        self._make_folders(name, _parts(name))
                    elif stat.S_ISLNK(mode) and not with_links:
                        self._path_for(name).symlink_to(_NOWHERE)
                    else:
                        make = self._make_link if stat.S_ISLNK(mode) else self._make_file
                        with opened.open(entry) as source:
                            make(name, mode, source)

    def unpack_tar(self) -> None:
        is_plain = self._place.path.suffix.lower() == ".tar"
        with tarfile.open(self._place.path, "r:" if is_plain else "r:gz") as opened:
            for number, entry in enumerate(opened, start=1):
                self._check_count(number)
                self._check_name(entry.name)
                with self._refusing_a_clash(name := entry.name):
                    if entry.isdir() or not _parts(name):
                        self._make_folders(name, _parts(name))
                    elif entry.isfile() and (source := opened.extractfile(entry)):
                        self._make_file(name, entry.mode, source)
                    else:
                        self._path_for(name).symlink_to(_NOWHERE)
            # Python stops in silence at a damaged header, as if it were the closing block of zeros.
            opened.fileobj.seek(opened.offset)
            if opened.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError

    def _check_start(self, entries: list[zipfile.ZipInfo]) -> None:
        """Refuse a zip that was cut short. Python reads the last zip inside it in its place."""
        with self._place.path.open("rb") as file:
            starts_with_entry = file.read(len(_ENTRY_MARK)) == _ENTRY_MARK
        if starts_with_entry and all(entry.header_offset for entry in entries):
            raise EOFError

    @contextmanager
    def _refusing_a_clash(self, name: str) -> Iterator[None]:
        try:
            yield
        except FileExistsError:
            raise self._error(name, "clashes with another of the same name") from None

    def _check_count(self, entries: int) -> None:
        if entries > MOST_ENTRIES:
            raise JudgeError(f"it has more than the limit of {MOST_ENTRIES:,} entries", self._place)

    def _checked_zip_name(self, entry: zipfile.ZipInfo, encoding: str | None) -> str:
        name = entry.filename
        if raw := _unmarked_name(entry):  # macOS writes UTF-8 without saying so.
            name = exact_text(raw) or raw.decode(encoding or "utf-8", "replace")
        name = name.replace("\\", "/")  # As some Windows tools write it.
        self._check_name(name)
        if entry.flag_bits & _ENCRYPTED:
            raise self._error(name, "is encrypted", "Zip it again without a password.")
        if entry.compress_type not in _METHODS:
            raise self._error(name, "has an unusual compression", "Zip it again with deflate.")
        return name

    def _check_name(self, name: str) -> None:
        parts = _parts(name)
        if (name.startswith("/") and parts) or name[1:3] == ":/" or ".." in parts:
            raise self._error(name, "would leave the folder")
        if len(parts) > DEEPEST:
            raise self._error(name, f"is nested deeper than the limit of {DEEPEST}")

    def _make_folders(self, name: str, parts: list[str]) -> Path:
        path = self._folder
        for part in parts:
            path /= part
            if path.is_symlink():
                raise self._error(name, "would be written through a link")
            path.mkdir(exist_ok=True)
        return path

    def _path_for(self, name: str) -> Path:
        *folders, last = _parts(name)
        return self._make_folders(name, folders) / last

    def _make_file(self, name: str, mode: int, source: IO[bytes]) -> None:
        # O_EXCL also refuses to follow a link.
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        descriptor = os.open(self._path_for(name), flags, 0o777 if mode & stat.S_IXUSR else 0o666)
        with open(descriptor, "wb") as file:
            while chunk := source.read(_CHUNK):
                self._count(chunk)
                file.write(chunk)

    def _make_link(self, name: str, mode: int, source: IO[bytes]) -> None:
        path, data = self._path_for(name), source.read(_LONGEST_LINK)
        self._count(data)
        target = os.fsdecode(data)
        # Only leading `..` can be judged now: a later entry could change where any other leads.
        descent = dropwhile(lambda part: part == "..", _parts(target))
        climbs_out = _parts(target).count("..") > len(path.parent.relative_to(self._folder).parts)
        inside = Path(os.path.realpath(path.parent / target)).is_relative_to(self._folder)
        if target.startswith("/") or ".." in descent or climbs_out or not inside:
            raise self._error(name, "is a link that could leave the folder")
        path.symlink_to(target)

    def _count(self, data: bytes) -> None:
        """Count the bytes that are really unpacked, since the sizes that a zip declares may be
        false.
        """
        self._written += len(data)
        if self._written > self._most_bytes:
            cause = f"it unpacks to more than the limit of {show_bytes(self._most_bytes)}"
            raise JudgeError(cause, self._place)

    def _error(self, name: str, fault: str, hint: str = "") -> JudgeError:
        return JudgeError(f"the entry '{name[:200]}' {fault}", self._place, hint)


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in ("", ".")]
