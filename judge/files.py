"""Writing files so that a crash or a second judge loses nothing."""

from __future__ import annotations

import atexit
import errno
import fcntl
import hashlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from judge.errors import JudgeError, Place, short_path
from judge.names.folders import TOOL_MARKERS, is_junk

_UNUSED_DAYS = 30
BEST_SCORES = "best-scores.json"  # A run writes it, so it must not count as a change.
LOCK_FILE = ".lock"
RESULTS_FOLDER, BUILDS_FOLDER = "results", "build"  # In the judge's state folder.


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a file so that readers see the old one or the new one. Links and modes are kept."""
    chunks = [data] if isinstance(data, bytes) else data
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            with path.open("wb") as device:  # A device or a pipe must not be replaced.
                device.writelines(chunks)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise JudgeError(f"cannot write it: {error.strerror}", Place(path)) from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder against other judges and threads.

    On NFS, only a lock on a file reaches other machines. So a folder of the user's cache, which the
    workers of a cluster may share, gets a lock file. The user's own folders get none.
    """
    folder.mkdir(parents=True, exist_ok=True)
    if folder.is_relative_to(user_cache()) or folder.is_relative_to(user_cache().resolve()):
        descriptor = os.open(folder / LOCK_FILE, os.O_WRONLY | os.O_CREAT, 0o666)
    else:
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def user_cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "puzzle-judge").absolute()


def user_config() -> Path:
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return Path(home, "puzzle-judge").absolute()


def state_folder(project_root: Path | None, warn: Callable[[str], None] | None = None) -> Path:
    """Find a place for the judge's own state: `.judge/`, or else the first that can be written."""
    for folder in [project_root / ".judge", user_cache()] if project_root else [user_cache()]:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not (ignore := folder / ".gitignore").exists() or not ignore.stat().st_size:
                ignore.write_text("*\n")
        except OSError as error:
            if warn and error.errno in (errno.ENOSPC, errno.EDQUOT):
                warn(f"{short_path(folder)} is not used, because its disk is full")
            continue
        if os.access(folder, os.W_OK):
            return folder
    temporary = tempfile.mkdtemp(prefix="judge-state-")
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    return Path(temporary)


def cached_folder(cache: Path, key: str, fill: Callable[[Path], object]) -> Path:
    """Find the folder with this key. If it is new, `fill` puts its files in an empty one."""
    with locked(cache):
        if (cache / key).exists():
            os.utime(cache / key)
        else:
            prune_unused(cache)
            with tempfile.TemporaryDirectory(dir=cache) as holder:
                (draft := Path(holder, "draft")).mkdir()
                fill(draft)
                draft.rename(cache / key)
    return (cache / key).resolve()


def cached_bytes(name: str, key: str, make: Callable[[], bytes]) -> bytes:
    """Find what `make` gave for this key. It is made again if its file is damaged or missing."""
    path = user_cache() / name

    def with_checksum(data: bytes) -> bytes:
        return hashlib.sha256(key.encode() + data).digest() + data

    with suppress(OSError):
        kept = path.read_bytes()
        if kept == with_checksum(data := kept[hashlib.sha256().digest_size :]):
            return data
    data = make()
    with suppress(JudgeError):
        write_atomically(path, with_checksum(data))
    return data


def prune_unused(cache: Path) -> None:
    """Remove what has not been used for long. A cache is searched once an hour at most."""
    _prune(cache, int(time.time() / 3600))


@lru_cache(maxsize=64)
def _prune(cache: Path, _hour: int) -> None:
    for key_folder in os.scandir(cache):
        try:
            if time.time() - key_folder.stat().st_mtime > _UNUSED_DAYS * 86400:
                shutil.rmtree(key_folder.path)
        except OSError:
            continue  # Another judge got there first.


def file_mark(path: Path | str) -> str:
    """Describe a file without reading it. Any change to the file gives another mark."""
    try:
        return mark_of(path, os.stat(path))
    except (OSError, ValueError):
        return "missing"


def mark_of(path: Path | str, status: os.stat_result) -> str:
    return f"{path}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def names_in(folder: Path | str) -> list[str]:
    """List a folder in sorted order. A folder that cannot be read counts as empty."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _entries_in(folder: str) -> list[tuple[str, bool]]:
    """List a folder as `names_in` does, and say without a system call which may be folders."""
    try:
        with os.scandir(folder) as entries:
            return sorted((own.name, not own.is_file(follow_symlinks=False)) for own in entries)
    except OSError:
        return []


def files_under(top: str, left_out: Collection[str], most: int) -> list[str] | None:
    """List the files in a folder, at any depth and through links. It is None for too many."""
    files: list[str] = []
    folders, seen = [top], {top}
    for folder in folders:
        if folder == "/" or len(files) + len(folders) > most:
            return None
        for name, may_be_folder in _entries_in(folder):
            path = f"{folder}/{name}"
            if name == BEST_SCORES or is_junk(name) or path in left_out:
                continue
            if not may_be_folder or not os.path.isdir(path):
                files.append(path)
            elif signs := [p for s in TOOL_MARKERS if os.path.exists(p := f"{path}/{s}")]:
                files += signs  # Libraries and build output count only where they are used.
            elif (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                folders.append(real)
    return files if len(files) <= most else None
