"""Files with no name, which serve as a program's standard input and output."""

from __future__ import annotations

import fcntl
import os
import tempfile

from judge.sandbox.inside.folders import remove_attributes, restore_mode


def anonymous_file() -> int:
    try:
        return os.memfd_create("judge")
    except (AttributeError, OSError):
        with tempfile.TemporaryFile() as file:
            return os.dup(file.fileno())


def renew(descriptor: int) -> None:
    """Put a new file under this number, so that nothing at all is left of the last program."""
    new = anonymous_file()
    os.dup2(new, descriptor, inheritable=False)
    os.close(new)


def reset(descriptor: int) -> None:
    """Empty a file, and undo what the last program did to it."""
    os.ftruncate(descriptor, 0)
    restore_mode(descriptor)
    remove_attributes(descriptor)
    os.lseek(descriptor, 0, os.SEEK_SET)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, 0)  # The last program may have set O_APPEND.
