"""Telling whether a program read a file, from the file's access time."""

from __future__ import annotations

import os
import time
from pathlib import Path

File = Path | int  # A path or a descriptor.
_LONG_AGO_NS = 10**9


def mark_unread(file: File) -> None:
    os.utime(file, ns=(_LONG_AGO_NS, time.time_ns()))


def was_read(file: File) -> bool:
    """Whether it was read since `mark_unread`. A file that is gone counts as read."""
    try:
        return os.stat(file).st_atime_ns != _LONG_AGO_NS
    except OSError:
        return True


def records_reads(descriptor: int) -> bool:
    """Whether the file system of this empty file keeps access times. Some are set not to."""
    os.pwrite(descriptor, b"x", 0)
    mark_unread(descriptor)
    os.pread(descriptor, 1, 0)
    return was_read(descriptor)
