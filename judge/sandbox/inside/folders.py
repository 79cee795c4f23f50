"""Clearing what a program left, whatever modes and depth it gave its folders."""

from __future__ import annotations

import os
import stat


def empty_folder(top: str, spared: list[str] | None = None) -> None:
    if stat.S_IMODE(os.lstat(top).st_mode) & 0o700 != 0o700:
        os.chmod(top, 0o700)
    remove_attributes(top)
    while entries := [entry for entry in os.scandir(top) if entry.path not in (spared or ())]:
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            # Moving the contents up keeps every path short, however deep the tree was.
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                    os.rename(inner.path, f"{top}/{os.urandom(8).hex()}")
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)


def remove_attributes(file: str | int) -> None:
    """Remove the extended attributes that a program may have set, access lists among them."""
    try:
        for name in os.listxattr(file):
            if not name.startswith("security."):
                os.removexattr(file, name)
    except (OSError, AttributeError):
        pass  # This system has none.


def restore_mode(stream: int) -> None:
    """Undo a program's `fchmod`, after which the next one could not open /dev/stdin."""
    try:
        os.fchmod(stream, 0o600)
    except OSError:
        pass  # A pipe has no mode on macOS.


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
