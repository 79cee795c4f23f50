"""A root folder that holds only what an isolated program may see. It needs namespaces."""

from __future__ import annotations

import errno
import os

from .folders import empty_folder
from .linux import call
from .namespaces import (
    BIND,
    NOEXEC,
    NOSUID_NODEV,
    PRIVATE,
    RECURSIVE,
    SHARED_MEMORY,
    mount,
    set_read_only,
)

HIDE, LINK, SHOW = "hide", "link", "show"
Step = tuple[str, str, str]  # A path, what to do there, and the target if it is a link.
TEMPORARY_FOLDERS = ("/tmp", SHARED_MEMORY)  # Each run has its own.
DEVICES = tuple(f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom"))
_STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
_MOST_FILES = 20_000
_TEMPORARY_BYTES = 64 << 20
_DETACH = 2


class OwnRoot:
    """The toolchain stays in it. A solution's own files are mounted while that solution runs.

    A process without capabilities cannot leave its root. The kernel also refuses it a new user
    namespace, in which it would have capabilities again.
    """

    def __init__(self, folder: str, steps: list[Step], scratch: str, scratch_bytes: int) -> None:
        """Fill an empty folder, and make it the root. Use it only in a new mount namespace."""
        mount("none", "/", flags=RECURSIVE | PRIVATE)
        self._outside = f"/proc/self/fd/{os.open('/', os.O_PATH)}"
        self._scratch = scratch
        self.writable = [scratch, *TEMPORARY_FOLDERS]
        # The small file systems that hold the mount points. Programs find them read-only.
        self._frames = {"/": _mount_frame(folder)}
        self._made: list[str] = []
        self._mounted: list[str] = []
        self._kept: dict[str, str] = {}  # What is ours in a temporary folder, and a link's target.
        os.mkdir(f"{folder}/proc")
        mount("proc", f"{folder}/proc", "proc", NOSUID_NODEV | NOEXEC)
        os.chroot(folder)
        os.chdir("/")
        set_read_only("/proc", True)
        for path in TEMPORARY_FOLDERS:
            os.makedirs(path)
            _mount_memory(path, _TEMPORARY_BYTES, "1777")
        devices = [(path, SHOW, "") for path in DEVICES]
        devices += [(f"/dev/{name}", LINK, f"/proc/self/fd{end}") for name, end in _STREAMS.items()]
        for step in (*devices, *steps):
            self._take_step(*step)
        self._make_folder(scratch)
        _mount_memory(scratch, scratch_bytes, "700")
        self._made, self._mounted = [], []  # All of that stays.
        self._lock_frames(True)

    def identity(self, path: str) -> int | None:
        try:
            return os.lstat(self._outside + path).st_ino
        except OSError:
            return None

    def show(self, steps: list[Step]) -> None:
        """Show these files in place of those of the last call."""
        self._lock_frames(False)
        while self._mounted:
            _unmount(path := self._mounted.pop())
            if (handle := self._frames.pop(f"own {path}", None)) is not None:
                os.close(handle)
        while self._made:
            path = self._made.pop()
            self._kept.pop(path, None)
            if os.path.lexists(path):  # It may have been in a frame that is gone.
                (os.rmdir if os.path.isdir(path) and not os.path.islink(path) else os.unlink)(path)
        for path, action, target in steps:
            self._take_step(path, action, target, "own ")
        self._lock_frames(True)

    def clean(self) -> None:
        """Undo what a run did outside its scratch folder."""
        os.chmod(self._scratch, 0o700)
        for folder in TEMPORARY_FOLDERS:
            os.chmod(folder, 0o1777)
            empty_folder(folder, spared=[path for path, target in self._kept.items() if not target])
        for path, target in self._kept.items():
            if target:  # A program can replace a link, though not a mount point.
                os.symlink(target, path)

    def _lock_frames(self, locked: bool) -> None:
        for handle in self._frames.values():
            set_read_only(handle, locked)

    def _take_step(self, path: str, action: str, target: str, owner: str = "") -> None:
        real = self._outside + path
        if action == LINK:
            if not os.path.lexists(path):
                self._make_folder(os.path.dirname(path))
                os.symlink(target, path)
                self._note_made(path, target)
            return
        if not os.path.exists(real) or os.path.islink(real):
            return
        is_folder = os.path.isdir(real)
        if action == HIDE and is_folder:
            self._frames[owner + path] = _mount_frame(path)
        elif action == HIDE:
            mount("/dev/null", path, flags=BIND)
        else:
            if not os.path.lexists(path):
                self._make_folder(os.path.dirname(path))
                if is_folder:
                    os.mkdir(path)
                else:
                    os.close(os.open(path, os.O_CREAT))
                self._note_made(path)
            mount(real, path, flags=BIND | RECURSIVE)
            set_read_only(path, True, recursive=True)
        self._mounted.append(path)

    def _make_folder(self, path: str) -> None:
        if os.path.isdir(path):
            return
        self._make_folder(parent := os.path.dirname(path))
        os.mkdir(path)
        if parent in TEMPORARY_FOLDERS:  # As a mount point, it is safe from programs.
            self._frames[path], self._kept[path] = _mount_frame(path), ""
        else:
            self._made.append(path)

    def _note_made(self, path: str, target: str = "") -> None:
        self._made.append(path)
        if os.path.dirname(path) in TEMPORARY_FOLDERS:
            self._kept[path] = target


def _mount_frame(folder: str) -> int:
    _mount_memory(folder, 1 << 20, "755")
    return os.open(folder, os.O_PATH)


def _mount_memory(folder: str, size: int, mode: str) -> None:
    options = f"size={size},nr_inodes={_MOST_FILES},mode={mode}"
    mount("memory", folder, "tmpfs", NOSUID_NODEV, options)


def _unmount(path: str) -> None:
    try:
        call("umount2", os.fsencode(path), _DETACH)
    except OSError as error:  # The kernel drops a mount whose place the user has deleted.
        if error.errno not in (errno.ENOENT, errno.EINVAL):
            raise
