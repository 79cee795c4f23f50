"""Unpacking an archive that somebody else made, within limits and within one folder."""

from __future__ import annotations

import errno
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import dropwhile, filterfalse, islice, takewhile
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
_LEFT_OUT = f"{_NOWHERE}/"  # A link to this and a reason stands for an entry that is not unpacked.
_LONGEST_MARK = 230  # In bytes.
_MOST_TOO_LARGE = 5
_FAULTS = {
    errno.EEXIST: "clashes with another of the same name",
    errno.ENAMETOOLONG: "has too long a name",
}
_Named = tuple[str, zipfile.ZipInfo]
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
        _Unpacker(archive, folder, MOST_BYTES, is_sent=False).unpack_zip()


def unpack_files(archive: Path, folder: Path, most_bytes: int) -> None:
    """Unpack a zip or a tar. Each of its links is made to lead nowhere.

    It may hold many people's work, so a bad entry is only left out. See `why_left_out`.
    """
    unpacker = _Unpacker(archive, folder, most_bytes, is_sent=True)
    is_zip = archive.suffix.lower() == ".zip"
    with _explained(archive, "zip" if is_zip else "tar"):
        if is_zip:
            unpacker.unpack_zip()
        else:
            unpacker.unpack_tar()
        unpacker.mark_what_is_left_out()


def why_left_out(link: Path) -> str | None:
    """Give the fault of the entry that a link stands for, if `unpack_files` left one out there."""
    target = os.readlink(link)
    return target.removeprefix(_LEFT_OUT) if target.startswith(_LEFT_OUT) else None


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


class _BadEntry(JudgeError):
    """One entry cannot be unpacked. The others may be."""


class _Unpacker:
    def __init__(self, archive: Path, folder: Path, most_bytes: int, is_sent: bool) -> None:
        """An archive that `is_sent` by authors keeps no links, and may have bad entries."""
        self._is_sent = is_sent
        self._left_out: dict[str, JudgeError] = {}
        self._has_files = False
        self._place = Place(archive)
        self._folder = folder.resolve()
        self._most_bytes = most_bytes
        self._written = 0

    def unpack_zip(self) -> None:
        with zipfile.ZipFile(self._place.path) as opened:
            self._check_start(entries := opened.infolist())
            encoding = _encoding_of_names(entries)
            named = [(_zip_name(entry, encoding), entry) for entry in entries]
            named = self._within_limits(named) if self._is_sent else named
            self._check_count(len(named))
            for name, entry in () if self._is_sent else named:  # Refuse before anything is written.
                self._check_zip_entry(name, entry)
            self._folder.mkdir(parents=True, exist_ok=True)
            for name, entry in named:
                mode = entry.external_attr >> 16
                with self._unpacking(name):
                    self._check_zip_entry(name, entry)
                    if name.endswith("/") or not _parts(name):
                        self._make_folders(name, _parts(name))
                    elif stat.S_ISLNK(mode) and self._is_sent:
                        self._path_for(name).symlink_to(_NOWHERE)
                    else:
                        make = self._make_link if stat.S_ISLNK(mode) else self._make_file
                        with opened.open(entry) as source:
                            make(name, mode, source)

    def _within_limits(self, named: list[_Named]) -> list[_Named]:
        """Leave out each file or folder that takes most of an archive which is too large."""
        for _ in range(_MOST_TOO_LARGE):
            if len(named) > MOST_ENTRIES:
                weights = [1] * len(named)
            elif sum(weights := [entry.file_size for _, entry in named]) <= self._most_bytes:
                break
            paths = [tuple(_parts(name)[:DEEPEST]) for name, _ in named]
            bulk = _bulk_of(paths, weights)
            rest = [n for n, path in zip(named, paths, strict=True) if path[: len(bulk)] != bulk]
            if all(name.endswith("/") for name, _ in rest):
                break
            name, named = "/".join(bulk), rest
            self._left_out[name] = self._error(name, "is too large to unpack")
        return named

    def unpack_tar(self) -> None:
        is_plain = self._place.path.suffix.lower() == ".tar"
        with tarfile.open(self._place.path, "r:" if is_plain else "r:gz") as opened:
            for number, entry in enumerate(opened, start=1):
                self._check_count(number)
                with self._unpacking(name := entry.name):
                    self._check_name(name)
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
    def _unpacking(self, name: str) -> Iterator[None]:
        try:
            yield
            return
        except _BadEntry as error:
            fault: JudgeError = error
        except OSError as error:
            if error.errno not in _FAULTS:
                raise
            fault = self._error(name, _FAULTS[error.errno])
        if not self._is_sent:
            raise fault from None
        self._left_out[name] = fault

    def mark_what_is_left_out(self) -> None:
        """Put a link with the reason as near to each bad entry's place as is safe."""
        if self._left_out and not self._has_files:
            raise next(iter(self._left_out.values()))
        for number, (name, fault) in enumerate(self._left_out.items()):
            parts, folder = _parts(name), self._folder
            # From the root, a name could lead into the folder of another author.
            own = [] if _is_absolute(name) else takewhile(lambda part: part != "..", parts[:-1])
            with suppress(_BadEntry, OSError):
                for part in islice(own, DEEPEST):
                    folder = self._make_folders(
                        name, [*folder.relative_to(self._folder).parts, part]
                    )
            rest = "-".join(parts[len(folder.relative_to(self._folder).parts) :])
            mark = os.fsencode(rest.replace("..", "(up)"))[:_LONGEST_MARK].decode(errors="ignore")
            mark = mark or "(no name)"
            mark = f"(root)-{mark}" if _is_absolute(name) else mark
            marks = folder / mark, folder / f"{mark}+{number}"
            for free in islice(filterfalse(os.path.lexists, marks), 1):
                free.symlink_to(_LEFT_OUT + fault.cause)

    def _check_count(self, entries: int) -> None:
        if entries > MOST_ENTRIES:
            raise JudgeError(f"it has more than the limit of {MOST_ENTRIES:,} entries", self._place)

    def _check_zip_entry(self, name: str, entry: zipfile.ZipInfo) -> None:
        self._check_name(name)
        if entry.flag_bits & _ENCRYPTED:
            raise self._error(name, "is encrypted", "Zip it again without a password.")
        if entry.compress_type not in _METHODS:
            raise self._error(name, "has an unusual compression", "Zip it again with deflate.")

    def _check_name(self, name: str) -> None:
        parts = _parts(name)
        if _is_absolute(name) or ".." in parts:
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
        self._has_files = True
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
        return _BadEntry(f"the entry '{name[:200]}' {fault}", self._place, hint)


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in ("", ".")]


def _is_absolute(name: str) -> bool:
    return (name.startswith("/") and bool(_parts(name))) or name[1:3] == ":/"


def _zip_name(entry: zipfile.ZipInfo, encoding: str | None) -> str:
    name = entry.filename
    if raw := _unmarked_name(entry):  # macOS writes UTF-8 without saying so.
        name = exact_text(raw) or raw.decode(encoding or "utf-8", "replace")
    return name.replace("\\", "/")  # As some Windows tools write it.


def _bulk_of(paths: Sequence[tuple[str, ...]], weights: Sequence[int]) -> tuple[str, ...]:
    """Find the deepest file or folder that has more than half of the weight. It may be the top."""
    bulk: tuple[str, ...] = ()
    while True:
        inside: Counter[str] = Counter()
        for path, weight in zip(paths, weights, strict=True):
            if len(path) > len(bulk) and path[: len(bulk)] == bulk:
                inside[path[len(bulk)]] += weight
        if not inside or 2 * max(inside.values()) <= sum(weights):
            return bulk
        bulk += (inside.most_common(1)[0][0],)
